"""Drives one room: requests and timers in, journal entries and messages out."""

import logging
from collections.abc import Callable
from typing import Literal

from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import clean_chat
from pyramid_race_server.live.alarms import Alarm, Tick
from pyramid_race_server.live.audience import Audience
from pyramid_race_server.live.errands import Errands
from pyramid_race_server.live.listener import Listener, Parcel, refusal
from pyramid_race_server.live.moves import answer_move
from pyramid_race_server.live.outbox import Outbox
from pyramid_race_server.live.room_journal import RoomJournal
from pyramid_race_server.live.surroundings import Surroundings
from pyramid_race_server.rooms import commands, events, outcome, racing, seating
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.store.entries import Append, Receipt

log = logging.getLogger(__name__)

TICK_MS = 250
LOBBY_TICK_MS = 40
CROWD = 30  # listeners from which a lobby, too, gets the slower tick
INVITE_SECONDS = 24 * 3600


class LiveRoom:
    """No method awaits, and a fault in any of them ends this room alone.

    `on_gone` is called once the room has left memory: asleep, closed, or another node's.
    """

    __slots__ = (
        "_alarm",
        "_around",
        "_arrivals",
        "_audience",
        "_committing_arrivals",
        "_committing_last",
        "_errands",
        "_journal",
        "_on_gone",
        "_outbox",
        "_tick",
        "code",
        "life",
        "room",
    )

    def __init__(
        self,
        room: Room,
        epoch: int,
        next_event: int,
        around: Surroundings,
        on_gone: Callable[[], None],
    ) -> None:
        self.room = room
        self.code = room.state.code
        self.life: Literal["running", "held", "ending", "gone"] = "running"
        self._around = around
        self._on_gone = on_gone
        self._outbox = Outbox()
        self._audience = Audience(room, self._outbox, around.base_url)
        self._journal = RoomJournal(room, epoch, next_event)
        self._errands = Errands(room, around, self._errand_done)
        self._alarm = Alarm(around.clock, self.begin)
        self._tick = Tick(around.clock, self._flush)
        self._arrivals: list[int] = []  # of the moves that wait for the next commit
        self._committing_arrivals: list[int] = []
        self._committing_last = False

    @property
    def ending(self) -> bool:
        return self.life == "ending"

    def begin(self) -> None:
        self._step(lambda now: None)

    def when_stored(self, callback: Callable[[], None]) -> None:
        """Never called if the room is lost first."""
        self._outbox.then(callback)

    def check_entry(self, player: str) -> None:
        """Raises Denied unless the player can enter now."""
        if self.life != "running":
            raise _held()
        seating.check_entry(self.room, player, self._around.settings.max_room_members)

    def enter(self, listener: Listener, *, watch: bool, resume: bool) -> None:
        """Sends a snapshot. Raises as `check_entry` does."""
        caller, audience = listener.caller, self._audience
        self.check_entry(caller.player)
        older = audience.listeners.get(caller.player)
        replaced = updates.Removed(code=self.code, reason="replaced")
        if older and older is not listener:
            same_tab = older.caller.instance == caller.instance
            # A join can still arrive over a link that its tab has given up.
            outdated = same_tab and older.caller.since > caller.since
            if (resume and not same_tab) or (outdated and (resume or caller.instance)):
                audience.tell(listener, replaced)
                return
            audience.tell(older, replaced)
        if self.room.names.get(caller.player, caller.name) != caller.name:
            self.rename(caller.player, caller.name)  # their ghost bears an earlier name

        def arrive(now: int) -> None:
            audience.remove(caller.player)
            seating.arrive(
                self.room, caller.player, caller.name, bot=caller.bot, watch=watch, now=now
            )
            self._settle(now)  # first, so that the snapshot is the newcomer's first message
            audience.add(listener)
            audience.send_snapshot(listener, now)

        self._step(arrive)

    def drop(self, listener: Listener) -> None:
        self._part(listener, seating.drop)

    def leave(self, listener: Listener) -> None:
        self._part(listener, seating.leave)

    def tell(self, listener: Listener, request: requests.RoomRequest) -> None:
        if self.life != "running":
            self._around.metrics.refusals[Code.UNAVAILABLE] += 1
            listener.send(Parcel(refusal(request, _held())))
        elif self._audience.listeners.get(listener.caller.player) is not listener:
            self._refuse(listener, request, Denied(Code.NOT_IN_ROOM, "you are not in a room"))
        elif isinstance(request, requests.Move):
            try:
                self._move(listener, request)
            except Exception:
                self._fail()
        else:
            self._step(lambda now: self._request(listener, request, now))

    def rename(self, player: str, name: str) -> None:
        """An empty name is a deleted player's, who also leaves."""

        def change(now: int) -> None:
            room = self.room
            room.names[player] = name
            if not name:
                self._journal.checkpoint_due |= room.state.aliases.pop(player, None) is not None
                self._expel(player, now)
            self._store()
            for shown_as in (player, *room.state.ghosts_of(player)):
                self._audience.note_name(shown_as)

        if player in self.room.names:
            self._step(change)

    def expel(self, player: str) -> None:
        if player in self.room.state.members:
            self._step(lambda now: self._expel(player, now))

    def close(self) -> None:
        """For good, by the operator. A race under way still gets its result."""

        def close(now: int) -> None:
            if race := self.room.state.live_race:
                racing.finish(self.room, race, "stopped", now)
                self._report(now)
            self._end("closed", keep_invite=False)

        self._step(close)

    def hold(self) -> None:
        """Stops the race's clock and refuses requests: the store is away, or the server stops."""

        def pause(now: int) -> None:
            self.life = "held"
            racing.pause(self.room, now)
            self._audience.announce_stall()

        if self.life == "running":
            self._step(pause)

    def release(self) -> None:
        def resume(now: int) -> None:
            self.life = "running"
            self.room.waiting_since = now
            self.room.absent_since = dict.fromkeys(self.room.absent_since, now)

        if self.life == "held":
            self._step(resume)

    def disown(self) -> None:
        """Forgets the room without a word to the store, and sends its listeners to find it anew."""
        if self.life != "gone":
            listeners = [*self._audience.listeners.values(), *self._outbox.discard()]
            self._vanish()
            for listener in listeners:
                listener.redirect(self.code)

    def stop(self) -> None:
        """For a server that is shutting down."""
        if self.life != "gone":
            self._vanish()

    def take_append(self) -> Append:
        self._outbox.commit_began()
        self._committing_arrivals, self._arrivals = self._arrivals, []
        self._committing_last = self.life == "ending"
        return self._journal.take()

    def confirm(self, receipt: Receipt, now: int) -> None:
        if self.life == "gone":
            return
        if self.code in receipt.stale:
            self.disown()
            return
        self._outbox.commit_ended()
        for arrival in self._committing_arrivals:
            self._around.metrics.acknowledgement.observe(now - arrival)
        race = self.room.state.race
        if receipt.ratings and race and race.id in receipt.ratings:
            self.room.ratings = updates.Ratings(race=race.id, changes=receipt.ratings[race.id])
            self._audience.tell_all(self.room.ratings)
        if self._committing_last:
            self._vanish()

    def _step(self, change: Callable[[int], None]) -> None:
        if self.life not in ("running", "held"):
            return
        try:
            now = self._around.clock.now_ms()
            change(now)
            if not self.ending:
                self._settle(now)
                self._follow_up(now)
        except Exception:
            self._fail()

    def _settle(self, now: int) -> None:
        if self.life == "running":
            commands.advance(self.room, now)
        self._report(now)

    def _report(self, now: int) -> None:
        room = self.room
        happened, room.fresh = room.fresh, []
        self._journal.count(happened)
        if any(isinstance(event, events.Finished) for event in happened):
            assert room.state.race
            finished = outcome.finished_race(room, room.state.race, self._around.clock.wall())
            self._journal.finished += (finished,)
            room.last_used = now
            self._around.metrics.races += 1
            log.info(
                "race finished", extra={"room": self.code, "racers": len(finished.record.racers)}
            )
        self._store()
        self._audience.report(happened, now)

    def _store(self) -> None:
        if self.room.unwritten or self._journal.checkpoint_due or self.ending:
            self._outbox.hold()
            self._around.journal.add(self)

    def _follow_up(self, now: int) -> None:
        room = self.room
        idle_at = room.last_used + 1000 * self._around.settings.idle_room_seconds
        if room.state.live_race:
            idle_at = max(idle_at, now + 1000 * self._around.settings.idle_room_seconds)
        if commands.is_deserted(room) or (now >= idle_at and self.life == "running"):
            self._put_to_sleep(now)
            return
        self._errands.run()
        self._plan_tick(now)
        if self.life == "running":
            due_at = commands.next_deadline(room)
            self._alarm.set(idle_at if due_at is None else min(due_at, idle_at), now)

    def _plan_tick(self, now: int) -> None:
        if self._audience.has_news:
            busy = self.room.state.phase == "racing" or len(self._audience.listeners) >= CROWD
            self._tick.ask(TICK_MS if busy else LOBBY_TICK_MS, now)

    def _flush(self) -> None:
        try:
            self._audience.flush(self._around.clock.now_ms())
        except Exception:
            self._fail()

    def _errand_done(self) -> None:
        self._step(lambda now: self._audience.note_member(self.room.state.host or ""))

    def _move(self, listener: Listener, request: requests.Move) -> None:
        """The hot path, so `_store` and `Audience.tell` are written out."""
        room, around = self.room, self._around
        now = around.clock.now_ms()
        answer = answer_move(room, listener, request, now, around.settings.max_moves)
        if room.fresh:
            self._outbox.hold()
            around.journal.add(self)
            self._arrivals.append(now)
            around.metrics.moves += 1
        self._outbox.add(((listener,), Parcel(answer)))
        if isinstance(answer, updates.Refused):
            around.metrics.refusals[answer.code] += 1
        elif answer.status != "racing":
            self.begin()
        elif room.fresh:  # the usual move changes no deadline, so it takes the short way
            moved = room.fresh.pop()
            assert isinstance(moved, events.Moved)
            if self._audience.note_move(moved):
                self._plan_tick(now)

    def _request(self, listener: Listener, request: requests.RoomRequest, now: int) -> None:
        room, player = self.room, listener.caller.player
        room.last_used = now
        room.newcomers.pop(player, None)
        self._settle(now)  # a deadline that has passed comes before the request
        try:
            if isinstance(request, requests.Say):
                if not room.state.chat:
                    raise Denied(Code.CHAT_OFF, "chat is off in this room")
                self._audience.say(player, clean_chat(request.text))
            elif isinstance(request, requests.AddBot) and not self._around.bots.has_space(1):
                raise Denied(Code.TOO_MANY_BOTS, "this server cannot run more bots")
            else:
                commands.carry_out(room, player, request, now)
        except Denied as denied:
            self._refuse(listener, request, denied)
            return
        self._settle(now)
        if request.ref is not None:
            self._audience.catch_up(listener, now)
            self._audience.tell(listener, answers.Ok(ref=request.ref))

    def _refuse(self, listener: Listener, request: requests.RoomRequest, denied: Denied) -> None:
        self._around.metrics.refusals[denied.code] += 1
        self._audience.tell(listener, refusal(request, denied))

    def _part(self, listener: Listener, part: Callable[[Room, str, int], None]) -> None:
        player = listener.caller.player

        def change(now: int) -> None:
            self._audience.remove(player)
            part(self.room, player, now)

        if self._audience.listeners.get(player) is listener:
            self._step(change)

    def _expel(self, player: str, now: int) -> None:
        self._audience.remove(player)
        if player in self.room.state.members:
            seating.leave(self.room, player, now)

    def _put_to_sleep(self, now: int) -> None:
        """An empty lobby leaves memory. Its invite wakes it from the store."""
        room, state = self.room, self.room.state
        for member in list(state.members.values()):
            if not member.ghost:
                seating.leave(room, member.player, now)
        keep_invite = state.kind == "lobby"
        room.emit(events.Reopened())
        state.race = None
        self._journal.checkpoint_due = True
        self._end("closed", keep_invite=keep_invite)

    def _fail(self) -> None:
        """Keeps the journal as it stood, so that the invite rebuilds the room from it."""
        log.exception("room failed", extra={"room": self.code})
        self._around.metrics.room_failures += 1
        untold = self._outbox.discard()
        self.room.unwritten.clear()
        self._journal.finished, self._journal.checkpoint_due = (), False
        self._end("failed", keep_invite=True)
        self._outbox.post(untold, Parcel(updates.Removed(code=self.code, reason="failed")))

    def _end(self, reason: updates.RemovalReason, *, keep_invite: bool) -> None:
        self.life = "ending"
        self._stop_timers()
        if keep_invite:
            self._journal.sleep_until = self._around.clock.wall() + INVITE_SECONDS
        else:
            self._journal.closed = True
        self._store()
        self._audience.tell_all(updates.Removed(code=self.code, reason=reason))
        for player in list(self._audience.listeners):
            self._audience.remove(player)

    def _stop_timers(self) -> None:
        self._alarm.stop()
        self._tick.stop()

    def _vanish(self) -> None:
        self.life = "gone"
        self._stop_timers()
        self._errands.stop()
        self._around.journal.remove(self)
        self._on_gone()


def _held() -> Denied:
    return Denied(Code.UNAVAILABLE, "the server cannot store anything just now", retry_ms=500)
