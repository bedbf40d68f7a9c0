"""One worker process, started when first needed, at which requesters take turns.

ProcessPoolExecutor would do, but its workers outlive a server that is killed, and it cannot stop a
job that has begun.
"""

import asyncio
import pickle
import subprocess
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, TypeVar, TypeVarTuple, cast
from weakref import WeakValueDictionary

from pyramid_race_server.solving import jobs

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")

Cancel = Callable[[], object]

_START_SECONDS = 0.3  # about what a new process costs

if sys.platform == "win32":
    _CREATION_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS  # elsewhere it lowers its own
else:
    _CREATION_FLAGS = 0


class JobFailed(Exception):
    """The job raised, or its process died. The worker takes further jobs all the same."""


class Requester(NamedTuple):
    """Whose turn a job takes. Without a player and an address, the job is the server's own."""

    player: str = ""
    address: str = ""


class AddressTurns:
    """Lets in one requester of each address at a time. An address's players take turns."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Requester | str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def take(self, requester: Requester) -> AsyncIterator[None]:
        """Locks serve in order, and only a player's first request waits for their address's."""
        player_turn = self._locks.setdefault(requester, asyncio.Lock())
        async with player_turn, self._locks.setdefault(requester.address, asyncio.Lock()):
            yield


class Worker:
    """A job that is cancelled may run for `grace_seconds` more, before its process is killed."""

    def __init__(self, niceness: int, grace_seconds: float = _START_SECONDS) -> None:
        self.waiting = 0
        self._niceness = niceness
        self._grace_seconds = grace_seconds
        self._shared_turn = asyncio.Lock()
        self._address_turns = AddressTurns()
        self._process: Process | None = None

    async def call(
        self, requester: Requester, job: Callable[[*_Arguments], _Result], *arguments: *_Arguments
    ) -> _Result:
        """Waits for the requester's turn, and runs the job."""
        async with self.turn(requester):
            return await self.run(job, *arguments)

    @asynccontextmanager
    async def turn(self, requester: Requester) -> AsyncIterator[None]:
        """Addresses take turns, and within each its players, so new identities gain little."""
        self.waiting += 1
        try:
            async with self._address_turns.take(requester), self._shared_turn:
                yield
        finally:
            self.waiting -= 1

    async def run(self, job: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """Runs a module's function, within a `turn`. Raises JobFailed.

        Cancelling the call drops the job, also if it has begun.
        """
        exchange = asyncio.create_task(self._exchange(pickle.dumps((job, arguments))))
        try:
            result, fault = pickle.loads(await asyncio.shield(exchange))
        except (OSError, RuntimeError, asyncio.IncompleteReadError) as error:
            await self.close()
            raise JobFailed("the worker process died") from error
        except asyncio.CancelledError:
            await self._abandon(exchange)
            raise
        if fault:
            raise JobFailed(fault)
        return cast(_Result, result)

    async def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _abandon(self, exchange: asyncio.Task[bytes]) -> None:
        """Leaves no late answer behind, which would be taken for the next job's."""
        try:
            await asyncio.wait([exchange], timeout=self._grace_seconds)
        finally:
            if exchange.cancel() or exchange.exception():
                await asyncio.wait([exchange])
                await self.close()

    async def _exchange(self, call: bytes) -> bytes:
        if self._process is None:
            # -P keeps whatever lies in the current folder off the worker's import path.
            command = (sys.executable, "-P", "-m", jobs.__name__, str(self._niceness))
            self._process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, creationflags=_CREATION_FLAGS
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(jobs.LENGTH.pack(len(call)) + call)
        (length,) = jobs.LENGTH.unpack(await self._process.stdout.readexactly(jobs.LENGTH.size))
        return await self._process.stdout.readexactly(length)
