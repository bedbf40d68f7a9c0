"""One life of the server process: its real parts, put together as `Server` does."""

import asyncio
from contextlib import suppress
from functools import cache
from random import Random

from msgspec.structs import replace

from pyramid_race.construct import construct_win
from pyramid_race.deals import Deal, random_deal
from pyramid_race.protocol.errors import Denied
from pyramid_race_server.limits import Limits
from pyramid_race_server.matchmaking.listings import Listings
from pyramid_race_server.matchmaking.matchmaker import Matchmaker
from pyramid_race_server.metrics import Metrics
from pyramid_race_server.runtime.manager import RoomManager
from pyramid_race_server.server import DRAIN_SECONDS, LAG_CHECK_MS
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.handlers import HANDLERS
from pyramid_race_server.sessions.registry import SessionRegistry
from pyramid_race_server.tasks import Tasks
from tests.simulation.disk import SlowStore
from tests.simulation.network import Connection
from tests.simulation.timeline import Loop, ProcessClock

BASE_URL = "https://pyramid.example"
_WINS_A_RULE_SET = 8
MOST_BOT_MOVES = 200


@cache
def _known_win(rules, number):
    return construct_win(rules, Random(f"{rules} {number}"))


def winnable_deck(world, rules):
    """Its winning line becomes known to the racers, so that races are won."""
    deck, line = _known_win(rules, world.random.randrange(_WINS_A_RULE_SET))
    world.wins[deck[:28], rules] = line
    return deck


class Node:
    def __init__(self, world):
        self.listening = False
        self.loop = loop = Loop(world.timeline)
        self.store = SlowStore(world, loop)
        self._world = world
        settings, random = world.settings, Random(world.random.random())
        lag_ms = world.random.choice((0, 0, 1, 30))
        self.clock = clock = ProcessClock(
            world.timeline, loop, world.between(0, 10**9), world.wall, lag_ms
        )
        self.services = services = Services(
            settings=settings,
            clock=clock,
            random=random,
            store=self.store,
            solver=_Solver(world, loop),
            bots=_Bots(world, loop),
            limits=Limits(settings),
            metrics=Metrics(),
            tasks=Tasks(),
            version="simulated",
            base_url=BASE_URL,
            local_only=False,
        )
        listings, sessions = Listings(clock), SessionRegistry(settings.max_connections)
        self.manager = RoomManager(services, listings.update, sessions.notify)
        self.matchmaker = Matchmaker(services, self.manager)
        self.session_parts = {
            "services": services,
            "router": self.manager,
            "queue": self.matchmaker,
            "listings": listings,
            "registry": sessions,
            "handlers": HANDLERS,
        }
        self._beat()
        self._spawn(self._start)

    def stop_gently(self):
        self.listening = False
        self._spawn(self._drain)

    def freeze(self, duration_ms):
        """Afterwards either the timers or the sockets wake first."""
        world, frames_first = self._world, self._world.chance(0.5)
        for runner in self.manager.rooms.values():
            if race := runner.room.state.live_race:
                time_ms = max(race.time_ms, runner.room.clock.read(self.clock.now_ms()))
                world.ledger.frozen(race.id, time_ms, world.timeline.now + duration_ms)

        def goes_first(step):
            return isinstance(getattr(step.callback, "__self__", None), Connection) == frames_first

        world.timeline.freeze(self.loop, duration_ms, goes_first)

    def _beat(self):
        self.manager.freeze_watch.beat()
        self.clock.call_later(LAG_CHECK_MS, self._beat)

    def _spawn(self, work):
        self.loop.call_soon(lambda: self.services.tasks.spawn(work()))

    async def _start(self):
        try:
            await self.manager.start()
            self.listening = True
        except Denied:  # the store is away; a supervisor starts the server again
            self._world.crash()

    async def _drain(self):
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                await self.manager.drain()
        self.matchmaker.stop()
        await self.manager.close()
        self._world.crash()


class _Worker:
    """Takes its time, but does not search."""

    def __init__(self, world, loop):
        self._world, self._loop = world, loop

    def _later(self, callback, result):
        """Returns what cancels it."""
        delay_ms = self._world.random.choice((0, 3, 3, 400))
        self._world.timeline.note_busy(delay_ms)
        return self._world.timeline.after(delay_ms, callback, result, loop=self._loop).cancel


class _Solver(_Worker):
    def find_deal(self, order, requester, found):
        world = self._world
        seeded = world.chance(0.4)
        deal = random_deal(world.random) if seeded else Deal(winnable_deck(world, order.rules))
        return self._later(found, replace(deal, kind=order.kind))

    def judge(self, rules, deck, requester, judged):
        return self._later(judged, "undecided")


class _Bots(_Worker):
    """A bot plays to its game's end in a story of whole games, and otherwise gives up early."""

    count = 0

    def has_space(self, count):
        return self.count + count <= 6

    def plan(self, bot, requester, done):
        world, game, plan = self._world, bot.game, []
        for _ in range(MOST_BOT_MOVES if world.whole_games else world.between(0, 4)):
            if not (legal := game.legal_moves()):
                break
            game = game.play(legal[0])
            plan.append((legal[0], world.random.choice((0, 0, 10, 100))))
        return self._later(done, plan)
