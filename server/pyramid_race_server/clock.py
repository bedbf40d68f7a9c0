"""Time, as something that can be passed in."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def now_ms(self) -> int:
        """Monotonic, and meaningless outside this process."""
        return time.monotonic_ns() // 1_000_000

    def wall(self) -> float:
        """Unix time, for what is stored."""
        return time.time()

    def real_ms(self) -> int:
        """Unlike `now_ms`, it runs on while the machine sleeps."""
        return time.time_ns() // 1_000_000

    def call_later(self, delay_ms: int, callback: Callable[[], None]) -> Timer:
        loop = asyncio.get_running_loop()
        return (
            loop.call_later(delay_ms / 1000, callback) if delay_ms > 0 else loop.call_soon(callback)
        )
