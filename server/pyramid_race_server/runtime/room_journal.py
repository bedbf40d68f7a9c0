"""One room's share of each group commit, and the messages that wait for it."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Protocol

from pyramid_race_server.rooms import events, outcome
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.connection import Connection
from pyramid_race_server.runtime.group_commit import GroupCommit
from pyramid_race_server.runtime.outbox import Outbox
from pyramid_race_server.services import Services
from pyramid_race_server.store.entries import Append, Receipt

log = logging.getLogger(__name__)

EVENTS_PER_CHECKPOINT = 1000  # moves aside: a race's are bounded, and a checkpoint holds them all
INVITE_SECONDS = 24 * 3600
FOR_EVER = 253_402_214_400.0  # the last day of the year 9999
_SPARE_ALIASES = 500


class Owner(Protocol):
    def on_stored(self, receipt: Receipt, *, last: bool) -> None: ...

    def disown(self) -> None:
        """The store refused the room's events, since another server has claimed it."""

    def abort(self) -> None: ...


class RoomJournal:
    """Call `save` after events are emitted, and before any message that reflects them."""

    __slots__ = (
        "_code",
        "_commits",
        "_committing_last",
        "_committing_move_times",
        "_ending",
        "_finished",
        "_lost",
        "_move_times",
        "_next",
        "_room",
        "_services",
        "_since_checkpoint",
        "_sleep_until",
        "_waiters",
        "checkpoint_due",
        "epoch",
        "in_store",
        "outbox",
        "owner",
    )

    def __init__(
        self, room: Room, epoch: int, next_event: int, commits: GroupCommit, services: Services
    ) -> None:
        self.outbox = Outbox()
        self.owner: Owner | None = None
        self.epoch = epoch
        self.in_store = next_event > 0
        self.checkpoint_due = next_event == 0
        self._room = room
        self._commits = commits
        self._services = services
        self._next = next_event
        self._since_checkpoint = 0
        self._finished: tuple[outcome.FinishedRace, ...] = ()
        self._sleep_until: float | None = None
        self._ending = self._committing_last = self._lost = False
        self._waiters: dict[Callable[[bool], None], None] = {}
        self._code = room.state.code
        self._move_times: tuple[int, ...] = ()  # when the moves of the next commit arrived
        self._committing_move_times: tuple[int, ...] = ()

    def record(self, happened: list[events.Event]) -> None:
        """Saves a step's events, with the checkpoint or the race's record that they call for."""
        for event in happened:
            self._since_checkpoint += not isinstance(event, events.Moved)
            self.checkpoint_due |= isinstance(event, events.Announced)
            if isinstance(event, events.Finished):
                self._record_race()
        self.checkpoint_due |= self._since_checkpoint >= EVENTS_PER_CHECKPOINT
        self.save()

    def record_move(self, now: int) -> None:
        self._move_times += (now,)
        self._services.metrics.moves += 1
        self.save()

    def save(self) -> None:
        if self._room.unwritten or self.checkpoint_due or self._ending:
            self.outbox.hold()
            self._commits.add(self)

    def when_stored(self, waiter: Callable[[bool], None]) -> None:
        """Gives True once all so far is stored and sent, or False if the room is lost first."""
        self._waiters[waiter] = None
        self.outbox.then(partial(self._wake, waiter))

    def end(self, *, keep_invite: bool) -> None:
        """The next commit is the room's last. It deletes the room, unless the invite is kept."""
        self._ending = True
        if keep_invite:
            expires = self._services.clock.wall() + INVITE_SECONDS
            self._sleep_until = FOR_EVER if self._room.club else expires
        self.save()

    def discard(self) -> list[Connection]:
        """Drops all that no commit has taken. Returns what `Outbox.discard` does."""
        self._room.unwritten.clear()
        self._finished, self.checkpoint_due, self._lost = (), False, True
        return self.outbox.discard()

    def close(self) -> None:
        self.owner = None
        self._commits.remove(self)
        for waiter in self._waiters:
            waiter(False)

    def take_append(self) -> Append:
        self.outbox.commit_began()
        self._committing_move_times, self._move_times = self._move_times, ()
        self._committing_last = self._ending
        room, first, restart = self._room, self._next, self.checkpoint_due
        entries, room.unwritten = room.unwritten, []
        if restart:
            self._forget_the_departed()
            entries = [events.encode(events.Checkpoint(room.state))]
            self.checkpoint_due, self._since_checkpoint = False, 0
        self._next += len(entries)
        finished, self._finished = self._finished, ()
        code, sleep_until = self._code, self._sleep_until
        closed = self._ending and sleep_until is None
        return Append(code, self.epoch, first, entries, restart, finished, sleep_until, closed)

    def confirm(self, receipt: Receipt, now: int) -> None:
        owner = self.owner
        if owner is None:
            return
        if self._code in receipt.stale:
            owner.disown()
            return
        self.in_store = True
        self.outbox.commit_ended()
        for arrived_at in self._committing_move_times:
            self._services.metrics.acknowledgement.observe(now - arrived_at)
        if receipt.ratings or self._committing_last:
            owner.on_stored(receipt, last=self._committing_last)

    def fail(self, error: Exception) -> None:
        """One of its steps in a commit raised, or the store can never take what it wrote."""
        log.error("commit failed", exc_info=error, extra={"room": self._room.state.code})
        if self.owner:
            self.owner.abort()

    def _wake(self, waiter: Callable[[bool], None]) -> None:
        del self._waiters[waiter]
        waiter(not self._lost)

    def _record_race(self) -> None:
        room, race = self._room, self._room.state.race
        assert race
        self._finished += (outcome.finished_race(room, race, self._services.clock.wall()),)
        self._services.metrics.races += 1
        log.info("race finished", extra={"room": room.state.code, "racers": len(race.racers)})

    def _forget_the_departed(self) -> None:
        room, named = self._room, self._room.state.named_players()
        room.names = {player: name for player, name in room.names.items() if player in named}
        # Some are kept, so that a rude name stays replaced when its owner comes back.
        departed = [player for player in room.state.aliases if player not in named]
        for player in departed[:-_SPARE_ALIASES]:
            del room.state.aliases[player]
