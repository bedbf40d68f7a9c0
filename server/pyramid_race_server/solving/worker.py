"""One worker process, started when first needed.

ProcessPoolExecutor would do, but its workers outlive a server that is killed.
"""

import asyncio
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from pyramid_race_server.solving import jobs

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class WorkerDied(Exception):
    """The next call starts a new one."""


class Worker:
    def __init__(self, niceness: int) -> None:
        self.waiting = 0
        self._niceness = niceness
        self._turn = asyncio.Lock()
        self._process: Process | None = None

    async def call(self, job: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        """Runs a function of `jobs`, after those asked for earlier. Raises WorkerDied."""
        self.waiting += 1
        try:
            async with self._turn:
                try:
                    result: _Result = pickle.loads(
                        await self._exchange(pickle.dumps((job, arguments)))
                    )
                except (OSError, RuntimeError, asyncio.IncompleteReadError) as error:
                    await self.close()
                    raise WorkerDied from error
                except asyncio.CancelledError:
                    await self.close()  # or its late answer would be taken for the next job's
                    raise
                return result
        finally:
            self.waiting -= 1

    async def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _exchange(self, call: bytes) -> bytes:
        if self._process is None:
            # -P keeps whatever lies in the current folder off the worker's import path.
            command = (sys.executable, "-P", "-m", jobs.__name__, str(self._niceness))
            self._process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(jobs.LENGTH.pack(len(call)) + call)
        (length,) = jobs.LENGTH.unpack(await self._process.stdout.readexactly(jobs.LENGTH.size))
        return await self._process.stdout.readexactly(length)
