"""Small random positions, and the plain search that the solver is held against."""

from pyramid_race import Game, Status
from pyramid_race.cards import CARDS, RANKS, SUITS
from pyramid_race.layout import COVERS, DECK_MASK, DECK_SIZE, PYRAMID_SIZE, ROW_PLACES

KINGS = ["K" + suit for suit in SUITS]
STOCK = range(PYRAMID_SIZE, DECK_SIZE)


def fewest_moves(game):
    """The length of a shortest win, or None: every legal move, breadth first, no shortcut."""
    seen = set()
    layer = [game]
    while layer:
        following = []
        for position in layer:
            if position.status == Status.WON:
                return position.moves - game.moves
            for move in position.legal_moves():
                after = position.play(move)
                if (key := (after.gone, after.cursor, after.redeals_used)) not in seen:
                    seen.add(key)
                    following.append(after)
        layer = following
    return None


def random_endgame(rules, random):
    """Any small heap, with the cursor anywhere, so that kings may lie buried."""
    cards = [card for couple in _couples(random, random.randint(3, 7)) for card in couple]
    cards += KINGS[: random.randint(0, 3)]
    random.shuffle(cards)
    places = _random_shape(random, random.randint(len(cards) // 3, 2 * len(cards) // 3))
    places += random.sample(STOCK, len(cards) - len(places))
    return _game(
        dict(zip(places, cards, strict=True)),
        rules,
        cursor=random.choice([PYRAMID_SIZE, random.randint(PYRAMID_SIZE, DECK_SIZE)]),
        redeals_used=random.choice([0, random.randint(0, rules.redeals)]),
    )


def narrow_endgame(rules, random):
    """The pyramid's two edges, whose cards go in a fixed order, so that a win takes many passes."""
    left, right = random.randint(4, 7), random.randint(0, 3)
    couples = [random.sample(couple, 2) for couple in _couples(random, left + right)]
    cards = [card for card, _ in couples]
    stock = [partner for _, partner in couples] + KINGS[: random.randint(0, 2)]
    return edges(rules, cards[:left], cards[left:], random.sample(stock, len(stock)))


def edges(rules, left, right, stock):
    """The left edge runs down from the apex, the right from the second row."""
    in_play = {row[0]: card for row, card in zip(ROW_PLACES, left, strict=False)}
    in_play |= {row[-1]: card for row, card in zip(ROW_PLACES[1:], right, strict=False)}
    return _game(in_play | dict(zip(STOCK, stock, strict=False)), rules)


def _couples(random, count):
    """Of few values, so that cards compete for partners."""
    lows = random.sample(range(6), random.randint(max(2, (count + 3) // 4), 5))
    couples = [(RANKS[low] + suit, RANKS[11 - low] + suit) for low in lows for suit in SUITS]
    return random.sample(couples, count)


def _game(in_play, rules, **position):
    removed = (card for card in CARDS if card not in in_play.values())
    deck = tuple(in_play.get(place) or next(removed) for place in range(DECK_SIZE))
    return Game(deck, rules, gone=DECK_MASK - sum(1 << place for place in in_play), **position)


def _random_shape(random, size):
    left = (1 << PYRAMID_SIZE) - 1
    while left.bit_count() > size:
        free = [p for p in range(PYRAMID_SIZE) if left >> p & 1 and not COVERS[p] & left]
        left -= 1 << random.choice([max(free), random.choice(free)])
    return [place for place in range(PYRAMID_SIZE) if left >> place & 1]
