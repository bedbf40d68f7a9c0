"""A room's long lists, worked out once and then sent whole or as each viewer's excerpt."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from msgspec.structs import replace

from pyramid_race.protocol import updates
from pyramid_race.scoring import places
from pyramid_race_server.rooms import views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race

LONGEST_WHOLE = 100
LONGEST_WHOLE_IF_BRIEF = 32
_FIRST_SEATS = 8
_LEADERS = 5  # twice as many for a viewer with nobody in focus
_NEIGHBOURS = 2  # on each side

Focus: TypeAlias = tuple[str, ...]
"""The players around whom an excerpt is taken."""


def _excerpt(length: int, centres: Iterable[int]) -> list[int]:
    near = {at + step for at in centres for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1)}
    wanted = near.union(range(_LEADERS if near else 2 * _LEADERS))
    return sorted(at for at in wanted if 0 <= at < length)


class Ranking:
    """A race's order at one moment."""

    def __init__(self, room: Room, race: Race) -> None:
        self.race = race
        self._room = room
        sight = views.everyones_sight(race)
        scores = {seat: views.visible_score(race, seat, sight) for seat in race.racers}
        merits = {seat: (-points, at or 0) for seat, (points, at) in scores.items()}
        self.places = places(merits)
        still_in = (seat for seat, racer in race.racers.items() if not racer.out)
        self.places_in = places({seat: merits[seat] for seat in still_in}) if race.advancing else {}
        self.order = sorted(self.places, key=self.places.__getitem__)
        self.spectators_sight = views.spectators_sight(race)
        self.teams = views.team_scores(race)
        self.racing = len(race.racing)
        self._index = {seat: at for at, seat in enumerate(self.order)}
        self._lines: dict[tuple[int, views.Sight], updates.RacerProgress] = {}

    def seats_around(self, focus: Focus) -> list[int]:
        """By seat, so that a change of order among the same racers is no new excerpt."""
        seats = self.race.seats
        centres = (self._index[seats[player].seat] for player in focus if player in seats)
        return sorted(self.order[at] for at in _excerpt(len(self.order), centres))

    def line(self, seat: int, sight: views.Sight) -> updates.RacerProgress:
        if (line := self._lines.get((seat, sight))) is None:
            both = (self.places[seat], self.places_in.get(seat))
            line = views.progress(self._room, self.race, seat, sight, both)
            self._lines[seat, sight] = line
        return line


class Lists:
    """Make a new one when a race begins or ends, a series ends, or a name changes."""

    def __init__(self, room: Room, base_url: str) -> None:
        self._room = room
        self._base_url = base_url

    @cached_property
    def race_length(self) -> int:
        """That of the longest list which the race's messages will hold."""
        race, table = self._race, self._room.state.series_of_race
        return len(race.seats.keys() | table.scores.keys()) if table else len(race.racers)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self._room, self._race)

    def rank_again(self) -> None:
        self.__dict__.pop("ranking", None)

    @cached_property
    def racers(self) -> dict[int, updates.Racer]:
        return {seat: views.racer(self._room, each) for seat, each in self._race.racers.items()}

    @cached_property
    def series(self) -> updates.Series | None:
        table = self._room.state.series_of_race
        return views.series(self._room, table) if table else None

    @cached_property
    def results(self) -> updates.Results:
        return views.results(self._room, self._race, self._base_url, self.series)

    @property
    def room_length(self) -> int:
        state = self._room.state
        return max(len(state.seats), len(state.series.scores) if state.series else 0)

    def room(self, now: int) -> updates.Room:
        state = self._room.state
        series = self.series if state.series else None
        return views.room(self._room, self._base_url, now, state.seated(), series)

    def race(self) -> updates.Race:
        return views.race(self._room, self._race, list(self.racers.values()))

    def room_excerpt(self, now: int) -> updates.Room:
        """For someone who is on none of its lists."""
        state = self._room.state
        listed = {*islice(state.seats.values(), _FIRST_SEATS), state.host or ""}
        seats = [state.members[p] for p in listed if p in state.members and state.members[p].seat]
        seats.sort(key=lambda member: member.seat or 0)
        series = self._series_excerpt(()) if state.series else None
        return replace(views.room(self._room, self._base_url, now, seats, series), excerpt=True)

    def own_room_excerpt(self, shared: updates.Room, player: str) -> updates.Room:
        """`shared` itself, if the player has nothing to add to it."""
        room, state = self._room, self._room.state
        wanted = [player]
        if player == state.host:  # a host who knows no headcount must not take all for ready
            wanted += islice((p for p in state.seats.values() if not state.members[p].ready), 1)
        seats = {each.seat or 0: each for each in shared.seats}
        for member in filter(None, map(state.members.get, wanted)):
            if member.seat and member.seat not in seats:
                seats[member.seat] = views.member(room, member)
        in_series = shared.series is not None and player in self._total_index
        if len(seats) == len(shared.seats) and not in_series:
            return shared
        series = self._series_excerpt((player,)) if in_series else shared.series
        return replace(shared, seats=[seats[seat] for seat in sorted(seats)], series=series)

    def race_excerpt(self, racers: Iterable[updates.Racer]) -> updates.Race:
        return replace(self._race_without_racers, racers=list(racers))

    def results_excerpt(self, focus: Focus) -> updates.Results:
        whole, seats = self.results, self.ranking.seats_around(focus)
        return replace(
            whole,
            standings=[
                whole.standings[at] for at in sorted(self._standing_index[s] for s in seats)
            ],
            timelines=[self._timelines[seat] for seat in seats],
            series=self._series_excerpt(focus),
        )

    def _series_excerpt(self, focus: Focus) -> updates.Series | None:
        if (whole := self.series) is None:
            return None
        centres = (self._total_index[player] for player in focus if player in self._total_index)
        totals = [whole.totals[at] for at in _excerpt(len(whole.totals), centres)]
        return replace(whole, totals=totals, count=len(whole.totals))

    @property
    def _race(self) -> Race:
        assert self._room.state.race
        return self._room.state.race

    @cached_property
    def _race_without_racers(self) -> updates.Race:
        return replace(views.race(self._room, self._race, []), count=len(self._race.racers))

    @cached_property
    def _total_index(self) -> dict[str, int]:
        return {
            each.player: at for at, each in enumerate(self.series.totals if self.series else ())
        }

    @cached_property
    def _standing_index(self) -> dict[int, int]:
        return {standing.seat: at for at, standing in enumerate(self.results.standings)}

    @cached_property
    def _timelines(self) -> dict[int, updates.Timeline]:
        return {timeline.seat: timeline for timeline in self.results.timelines}
