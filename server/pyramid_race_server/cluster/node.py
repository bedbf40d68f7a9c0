"""The directory of a node: it takes any connection to any room, wherever that runs."""

import asyncio
import logging
from contextlib import suppress
from random import Random
from typing import cast

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Denied
from pyramid_race.rules import Preset
from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import Bus
from pyramid_race_server.cluster.custody import Custody, Elsewhere
from pyramid_race_server.cluster.downlink import Host, StandIn
from pyramid_race_server.cluster.links import Links
from pyramid_race_server.cluster.membership import REDIS_TROUBLE, Membership
from pyramid_race_server.cluster.notice_log import NoticeLog
from pyramid_race_server.cluster.shared_listings import SharedListings
from pyramid_race_server.cluster.shared_queue import MATCHMAKER, SharedQueue
from pyramid_race_server.cluster.uplink import Relay
from pyramid_race_server.live.directory import Directory
from pyramid_race_server.live.listener import Listener
from pyramid_race_server.live.live_room import LiveRoom
from pyramid_race_server.live.matchmaker import Matchmaker
from pyramid_race_server.live.notices import Notice, Renamed
from pyramid_race_server.live.surroundings import Surroundings
from pyramid_race_server.rooms.openings import Opening
from pyramid_race_server.storage import Storage
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)


