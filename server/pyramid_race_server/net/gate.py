"""What all sockets share: who is let in, the keepalive round, and the batching of writes."""

from __future__ import annotations

import asyncio
from itertools import cycle
from typing import TYPE_CHECKING

from pyramid_race_server.net.addresses import Proxies, origin_of
from pyramid_race_server.net.pages import Pages
from pyramid_race_server.visits.hub import Hub

if TYPE_CHECKING:
    from pyramid_race_server.net.websocket import WebSocket

_ROUNDS = 32  # sockets are pinged in this many groups, so that no pause is long


class Gate:
    def __init__(self, hub: Hub, pages: Pages) -> None:
        settings = hub.around.settings
        self.hub = hub
        self.pages = pages
        self.max_message_bytes = settings.max_message_bytes
        self.proxies = Proxies(settings.trusted_proxy)
        self.origins = {origin_of(url) for url in (*settings.allow_origin, hub.around.base_url)}
        self.transports: set[asyncio.Transport] = set()
        # Beyond the visitors there must be space for page loads, and for racers who come back.
        self.most_sockets = settings.max_connections * 5 // 4 + 1000
        self._groups: list[set[WebSocket]] = [set() for _ in range(_ROUNDS)]
        self._next_group = cycle(self._groups)
        self._unflushed: list[WebSocket] = []
        self._loop = asyncio.get_running_loop()

    def websockets(self) -> list[WebSocket]:
        return [websocket for group in self._groups for websocket in group]

    def watch(self, websocket: WebSocket) -> set[WebSocket]:
        """Returns the group from which it must remove itself."""
        group = next(self._next_group)
        group.add(websocket)
        return group

    async def keep_alive(self) -> None:
        for group in cycle(self._groups):
            await asyncio.sleep(self.hub.around.settings.ping_seconds / _ROUNDS)
            _check_pulses(group)

    def flush_soon(self, websocket: WebSocket) -> None:
        """Writes are the cost, so all that one turn of the loop has for a socket goes in one."""
        if not self._unflushed:
            self._loop.call_soon(self._flush)
        self._unflushed.append(websocket)

    def _flush(self) -> None:
        websockets, self._unflushed = self._unflushed, []
        for websocket in websockets:
            websocket.flush()


def _check_pulses(group: set[WebSocket]) -> None:
    """Apart from the endless task, whose loop variable would keep the last socket in memory."""
    for websocket in list(group):
        websocket.check_pulse()
