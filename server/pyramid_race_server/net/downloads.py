"""Builds records, reports and club tables for HTTP, and charges what each has cost."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import thread_time
from typing import TypeVar

from websockets.http11 import Request

from pyramid_race.protocol.errors import Denied
from pyramid_race_server import costs
from pyramid_race_server.ids import hash_secret
from pyramid_race_server.net.cookie import secrets_in
from pyramid_race_server.net.static import File
from pyramid_race_server.services import Services

# A whole room opens one link at once. Briefly, because the file may hold a name that is deleted.
_KEPT_MS = 3000
_LARGE_BYTES = 20_000  # from which a file is kept, and compressed off the event loop

_Result = TypeVar("_Result")
Build = Callable[[], File]
"""Runs in one of the store's threads."""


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

    async def get(self, request: Request, address: str, build: Build, *, gzip: bool) -> File:
        """Raises Denied if the requester has used up their work, or `build` does."""
        services, path = self._services, request.path
        player = await self.count(request, address) or _strangers_at(address)
        async with services.limits.pay_afterwards(address, player, services.clock.now_ms) as charge:
            file, cpu_ms = self._kept.get(path), 0.0
            if file is None:
                file, cpu_ms = await services.tasks.share(path, partial(self._build, path, build))
            sent = file.gzipped if gzip else file.body
            charge(cpu_ms + costs.download(len(sent)))
        return file

    async def _build(self, path: str, build: Build) -> tuple[File, float]:
        """The cost is measured, since a small report may have been read from a huge record."""
        file, cpu_ms = await self._services.store.call(_with_cpu_ms, build)
        if len(file.body) >= _LARGE_BYTES:
            cpu_ms += (await asyncio.to_thread(_with_cpu_ms, lambda: file.gzipped))[1]
            if not path.startswith("/clubs/"):  # a host reloads the table after changing it
                self._kept[path] = file
                self._services.clock.call_later(_KEPT_MS, partial(self._drop, path))
        return file, cpu_ms

    def _drop(self, path: str) -> None:
        self._kept.pop(path, None)


def _with_cpu_ms(work: Callable[[], _Result]) -> tuple[_Result, float]:
    began = thread_time()
    return work(), 1000 * (thread_time() - began)


def _strangers_at(address: str) -> str:
    """Requests without a player's cookie have limits apart, so they cannot use up the players'."""
    return f"strangers at {address}"
