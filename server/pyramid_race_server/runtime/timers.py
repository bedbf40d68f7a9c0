"""A room's two timers."""

from collections.abc import Callable

from pyramid_race_server.clock import Clock, Timer

_LONG_AGO = -(2**62)


class Alarm:
    """Rings at the earliest moment asked for. Ringing early is harmless, and saves resetting."""

    __slots__ = ("_at", "_clock", "_ring", "_timer")

    def __init__(self, clock: Clock, ring: Callable[[], None]) -> None:
        self._clock = clock
        self._ring = ring
        self._timer: Timer | None = None
        self._at = 0

    def set(self, moment: int, now: int) -> None:
        if self._timer is None or moment < self._at:
            self.stop()
            self._at, self._timer = moment, self._clock.call_later(moment - now, self._fire)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _fire(self) -> None:
        self._timer = None
        self._ring()


class Tick(Alarm):
    """Rings at once after a quiet spell, and otherwise no more often than asked."""

    __slots__ = ("_rang_at",)

    def __init__(self, clock: Clock, ring: Callable[[], None]) -> None:
        super().__init__(clock, ring)
        self._rang_at = _LONG_AGO

    def ask(self, gap_ms: int, now: int) -> None:
        if self._rang_at + gap_ms > now:
            self.set(self._rang_at + gap_ms, now)
        else:
            self.stop()
            self._fire()

    def _fire(self) -> None:
        self._rang_at = self._clock.now_ms()
        super()._fire()
