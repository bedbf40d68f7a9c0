"""Finds a room by its code, waking it from the store if need be, and opens new ones."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from random import Random

from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import new_code
from pyramid_race.rules import Preset
from pyramid_race_server.live.listener import Listener, Parcel, refusal, refuse_lost
from pyramid_race_server.live.live_room import LiveRoom
from pyramid_race_server.live.matchmaker import Matchmaker
from pyramid_race_server.live.notices import Banned, Notice, Renamed
from pyramid_race_server.live.surroundings import Surroundings
from pyramid_race_server.rooms import events, views
from pyramid_race_server.rooms.openings import Opening
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.storage import Storage, unavailable
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

LOADED_AT_ONCE = 500


def no_such_room() -> Denied:
    return Denied(Code.NO_SUCH_ROOM, "there is no such room, or its invite has expired")


class Directory:
    """All that a connection asks of rooms and of quick match goes through here, by code.

    That makes it the one seam that a cluster has to replace. Async methods raise Denied.
    """

    def __init__(
        self, around: Surroundings, storage: Storage, random: Random, tasks: Tasks
    ) -> None:
        self.rooms: dict[str, LiveRoom] = {}
        self.draining = False
        self.overloaded = False
        self.on_notice: Callable[[Notice], None] = lambda _: None
        self.on_room_gone: Callable[[str], None] = lambda _: None
        self.matchmaker = Matchmaker(around.clock, self.open, tasks)
        self._around = around
        self._storage = storage
        self._random = random
        self._tasks = tasks
        self._loading: dict[str, asyncio.Task[dict[str, Denied]]] = {}
        self._waiters: dict[str, set[asyncio.Future[bool]]] = {}
        self._unanswered: dict[str, dict[object, tuple[Listener, requests.RoomRequest]]] = {}
        around.journal.on_stall = self._stall

    @property
    def ready(self) -> bool:
        return self._can_run_rooms

    @property
    def _can_run_rooms(self) -> bool:
        return not self.draining and not self._around.journal.stalled

    async def start(self) -> None:
        """Brings back every room that was in use when the server last ran."""
        codes = await self._storage.call(self._storage.store.journal.live_rooms)
        for start in range(0, len(codes), LOADED_AT_ONCE):
            await self.load(codes[start : start + LOADED_AT_ONCE])

    async def drain(self) -> None:
        """Stops every race's clock and stores that, so that the next start goes on from here."""
        self.draining = True
        rooms = list(self.rooms.values())
        for room in rooms:
            room.hold()
        await asyncio.gather(*map(self.stored, rooms))

    async def close(self) -> None:
        self.matchmaker.stop()
        for room in list(self.rooms.values()):
            room.stop()

    async def open(self, opening: Opening, code: str | None = None) -> str:
        """Returns the new room's code once it is stored. With `code`, that room may exist."""
        while True:
            self._check_space(opening)
            candidate = code or new_code(self._random)
            if candidate not in self.rooms and await self._create(opening, candidate):
                return candidate
            if code:
                return code

    async def check(self, code: str, player: str, *, members_only: bool = False) -> None:
        """Raises Denied where `enter` would, so that a mistyped code forfeits no race."""
        room = await self.find(code)
        if members_only and player not in room.room.state.members:
            raise no_such_room()
        room.check_entry(player)

    async def enter(self, code: str, listener: Listener, *, watch: bool, resume: bool) -> None:
        """Returns once the snapshot is sent."""
        room = await self.find(code)
        room.enter(listener, watch=watch, resume=resume)
        if not await self.stored(room):
            raise unavailable()

    def tell(self, code: str, listener: Listener, request: requests.RoomRequest) -> None:
        room = self.rooms.get(code)
        if room is None:
            listener.send(
                Parcel(refusal(request, Denied(Code.NOT_IN_ROOM, "you are not in a room")))
            )
        elif request.ref is None or room.life != "running":
            room.tell(listener, request)
        else:
            # Its answer waits for a commit, and would be lost if the room were lost first.
            unanswered, key = self._unanswered.setdefault(code, {}), object()
            unanswered[key] = (listener, request)
            room.tell(listener, request)
            room.when_stored(partial(unanswered.__delitem__, key))

    def drop(self, code: str, listener: Listener) -> None:
        if room := self.rooms.get(code):
            room.drop(listener)

    async def leave(self, code: str, listener: Listener) -> None:
        """Returns once the room has nothing more to send to this listener."""
        if room := self.rooms.get(code):
            room.leave(listener)
            await self.stored(room)

    async def queue(self, listener: Listener, preset: Preset, rating: float) -> None:
        self.matchmaker.add(listener, preset, rating)

    def unqueue(self, listener: Listener) -> None:
        self.matchmaker.remove(listener)

    async def publish(self, notice: Notice) -> None:
        """Tells every room and connection of a change to a player."""
        for room in list(self.rooms.values()):
            if isinstance(notice, Banned):
                room.expel(notice.player)
            else:
                room.rename(notice.player, notice.name if isinstance(notice, Renamed) else "")
        self.on_notice(notice)

    async def inspect(self) -> list[answers.InspectedRoom]:
        return [views.inspected(room.room) for room in self.rooms.values()]

    async def close_room(self, code: str) -> None:
        room = await self.find(code, awake=False)
        room.close()
        await self.stored(room)

    async def find(self, code: str, *, awake: bool = True) -> LiveRoom:
        """Without `awake` the room is wanted only to be closed, and so needs no space."""
        while True:
            room = self.rooms.get(code)
            if room and not room.ending:
                return room
            if room:
                await self.stored(room)
                continue
            loading = self._loading.get(code) or self._wake([code], needs_space=awake)
            if denied := (await asyncio.shield(loading)).get(code):
                raise denied

    async def load(self, codes: list[str]) -> None:
        """Claims these rooms in the store, and rebuilds them from their events."""
        storage, clock = self._storage, self._around.clock
        states = []
        for stored in await storage.call(storage.store.journal.claim, codes, clock.wall()):
            try:
                states.append((stored, events.rebuild(stored.events)))
            except Exception:
                log.exception("room cannot be rebuilt", extra={"room": stored.code})
                self._around.metrics.room_failures += 1
        players = set().union(*(state.named_players() for _, state in states))
        names = await storage.call(storage.store.players.names, sorted(players)) if players else {}
        rated = [
            state.race.id
            for _, state in states
            if state.race and state.race.rated and state.race.ending
        ]
        ratings = await storage.call(self._ratings_of, rated) if rated else {}
        for stored, state in states:
            own_names = {
                player: names[player] for player in state.named_players() if player in names
            }
            room = Room(state, own_names, self._random, clock.now_ms())
            room.ratings = ratings.get(state.race.id) if state.race else None
            self._admit(room, stored.epoch, stored.next)

    async def stored(self, room: LiveRoom) -> bool:
        """Waits until all that the room has done is stored and sent; False if it was lost first."""
        if room.life == "gone":
            return False
        waiter: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        room.when_stored(partial(_resolve, waiter, True))
        if waiter.done():
            return True
        waiters = self._waiters.setdefault(room.code, set())
        waiters.add(waiter)
        try:
            return await waiter
        finally:
            waiters.discard(waiter)

    def _ratings_of(self, races: list[str]) -> dict[str, updates.Ratings]:
        """Blocks. Rating changes are worked out by the store, and so are in no event."""
        found = {race: self._storage.store.races.rating_changes(race) for race in races}
        return {
            race: updates.Ratings(race=race, changes=each) for race, each in found.items() if each
        }

    async def _create(self, opening: Opening, code: str) -> bool:
        """False if the code is taken."""
        room = opening.open(code, self._random, self._around.clock.now_ms())
        return await self.stored(self._admit(room, 0, 0))

    def _wake(self, codes: list[str], *, needs_space: bool) -> asyncio.Task[dict[str, Denied]]:
        """One task for all who want these rooms, since a second claim would undo the first."""

        async def wake() -> dict[str, Denied]:
            try:
                return await self._fetch(codes, needs_space)
            except Denied as denied:
                return dict.fromkeys(codes, denied)
            finally:
                for code in codes:
                    del self._loading[code]

        task = self._tasks.spawn(wake())
        self._loading |= dict.fromkeys(codes, task)
        return task

    async def _fetch(self, codes: list[str], needs_space: bool) -> dict[str, Denied]:
        """Brings rooms into memory. Returns why not, for each that it did not."""
        if needs_space:
            self._check_space(None)
        await self.load(codes)
        return {code: no_such_room() for code in codes if code not in self.rooms}

    def _admit(self, room: Room, epoch: int, next_event: int) -> LiveRoom:
        code = room.state.code
        if older := self.rooms.get(code):
            older.disown()  # the claim has just made it stale
        live = self.rooms[code] = LiveRoom(
            room, epoch, next_event, self._around, partial(self._gone, code)
        )
        live.begin()
        if not self._can_run_rooms:
            live.hold()
        return live

    def _gone(self, code: str) -> None:
        del self.rooms[code]
        for listener, request in self._unanswered.pop(code, {}).values():
            refuse_lost(listener, request)
        for waiter in self._waiters.pop(code, ()):
            _resolve(waiter, False)
        self.on_room_gone(code)

    def _check_space(self, opening: Opening | None) -> None:
        if self.draining:
            raise Denied(Code.DRAINING, "the server is restarting", retry_ms=1000)
        if self._around.journal.stalled:
            raise unavailable()
        if len(self.rooms) >= self._around.settings.max_rooms or (opening and self.overloaded):
            raise Denied(Code.SERVER_FULL, "the server is full; try again in a while")
        if opening and opening.bots and not self._around.bots.has_space(len(opening.bots)):
            raise Denied(Code.TOO_MANY_BOTS, "this server cannot run more bots")

    def _stall(self, stalled: bool) -> None:
        for room in list(self.rooms.values()):
            if stalled:
                room.hold()
            elif not self.draining:
                room.release()


def _resolve(waiter: asyncio.Future[bool], stored: bool) -> None:
    if not waiter.done():
        waiter.set_result(stored)
