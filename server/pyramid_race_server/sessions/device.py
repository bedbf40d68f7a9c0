"""A session as one of its player's devices, which the server keeps in step with the others."""

import math

from pyramid_race.protocol import answers
from pyramid_race.protocol.errors import Close, Code, Denied
from pyramid_race_server.clock import Timer
from pyramid_race_server.runtime.connection import OutgoingMessage
from pyramid_race_server.runtime.notices import Changed, Notice, Renamed, SignedOut
from pyramid_race_server.sessions.session import Session
from pyramid_race_server.store.entries import PlayerStatus

# A room drops a member without telling their other devices, so each of them asks now and then.
ROOM_CHECK_MS = 20_000
_FIRST_RETRY_MS = 1000


class Device:
    """The `Observer` of every session. It closes when the device signs out."""

    __slots__ = ("cookie", "id", "session")

    def __init__(self, session: Session, id: bytes, cookie: list[bytes]) -> None:
        self.session = session
        self.id = id
        self.cookie = cookie  # the hashes of its values, newest first; empty if it is not in use

    def room_changed(self) -> None:
        pass

    def notified(self, notice: Notice) -> None:
        if isinstance(notice, SignedOut) and notice.device == self.id:
            self.session.close(Close.SIGNED_OUT, "this device was signed out")


class SyncedDevice(Device):
    """Also stores the room that it enters, and sends `me`. Both happen in a task of their own."""

    def __init__(self, session: Session, id: bytes, cookie: list[bytes]) -> None:
        super().__init__(session, id, cookie)
        self._player = session.identity.player
        self._status: PlayerStatus | None = None
        self._outdated = True  # the store may hold a newer status
        self._me: answers.Me | None = None
        self._entered: str | None = None  # a room that is yet to be stored
        self._timer: Timer | None = None
        self._retry_ms = _FIRST_RETRY_MS
        self._due = self._working = False
        self._update()

    def room_changed(self) -> None:
        identity = self.session.identity
        if not identity.bot and not identity.screen:
            self._entered = self.session.room_code
            self._update()

    def notified(self, notice: Notice) -> None:
        super().notified(notice)
        if isinstance(notice, Changed | Renamed):
            self._outdated = True
            self._update()

    @property
    def _in_use(self) -> bool:
        return self.session.open and self.session.observer is self

    def _update(self) -> None:
        self._due = True
        if not self._working:
            self._working = True
            self.session.services.tasks.spawn(self._work())

    def _update_in(self, delay_ms: int | None) -> None:
        if self._timer:
            self._timer.cancel()
        clock = self.session.services.clock
        self._timer = None if delay_ms is None else clock.call_later(delay_ms, self._update)

    def _retry(self) -> None:
        """Ever less often, so that a server in trouble is not kept busy by it."""
        self._update_in(self._retry_ms)
        self._retry_ms = min(2 * self._retry_ms, ROOM_CHECK_MS)

    async def _work(self) -> None:
        try:
            while self._due and self._in_use:
                self._due = False
                await self._store_room()
                if status := await self._read_status():
                    self._send_me(status, await self._true_room(status.room))
        except Denied:
            self._outdated = True
            self._retry()
        finally:
            self._working = False

    async def _store_room(self) -> None:
        store, code = self.session.services.store, self._entered
        if code is None:
            return
        if await store.call(store.players.enter_room, self._player, code):
            await self.session.router.publish(Changed(self._player))
        if self._entered == code:
            self._entered = None

    async def _read_status(self) -> PlayerStatus | None:
        store = self.session.services.store
        if self._outdated:
            self._outdated = False
            self._status = await store.call(store.players.status, self._player)
        return self._status

    async def _true_room(self, code: str | None) -> str | None:
        """The stored room, if the player is still a member of it."""
        store, router = self.session.services.store, self.session.router
        if code is None:
            return None
        try:
            await router.check(code, self._player, members_only=True)
        except Denied as denied:
            if denied.code != Code.NO_SUCH_ROOM:  # it cannot be asked now: what was known stands
                return code if self._me and self._me.room == code else None
            if await store.call(store.players.leave_room, self._player, code):
                await router.publish(Changed(self._player))
            return None
        return code

    def _send_me(self, status: PlayerStatus, room: str | None) -> None:
        code_ms = math.ceil(1000 * (status.link_code_expires - self.session.services.clock.wall()))
        me = answers.Me(
            player=answers.Player(self._player, status.name, answers.tag_of(self._player)),
            muted=status.muted,
            room=room,
            link_code_open=code_ms > 0,
            has_recovery_key=status.has_recovery_key,
        )
        if me != self._me and self._in_use:
            self._me = me
            self.session.send(OutgoingMessage(me))
        if status.room != room:
            self._retry()
            return
        self._retry_ms = _FIRST_RETRY_MS
        if code_ms > 0:
            self._update_in(min(code_ms, ROOM_CHECK_MS))
        else:
            self._update_in(ROOM_CHECK_MS if room else None)
