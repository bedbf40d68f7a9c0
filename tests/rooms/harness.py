"""A room with a time of its own, driven as `RoomRunner` drives it. A player's id is their name."""

from contextlib import contextmanager
from random import Random

import msgspec
import pytest

from pyramid_race.deals import Deal
from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Denied
from pyramid_race.verify import verify
from pyramid_race_server.rooms import commands, events, outcome, racing, schedule, seating, views
from pyramid_race_server.rooms.lists import Lists
from pyramid_race_server.rooms.room import Room
from tests.games import WIN

BASE_URL = "https://pyramid.example"
DEAL = Deal(tuple(WIN.deck), WIN.seed)


@contextmanager
def denied(code):
    with pytest.raises(Denied) as caught:
        yield caught
    assert caught.value.code == code


class Table:
    """Times are milliseconds. The server's own deal is always `DEAL`, which `WIN.moves` win."""

    def __init__(self, spec):
        self.now = 1_000_000  # far from 0, so that it cannot pass for race time
        self.room = spec.open("ROOM", Random(1), self.now)
        self.solver_answers = True
        self.finished = []
        self._journal = [events.encode(events.Checkpoint(self.state))]
        self.room.unwritten.clear()
        self.settle()

    @property
    def state(self):
        return self.room.state

    @property
    def race(self):
        return self.state.race

    @property
    def seated(self):
        return [self.room.name_of(member.player) for member in self.state.seated()]

    @property
    def statuses(self):
        return [racer.status for racer in self.race.racers.values()]

    @property
    def standings(self):
        return {line.name: line for line in views.results(self.room, self.race, BASE_URL).standings}

    @property
    def view(self):
        return Lists(self.room, BASE_URL).room(self.now)

    def join(self, *players, watch=False, bot=False, max_members=1000):
        for player in players:
            seating.check_entry(self.room, player, max_members)
            seating.arrive(self.room, player, player, bot=bot, watch=watch, now=self.now)
            self.settle()

    def drop(self, *players):
        for player in players:
            seating.drop(self.room, player, self.now)
            self.settle()

    def leave(self, *players):
        for player in players:
            seating.leave(self.room, player, self.now)
            self.settle()

    def ask(self, player, request):
        self.room.newcomers.pop(player, None)
        with self._unchanged_if_refused():
            commands.carry_out(self.room, player, request, self.now)
        self.settle()

    def ready(self, *players):
        for player in players:
            self.ask(player, requests.Ready())

    def resign(self, *players):
        for player in players:
            self.ask(player, requests.Resign(self.race.id))

    def start(self):
        """The host starts a race, and its countdown passes."""
        self.ask(self.state.host, requests.Start())
        self.wait(self.room.clock.wait_ms(self.now))

    def stop(self):
        self.ask(self.state.host, requests.Stop(self.race.id))

    def play(self, player, *moves, seq=None, round_trip=0, limit=1000):
        for move in moves:
            racer = self.race.seats.get(player)
            sent = requests.Move(self.race.id, seq or len(racer.log if racer else ()) + 1, move)
            with self._unchanged_if_refused():
                racer = racing.move(self.room, player, sent, self.now, round_trip, limit)
            if racer.status != "racing":  # the runner, too, advances only after a last move
                self.settle()

    def win(self, player):
        self.play(player, *WIN.moves[len(self.race.seats[player].log) :])

    def wait(self, duration):
        """The room is woken only at the deadlines that it names, so a forgotten one shows."""
        until = self.now + duration
        while (due := schedule.next_deadline(self.room)) is not None and due <= until:
            self.now = max(self.now, due)
            self.settle()
            assert schedule.next_deadline(self.room) != due, "the room would wake without end"
        self.now = until

    def restart(self, *, crash=False):
        """The server stops and comes back an hour later, with nobody connected."""
        if not crash:
            racing.pause(self.room, self.now)
        self._journal += self.room.unwritten
        self.now += 3_600_000
        before = self.room
        self.room = Room(events.rebuild(self._journal), before.names, Random(2), self.now)
        self.room.ghost_moves, self.room.club = before.ghost_moves, before.club
        self.settle()

    def settle(self):
        room = self.room
        schedule.advance(room, self.now)
        if self.solver_answers and (order := room.wanted_deal()):
            room.found_deal = (order, DEAL)
            schedule.advance(room, self.now)
        happened, room.fresh = room.fresh, []
        if any(isinstance(event, events.Finished) for event in happened):
            self.finished.append(outcome.finished_race(room, self.race, 0.0))

    def check(self):
        """What must hold after any test: the events rebuild the state, and each record verifies."""
        assert _plain(events.rebuild(self._journal + self.room.unwritten)) == _plain(self.state)
        assert _plain(events.rebuild([_checkpoint(self.state)])) == _plain(self.state)
        for finished in self.finished:
            assert verify(finished.record) == []

    @contextmanager
    def _unchanged_if_refused(self):
        before = len(self.room.unwritten)
        try:
            yield
        except Exception:
            assert len(self.room.unwritten) == before, "a refused request changed the room"
            raise


def _checkpoint(state):
    return events.encode(events.Checkpoint(state))


def _plain(state):
    """With the orders that carry meaning, and the figures that are derived rather than stored."""
    return (
        msgspec.to_builtins(state, enc_hook=list, order="deterministic"),
        [list(state.members), list(state.waiting), state.series and list(state.series.scores)],
        state.race and [run.best for run in state.race.runs.values()],
    )
