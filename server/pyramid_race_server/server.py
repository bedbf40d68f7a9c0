"""Puts the parts together, starts them, and stops them."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from importlib.metadata import version
from pathlib import Path
from random import Random, SystemRandom
from typing import Self
from urllib.parse import urlsplit

from websockets.frames import CloseCode

from pyramid_race.protocol.errors import Denied
from pyramid_race_server.bots import Bots, Launcher
from pyramid_race_server.clock import Clock
from pyramid_race_server.limits import Limits
from pyramid_race_server.live.directory import Directory
from pyramid_race_server.live.group_commit import GroupCommit
from pyramid_race_server.live.listings import Listings
from pyramid_race_server.live.surroundings import Surroundings
from pyramid_race_server.metrics import Metrics
from pyramid_race_server.net import addresses
from pyramid_race_server.net.gate import Gate
from pyramid_race_server.net.handshake import Handshake
from pyramid_race_server.net.pages import Pages
from pyramid_race_server.net.static import StaticFiles
from pyramid_race_server.settings import Settings
from pyramid_race_server.solving.solver import Solver
from pyramid_race_server.storage import Storage
from pyramid_race_server.store import StoreRefused, open_store
from pyramid_race_server.tasks import Tasks
from pyramid_race_server.visits.hub import Hub

log = logging.getLogger(__name__)

DRAIN_SECONDS = 8
STORE_CHECK_SECONDS = 2
UPKEEP_SECONDS = 600
LAG_CHECK_MS = 250

MakeDirectory = Callable[[Surroundings, Storage, Random, Tasks], Directory]


class CannotStart(Exception):
    """The message is one plain line."""


class Server:
    """Serves from `async with` to its end. Entering raises CannotStart.

    `url` reaches it from this machine, and `base_url` begins its links.
    """

    url: str
    base_url: str
    hub: Hub

    def __init__(
        self,
        settings: Settings,
        *,
        web_folder: Path | None = None,
        launcher: Launcher | None = None,
        clock: Clock | None = None,
        make_directory: MakeDirectory = Directory,
    ) -> None:
        self._settings = settings
        self._web_folder = web_folder
        self._launcher = launcher
        self._clock = clock or Clock()
        self._make_directory = make_directory
        self._tasks = Tasks()
        self._store_answers = True
        self._undo = AsyncExitStack()

    async def __aenter__(self) -> Self:
        try:
            await self._start()
        except BaseException as error:
            await self._undo.aclose()
            if isinstance(error, StoreRefused | Denied):
                raise CannotStart(str(error)) from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._undo.aclose()

    async def _start(self) -> None:
        settings, undo = self._settings, self._undo
        listening = undo.enter_context(_bind(settings))
        port = listening.getsockname()[1]
        self.url = addresses.local_url(settings, port)
        self.base_url = addresses.link_base(settings, port)

        store = await asyncio.to_thread(open_store, settings.database, durable=settings.durable)
        storage = Storage(store)
        undo.push_async_callback(storage.close)
        await storage.call(store.claim_server, bool(settings.redis))

        self.hub = hub = self._assemble(storage)
        self._gate = Gate(hub, Pages(hub, StaticFiles(self._web_folder), self._is_ready))
        undo.push_async_callback(self._stop)
        await hub.directory.start()
        self._listener = await asyncio.get_running_loop().create_server(
            lambda: Handshake(self._gate), sock=listening, backlog=4096
        )
        undo.callback(self._listener.close)
        undo.push_async_callback(self._drain)
        for chore in (self._gate.keep_alive, self._watch_lag, self._watch_store, self._keep_up):
            self._tasks.spawn(chore())
        log.info("serving", extra={"url": self.base_url, "rooms": len(hub.directory.rooms)})

    def _assemble(self, storage: Storage) -> Hub:
        settings, clock, tasks = self._settings, self._clock, self._tasks
        metrics, random, solver = Metrics(), SystemRandom(), Solver(settings, tasks)
        bots = Bots(
            self._launcher, lambda bot: Handshake(self._gate, bot), settings.max_bots, tasks
        )
        around = Surroundings(
            settings=settings,
            base_url=self.base_url,
            clock=clock,
            metrics=metrics,
            journal=GroupCommit(storage.commit, clock, metrics, settings.commit_gap_ms),
            listings=Listings(clock),
            solver=solver,
            bots=bots,
        )
        hub = Hub(
            around=around,
            directory=self._make_directory(around, storage, random, tasks),
            storage=storage,
            solver=solver,
            limits=Limits(settings),
            tasks=tasks,
            random=random,
            local_only=addresses.is_loopback(urlsplit(self.base_url).hostname or ""),
            version=version("pyramid-race"),
        )
        metrics.gauge("connections", "Clients that have said hello", lambda: hub.greeted)
        metrics.gauge("rooms", "Rooms in memory", lambda: len(hub.directory.rooms))
        metrics.gauge("bots", "The server's own bots", lambda: bots.count)
        metrics.gauge("solver_queue", "Reviews and verdicts waiting", lambda: solver.queued)
        metrics.gauge("ready", "1 while /healthz answers 200", self._is_ready)
        return hub

    def _is_ready(self) -> bool:
        return self._store_answers and self.hub.directory.ready

    async def _drain(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                await self.hub.directory.drain()

    async def _stop(self) -> None:
        hub, gate = self.hub, self._gate
        await hub.directory.close()
        hub.around.journal.close()
        for websocket in gate.websockets():
            websocket.close(CloseCode.SERVICE_RESTART, "the server is restarting")
        await self._tasks.cancel_all()
        for transport in list(gate.transports):
            transport.abort()
        await hub.solver.close()

    async def _watch_lag(self) -> None:
        clock, usual_ms = self._clock, 0.0
        while True:
            due_at = clock.now_ms() + LAG_CHECK_MS
            await asyncio.sleep(LAG_CHECK_MS / 1000)
            lag_ms = max(0, clock.now_ms() - due_at)
            self.hub.around.metrics.loop_lag.observe(lag_ms)
            # Smoothed and capped, so that one hiccup turns nobody away.
            usual_ms += (min(lag_ms, 2 * self._settings.max_lag_ms) - usual_ms) / 8
            self.hub.directory.overloaded = usual_ms > self._settings.max_lag_ms

    async def _watch_store(self) -> None:
        storage = self.hub.storage
        while True:
            await asyncio.sleep(STORE_CHECK_SECONDS)
            try:
                await storage.call(storage.store.ping)
                self._store_answers = True
            except (Denied, StoreRefused):
                self._store_answers = False

    async def _keep_up(self) -> None:
        storage, keep_days = self.hub.storage, self._settings.keep_days or None
        while True:
            with suppress(Denied):
                await storage.call(storage.store.upkeep, self._clock.wall(), keep_days)
            await asyncio.sleep(UPKEEP_SECONDS)


def _bind(settings: Settings) -> socket.socket:
    host, port = settings.listen_host, settings.port
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        why = (
            os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "unknown host"
        )
        raise CannotStart(
            f"cannot listen on {host} port {port}: {why}; see --port and --host"
        ) from None