class Node(Custody):
    """`start` raises CannotStart."""

    def __init__(
        self,
        membership: Membership,
        around: Surroundings,
        storage: Storage,
        random: Random,
        tasks: Tasks,
    ) -> None:
        super().__init__(membership, around, storage, random, tasks)
        self.matchmaker = Matchmaker(around.clock, self._open_anywhere, tasks)
        self.bus = Bus(membership, self._receive, self._cut_off)
        self._notices = NoticeLog(membership, self._act_on)
        # Other nodes get the inherited methods, so that nothing is relayed twice.
        host = Host(cast(Directory, super()), self._notices.catch_up, tasks)
        self.links = Links(membership, self.bus, host)
        self._listings = SharedListings(membership, self.bus, around.listings)
        self._queue = SharedQueue(self.node, self.links, self.matchmaker)
        self._relays: dict[Listener, Relay] = {}
        self._waiting_for_redis: set[LiveRoom] = set()
        self._chores = Tasks()
        gauge, counter = around.metrics.gauge, around.metrics.counter
        gauge("nodes", "Nodes on the roster, as this one sees it", lambda: len(self.leases.nodes))
        gauge("redis_up", "1 while this node reaches Redis", lambda: self._has_redis)
        gauge("relayed", "Connections whose room is on another node", lambda: len(self._relays))
        counter("takeovers", "Rooms in use that this node took over", lambda: self.takeovers)
        counter("link_breaks", "Links ended by a gap or by silence", lambda: self.links.breaks)

    @property
    def ready(self) -> bool:
        return super().ready and self._has_redis

    @property
    def _has_redis(self) -> bool:
        return self.bus.up and self.leases.reachable

    async def start(self) -> None:
        try:
            await self.bus.connect()
            await self._notices.open()
            await self.leases.join()
        except REDIS_TROUBLE as error:
            raise self._membership.cannot_start(error) from None
        for chore in (self.bus.run, self.leases.run, self._notices.run, self._beat):
            self._chores.spawn(chore())
        with suppress(Denied):  # both are tried again
            await self._find_matchmaker()
            await self.sweep()
        self._chores.spawn(self.keep_custody())
        self._chores.spawn(self._follow_matchmaker())
        log.info("joined", extra={"node": self.node, "nodes": len(self.leases.nodes)})

    async def close(self) -> None:
        self.draining = True
        await super().close()
        with suppress(Denied):
            await self.leases.leave([MATCHMAKER])
        self.links.close(broken=False)
        await self.bus.flush()
        await self._chores.cancel_all()
        self.leases.reachable = False
        await self.bus.disconnect()
        with suppress(*REDIS_TROUBLE):
            await self._membership.redis.aclose()

    async def check(self, code: str, player: str, *, members_only: bool = False) -> None:
        try:
            await super().check(code, player, members_only=members_only)
        except Elsewhere as there:
            await self.links.to(there.node).call(wire.Check(code, player, members_only))

    async def enter(self, code: str, listener: Listener, *, watch: bool, resume: bool) -> None:
        relay = self._relay_of(listener)
        if relay is None or not relay.inside:
            self._end_relay(listener)  # the room may have moved since it last let this one in
            try:
                await super().enter(code, listener, watch=watch, resume=resume)
                return
            except Elsewhere as there:
                relay = self._relays[listener] = self.links.to(there.node).new_relay(listener, code)
        await relay.link.call(wire.Enter(relay.number, listener.caller, code, watch, resume))

    def tell(self, code: str, listener: Listener, request: requests.RoomRequest) -> None:
        if relay := self._relay_of(listener):
            relay.tell(request)
        else:
            super().tell(code, listener, request)

    def drop(self, code: str, listener: Listener) -> None:
        self._end_relay(listener)
        super().drop(code, listener)

    async def leave(self, code: str, listener: Listener) -> None:
        if relay := self._relay_of(listener):
            await relay.link.call(wire.Leave(relay.number))
            self._end_relay(listener)
        else:
            await super().leave(code, listener)

    async def queue(self, listener: Listener, preset: Preset, rating: float) -> None:
        await self._queue.add(listener, preset, rating)

    def unqueue(self, listener: Listener) -> None:
        self._queue.remove(listener)

    async def publish(self, notice: Notice) -> None:
        """Returns once the rooms that the player is relayed to have heard, too."""
        entry = await self._notices.add(notice, at_once=self._has_redis)
        await self._act_on(notice)
        relays = self._relays.items()
        for link in {relay.link for each, relay in relays if each.caller.player == notice.player}:
            with suppress(Denied):
                await link.call(wire.CatchUp(entry or b"0-0"))

    async def inspect(self) -> list[answers.InspectedRoom]:
        await self.leases.ask("look", ())  # for the roster as it is now
        rooms = await super().inspect()
        for peer in self.leases.nodes:
            if peer != self.node:
                rooms += (await self.links.to(peer).call(wire.Inspect())).rooms
        return rooms

    async def close_room(self, code: str) -> None:
        try:
            await super().close_room(code)
        except Elsewhere as there:
            await self.links.to(there.node).call(wire.CloseRoom(code))

    def _relay_of(self, listener: Listener) -> Relay | None:
        relay = self._relays.get(listener)
        if relay and not relay.open:
            del self._relays[listener]
            return None
        return relay

    def _end_relay(self, listener: Listener) -> None:
        if relay := self._relays.pop(listener, None):
            relay.drop()

    async def _open_anywhere(self, opening: Opening) -> str:
        """Or the matchmaker's node would run every quick match."""
        peer = self._random.choice(self.leases.nodes or [self.node])
        if peer != self.node:
            with suppress(Denied):
                return (await self.links.to(peer).call(wire.Open(opening))).code
        return await self.open(opening)

    async def _act_on(self, notice: Notice) -> None:
        await super().publish(notice)
        if isinstance(notice, Renamed):
            for seeker in self.matchmaker.tickets:
                if isinstance(seeker, StandIn) and seeker.caller.player == notice.player:
                    seeker.caller = replace(seeker.caller, name=notice.name)

    def _receive(self, frame: wire.Frame) -> None:
        if isinstance(frame, wire.Listed):
            self._listings.receive(frame)
        else:
            self.links.receive(frame)

    def _cut_off(self) -> None:
        """A race stands still if some of its racers were relayed. All others run on."""
        for stand_in in list(self.links.stand_ins()):
            room = self.rooms.get(stand_in.code or "")
            if room and room.room.state.is_racing(stand_in.caller.player):
                self._waiting_for_redis.add(room)
                room.hold()
        self.links.close(broken=True)

    def _stall(self, stalled: bool) -> None:
        super()._stall(stalled)
        for room in self._waiting_for_redis:
            room.hold()

    def _is_fit(self) -> bool:
        return super()._is_fit() and self.bus.up

    async def _beat(self) -> None:
        while True:
            self.bus.beat()
            self.links.beat(self.leases.nodes)
            self._listings.beat(self.leases.nodes)
            if self._has_redis and self._can_run_rooms:
                while self._waiting_for_redis:
                    self._waiting_for_redis.pop().release()
            await asyncio.sleep(self._membership.beat)

    async def _follow_matchmaker(self) -> None:
        while True:
            await asyncio.sleep(self._membership.beat)
            with suppress(Denied):
                await self._find_matchmaker()

    async def _find_matchmaker(self) -> None:
        self._queue.follow((await self.leases.ask("own", [MATCHMAKER]))[MATCHMAKER])
