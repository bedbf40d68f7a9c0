"""Connections that share one view of a race. Each group remembers what it was sent, since even an
unchanged line would betray a hidden move."""

from collections.abc import Iterable

from pyramid_race.protocol import updates
from pyramid_race_server.rooms import views
from pyramid_race_server.rooms.lists import Focus, Lists
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race
from pyramid_race_server.runtime.connection import Connection


class ViewerGroup:
    """Sees every racer: it is those still racing, or everyone else."""

    __slots__ = ("_racing", "_sent", "_sight", "_teams", "connections")

    def __init__(self, *, racing: bool) -> None:
        self.connections: dict[str, Connection] = {}
        self._racing = racing
        self._sight: views.Sight | None = None
        self._sent: dict[int, updates.RacerProgress] = {}
        self._teams: tuple[int, ...] = ()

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
        # The race's end adds the hidden bonuses to the teams' scores, and may change no line.
        before, self._teams = self._teams, views.team_scores(race)
        if not lines and self._teams == before:
            return None
        return updates.Progress(race.id, lines, teams=self._teams)

    def everything(self, room: Room, race: Race) -> updates.Progress:
        """For a newcomer. Where that puts them ahead of the others, the next news skips nothing."""
        sight = self._sight_of(race)
        if sight != self._sight:
            self._sight = None
        lines = [views.progress(room, race, seat, sight) for seat in race.racers]
        for line in lines:
            if self._sent.get(line.seat) != line:
                self._sent.pop(line.seat, None)
        return updates.Progress(race.id, lines, teams=views.team_scores(race))

    def forget(self) -> None:
        """So that the next news skips nothing."""
        self._sent.clear()

    def _sight_of(self, race: Race) -> views.Sight:
        return "opponent" if self._racing else views.spectators_sight(race)


class ExcerptGroup:
    """Sees the leaders and the racers around its focus. A racer is in a group alone."""

    def __init__(self, focus: Focus, own: str | None, brief: bool, lists: Lists) -> None:
        self.connections: dict[str, Connection] = {}
        self._focus = focus
        self._own = own
        self._brief = brief
        self.shown = self._racers(lists)
        self._lines: dict[int, updates.RacerProgress] = {}
        self._figures: tuple[tuple[int, ...], int | None] = ((), None)
        self._results: updates.Results | None = None

    def news(self, lists: Lists) -> list[updates.RoomUpdate]:
        ranking, race = lists.ranking, lists.ranking.race
        racers = self._racers(lists)
        shown, self.shown = racers if racers != self.shown else (), racers
        news: list[updates.RoomUpdate] = []
        if shown and not (self._brief and race.dealt):
            news.append(lists.race_excerpt(shown))
            shown = ()
        if not race.dealt:
            return news
        racing = self._own is not None and race.seats[self._own].status == "racing"
        sight = "opponent" if racing else ranking.spectators_sight
        lines = {racer.seat: ranking.line(racer.seat, sight) for racer in racers}
        changed = [line for seat, line in lines.items() if line != self._lines.get(seat)]
        figures = (ranking.teams, ranking.racing)
        if changed or shown or figures != self._figures:
            news.append(updates.Progress(race.id, changed, shown, *figures))
        self._lines, self._figures = lines, figures
        if race.ending and (results := lists.results_excerpt(self._focus)) != self._results:
            news.append(results)
            self._results = results
        return news

    def everything(self, lists: Lists) -> list[updates.RoomUpdate]:
        """The progress and results that the group has been sent, for a newcomer to it."""
        if not self._lines:  # the newcomer is its first
            self.news(lists)
        progress = updates.Progress(
            lists.ranking.race.id, list(self._lines.values()), (), *self._figures
        )
        return [progress, self._results] if self._results else [progress]

    def _racers(self, lists: Lists) -> tuple[updates.Racer, ...]:
        return tuple(map(lists.racers.__getitem__, lists.ranking.seats_around(self._focus)))
