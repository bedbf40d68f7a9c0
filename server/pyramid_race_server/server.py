"""Puts the parts together, starts them, and stops them."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from random import SystemRandom
from typing import Self
from urllib.parse import urlsplit

from websockets.frames import CloseCode

from pyramid_race.protocol.errors import Denied
from pyramid_race_server import cluster
from pyramid_race_server.bots import Bots, Planner
from pyramid_race_server.clock import Clock
from pyramid_race_server.limits import Limits
from pyramid_race_server.matchmaking.listings import Listings
from pyramid_race_server.matchmaking.matchmaker import Matchmaker, MatchQueue
from pyramid_race_server.metrics import Metrics
from pyramid_race_server.net import addresses
from pyramid_race_server.net.connection_manager import ConnectionManager
from pyramid_race_server.net.handshake import Handshake
from pyramid_race_server.net.http import HttpRoutes
from pyramid_race_server.net.listening import bind, listen
from pyramid_race_server.net.static import StaticFiles
from pyramid_race_server.runtime.manager import RoomManager
from pyramid_race_server.runtime.router import RoomRouter
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.handlers import HANDLERS
from pyramid_race_server.sessions.registry import SessionRegistry
from pyramid_race_server.sessions.session import Session
from pyramid_race_server.settings import CannotStart, Settings
from pyramid_race_server.solving.solver import Solver
from pyramid_race_server.store.async_store import AsyncStore
from pyramid_race_server.store.entries import StoreRefused
from pyramid_race_server.store.store import open_store
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

DRAIN_SECONDS = 8
STORE_CHECK_SECONDS = 2
UPKEEP_SECONDS = 600
LAG_CHECK_MS = 250


class Server:
    """Serves from `async with` to its end. Entering raises CannotStart.

    `url` reaches it from this machine, and `base_url` begins its links. `other_urls` are its
    addresses on the machine's other networks.
    """

    url: str
    base_url: str
    other_urls: list[str]
    services: Services

    def __init__(
        self,
        settings: Settings,
        *,
        web_folder: Path | None = None,
        planner: Planner | None = None,
        clock: Clock | None = None,
    ) -> None:
        self._settings = settings
        self._static = StaticFiles(web_folder)
        self._planner = planner
        self._clock = clock or Clock()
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
        make_router = cluster.router_factory(settings) if settings.redis else None
        listening = undo.enter_context(bind(settings.listen_host, settings.port))
        port = listening.getsockname()[1]
        self.url = addresses.local_url(settings, port)
        self.base_url, *self.other_urls = addresses.link_bases(settings, port)

        store = AsyncStore(
            await asyncio.to_thread(open_store, settings.database, durable=settings.durable)
        )
        undo.push_async_callback(store.close)
        await store.call(store.blocking.claim_server, bool(settings.redis))

        self.services = self._build_services(store)
        self._assemble(self.services, make_router)
        undo.push_async_callback(self._stop)
        await self.router.start()
        undo.callback(await listen(listening, lambda: Handshake(self.connections), self._tasks))
        undo.push_async_callback(self._drain)
        keep_alive = self.connections.keep_alive
        for chore in (keep_alive, self._watch_lag, self._watch_store, self._keep_up):
            self._tasks.spawn(chore())
        log.info("serving", extra={"url": self.base_url, "rooms": len(self.manager.rooms)})

    def _build_services(self, store: AsyncStore) -> Services:
        settings, tasks = self._settings, self._tasks
        return Services(
            settings=settings,
            clock=self._clock,
            random=SystemRandom(),
            store=store,
            solver=Solver(settings, tasks),
            bots=Bots(self._planner, settings.max_bots, tasks),
            limits=Limits(settings),
            metrics=Metrics(),
            tasks=tasks,
            version=version("pyramid-race"),
            client_version=self._static.version,
            base_url=self.base_url,
            local_only=addresses.is_loopback(urlsplit(self.base_url).hostname or ""),
        )

    def _assemble(self, services: Services, make_router: cluster.RouterFactory | None) -> None:
        listings = Listings(services.clock)
        self.sessions = SessionRegistry(services.settings.max_connections)
        self.manager = RoomManager(services, listings.update, self.sessions.notify)
        self.matchmaker = Matchmaker(services, self.manager, lambda: len(self.sessions.by_player))
        self.router: RoomRouter = self.manager
        queue: MatchQueue = self.matchmaker
        if make_router:
            node = make_router(services, self.manager, self.matchmaker, listings)
            self.router, queue = node, node.queue
        new_session = partial(
            Session,
            services=services,
            router=self.router,
            queue=queue,
            listings=listings,
            registry=self.sessions,
            handlers=HANDLERS,
        )
        routes = HttpRoutes(services, self._static, self.router, self._is_ready)
        self.connections = ConnectionManager(services, routes, new_session)
        gauge = services.metrics.gauge
        gauge("connections", "Clients that have said hello", lambda: self.sessions.count)
        gauge("rooms", "Rooms in memory", lambda: len(self.manager.rooms))
        gauge("bots", "The server's own bots that are racing", lambda: services.bots.count)
        gauge("solver_queue", "Reviews and verdicts waiting", lambda: services.solver.queued)
        gauge("ready", "1 while /healthz answers 200", self._is_ready)

    def _is_ready(self) -> bool:
        return self._store_answers and self.router.ready

    async def _drain(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                await self.router.drain()

    async def _stop(self) -> None:
        self.matchmaker.stop()
        await self.router.close()
        for websocket in self.connections.sockets():
            websocket.close(CloseCode.SERVICE_RESTART, "the server is restarting")
        await self._tasks.cancel_all()
        for transport in list(self.connections.transports):
            transport.abort()
        await self.services.solver.close()
        await self.services.bots.close()

    async def _watch_lag(self) -> None:
        clock, usual_ms = self._clock, 0.0
        while True:
            due_at = clock.now_ms() + LAG_CHECK_MS
            await asyncio.sleep(LAG_CHECK_MS / 1000)
            self.manager.freeze_watch.beat()
            lag_ms = max(0, clock.now_ms() - due_at)
            self.services.metrics.loop_lag.observe(lag_ms)
            # Smoothed and capped, so that one hiccup turns nobody away.
            usual_ms += (min(lag_ms, 2 * self._settings.max_lag_ms) - usual_ms) / 8
            self.manager.overloaded = usual_ms > self._settings.max_lag_ms

    async def _watch_store(self) -> None:
        store = self.services.store
        while True:
            await asyncio.sleep(STORE_CHECK_SECONDS)
            try:
                await store.call(store.blocking.ping)
                self._store_answers = True
            except (Denied, StoreRefused):
                self._store_answers = False

    async def _keep_up(self) -> None:
        store, keep_days = self.services.store, self._settings.keep_days or None
        while True:
            with suppress(Denied):
                await store.call(store.blocking.upkeep, self._clock.wall(), keep_days)
            await asyncio.sleep(UPKEEP_SECONDS)
