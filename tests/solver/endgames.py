"""Small random positions, and the plain search that the solver is held against."""

from pyramid_race import Game, Status
from pyramid_race.cards import CARDS, RANKS, SUITS
from pyramid_race.layout import COVERS, DECK_MASK, DECK_SIZE, PYRAMID_SIZE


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


def random_endgame(rules, random, most_pairs=7):
    """Few values, so that cards compete for partners; any cursor, so that kings may lie buried."""
    lows = random.sample(range(6), random.randint(2, 4))
    couples = [(RANKS[low] + suit, RANKS[11 - low] + suit) for low in lows for suit in SUITS]
    pairs = min(len(couples), random.randint(3, most_pairs))
    cards = [card for couple in random.sample(couples, pairs) for card in couple]
    cards += ["K" + suit for suit in SUITS[: random.randint(0, 3)]]
    random.shuffle(cards)

    places = _random_shape(random, random.randint(len(cards) // 3, 2 * len(cards) // 3))
    places += random.sample(range(PYRAMID_SIZE, DECK_SIZE), len(cards) - len(places))
    in_play = dict(zip(places, cards, strict=True))
    removed = (card for card in CARDS if card not in cards)
    return Game(
        tuple(in_play.get(place) or next(removed) for place in range(DECK_SIZE)),
        rules,
        gone=DECK_MASK - sum(1 << place for place in places),
        cursor=random.choice([PYRAMID_SIZE, random.randint(PYRAMID_SIZE, DECK_SIZE)]),
        redeals_used=random.choice([0, random.randint(0, rules.redeals)]),
    )


def _random_shape(random, size):
    left = (1 << PYRAMID_SIZE) - 1
    while left.bit_count() > size:
        free = [p for p in range(PYRAMID_SIZE) if left >> p & 1 and not COVERS[p] & left]
        left -= 1 << random.choice([max(free), random.choice(free)])
    return [place for place in range(PYRAMID_SIZE) if left >> place & 1]
