"""Card counting: what can be foreseen without knowing the stock's order.

Two values that add up to 13 are a *couple*. If more of a couple's cards lie in the pyramid than it
has pairs left, stock and waste cannot serve them all, and the excess must pair within the pyramid.
So the pyramid can be emptied if those few pairs can be made in some order, whatever else is left.
"""

from pyramid_race.cards import CARDS, HIDDEN, VALUES, Deck
from pyramid_race.game import Game
from pyramid_race.layout import PYRAMID_MASK, PYRAMID_SIZE
from pyramid_race.solver.budget import BudgetSpent
from pyramid_race.solver.puzzle import CONES, KING

_COUPLES = range(1, 7)

PAIR_OF = tuple(
    1 << PYRAMID_SIZE + 3 * min(value, KING - value) if 0 < value < KING else 0
    for value in range(KING + 1)
)
"""By value: what one pair of its couple adds to a *count*, whose low bits are the pyramid."""

_ALL_PAIRS = 4 * sum(PAIR_OF[low] for low in _COUPLES)


def count_cards(game: Game) -> int:
    """The pyramid's places still in play and, above them, each couple's pairs still in play."""
    removed = sum(PAIR_OF[VALUES[card]] for card in game.foundation) // 2
    return _ALL_PAIRS - removed | ~game.gone & PYRAMID_MASK


class Foresight:
    """Judges the positions of one deal by the pyramid and the foundation alone.

    Its methods raise BudgetSpent once they have searched `positions` positions in all.
    """

    def __init__(self, game: Game, positions: float = float("inf")) -> None:
        self._positions = positions
        self._places_of = [0] * (KING + 1)
        self._lying: list[list[int]] = [[] for _ in range(KING + 1)]
        for place in reversed(range(PYRAMID_SIZE)):
            self._lying[VALUES[game.deck[place]]].append(place)
            self._places_of[VALUES[game.deck[place]]] |= 1 << place
        self._couples = [
            (low, self._places_of[low] | self._places_of[KING - low], PYRAMID_SIZE + 3 * low)
            for low in _COUPLES
        ]
        self._pairs: dict[int, list[tuple[int, int]]] = {}
        self._most: dict[int, int] = {}
        self._verdicts: dict[int, bool] = {}

    def has_hope(self, game: Game) -> bool:
        """False if the game is lost whatever the order of stock and waste."""
        count = count_cards(game)
        if game.rules.goal == "strict" and game.rules.stock == "closed":
            # Each card of the stock needs a pyramid card of its own.
            for _, places, shift in self._couples:
                if (count & places).bit_count() < count >> shift & 7:
                    return False
        return self.can_empty(count)

    def can_empty(self, count: int) -> bool:
        """Whether the pyramid could be emptied, were all of stock and waste free at all times."""
        if (known := self._verdicts.get(count)) is None:
            excess = 0
            for _, places, shift in self._couples:
                excess += max(0, (count & places).bit_count() - (count >> shift & 7)) << shift
            known = self._verdicts[count] = self._can_pair(count & PYRAMID_MASK | excess)
        return known

    def _can_pair(self, wanted: int) -> bool:
        """`wanted` is laid out as a count, but holds the pairs to be made within the pyramid."""
        if wanted <= PYRAMID_MASK:
            return True
        if (known := self._verdicts.get(-wanted)) is not None:
            return known
        short = []
        for low, places, shift in self._couples:
            if pairs := wanted >> shift & 7:
                if self._most_pairs(low, wanted & places) < pairs:
                    return False
                short.append(low)
        if len(short) == 1:
            return True
        self._positions -= 1
        if self._positions < 0:
            raise BudgetSpent
        verdict = self._verdicts[-wanted] = any(
            self._can_pair((wanted & kept) - PAIR_OF[low])
            for low in short
            for both, kept in self._pairs_of(low)
            if wanted & both == both
        )
        return verdict

    def _most_pairs(self, low: int, places: int) -> int:
        """How many pairs these cards of one couple can make, were no other card in their way."""
        if (most := self._most.get(places)) is None:
            most = 0
            for both, kept in self._pairs_of(low):
                if places & both == both:
                    most = max(most, 1 + self._most_pairs(low, places & kept))
            self._most[places] = most
        return most

    def _pairs_of(self, low: int) -> list[tuple[int, int]]:
        """A couple's cards that can be free together, and the mask of what is left after them."""
        if (pairs := self._pairs.get(low)) is None:
            pairs = self._pairs[low] = [
                (1 << a | 1 << b, ~(1 << a | 1 << b | CONES[a] | CONES[b]))
                for a in self._lying[low]
                for b in self._lying[KING - low]
                if can_meet(a, b)
            ]
        return pairs


def can_meet(one: int, other: int) -> bool:
    """Whether two pyramid places can be free at the same time."""
    return not (CONES[one] >> other | CONES[other] >> one) & 1


def fill_hidden(deck: Deck) -> Deck:
    """The deck with its missing cards, in a fixed order, in place of the hidden ones."""
    missing = (card for card in CARDS if card not in deck)
    return tuple(next(missing) if card == HIDDEN else card for card in deck)
