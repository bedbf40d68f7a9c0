"""A real `RoomManager` among a fake clock, store, solver and connections.

Tests look only at what a connection receives and what the store is given.
"""

import asyncio
from random import Random
from types import SimpleNamespace

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.options import Changes
from pyramid_race_server.bots import Bots
from pyramid_race_server.limits import Limits
from pyramid_race_server.metrics import Metrics
from pyramid_race_server.rooms import events, factories
from pyramid_race_server.runtime.connection import Identity
from pyramid_race_server.runtime.manager import RoomManager
from pyramid_race_server.services import Services
from pyramid_race_server.settings import Settings
from pyramid_race_server.store.entries import Receipt, StoredRoom, StoreUnavailable
from pyramid_race_server.tasks import Tasks
from tests.games import WIN
from tests.rooms.harness import BASE_URL, DEAL
from tests.simulation.timeline import ProcessClock, Timeline

CODE = "ROOM"
A_MOMENT = 300  # long enough for a commit and a tick


class FakeStore:
    """A commit takes a millisecond, unless the store is `away` or `stuck`."""

    def __init__(self, timeline):
        self.rooms = {}
        self.commits = []
        self.records = []
        self.names = {}
        self.away = self.stuck = False
        self.faulty = set()  # the codes of rooms that make a commit fail
        self._timeline = timeline
        self.journal = SimpleNamespace(live_rooms=self._live_rooms, claim=self.claim)
        self.players = SimpleNamespace(names=lambda ids: self.names)
        self.races = SimpleNamespace(rating_changes=lambda ids: {}, record=self._record)
        self.club_roles = {}
        self.clubs = SimpleNamespace(of_rooms=lambda codes: self.club_roles)

    def state(self, code=CODE):
        return events.rebuild(self.rooms[code].events)

    async def call(self, query, *arguments):
        await asyncio.sleep(0)
        return query(*arguments)

    def commit(self, appends, done):
        self._timeline.after(1, self._land, appends, done)

    def claim(self, codes, now):
        rooms = {code: self.rooms[code] for code in codes if code in self.rooms}
        for room in rooms.values():
            room.epoch, room.sleep_until = room.epoch + 1, None
        return [StoredRoom(code, r.epoch, r.next, list(r.events)) for code, r in rooms.items()]

    def _record(self, race, now):
        return next((record for record in self.records if record.id == race), None)

    def _live_rooms(self):
        return [code for code, room in self.rooms.items() if room.sleep_until is None]

    def _land(self, appends, done):
        if self.stuck:
            self._timeline.after(50, self._land, appends, done)
        elif self.away:
            done(StoreUnavailable("away"))
        elif self.faulty & {append.room for append in appends}:
            done(ValueError("cannot be stored"))
        else:
            self.commits.append(appends)
            stale = {append.room for append in appends if not self._write(append)}
            rated = [f.record.id for a in appends for f in a.finished if f.record.rated]
            done(Receipt(stale, {race: [] for race in rated}))

    def _write(self, append):
        room = self.rooms.setdefault(append.room, SimpleNamespace(epoch=0, next=0, events=[]))
        if room.epoch != append.epoch:
            return False
        assert append.first == room.next, "events are numbered without gap or overlap"
        room.events = ([] if append.restart else room.events) + append.events
        room.next, room.sleep_until = room.next + len(append.events), append.sleep_until
        self.records += [finished.record for finished in append.finished]
        if append.closed:
            del self.rooms[append.room]
        return True


class FakeConnection:
    round_trip_ms = 0

    def __init__(self, server, code, identity):
        self.identity = identity
        self.code = code
        self.received = []
        self.redirected = []
        self._server = server

    def send(self, outgoing):
        message = outgoing.message
        self.received.append(message)
        if isinstance(message, updates.Snapshot):
            self.received += message.messages

    def redirect(self, code):
        self.redirected.append(code)

    def all(self, kind):
        return [message for message in self.received if isinstance(message, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    def ask(self, request, wait=A_MOMENT):
        self._server.manager.dispatch(self.code, self, request)
        self._server.wait(wait)

    def play(self, *moves, first=1, wait=A_MOMENT):
        for seq, move in enumerate(moves, first):
            self.ask(requests.Move(self.last(updates.Race).id, seq, move), wait=0)
        self._server.wait(wait)

    def resign(self):
        self.ask(requests.Resign(self.last(updates.Race).id))

    def drop(self):
        self._server.manager.drop(self.code, self)
        self._server.wait(A_MOMENT)


class FakeServer:
    def __init__(self):
        self.timeline = Timeline()
        self.store = FakeStore(self.timeline)
        self.listed = {}
        self.plans = []
        self.notices = []
        self.searches = []
        self.pending = set()
        self.boot()

    def boot(self, **settings):
        """A new manager on the same store. Any earlier one is killed."""
        if hasattr(self, "manager"):
            for runner in list(self.manager.rooms.values()):
                runner.stop()
        settings = Settings(**settings)
        bots = Bots(self._plan, settings.max_bots, Tasks())
        bots.plan = self._plan
        self.services = Services(
            settings=settings,
            clock=ProcessClock(self.timeline, None, 1_000_000, lambda: 0.0, 0),
            random=Random(self.timeline.now),
            store=self.store,
            solver=SimpleNamespace(
                find_deal=self._find_deal,
                judge=lambda rules, deck, requester, judged: self._later(1000, judged, "winnable"),
            ),
            bots=bots,
            limits=Limits(settings),
            metrics=Metrics(),
            tasks=Tasks(),
            version="test",
            base_url=BASE_URL,
            local_only=False,
        )
        self.manager = RoomManager(self.services, self.listed.__setitem__, self.notices.append)

    def wait(self, duration):
        self.timeline.run(duration)

    async def run(self, work):
        """Awaits a call of the manager's while time passes."""
        task = asyncio.ensure_future(work)
        for _ in range(1000):
            await asyncio.sleep(0)
            if task.done():
                return task.result()
            self.wait(1)
        task.cancel()
        raise TimeoutError

    async def open(self, creator="Ada", code=CODE, **options):
        spec = factories.lobby(creator, Changes(**{"countdown": 0} | options))
        return await self.run(self.manager.open(spec, code))

    async def join(self, name, code=CODE, *, watch=False, resume=False, **identity):
        self.store.names[name] = name
        connection = FakeConnection(self, code, Identity(name, name, **identity))
        await self.run(self.manager.enter(code, connection, watch=watch, resume=resume))
        self.wait(A_MOMENT)
        return connection

    async def lobby(self, *names, code=CODE, **options):
        await self.open(names[0], code, **options)
        return [await self.join(name, code) for name in names]

    async def race(self, *names, **options):
        connections = await self.lobby(*names, **options)
        connections[0].ask(requests.Start())
        return connections

    def _find_deal(self, order, requester, found):
        self.searches.append(order.rules)
        return self._later(1, found, DEAL)

    def _plan(self, bot, requester, done):
        """Every bot wins, at a move a second."""
        self.plans.append(bot.level)
        return self._later(1, done, [(move, 1000) for move in WIN.moves[bot.game.moves :]])

    def _later(self, delay_ms, callback, result):
        """Returns what cancels it."""
        self.pending.add(job := object())

        def finish():
            if job in self.pending:
                self.pending.remove(job)
                callback(result)

        self.timeline.after(delay_ms, finish)
        return lambda: self.pending.discard(job)
