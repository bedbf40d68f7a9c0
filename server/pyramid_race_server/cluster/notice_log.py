"""Renames, deletions and bans for all nodes. They go by a stream, as none may be lost."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import time
from typing import Any

from msgspec import DecodeError, msgpack

from pyramid_race_server.cluster.membership import REDIS_TROUBLE, Membership
from pyramid_race_server.runtime.notices import Notice

KEPT_SECONDS = 600  # they hold names, which must not outlast a deleted player for long
MOST_UNSENT = 10_000

_decode = msgpack.Decoder(tuple[str, Notice]).decode


class NoticeLog:
    """A node that was cut off or frozen reads on from where it was."""

    def __init__(self, membership: Membership, act_on: Callable[[Notice], Awaitable[None]]) -> None:
        self._membership = membership
        self._act_on = act_on
        self._redis: Any = membership.redis  # its own types cover every protocol and decoding
        self._key = membership.key("notices")
        self._unsent: deque[Notice] = deque(maxlen=MOST_UNSENT)
        self._sending = asyncio.Lock()
        self._last_sent = self._last_read = b"0-0"
        self._advanced = asyncio.Event()

    async def open(self) -> None:
        """Earlier notices are already in the store. Raises what Redis does."""
        async with asyncio.timeout(self._membership.patience):
            if newest := await self._redis.xrevrange(self._key, count=1):
                self._last_read = newest[0][0]

    async def add(self, notice: Notice, *, at_once: bool) -> bytes | None:
        """Returns an id to catch up with, or None if the notice waits for Redis to come back."""
        self._unsent.append(notice)
        if at_once:
            with suppress(*REDIS_TROUBLE):
                await self._send()
                return self._last_sent
        return None

    async def catch_up(self, notice: bytes) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._membership.patience):
                while _order(self._last_read) < _order(notice):
                    self._advanced.clear()
                    await self._advanced.wait()

    async def run(self) -> None:
        while True:
            try:
                await self._send()
                await self._read()
            except REDIS_TROUBLE:
                await asyncio.sleep(self._membership.beat)

    async def _send(self) -> None:
        async with asyncio.timeout(self._membership.patience), self._sending:
            while self._unsent:
                entry = msgpack.encode((self._membership.node, self._unsent[0]))
                oldest = round(1000 * (time() - KEPT_SECONDS))
                both = self._redis.pipeline()
                both.xadd(self._key, {"notice": entry}, minid=oldest, approximate=False)
                both.expire(self._key, KEPT_SECONDS)
                self._last_sent, _ = await both.execute()
                self._unsent.popleft()

    async def _read(self) -> None:
        membership = self._membership
        async with asyncio.timeout(membership.lease):
            streams = await self._redis.xread(
                {self._key: self._last_read}, block=round(1000 * membership.patience)
            )
        for _, entries in streams:
            for entry_id, fields in entries:
                with suppress(DecodeError):  # a kind that only a later version knows
                    sender, notice = _decode(fields[b"notice"])
                    if sender != membership.node:
                        await self._act_on(notice)
                self._last_read = entry_id
        self._advanced.set()


def _order(entry_id: bytes) -> list[int]:
    return [int(part) for part in entry_id.split(b"-")]
