"""Renames, deletions and bans for all nodes. They go by a stream, as none may be lost."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import time
from typing import Any

from msgspec import DecodeError, msgpack
from redis.exceptions import ResponseError

from pyramid_race_server.cluster.membership import REDIS_TROUBLE, Membership, cause_of
from pyramid_race_server.runtime.notices import Notice

log = logging.getLogger(__name__)

KEPT_SECONDS = 600  # they hold names, which must not outlast a deleted player for long
MOST_UNSENT = 10_000

_decode = msgpack.Decoder(tuple[str, Notice]).decode


class NoticeLog:
    """A node that was cut off or frozen reads on from where it was.

    `refused` is true while Redis answers, but will not store or return notices.
    """

    def __init__(self, membership: Membership, act_on: Callable[[Notice], Awaitable[None]]) -> None:
        self.refused = False
        self._membership = membership
        self._act_on = act_on
        self._redis: Any = membership.redis  # its own types cover every protocol and decoding
        self._key = membership.key("notices")
        self._unsent: deque[Notice] = deque(maxlen=MOST_UNSENT)
        self._sending = asyncio.Lock()
        self._last_sent = self._last_read = b"0-0"
        self._advanced = asyncio.Event()

    async def open(self) -> None:
        """Earlier notices are already in the store. Raises what Redis does.

        It appends an entry that is no notice, so that a Redis that refuses is found out at once.
        """
        async with asyncio.timeout(self._membership.patience):
            self._last_read = await self._append(msgpack.encode(None))
            await self._redis.xread({self._key: self._last_read})

    async def add(self, notice: Notice, *, at_once: bool) -> bytes | None:
        """Returns an id to catch up with, or None if the notice waits for Redis to come back."""
        self._unsent.append(notice)
        if at_once:
            try:
                await self._send()
                return self._last_sent
            except REDIS_TROUBLE as error:
                self._note(error)
        return None

    async def catch_up(self, notice: bytes) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._membership.patience):
                while _order(self._last_read) < _order(notice):
                    self._advanced.clear()
                    await self._advanced.wait()

    async def run(self) -> None:
        while True:
            refused = False
            for step in (self._send, self._read):
                try:
                    await step()
                except REDIS_TROUBLE as error:
                    refused |= isinstance(error, ResponseError)
                    self._note(error)
                    await asyncio.sleep(self._membership.beat)
            if self.refused and not refused and not self._unsent:
                self.refused = False
                log.warning("redis takes notices again")

    def _note(self, error: BaseException) -> None:
        """Only a refusal is logged here. That Redis is away is logged by the leases."""
        if isinstance(error, ResponseError) and not self.refused:
            self.refused = True
            log.error("redis refuses notices", extra={"why": cause_of(error)})

    async def _send(self) -> None:
        async with asyncio.timeout(self._membership.patience), self._sending:
            while self._unsent:
                entry = msgpack.encode((self._membership.node, self._unsent[0]))
                self._last_sent = await self._append(entry)
                self._unsent.popleft()

    async def _append(self, entry: bytes) -> bytes:
        oldest = round(1000 * (time() - KEPT_SECONDS))
        both = self._redis.pipeline()
        both.xadd(self._key, {"notice": entry}, minid=oldest, approximate=False)
        both.expire(self._key, KEPT_SECONDS)
        entry_id: bytes = (await both.execute())[0]
        return entry_id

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
