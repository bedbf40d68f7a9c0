"""Connections that share one view of a race: those still racing, or everyone else."""

from collections.abc import Iterable

from pyramid_race.protocol import updates
from pyramid_race_server.rooms import views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race
from pyramid_race_server.runtime.connection import Connection


class ViewerGroup:
    """Remembers what it was sent, since even an unchanged line would betray a hidden move."""

    def __init__(self, *, racing: bool) -> None:
        self.connections: dict[str, Connection] = {}
        self._racing = racing
        self._sight: views.Sight | None = None
        self._sent: dict[int, updates.RacerProgress] = {}

    def news(self, room: Room, race: Race, changed: Iterable[int]) -> updates.Progress | None:
        if not self.connections or not race.dealt:
            self._sent.clear()
            return None
        sight = self._sight_of(race)
        seats = race.racers if sight != self._sight else changed
        self._sight = sight
        lines = [
            line
            for seat in seats
            if (line := views.progress(room, race, seat, sight)) != self._sent.get(seat)
        ]
        for line in lines:
            self._sent[line.seat] = line
        return updates.Progress(race.id, lines) if lines else None

    def everything(self, room: Room, race: Race) -> updates.Progress:
        """For a newcomer. Where that puts them ahead of the others, the next news skips nothing."""
        sight = self._sight_of(race)
        if sight != self._sight:
            self._sight = None
        lines = [views.progress(room, race, seat, sight) for seat in race.racers]
        for line in lines:
            if self._sent.get(line.seat) != line:
                self._sent.pop(line.seat, None)
        return updates.Progress(race.id, lines)

    def forget(self) -> None:
        """So that the next news skips nothing."""
        self._sent.clear()

    def _sight_of(self, race: Race) -> views.Sight:
        return "opponent" if self._racing else views.spectators_sight(race)
