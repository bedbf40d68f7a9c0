"""What can happen to a room. Applying a room's events in order rebuilds its state.

An event is stored as a MessagePack array: its tag, then its fields in order. So tags never change,
and a new field goes last, with a default.
"""

from collections.abc import Iterable
from functools import reduce
from operator import or_

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pyramid_race.cards import Move
from pyramid_race.game import Status
from pyramid_race.protocol.options import Options
from pyramid_race.record import Ending
from pyramid_race.scoring import RacerStatus, to_ms
from pyramid_race_server.rooms import series
from pyramid_race_server.rooms.modes import mode_of
from pyramid_race_server.rooms.state import Dealing, Member, Race, Series, State


class Event(Struct, array_like=True):
    def apply(self, state: State) -> None:
        raise NotImplementedError


class Checkpoint(Struct, array_like=True, tag="checkpoint"):
    """The whole state. Every journal begins with one, and may drop what came before the last."""

    state: State


class Joined(Event, tag="joined"):
    member: Member

    def apply(self, state: State) -> None:
        state.members[self.member.player] = self.member


class Left(Event, tag="left"):
    player: str
    kicked: bool = False

    def apply(self, state: State) -> None:
        Seated(self.player, None).apply(state)
        if not state.members.pop(self.player).automatic and self.kicked:
            state.kicked.add(self.player)
        if state.host == self.player:
            state.host = None


class Seated(Event, tag="seated"):
    player: str
    seat: int | None
    waiting: bool = False

    def apply(self, state: State) -> None:
        member = state.members[self.player]
        if member.seat is not None:
            del state.seats[member.seat]
        member.seat, member.ready = self.seat, member.automatic
        if self.seat is not None:
            state.seats[self.seat] = self.player
        state.set_team(member, self.seat and state.team_for(self.player))
        if self.waiting:
            state.waiting[self.player] = None
        else:
            state.waiting.pop(self.player, None)


class Readied(Event, tag="readied"):
    player: str
    on: bool

    def apply(self, state: State) -> None:
        state.members[self.player].ready = self.on


class Configured(Event, tag="configured"):
    options: Options
    dealing: Dealing

    def apply(self, state: State) -> None:
        regroup = self.options.teams != state.options.teams
        state.options, state.dealing = self.options, self.dealing
        _clear_ready(state)
        if regroup:
            teams = self.options.teams
            for number, member in enumerate(state.seated()):
                state.set_team(member, number % teams + 1 if teams else None)


class Titled(Event, tag="titled"):
    title: str | None

    def apply(self, state: State) -> None:
        state.title = self.title


class SeatsAdded(Event, tag="seats_added"):
    """Unlike `Configured`, it leaves everyone ready."""

    players: int

    def apply(self, state: State) -> None:
        state.options = replace(state.options, players=self.players)


class TeamsSet(Event, tag="teams"):
    teams: dict[str, int]

    def apply(self, state: State) -> None:
        for player, team in self.teams.items():
            state.set_team(state.members[player], team)
            if state.series and state.between_rounds:
                state.series.moved_to[player] = team


class HostChanged(Event, tag="host"):
    player: str | None

    def apply(self, state: State) -> None:
        state.host = self.player


class HandedOver(Event, tag="handed_over"):
    """A creator hands over that standing too, or they would get the role back."""

    player: str

    def apply(self, state: State) -> None:
        if state.creator == state.host:
            state.creator = self.player
        state.host = self.player


class Moderated(Event, tag="moderated"):
    locked: bool
    chat: bool

    def apply(self, state: State) -> None:
        state.admitted = {*state.members, *(state.admitted or ())} if self.locked else None
        state.chat = self.chat


class Aliased(Event, tag="aliased"):
    player: str
    name: str

    def apply(self, state: State) -> None:
        state.aliases[self.player] = self.name


