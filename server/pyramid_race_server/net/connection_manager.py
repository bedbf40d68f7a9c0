"""What all sockets share: who is let in, the keepalive round, and the batching of writes."""

import asyncio
from collections.abc import Callable
from itertools import cycle
from typing import Protocol

from websockets.protocol import Protocol as WebSocketProtocol

from pyramid_race_server.net.addresses import Proxies, origin_of
from pyramid_race_server.net.http import HttpRoutes
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.session import Session, Transport

_GROUPS = 32  # sockets are pinged a group at a time, so that no pause is long


class Socket(Protocol):
    def flush(self) -> None: ...
    def keep_alive(self) -> None: ...
    def close(self, code: int, reason: str) -> None: ...


class ConnectionManager:
    def __init__(
        self,
        services: Services,
        routes: HttpRoutes,
        new_session: Callable[[Transport], Session],
    ) -> None:
        settings = services.settings
        self.services = services
        self.routes = routes
        self.new_session = new_session
        self.proxies = Proxies(settings.trusted_proxy)
        self.own_origin = origin_of(services.base_url)
        self.allowed_origins = {origin_of(url) for url in settings.allow_origin}
        self.transports: set[asyncio.Transport] = set()
        # Beyond the sessions there must be space for page loads, and for racers who come back.
        self.most_sockets = settings.max_connections * 5 // 4 + 1000
        self.spare_parser: WebSocketProtocol | None = None
        self._groups: list[set[Socket]] = [set() for _ in range(_GROUPS)]
        self._next_group = cycle(self._groups)
        self._unflushed: list[Socket] = []
        self._loop = asyncio.get_running_loop()

    def sockets(self) -> list[Socket]:
        return [websocket for group in self._groups for websocket in group]

    def watch(self, websocket: Socket) -> set[Socket]:
        """Returns the group from which it must remove itself."""
        group = next(self._next_group)
        group.add(websocket)
        return group

    async def keep_alive(self) -> None:
        for group in cycle(self._groups):
            await asyncio.sleep(self.services.settings.ping_seconds / _GROUPS)
            _keep_alive(group)

    def flush_soon(self, websocket: Socket) -> None:
        """Writes are the cost, so all that one turn of the loop has for a socket goes in one."""
        if not self._unflushed:
            self._loop.call_soon(self._flush)
        self._unflushed.append(websocket)

    def _flush(self) -> None:
        unflushed, self._unflushed = self._unflushed, []
        for websocket in unflushed:
            websocket.flush()


def _keep_alive(group: set[Socket]) -> None:
    """Apart from the endless task, whose loop variable would keep the last socket in memory."""
    for websocket in list(group):
        websocket.keep_alive()
