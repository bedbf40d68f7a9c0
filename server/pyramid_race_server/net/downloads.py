"""Builds records, reports and club tables for HTTP, and charges for them by their size."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from websockets.http11 import Request

from pyramid_race.protocol.errors import Denied
from pyramid_race_server import costs
from pyramid_race_server.ids import hash_secret
from pyramid_race_server.net.cookie import secrets_in
from pyramid_race_server.net.static import File
from pyramid_race_server.services import Services

# A whole room opens one link at once. Briefly, because the file may hold a name that is deleted.
_KEPT_MS = 3000
_SMALLEST_KEPT = 100_000  # bytes

Build = Callable[[], Awaitable[File]]


class Downloads:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._kept: dict[str, File] = {}

    async def count(self, request: Request, address: str) -> str | None:
        """Counts one download, and returns the player whose cookie came with it. Raises Denied."""
        store, player = self._services.store, None
        if secrets := secrets_in(request.headers.get_all("Cookie")):
            with suppress(Denied):  # a QR code needs no store
                player = await store.call(store.players.of_cookie, list(map(hash_secret, secrets)))
        counted_as = address if player else _strangers_at(address)
        self._services.limits.downloads.take(counted_as, self._services.clock.now_ms(), player)
        return player

    async def get(self, request: Request, address: str, build: Build) -> File:
        """Raises Denied if the requester has used up their work, or `build` does."""
        services, path = self._services, request.path
        work, now_ms = services.limits.work, services.clock.now_ms
        player = await self.count(request, address)
        if not player and services.settings.max_per_address:
            player = _strangers_at(address)
        async with services.limits.turn(player or address):
            work.check(address, now_ms(), player, cost=0)
            if not (file := self._kept.get(path)):
                file = await services.tasks.share(path, partial(self._build, path, build))
                work.count(address, now_ms(), player, costs.building(file.body, file.content_type))
            work.count(address, now_ms(), player, costs.sending(file.body))
        return file

    async def _build(self, path: str, build: Build) -> File:
        file = await build()
        if len(file.body) >= _SMALLEST_KEPT:
            await asyncio.to_thread(lambda: file.gzipped)  # too slow for the event loop
            if not path.startswith("/clubs/"):  # a host reloads the table after changing it
                self._kept[path] = file
                self._services.clock.call_later(_KEPT_MS, partial(self._drop, path))
        return file

    def _drop(self, path: str) -> None:
        self._kept.pop(path, None)


def _strangers_at(address: str) -> str:
    """Requests without a player's cookie have limits apart, so they cannot use up the players'."""
    return f"strangers at {address}"
