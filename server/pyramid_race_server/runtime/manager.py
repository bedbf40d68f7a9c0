"""This server's rooms: it opens them, finds them by code, and loads them from the store."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import new_code
from pyramid_race_server.bots import too_many_bots
from pyramid_race_server.rooms import seating, views
from pyramid_race_server.rooms.factories import RoomSpec
from pyramid_race_server.rooms.modes import no_such_room
from pyramid_race_server.rooms.room import TAKEOVER_RESUME_MS, Room
from pyramid_race_server.runtime.connection import Connection, Identity, not_in_room, refusal
from pyramid_race_server.runtime.effects import ListRoom
from pyramid_race_server.runtime.freeze_watch import FreezeWatch
from pyramid_race_server.runtime.group_commit import GroupCommit
from pyramid_race_server.runtime.loading import load_rooms
from pyramid_race_server.runtime.notices import Banned, ClubChanged, Forgotten, Notice, Renamed
from pyramid_race_server.runtime.ownership import Ownership
from pyramid_race_server.runtime.room_journal import RoomJournal
from pyramid_race_server.runtime.router import RatedGame
from pyramid_race_server.runtime.runner import Hold, RoomRunner
from pyramid_race_server.services import Services
from pyramid_race_server.store.async_store import unavailable

log = logging.getLogger(__name__)

LOADED_AT_ONCE = 500


class RoomManager:
    """The `RoomRouter` for rooms that run here; that protocol describes its methods."""

    def __init__(
        self, services: Services, list_room: ListRoom, on_notice: Callable[[Notice], None]
    ) -> None:
        self.rooms: dict[str, RoomRunner] = {}
        self.loading: dict[str, asyncio.Task[dict[str, Denied]]] = {}
        self.commits = GroupCommit(services, self._on_stall)
        self.freeze_watch = FreezeWatch(services.clock, self._on_thaw)
        self.ownership = Ownership()
        self.draining = False
        self.overloaded = False
        self._services = services
        self._list_room = list_room
        self._on_notice = on_notice
        self._missed_notices: dict[object, list[Notice]] = {}  # for each load under way

    @property
    def ready(self) -> bool:
        return not self.draining and not self.commits.stalled

    async def start(self) -> None:
        store = self._services.store
        codes = await store.call(store.journal.live_rooms)
        for start in range(0, len(codes), LOADED_AT_ONCE):
            await self._load(codes[start : start + LOADED_AT_ONCE])

    async def drain(self) -> None:
        self.draining = True
        runners = list(self.rooms.values())
        for runner in runners:
            runner.hold(Hold.DRAINING)
        await asyncio.gather(*map(self._stored, runners))

    async def close(self) -> None:
        for runner in list(self.rooms.values()):
            runner.stop()
        self.commits.close()

    async def open(
        self, spec: RoomSpec, code: str | None = None, opener: Identity | None = None
    ) -> str:
        while True:
            if denied := self._no_space(spec):
                raise denied
            candidate = code or new_code(self._services.random)
            if await self._create(spec, candidate) or code:
                if opener is not None and candidate in self.rooms:
                    self._services.limits.room_opened(candidate, opener.address, opener.player)
                return candidate

    async def check(self, code: str, player: str, *, members_only: bool = False) -> None:
        runner = await self.find(code)
        if members_only and player not in runner.room.state.members:
            raise no_such_room()
        runner.check_entry(player)

    async def describe(self, code: str) -> views.RoomCard:
        return views.card((await self.find(code)).room)

    async def rated_game_of(self, player: str) -> RatedGame | None:
        for code, runner in self.rooms.items():
            if runner.life != "ending" and seating.has_rated_game(runner.room, player):
                return RatedGame(code, runner.identity_of(player))
        return None

    async def enter(self, code: str, connection: Connection, *, watch: bool, resume: bool) -> None:
        runner = await self.find(code)
        runner.enter(connection, watch=watch, resume=resume)
        if not await self._stored_or_failed(runner):
            raise unavailable()

    def dispatch(self, code: str, connection: Connection, request: requests.RoomRequest) -> None:
        if runner := self.rooms.get(code):
            runner.dispatch(connection, request)
        else:
            connection.send(refusal(request, not_in_room()))

    def drop(self, code: str, connection: Connection) -> None:
        if runner := self.rooms.get(code):
            runner.remove(connection, seating.drop)

    async def leave(self, code: str, connection: Connection) -> None:
        if runner := self.rooms.get(code):
            runner.remove(connection, seating.leave)
            await self._stored(runner)

    async def publish(self, notice: Notice) -> None:
        _tell_rooms(self.rooms, notice)
        for missed in self._missed_notices.values():
            missed.append(notice)
        self._on_notice(notice)

    async def inspect(self) -> list[answers.InspectedRoom]:
        return [views.inspected(runner.room) for runner in self.rooms.values()]

    async def close_room(self, code: str) -> None:
        while True:  # a room that was claimed elsewhere meanwhile has not stored its closing
            runner = await self.find(code, needs_space=False)
            runner.close()
            if await self._stored_or_failed(runner):
                return

    async def find(self, code: str, *, needs_space: bool = True) -> RoomRunner:
        """Loads the room if need be. One that is wanted only to be closed needs no space."""
        await self.ownership.verify(code)
        while True:
            runner = self.rooms.get(code)
            if runner and runner.life != "ending":
                return runner
            if runner:
                await self._stored(runner)
                continue
            loading = self.loading.get(code) or self.wake([code], needs_space=needs_space)
            if denied := (await asyncio.shield(loading)).get(code):
                raise denied

    def wake(self, codes: list[str], *, needs_space: bool) -> asyncio.Task[dict[str, Denied]]:
        """Loads rooms. The task gives the reason for each that it did not load.

        All who want a room share one task, since a second claim would undo the first.
        """

        async def wake() -> dict[str, Denied]:
            no_space = self._no_space(None) if needs_space else None
            try:
                async with self.ownership.loading(codes, no_space) as refusals:
                    if allowed := [code for code in codes if code not in refusals]:
                        await self._load(allowed, taking_over=True)
                return refusals | {c: no_such_room() for c in allowed if c not in self.rooms}
            except Denied as denied:
                return dict.fromkeys(codes, denied)
            finally:
                for code in codes:
                    del self.loading[code]

        task = self._services.tasks.spawn(wake())
        self.loading |= dict.fromkeys(codes, task)
        return task

    async def _load(self, codes: list[str], *, taking_over: bool = False) -> None:
        """A name or a club may change just after it has been read, so notices are told again."""
        self._missed_notices[load := object()] = []
        try:
            loaded = await load_rooms(self._services, codes)
        finally:
            missed = self._missed_notices.pop(load)
        runners = {}
        for room, stored in loaded:
            if taking_over and room.state.live_race:
                room.resume_ms = TAKEOVER_RESUME_MS
            runners[stored.code] = self._run(room, stored.epoch, stored.next)
        for notice in missed:
            _tell_rooms(runners, notice)

    async def _create(self, spec: RoomSpec, code: str) -> bool:
        """False if the code is taken."""
        if code in self.rooms:
            return False
        async with self.ownership.creating(code) as allowed:
            if not allowed or code in self.rooms:
                return False
            room = spec.open(code, self._services.random, self._services.clock.now_ms())
            return await self._stored_or_failed(self._run(room, 0, 0))

    def _run(self, room: Room, epoch: int, next_event: int) -> RoomRunner:
        code = room.state.code
        if older := self.rooms.get(code):
            older.disown()  # the claim has just made it stale
        journal = RoomJournal(room, epoch, next_event, self.commits, self._services)
        now_ms = self.freeze_watch.now_ms
        runner = RoomRunner(room, journal, self._services, self._list_room, self._on_gone, now_ms)
        self.rooms[code] = runner
        runner.advance()
        if self.draining:
            runner.hold(Hold.DRAINING)
        if self.commits.stalled:
            runner.hold(Hold.STORE_AWAY)
        return runner

    async def _stored(self, runner: RoomRunner) -> bool:
        """Waits until all that the room has done is stored and sent; False if it was lost first."""
        if runner.life == "gone":
            return False
        waiter: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        runner.journal.when_stored(partial(_resolve, waiter))
        return await waiter

    async def _stored_or_failed(self, runner: RoomRunner) -> bool:
        """Raises Denied if the room has failed. Trying again would only spoil more commits."""
        stored = await self._stored(runner)
        if runner.failed and not stored:
            raise Denied(Code.INTERNAL, "the room met a fault in the server")
        return stored

    def _no_space(self, spec: RoomSpec | None) -> Denied | None:
        """Why there is no space for this new room, or with None for a stored one."""
        if self.draining:
            return Denied(Code.DRAINING, "the server is restarting", retry_ms=1000)
        if self.commits.stalled:
            return unavailable()
        if len(self.rooms) >= self._services.settings.max_rooms or (spec and self.overloaded):
            return Denied(Code.SERVER_FULL, "the server is full; try again in a while")
        if spec and spec.bots and not self._services.bots.has_space(len(spec.bots)):
            return too_many_bots()
        return None

    def _on_gone(self, code: str) -> None:
        del self.rooms[code]
        self._services.limits.room_gone(code)
        self.ownership.release(code)

    def _on_thaw(self, frozen_at: int) -> None:
        log.warning("the server stood still")
        for runner in list(self.rooms.values()):
            runner.thaw(frozen_at)

    def _on_stall(self, stalled: bool) -> None:
        for runner in list(self.rooms.values()):
            if stalled:
                runner.hold(Hold.STORE_AWAY)
            else:
                runner.release(Hold.STORE_AWAY)


def _tell_rooms(runners: dict[str, RoomRunner], notice: Notice) -> None:
    if isinstance(notice, Banned):
        for runner in list(runners.values()):
            runner.expel(notice.player)
    elif isinstance(notice, Renamed | Forgotten):
        for runner in list(runners.values()):
            runner.rename(notice.player, notice.name if isinstance(notice, Renamed) else "")
    elif isinstance(notice, ClubChanged) and notice.code in runners:
        runners[notice.code].set_club(notice.roles)


def _resolve(waiter: asyncio.Future[bool], stored: bool) -> None:
    if not waiter.done():
        waiter.set_result(stored)
