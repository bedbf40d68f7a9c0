"""Tells play that is faster than any person's."""

from collections.abc import Iterable
from operator import sub
from statistics import median

from pyramid_race.cards import DRAW, REDEAL, RESTART, UNDO
from pyramid_race.move_log import TimedMove

LEAST_REMOVALS = 10
LEAST_HUMAN_GAP_MS = 200
_NOT_REMOVALS = frozenset((DRAW, REDEAL, UNDO, RESTART))


def is_too_fast(moves: Iterable[TimedMove]) -> bool:
    """Such a game stays off ratings and public tables."""
    times = [timed.time_ms for timed in moves if timed.move not in _NOT_REMOVALS]
    if len(times) < LEAST_REMOVALS:
        return False
    gaps: list[int] = list(map(sub, times[1:], times))
    return median(gaps) < LEAST_HUMAN_GAP_MS
