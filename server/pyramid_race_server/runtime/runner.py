"""One room's life in memory: people come and go, timers ring, and it ends."""

import logging
from collections.abc import Callable
from enum import Flag, auto
from functools import partial
from typing import Literal

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.rooms import events, racing, schedule, seating
from pyramid_race_server.rooms.club_roles import ClubRoles
from pyramid_race_server.rooms.lists import LONGEST_WHOLE
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.broadcaster import Broadcaster
from pyramid_race_server.runtime.connection import (
    Connection,
    Identity,
    OutgoingMessage,
    not_in_room,
    refusal,
    refuse_lost,
)
from pyramid_race_server.runtime.effects import ListRoom, RoomEffects
from pyramid_race_server.runtime.room_journal import RoomJournal
from pyramid_race_server.runtime.room_requests import OPEN_TO_SCREENS, RoomRequests
from pyramid_race_server.runtime.timers import Alarm, Tick
from pyramid_race_server.services import Services
from pyramid_race_server.store.entries import Receipt

log = logging.getLogger(__name__)

TICK_MS = 250
LARGE_TICK_MS = 1000  # where everyone gets an excerpt
LOBBY_TICK_MS = 40
CROWD = 30  # connections from which a lobby, too, gets the slower tick


class Hold(Flag):
    """Why a room stands still."""

    STORE_AWAY = auto()
    REDIS_AWAY = auto()
    DRAINING = auto()


