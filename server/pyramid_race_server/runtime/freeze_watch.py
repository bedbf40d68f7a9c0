"""Notices that the whole process has stood still, as under SIGSTOP or a laptop's closed lid."""

from collections.abc import Callable

from pyramid_race_server.clock import Clock

FROZEN_MS = 3000
_NEVER = 2**62


class FreezeWatch:
    """`on_thaw` is given the moment at which the freeze began. It watches from the first `beat`."""

    def __init__(self, clock: Clock, on_thaw: Callable[[int], None]) -> None:
        self._clock = clock
        self._on_thaw = on_thaw
        self._beat_at = _NEVER
        self._real_beat_at = _NEVER

    def beat(self) -> None:
        """Call it several times a second."""
        frozen_at, real_ms = self._beat_at, self._clock.real_ms()
        frozen = real_ms - self._real_beat_at >= FROZEN_MS
        self._beat_at, self._real_beat_at = self._clock.now_ms(), real_ms
        if frozen:
            self._on_thaw(frozen_at)

    def now_ms(self) -> int:
        """The time for a room's step. Timers and sockets wake in any order after a freeze."""
        now = self._clock.now_ms()
        if now - self._beat_at >= FROZEN_MS:
            self.beat()
        return now
