"""Background tasks that are neither lost nor left behind."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeVar

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self._shared: dict[Hashable, asyncio.Task[Any]] = {}

    def spawn(self, work: Coroutine[Any, Any, _Result]) -> asyncio.Task[_Result]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def share(
        self, key: Hashable, work: Callable[[], Coroutine[Any, Any, _Result]]
    ) -> _Result:
        """All who ask for one key at once share one run, which goes on if any of them gives up."""

        def finished(task: asyncio.Task[_Result]) -> None:
            self._running.discard(task)
            del self._shared[key]
            if not task.cancelled():
                task.exception()  # it is for the callers, who may all have gone

        if key not in self._shared:
            self._shared[key] = asyncio.create_task(work())
            self._shared[key].add_done_callback(finished)
            self._running.add(self._shared[key])
        task: asyncio.Task[_Result] = self._shared[key]
        return await asyncio.shield(task)

    async def cancel_all(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("task failed", exc_info=error)