class Announced(Event, tag="announced"):
    race: Race

    def apply(self, state: State) -> None:
        state.race, state.phase = self.race, "countdown"
        state.showing_results, state.last_series = False, None
        if state.series is None and series.is_series(state.options):
            state.series = Series(state.options.rounds, host=state.host)
        dealing = state.dealing
        if dealing.fixed is None and dealing.seed is not None:
            state.dealing = replace(dealing, seed_uses=dealing.seed_uses + 1)
        elif not any(racer.ghost for racer in self.race.racers.values()):
            state.dealing = replace(dealing, fixed=None, fixed_as=None)
        _clear_ready(state)


class Dealt(Event, tag="dealt"):
    def apply(self, state: State) -> None:
        _race(state).dealt, state.phase = True, "racing"


class Moved(Event, tag="m", gc=False):
    seat: int
    move: Move
    time_ms: int
    credit_ms: int

    def apply(self, state: State) -> None:
        """Raises as `Game.play` does, and then changes nothing."""
        race = _race(state)
        run, racer = race.runs[self.seat], race.racers[self.seat]
        run.play(self.move, self.time_ms, self.credit_ms)
        race.time_ms = max(race.time_ms, self.time_ms)
        status, window = run.game.status, race.options.finish_window
        if status is Status.STUCK and not race.options.undo and not race.options.retry:
            race.end_game(self.seat, "stuck")
        elif status is Status.WON:
            race.end_game(self.seat, "won")
            if window is not None and not racer.bot and not racer.ghost:
                closes_ms = self.time_ms + to_ms(window)
                if closes_ms < race.ends_ms:
                    race.window_ends_ms = closes_ms


class Retired(Event, tag="retired"):
    seat: int
    status: RacerStatus
    time_ms: int

    def apply(self, state: State) -> None:
        _race(state).end_game(self.seat, self.status)
        _race(state).time_ms = self.time_ms


class Paused(Event, tag="paused"):
    time_ms: int

    def apply(self, state: State) -> None:
        _race(state).time_ms = self.time_ms


class Finished(Event, tag="finished"):
    ending: Ending
    time_ms: int
    attended: bool = False  # someone is there for the next round, even if this one was abandoned
    begun: bool = True  # false if it ended in its countdown

    def apply(self, state: State) -> None:
        race = _race(state)
        race.ending, race.time_ms, state.phase = self.ending, self.time_ms, "results"
        state.showing_results = True
        if state.series:
            series.count_round(state.series, race, begun=self.begun)
            state.series.over |= self.ending == "abandoned" and not self.attended
        state.drop_shown_seed()


class SeriesEnded(Event, tag="series_ended"):
    def apply(self, state: State) -> None:
        assert state.series
        state.series.over = True
        state.drop_shown_seed()
        _clear_ready(state)  # that was for the next round, and must not start another series


class SeriesPaused(Event, tag="series_paused"):
    on: bool

    def apply(self, state: State) -> None:
        state.paused = self.on


class MovedOn(Event, tag="moved_on"):
    """The host is done with the last race's results."""

    def apply(self, state: State) -> None:
        state.showing_results = False


class Reopened(Event, tag="reopened"):
    """Back to the lobby."""

    def apply(self, state: State) -> None:
        state.last_series = state.series_of_race
        state.phase, state.series, state.paused = "lobby", None, False
        state.drop_shown_seed()
        mode_of(state).reopen(state)


def _race(state: State) -> Race:
    assert state.race
    return state.race


def _clear_ready(state: State) -> None:
    for member in state.seated():
        member.ready = member.automatic


encode = msgspec.msgpack.Encoder(enc_hook=list).encode  # the hook is for a MoveLog
_decode = msgspec.msgpack.Decoder(reduce(or_, [Checkpoint, *Event.__subclasses__()])).decode


def rebuild(journal: Iterable[bytes]) -> State:
    state = None
    for event in map(_decode, journal):
        if isinstance(event, Checkpoint):
            state = event.state
        else:
            event.apply(state)
    assert state, "a journal begins with a checkpoint"
    state.drop_shown_seed()  # format 1 kept it
    return state
