"""Stores all rooms' events together, one commit at a time."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Protocol

from pyramid_race_server.clock import Timer
from pyramid_race_server.services import Services
from pyramid_race_server.store.entries import Append, Receipt, StoreUnavailable

log = logging.getLogger(__name__)

RETRY_MS = 250
BUSY_ROOMS_A_MS = 3
LARGE_RACE = 100  # racers
STALL_MS = 1000  # a commit that takes longer counts as an outage


class Writer(Protocol):
    def take_append(self) -> Append: ...
    def confirm(self, receipt: Receipt, now: int) -> None: ...
    def fail(self, error: Exception) -> None: ...


class GroupCommit:
    """A failed commit is tried again until it holds; meanwhile `stalled` is true.

    A quiet server commits at once. A busy one waits out the commit gap since the last commit began,
    because a commit costs far more than one more event in it; a very busy one, twice that.
    """

    def __init__(self, services: Services, on_stall: Callable[[bool], None]) -> None:
        self.stalled = False
        self._on_stall = on_stall
        self._store = services.store
        self._clock = services.clock
        self._metrics = services.metrics
        self._gap_ms = services.settings.commit_gap_ms
        self._waiting: dict[Writer, None] = {}
        self._batches: list[list[tuple[Writer, Append]]] = []  # the first is being written
        self._began_at = -self._gap_ms
        self._last_size = 0
        self._next: Timer | None = None
        self._watchdog: Timer | None = None
        self._closed = False

    @property
    def idle(self) -> bool:
        return not self._waiting and not self._batches

    def add(self, writer: Writer) -> None:
        self._waiting[writer] = None
        if self._next is None and not self._batches:
            self._plan()

    def remove(self, writer: Writer) -> None:
        """A receipt goes by a room's code, so a lost room must not share one with its successor."""
        self._waiting.pop(writer, None)

    def close(self) -> None:
        self._closed = True
        for timer in (self._next, self._watchdog):
            if timer:
                timer.cancel()

    def _plan(self) -> None:
        gap_ms = self._gap_ms * (2 if self._last_size > BUSY_ROOMS_A_MS * self._gap_ms else 1)
        self._next = self._clock.call_later(
            self._began_at + gap_ms - self._clock.now_ms(), self._begin
        )

    def _begin(self) -> None:
        writers, self._waiting, self._next = self._waiting, {}, None
        self._last_size = len(writers)
        batch = []
        for writer in writers:
            try:
                batch.append((writer, writer.take_append()))
            except Exception as error:
                _fail(writer, error)
        if batch:
            self._batches = [batch]
            self._write()

    def _write(self) -> None:
        if self._closed:
            return
        self._began_at = self._clock.now_ms()
        self._watchdog = self._watchdog or self._clock.call_later(STALL_MS, self._check)
        self._store.commit([append for _, append in self._batches[0]], self._written)

    def _check(self) -> None:
        """One timer for all commits, rather than one set and cancelled for each."""
        self._watchdog = None
        if self._batches:
            left_ms = self._began_at + STALL_MS - self._clock.now_ms()
            if left_ms > 0:
                self._watchdog = self._clock.call_later(left_ms, self._check)
            else:
                self._set_stalled(True, "a commit is taking too long")

    def _written(self, outcome: Receipt | Exception) -> None:
        if self._closed:
            return
        if isinstance(outcome, StoreUnavailable):
            self._set_stalled(True, str(outcome))
            self._clock.call_later(RETRY_MS, self._write)
            return
        self._metrics.commit.observe(self._clock.now_ms() - self._began_at)
        batch = self._batches[0]
        if isinstance(outcome, Exception) and len(batch) > 1:
            # A fault, not an outage. Halving finds the room that causes it in a few commits.
            self._batches[:1] = [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            self._write()
            return
        large = [entry for entry in batch if entry[1].finished and _is_large(entry[1])]
        if large and len(large) < len(batch):
            # Its results take long to send, so the other rooms' answers leave first.
            self._confirm([entry for entry in batch if entry not in large], outcome)
            self._clock.call_later(1, partial(self._finish, large, outcome))
        else:
            self._finish(batch, outcome)

    def _confirm(self, entries: list[tuple[Writer, Append]], outcome: Receipt | Exception) -> None:
        now = self._clock.now_ms()
        for writer, _ in entries:
            if isinstance(outcome, Exception):
                _fail(writer, outcome)
                continue
            try:
                writer.confirm(outcome, now)
            except Exception as error:
                _fail(writer, error)

    def _finish(self, entries: list[tuple[Writer, Append]], outcome: Receipt | Exception) -> None:
        if self._closed:
            return
        self._confirm(entries, outcome)
        self._set_stalled(False, "")
        del self._batches[0]
        if self._batches:
            self._write()
        elif self._waiting:
            self._plan()

    def _set_stalled(self, stalled: bool, why: str) -> None:
        if stalled != self.stalled:
            self.stalled = stalled
            log.warning(
                "store away" if stalled else "store back", extra={"why": why} if why else {}
            )
            self._on_stall(stalled)


def _is_large(append: Append) -> bool:
    return any(len(race.record.racers) > LARGE_RACE for race in append.finished)


def _fail(writer: Writer, error: Exception) -> None:
    try:
        writer.fail(error)
    except Exception:  # even this must not keep the other rooms waiting
        log.exception("a failed room could not be stopped")
