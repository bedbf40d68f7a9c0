"""A game as the searches see it: integers, and tables that fill as they are asked.

A *state* is one integer. Its low 52 bits are the places still in play. Above them lies, for each
value from ace to queen, a count of the cards of that value in stock and waste. So a removal is one
subtraction, and masking out the stock's places leaves the key of the reserve game (reserve.py).

Pyramid kings are in no state. A free one is always best taken at once, since that frees cards and
costs a move that must be made anyway. So a card counts as free when only kings cover it.
"""

from collections.abc import Callable
from itertools import combinations
from typing import TypeAlias, TypeVar

from pyramid_race.cards import VALUES
from pyramid_race.game import Game
from pyramid_race.layout import COVERS, DECK_MASK, DECK_SIZE, PYRAMID_MASK, PYRAMID_SIZE

KING = 13
STOCK_MASK = DECK_MASK & ~PYRAMID_MASK

ONE_OF = tuple(1 << DECK_SIZE + 3 * value if value < KING else 0 for value in range(KING + 1))
"""By value: what one card in stock or waste adds to a state's counts."""

COUNT_OF = tuple(7 * one for one in ONE_OF)
"""By value: the bits of a state that hold its count."""

STATE_BITS = DECK_SIZE + 3 * KING

PyramidPair: TypeAlias = tuple[int, int, int, int]
"""Two free pyramid cards: their places as a mask, one's value, and each one's other partners."""

_Entry = TypeVar("_Entry")
_MAX_ENTRIES = 20_000


class LazyTable(dict[int, _Entry]):
    """A dictionary that works out each entry when first asked; a hit costs no function call."""

    def __init__(self, work_out: Callable[[int], _Entry]) -> None:
        self._work_out = work_out

    def __missing__(self, key: int) -> _Entry:
        if len(self) >= _MAX_ENTRIES:
            self.clear()
        entry = self[key] = self._work_out(key)
        return entry


class Puzzle:
    """One position to solve. Raises ValueError if a card that is still in play is hidden."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.values = values = [VALUES[card] for card in game.deck]
        self.places_of = places_of = [0] * (KING + 1)
        self.weights = [0] * DECK_SIZE
        """By place: what its card adds to a state."""
        for place, value in enumerate(values):
            if game.gone >> place & 1:
                continue
            places_of[value] |= 1 << place
            if place >= PYRAMID_SIZE:
                self.weights[place] = 1 << place | ONE_OF[value]
            elif value != KING:
                self.weights[place] = 1 << place
        if places_of[0]:
            raise ValueError("a game with hidden cards cannot be solved")
        self.start = sum(self.weights)
        self.goal = DECK_MASK if game.rules.goal == "strict" else PYRAMID_MASK
        self.shapes = _shape_table(values, places_of, self.start)
        """By the pyramid's bits of a state: the free places, and the pairs among them."""


def _shape_table(
    values: list[int], places_of: list[int], start: int
) -> LazyTable[tuple[list[int], list[PyramidPair]]]:
    # Lowest row first: the searches try moves in this order, and low cards cover the most.
    cards = [
        (place, 1 << place, CONES[place] | 1 << place)
        for place in reversed(range(PYRAMID_SIZE))
        if start >> place & 1
    ]

    def other_partners(place: int, partner: int) -> int:
        return places_of[values[partner]] & ~(1 << partner) & ~_ABOVE[place]

    def work_out(shape: int) -> tuple[list[int], list[PyramidPair]]:
        free = [place for place, bit, cone in cards if shape & cone == bit]
        return free, [
            (1 << a | 1 << b, values[a], other_partners(a, b), other_partners(b, a))
            for a, b in combinations(free, 2)
            if values[a] + values[b] == KING
        ]

    return LazyTable(work_out)


def _cones() -> list[int]:
    cones = list(COVERS)
    for place in reversed(range(PYRAMID_SIZE)):
        for lower in range(place + 1, PYRAMID_SIZE):
            if COVERS[place] >> lower & 1:
                cones[place] |= cones[lower]
    return cones


CONES = _cones()
"""By pyramid place: every place that must be cleared before it is free."""

_ABOVE = [
    sum(1 << upper for upper, cone in enumerate(CONES) if cone >> place & 1)
    for place in range(PYRAMID_SIZE)
]
