"""Who may see which card, worked out from the rules alone. It shares no code with the server."""


class Cards:
    """One racer's piles, as plain lists. It takes every move for legal."""

    def __init__(self, deck, rules):
        self._pyramid, self._rules = deck[:28], rules
        self._dealt = (deck[28:], (), 0)  # stock from its top, waste from its bottom, gone
        self._position = self._dealt
        self._earlier = []
        self.gone_masks = {0}
        self.seen_after = [frozenset(self._pyramid) | self._face_up()]

    @property
    def seen(self):
        return self.seen_after[-1]

    def play(self, move):
        if move == "undo":
            self._position = self._earlier.pop()
        else:
            self._earlier.append(self._position)
            self._position = self._after(move)
        self.gone_masks.add(self._position[2])
        self.seen_after.append(self.seen | self._face_up())

    def _after(self, move):
        stock, waste, gone = self._position
        if move == "draw":
            return stock[self._rules.turn :], waste + stock[: self._rules.turn], gone
        if move == "restart":
            return self._dealt
        if move == "redeal":
            return waste, (), gone
        removed = move.split("+")
        return (
            tuple(card for card in stock if card not in removed),
            tuple(card for card in waste if card not in removed),
            gone | sum(1 << self._pyramid.index(c) for c in removed if c in self._pyramid),
        )

    def _face_up(self):
        stock, waste, _ = self._position
        return {*waste, *stock[: self._rules.stock == "open"]}


def view_of_others(race, player):
    """`opponent`, `guarded` or `open`."""
    if race.record:
        return "open"
    racing = race.statuses.get(race.seats.get(player)) == "racing"
    return "opponent" if racing or race.options.spectate == "off" else race.options.spectate


def seen_by_all_who_race(race):
    racing = [race.cards[seat].seen for seat, now in race.statuses.items() if now == "racing"]
    return frozenset(race.deck).intersection(*racing)


def visible_cards(race, player):
    if not race.dealt:
        return set()
    if race.record and not race.daily:
        return set(race.deck)
    own = race.cards[race.seats[player]].seen if player in race.seats else set()
    view = view_of_others(race, player)
    if view == "opponent" or race.daily:
        return own
    turned = set().union(*(cards.seen for cards in race.cards.values()))
    return own | (turned if view == "open" else turned & seen_by_all_who_race(race))


def may_see_counts(race, player, seat, moves):
    """Whether this viewer may know the piles and move count of a game after that many moves."""
    view = view_of_others(race, player)
    if view == "guarded":
        return race.cards[seat].seen_after[moves] <= seen_by_all_who_race(race)
    return view == "open"
