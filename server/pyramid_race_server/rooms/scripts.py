"""The moves that a race's bots and ghosts have yet to make."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush

from pyramid_race.move_log import TimedMove


class Scripts:
    """Not stored: after a restart, ghosts go on from their records and bots are planned anew."""

    __slots__ = ("_queue", "begun", "bots", "idle", "playing_out", "unplanned")

    def __init__(self, bots: Iterable[int] = ()) -> None:
        self.bots = set(bots)  # the seats of those that still have moves to make
        self.begun = False
        self.unplanned: dict[int, None] = {}  # the seats of bots that wait for a plan, in order
        self.idle: set[int] = set()  # the seats of ghosts that only wait for time to run out
        self.playing_out = False  # without waiting for the clock
        self._queue: list[tuple[int, int, TimedMove | None, Iterator[TimedMove]]] = []

    @property
    def next_ms(self) -> int | None:
        return self._queue[0][0] if self._queue else None

    def add(self, seat: int, moves: Iterable[TimedMove], time_ms: int) -> None:
        """A script without moves ends at `time_ms`."""
        rest = iter(moves)
        timed = next(rest, None)
        heappush(self._queue, (timed.time_ms if timed else time_ms, seat, timed, rest))

    def pop(self) -> tuple[int, TimedMove | None]:
        """The seat that is due first and its move, or None at the end of its script."""
        time_ms, seat, timed, rest = heappop(self._queue)
        if timed:
            self.add(seat, rest, time_ms)
        else:
            self.bots.discard(seat)
        return seat, timed
