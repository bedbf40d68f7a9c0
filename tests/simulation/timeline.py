"""Virtual time: one queue of steps, and an asyncio loop on top of it for each server process."""

import asyncio
from heapq import heappop, heappush
from itertools import count


class Violation(Exception):
    """A broken promise. `rule` names it."""

    def __init__(self, rule, detail):
        super().__init__(f"{rule}: {detail}")


class Step:
    __slots__ = ("arguments", "callback", "context", "loop")

    def __init__(self, callback, arguments, loop, context):
        self.callback, self.arguments, self.loop, self.context = callback, arguments, loop, context

    def cancel(self):
        self.callback = None


class Timeline:
    def __init__(self):
        self.now = 0
        self.steps = 0
        self.busy_at = 0  # when the last frame arrives, or the store last answered
        self.violation = None
        self._queue = []
        self._order = count()
        self._order_ahead = count(-(2**62))

    def after(self, delay_ms, callback, *arguments, loop=None, context=None):
        """A step that belongs to a `loop` dies with it."""
        step = Step(callback, arguments, loop, context)
        heappush(self._queue, (self.now + max(0, delay_ms), next(self._order), step))
        return step

    def freeze(self, loop, duration_ms, goes_first):
        """As under SIGSTOP. Of the steps that fell due meanwhile, `goes_first` picks the first."""

        def thaw():
            overdue, loop.overdue = loop.overdue, None
            for step in sorted(overdue, key=goes_first, reverse=True):
                heappush(self._queue, (self.now, next(self._order_ahead), step))

        loop.overdue = []
        self.note_busy(duration_ms)
        self.after(duration_ms, thaw)

    def note_busy(self, for_ms=0):
        self.busy_at = max(self.busy_at, self.now + for_ms)

    def violate(self, rule, detail):
        """Noted rather than raised, since the server would catch it."""
        self.violation = self.violation or Violation(rule, f"at {self.now} ms, {detail}")

    def run(self, duration_ms):
        queue, until, running = self._queue, self.now + duration_ms, None
        try:
            while queue and queue[0][0] <= until and not self.violation:
                self.now, _, step = heappop(queue)
                if step.callback is None or (step.loop and step.loop.dead):
                    continue
                if step.loop and step.loop.overdue is not None:
                    step.loop.overdue.append(step)
                    continue
                if step.loop and step.loop is not running:
                    asyncio._set_running_loop(running := step.loop)
                self.steps += 1
                if step.context is None:
                    step.callback(*step.arguments)
                else:
                    step.context.run(step.callback, *step.arguments)
        finally:
            if running:
                asyncio._set_running_loop(None)
        if self.violation:
            raise self.violation
        self.now = until


class _Future(asyncio.Future):
    """Hashed by its number, so that a set of them has the same order in every run."""

    def __hash__(self):
        return self.number


class Loop(asyncio.AbstractEventLoop):
    """As much of an event loop as tasks, futures, sleeps and timeouts need."""

    def __init__(self, timeline):
        self.dead = False
        self.overdue = None  # a list of steps while the process is frozen
        self._timeline = timeline
        self._numbers = count()
        self._coroutines = []

    def kill(self):
        self.dead = True
        for coroutine in self._coroutines:
            coroutine.close()

    def time(self):
        return self._timeline.now / 1000

    def call_soon(self, callback, *arguments, context=None):
        return self._timeline.after(0, callback, *arguments, loop=self, context=context)

    def call_later(self, delay, callback, *arguments, context=None):
        delay_ms = round(1000 * delay)
        return self._timeline.after(delay_ms, callback, *arguments, loop=self, context=context)

    def call_at(self, when, callback, *arguments, context=None):
        return self.call_later(when - self.time(), callback, *arguments, context=context)

    def create_future(self):
        future = _Future(loop=self)
        future.number = next(self._numbers)
        return future

    def create_task(self, coroutine, **options):
        self._coroutines.append(coroutine)
        return asyncio.Task(coroutine, loop=self, **options)

    def get_debug(self):
        return False

    def call_exception_handler(self, context):
        if not self.dead:
            self._timeline.violate("no fault", f"asyncio reports {context}")


class ProcessClock:
    """Each process has a monotonic clock of its own, and runs its timers `lag_ms` late."""

    def __init__(self, timeline, loop, offset_ms, wall, lag_ms):
        self._timeline, self._loop, self._offset_ms = timeline, loop, offset_ms
        self.wall, self._lag_ms = wall, lag_ms

    def now_ms(self):
        return self._timeline.now + self._offset_ms

    def real_ms(self):
        return self._timeline.now

    def call_later(self, delay_ms, callback):
        delay_ms = delay_ms + self._lag_ms if delay_ms > 0 else 0
        return self._timeline.after(delay_ms, callback, loop=self._loop)