class RoomRunner:
    """No method awaits, and a fault in any of them ends this room alone.

    `on_gone` is called once the room has left memory: asleep, closed, or another node's.
    """

    __slots__ = (
        "_alarm",
        "_broadcaster",
        "_effects",
        "_holds",
        "_now_ms",
        "_on_gone",
        "_requests",
        "_services",
        "_tick",
        "code",
        "failed",
        "journal",
        "life",
        "room",
    )

    def __init__(
        self,
        room: Room,
        journal: RoomJournal,
        services: Services,
        list_room: ListRoom,
        on_gone: Callable[[str], None],
        now_ms: Callable[[], int],
    ) -> None:
        self.room = room
        self.code = room.state.code
        self.life: Literal["running", "held", "ending", "gone"] = "running"
        self.failed = False
        self.journal = journal
        journal.owner = self
        self._services = services
        self._on_gone = on_gone
        self._now_ms = now_ms
        self._holds = Hold(0)
        self._broadcaster = Broadcaster(room, journal.outbox, services.base_url)
        self._requests = RoomRequests(room, journal, self._broadcaster, services)
        self._effects = RoomEffects(room, services, list_room, self._step, self._on_verdict)
        self._alarm = Alarm(services.clock, self.advance)
        self._tick = Tick(services.clock, self._flush)

    def advance(self) -> None:
        """Does whatever is due."""
        self._step(lambda now: None)

    def identity_of(self, player: str) -> Identity | None:
        """That of the player's connection to this room, if they have one."""
        connection = self._broadcaster.connections.get(player)
        return connection.identity if connection else None

    def check_entry(self, player: str, *, screen: bool = False) -> None:
        """Raises Denied unless the player can enter now."""
        self._now_ms()  # see `_step`
        if self.life != "running":
            raise _held()
        space = self._services.settings.max_room_members - self._broadcaster.screens
        if not screen:
            seating.check_entry(self.room, player, space)
            return
        seating.check_screen(self.room, player)
        if len(self.room.state.members) >= space:
            raise Denied(Code.ROOM_FULL, "this room cannot take more screens")

    def enter(self, connection: Connection, *, watch: bool, resume: bool) -> None:
        """Sends a snapshot. Raises as `check_entry` does."""
        identity, broadcaster = connection.identity, self._broadcaster
        player, name = identity.player, identity.name
        self.check_entry(player, screen=identity.screen)
        if (older := broadcaster.connections.get(identity.viewer)) and older is not connection:
            same_tab = older.identity.instance == identity.instance
            # A join can still arrive over a link that its tab has given up.
            outdated = same_tab and older.identity.since > identity.since
            yields = (resume and not same_tab) or (outdated and (resume or identity.instance))
            replaced = updates.Removed(code=self.code, reason="replaced")
            broadcaster.send(connection if yields else older, replaced)
            if yields:
                return
        if self.room.names.get(player, name) != name:
            self.rename(player, name)  # their ghost bears an earlier name

        def arrive(now: int) -> None:
            broadcaster.remove(identity.viewer)
            if not identity.screen:
                seating.arrive(self.room, player, name, bot=identity.bot, watch=watch, now=now)
            if not identity.screen and not identity.restart:
                racing.end_if_stuck(self.room, player, now)
            self._requests.costs.count_join(identity, now)
            self._settle(now)  # first, so that the snapshot is the newcomer's first message
            broadcaster.add(connection)
            broadcaster.send_snapshot(connection, now)

        self._step(arrive)
        if self.failed and older is connection:  # it may have been out of the room at that moment
            broadcaster.send(connection, updates.Removed(code=self.code, reason="failed"))

    def remove(self, connection: Connection, part: Callable[[Room, str, int], None]) -> None:
        """`part` is `seating.drop` or `seating.leave`."""
        identity = connection.identity

        def change(now: int) -> None:
            self._broadcaster.remove(identity.viewer)
            if not identity.screen:
                part(self.room, identity.player, now)

        if self._broadcaster.connections.get(identity.viewer) is connection:
            self._step(change)

    def dispatch(self, connection: Connection, request: requests.RoomRequest) -> None:
        now = self._now_ms()  # see `_step`
        if self.life != "running":
            self._services.metrics.refusals[Code.UNAVAILABLE] += 1
            connection.send(refusal(request, _held()))
            return
        identity = connection.identity
        if self._broadcaster.connections.get(identity.viewer) is not connection:
            self._refuse(connection, request, not_in_room())
        elif identity.screen and not isinstance(request, OPEN_TO_SCREENS):
            self._refuse(connection, request, Denied(Code.FORBIDDEN, "a screen only shows"))
        elif isinstance(request, requests.Move):
            self._move(connection, request, now)
        else:
            self._request(connection, request)

    def rename(self, player: str, name: str) -> None:
        """An empty name is a deleted player's, who also leaves."""

        def change(now: int) -> None:
            room = self.room
            room.names[player] = name
            if not name:
                self.journal.checkpoint_due |= room.state.aliases.pop(player, None) is not None
                self._expel(player, now)
            self.journal.save()
            for shown_as in (player, *room.state.ghosts_of(player)):
                self._broadcaster.note_name(shown_as)
            self._requests.costs.count_rename(player, now)

        if player in self.room.names:
            self._step(change)

    def set_club(self, club: ClubRoles | None) -> None:
        self.room.club, self._broadcaster.room_changed = club, True
        self.advance()

    def expel(self, player: str) -> None:
        if player in self.room.state.members:
            self._step(partial(self._expel, player))

    def close(self) -> None:
        """For good, by the operator. A race under way still gets its result."""

        def close(now: int) -> None:
            if race := self.room.state.live_race:
                racing.finish(self.room, race, "stopped", now)
                self._report(now)
            self._end("closed", keep_invite=False)

        self._step(close)

    def hold(self, reason: Hold) -> None:
        """Stops the race's clock and refuses requests, until every reason is released."""

        def pause(now: int) -> None:
            self.life = "held"
            racing.pause(self.room, now)
            self._broadcaster.announce_stall()

        self._holds |= reason
        if self.life == "running":
            self._step(pause)

    def release(self, reason: Hold) -> None:
        def resume(now: int) -> None:
            self.life = "running"
            schedule.begin_waits_again(self.room, now)

        self._holds &= ~reason
        if self.life == "held" and not self._holds:
            self._step(resume)

    def thaw(self, frozen_at: int) -> None:
        """The race goes on from where the freeze caught it, after a countdown."""

        def rewind(now: int) -> None:
            racing.pause(self.room, frozen_at)
            schedule.begin_waits_again(self.room, now)

        self._step(rewind)

    def abort(self) -> None:
        """Its commit failed for good. The journal stays as it stood, as after `_fail`."""
        if self.life != "gone":
            self._count_failure()
        for connection in self._forget():
            connection.send(OutgoingMessage(updates.Removed(code=self.code, reason="failed")))

    def disown(self) -> None:
        """Forgets the room without a word to the store. Its connections look for it anew."""
        for connection in self._forget():
            connection.redirect(self.code)

    def stop(self) -> None:
        """Takes the room out of memory."""
        if self.life != "gone":
            self.life = "gone"
            self._stop_timers()
            self._effects.stop()
            self.journal.close()
            self._on_gone(self.code)

    def on_stored(self, receipt: Receipt, *, last: bool) -> None:
        race = self.room.state.race
        if race and race.id in receipt.ratings:
            self.room.ratings = updates.Ratings(race=race.id, changes=receipt.ratings[race.id])
            self._broadcaster.broadcast(self.room.ratings)
        if last:
            self.stop()

    def _forget(self) -> list[Connection]:
        """Stops without storing any more. Returns those who believe that they are in the room."""
        if self.life == "gone":
            return []
        connections = [*self._broadcaster.connections.values(), *self.journal.discard()]
        self.stop()
        return connections

    def _step(self, change: Callable[[int], None]) -> None:
        """Makes a change, does what that has made due, and plans the next step."""
        now = self._now_ms()  # first, since noticing a freeze takes a step that may end the room
        if self.life not in ("running", "held"):
            return
        try:
            change(now)
            if self.life in ("running", "held"):
                self._settle(now)
                self._plan(now)
        except Exception:
            self._fail()

    def _settle(self, now: int) -> None:
        race, costs = self.room.state.race, self._requests.costs
        if self.life == "running":
            schedule.advance(self.room, now, costs.start_delay_ms)
        if self.room.state.race is not race:
            costs.count_race(now)
        self._report(now)

    def _report(self, now: int) -> None:
        happened, self.room.fresh = self.room.fresh, []
        self.journal.record(happened)
        self._broadcaster.report(happened, now)

    def _plan(self, now: int) -> None:
        room = self.room
        last_used = now if room.state.live_race else room.last_used
        idle_at = last_used + 1000 * self._services.settings.idle_room_seconds
        deserted = schedule.is_deserted(room) and not self._broadcaster.screens
        if deserted or (now >= idle_at and self.life == "running"):
            self._put_to_sleep(now)
            return
        self._effects.run(
            self._requests.costs.sponsor, attended=bool(self._broadcaster.connections)
        )
        self._plan_tick(now)
        if self.life == "running":
            due_at = schedule.next_deadline(room)
            self._alarm.set(idle_at if due_at is None else min(due_at, idle_at), now)

    def _plan_tick(self, now: int) -> None:
        if self._broadcaster.has_news:
            busy = self.room.state.phase == "racing" or len(self._broadcaster.connections) >= CROWD
            large = len(self.room.state.seats) > LONGEST_WHOLE
            self._tick.ask(LARGE_TICK_MS if large else TICK_MS if busy else LOBBY_TICK_MS, now)

    def _flush(self) -> None:
        try:
            self._broadcaster.flush(now := self._services.clock.now_ms())
            self._plan_tick(now)  # excerpts may have been left for later
        except Exception:
            self._fail()

    def _on_verdict(self) -> None:
        self._broadcaster.note_member(self.room.state.host or "")

    def _move(self, connection: Connection, move: requests.Move, now: int) -> None:
        """Only a game's last move can change a deadline, so only that takes a whole step."""
        answered = False
        try:
            is_over = self._requests.move(connection, move, now)
            answered = True
            self._guard_answer(connection, move)
            if is_over:
                self.advance()
            elif self.room.fresh and self._broadcaster.note_move(self.room.fresh.pop()):
                self._plan_tick(now)
        except Exception:
            self._fail()
        if not answered:
            self._guard_answer(connection, move)

    def _request(self, connection: Connection, request: requests.RoomRequest) -> None:
        answered = False

        def carry_out(now: int) -> None:
            nonlocal answered
            if not connection.identity.screen:
                self.room.last_used = now
                self.room.newcomers.pop(connection.identity.player, None)
            self._settle(now)  # a deadline that has passed comes before the request
            if self._requests.carry_out(connection, request, now):
                self._settle(now)
                self._requests.confirm(connection, request, now)
            answered = True
            self._guard_answer(connection, request)  # now, since the rest of the step may fail

        self._step(carry_out)
        if not answered:
            self._guard_answer(connection, request)

    def _refuse(self, connection: Connection, request: requests.RoomRequest, why: Denied) -> None:
        self._requests.refuse(connection, request, why)
        self._guard_answer(connection, request)

    def _guard_answer(self, connection: Connection, request: requests.RoomRequest) -> None:
        """Refuses the request if the room is lost before its answer has left."""
        if request.ref is not None:
            self.journal.when_stored(partial(_refuse_if_lost, connection, request))

    def _expel(self, player: str, now: int) -> None:
        self._broadcaster.remove(player)
        if player in self.room.state.members:
            seating.leave(self.room, player, now)

    def _put_to_sleep(self, now: int) -> None:
        """An empty lobby leaves memory. Its invite wakes it from the store."""
        room, keep_invite = self.room, self.room.mode.keeps_invite
        for member in list(room.state.members.values()):
            if not member.ghost:
                seating.leave(room, member.player, now)
        if not room.state.between_rounds:  # an unfinished series sleeps with its room
            room.emit(events.Reopened())
            room.state.race = room.state.last_series = None
            room.state.showing_results = False
        self.journal.checkpoint_due = True
        self._end("closed", keep_invite=keep_invite)

    def _fail(self) -> None:
        """Keeps the journal as it stood, so that the invite rebuilds the room from it."""
        log.exception("room failed", extra={"room": self.code})
        self._count_failure()
        removed = self.journal.discard()
        self._end("failed", keep_invite=self.journal.in_store)
        self.journal.outbox.post(removed, updates.Removed(code=self.code, reason="failed"))

    def _count_failure(self) -> None:
        self.failed = True
        self._services.metrics.room_failures += 1

    def _end(self, reason: updates.RemovalReason, *, keep_invite: bool) -> None:
        self.life = "ending"
        self._stop_timers()
        self._effects.stop()
        self.journal.end(keep_invite=keep_invite)
        self._broadcaster.broadcast(updates.Removed(code=self.code, reason=reason))
        for player in list(self._broadcaster.connections):
            self._broadcaster.remove(player)

    def _stop_timers(self) -> None:
        self._alarm.stop()
        self._tick.stop()


def _refuse_if_lost(connection: Connection, request: requests.RoomRequest, stored: bool) -> None:
    if not stored:
        refuse_lost(connection, request)


def _held() -> Denied:
    return Denied(Code.UNAVAILABLE, "the server cannot store anything just now", retry_ms=500)
