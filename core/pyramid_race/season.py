"""A club's season table, as /clubs/ID.json gives it, and the rule by which it is worked out."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

Places: TypeAlias = list[tuple[int | None, int]]
"""Each person in an event: their member number, or None if they have none, and their place."""


class ClubMember(Struct, frozen=True):
    """An empty `name` is a deleted player."""

    number: int
    name: str
    tag: str


class SeasonEvent(Struct, frozen=True, kw_only=True):
    report: str  # its id
    has_report: bool  # false once the server no longer keeps it
    title: str | None
    held_at: str  # ISO 8601, UTC
    people: int
    struck: bool


class SeasonEntry(Struct, frozen=True, kw_only=True):
    place: int
    member: int
    name: str
    tag: str
    points: int
    events: int
    wins: int
    by_event: list[int | None]  # points in each of the season's events; None if missed or struck
    merged: list[ClubMember]  # other members who count as this one


class SeasonTable(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    season: int
    seasons: int  # the last of them is the current one
    events: list[SeasonEvent]
    standings: list[SeasonEntry]


def event_points(places: Places, entry_of: Mapping[int, int]) -> dict[int, tuple[int, bool]]:
    """Each entry's points, and whether it won: one for racing, and one for each person beaten.

    Where merged members raced in the same event, the better place counts and the other is left out.
    """
    best: dict[int, int] = {}
    unlisted = []
    for member, place in places:
        if member is None:
            unlisted.append(place)
        else:
            entry = entry_of[member]
            best[entry] = min(place, best.get(entry, place))
    field = sorted([*best.values(), *unlisted])
    beaten = {entry: len(field) - bisect_right(field, place) for entry, place in best.items()}
    return {entry: (1 + n, n > 0 and best[entry] == field[0]) for entry, n in beaten.items()}


def season_standings(
    events: Sequence[Places], members: Sequence[ClubMember], entry_of: Mapping[int, int]
) -> list[SeasonEntry]:
    """By points, then wins. Entries equal in both share a place."""
    by_event: dict[int, list[int | None]] = defaultdict(lambda: [None] * len(events))
    wins: dict[int, int] = defaultdict(int)
    for index, places in enumerate(events):
        for entry, (points, won) in event_points(places, entry_of).items():
            by_event[entry][index] = points
            wins[entry] += won
    people: dict[int, list[ClubMember]] = defaultdict(list)
    # An entry goes by its own member's name or, if that player is deleted, by another of its names.
    for member in sorted(members, key=lambda m: (not m.name, entry_of[m.number] != m.number)):
        people[entry_of[member.number]].append(member)

    merit = {entry: (sum(filter(None, each)), wins[entry]) for entry, each in by_event.items()}
    places_by_merit: dict[tuple[int, int], int] = {}
    return [
        SeasonEntry(
            place=places_by_merit.setdefault(merit[entry], position),
            member=entry,
            name=people[entry][0].name,
            tag=people[entry][0].tag,
            points=merit[entry][0],
            events=len(events) - by_event[entry].count(None),
            wins=wins[entry],
            by_event=by_event[entry],
            merged=[member for member in people[entry] if member.number != entry],
        )
        for position, entry in enumerate(
            sorted(sorted(merit), key=merit.__getitem__, reverse=True), 1
        )
    ]
