"""Who races whom in quick match."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from pyramid_race.rules import Preset

LARGEST_MATCH = 4
FIRST_WINDOW = 100
WIDENING_PER_SECOND = 50
ANYONE_AFTER_MS = 12_000


@dataclass(eq=False, slots=True)
class Seeker:
    player: str
    preset: Preset
    rating: float
    since: int


_Seeker = TypeVar("_Seeker", bound=Seeker)


def pair_up(seekers: Iterable[_Seeker], now: int) -> list[list[_Seeker]]:
    """The longest waiting choose first, nearest ratings first, from a window that widens."""
    by_wait = sorted(seekers, key=lambda seeker: seeker.since)
    pools: dict[Preset, list[_Seeker]] = {}
    for seeker in sorted(by_wait, key=_rating):
        pools.setdefault(seeker.preset, []).append(seeker)
    matches: list[list[_Seeker]] = []
    matched: set[str] = set()
    for seeker in by_wait:
        if seeker.player in matched:
            continue
        waited_ms, pool = now - seeker.since, pools[seeker.preset]
        window = FIRST_WINDOW + WIDENING_PER_SECOND * waited_ms / 1000
        middle = bisect_left(pool, seeker.rating, key=_rating)
        nearby = pool[max(0, middle - 2 * LARGEST_MATCH) : middle + 2 * LARGEST_MATCH]
        group = {seeker.player: seeker}  # by player, so that nobody meets their own second tab
        for other in sorted(nearby, key=lambda other: abs(other.rating - seeker.rating)):
            close = waited_ms >= ANYONE_AFTER_MS or abs(other.rating - seeker.rating) <= window
            if close and other.player not in matched and len(group) < LARGEST_MATCH:
                group.setdefault(other.player, other)
        if len(group) > 1:
            matches.append(list(group.values()))
            matched.update(group)
            for member in group.values():
                pool.remove(member)
    return matches


def _rating(seeker: Seeker) -> float:
    return seeker.rating
