"""The store as the event loop uses it: every call runs in a thread."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar, TypeVarTuple

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.store.entries import Append, Receipt, StoreUnavailable
from pyramid_race_server.store.store import Store

Committed = Callable[[Receipt | Exception], None]

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


def unavailable() -> Denied:
    return Denied(Code.UNAVAILABLE, "the server cannot reach its store just now", retry_ms=500)


class AsyncStore:
    """Queries go through `call`, as in `await store.call(store.players.rename, player, name)`.

    Commits have a thread of their own, so that no query can hold up a move.
    """

    def __init__(self, store: Store) -> None:
        self.blocking = store
        self.journal, self.races, self.players = store.journal, store.races, store.players
        self.ratings, self.daily = store.ratings, store.daily
        self.reports, self.clubs = store.reports, store.clubs
        self._loop = asyncio.get_running_loop()
        self._pool = ThreadPoolExecutor(3, "store")
        self._commits: SimpleQueue[tuple[list[Append], Committed] | None] = SimpleQueue()
        self._writer = Thread(target=self._write, name="journal", daemon=True)
        self._writer.start()

    async def call(
        self, query: Callable[[*_Arguments], _Result], *arguments: *_Arguments
    ) -> _Result:
        """Raises Denied while the store is away."""
        try:
            return await self._loop.run_in_executor(self._pool, query, *arguments)
        except StoreUnavailable:
            raise unavailable() from None

    def commit(self, appends: list[Append], committed: Committed) -> None:
        self._commits.put((appends, committed))

    async def close(self) -> None:
        self._commits.put(None)
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        self._writer.join()
        self._pool.shutdown(cancel_futures=True)
        self.blocking.close()

    def _write(self) -> None:
        while job := self._commits.get():
            appends, committed = job
            outcome: Receipt | Exception
            try:
                outcome = self.journal.commit(appends)
            except Exception as error:
                outcome = error
            self._loop.call_soon_threadsafe(committed, outcome)
            del job, appends, committed, outcome  # or the last commit's rooms would stay in memory
