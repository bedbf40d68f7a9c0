"""The `RoomRouter` of a node: it takes any connection to any room, wherever that runs."""

import asyncio
import logging
from contextlib import suppress

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Denied
from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import Bus
from pyramid_race_server.cluster.links import Links
from pyramid_race_server.cluster.membership import REDIS_TROUBLE, Membership, out_of_reach
from pyramid_race_server.cluster.notice_log import NoticeLog
from pyramid_race_server.cluster.ownership import Elsewhere, RoomOwnership
from pyramid_race_server.cluster.relay_client import Relay
from pyramid_race_server.cluster.relay_server import LocalNode, RemoteConnection
from pyramid_race_server.cluster.shared_listings import SharedListings
from pyramid_race_server.cluster.shared_queue import MATCHMAKER, SharedQueue
from pyramid_race_server.matchmaking.listings import Listings
from pyramid_race_server.matchmaking.matchmaker import Matchmaker
from pyramid_race_server.rooms.factories import RoomSpec
from pyramid_race_server.rooms.views import RoomCard
from pyramid_race_server.runtime.connection import Connection, Identity
from pyramid_race_server.runtime.manager import RoomManager
from pyramid_race_server.runtime.notices import Notice, Renamed
from pyramid_race_server.runtime.router import RatedGame
from pyramid_race_server.runtime.runner import Hold, RoomRunner
from pyramid_race_server.services import Services
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

_PEER_SECONDS = 1.0


class ClusterRouter:
    """Asks this node's `RoomManager` first, and relays to another node where that has the room."""

    def __init__(
        self,
        membership: Membership,
        services: Services,
        manager: RoomManager,
        matchmaker: Matchmaker,
        listings: Listings,
    ) -> None:
        self.node = membership.node
        self.bus = Bus(membership, self._receive, self._cut_off)
        self.ownership = RoomOwnership(membership, manager, services.store, self._is_fit)
        self.leases = self.ownership.leases
        self._notices = NoticeLog(membership, self._act_on)
        local = LocalNode(manager, matchmaker, self._notices.catch_up, services.tasks)
        self.links = Links(membership, self.bus, local)
        self.queue = SharedQueue(self.node, self.links, matchmaker)
        self._membership = membership
        self._random = services.random
        self._manager = manager
        self._matchmaker = matchmaker
        self._listings = SharedListings(membership, self.bus, listings)
        self._relays: dict[Connection, Relay] = {}
        self._waiting_for_redis: set[RoomRunner] = set()
        self._chores = Tasks()
        self.leases.on_gone = self.links.end_with
        manager.ownership = self.ownership
        matchmaker.open_room = self._open_anywhere
        matchmaker.rated_game_of = self.rated_game_of
        gauge, counter = services.metrics.gauge, services.metrics.counter
        gauge("nodes", "Nodes on the roster, as this one sees it", lambda: len(self.leases.nodes))
        gauge("redis_up", "1 while this node reaches Redis", lambda: self._has_redis)
        gauge("relayed", "Connections whose room is on another node", lambda: len(self._relays))
        counter("takeovers", "Rooms in use that it took over", lambda: self.ownership.takeovers)
        counter("link_breaks", "Links ended by a gap or by silence", lambda: self.links.breaks)

    @property
    def ready(self) -> bool:
        return self._manager.ready and self._has_redis and not self._notices.refused

    @property
    def _has_redis(self) -> bool:
        return self.bus.up and self.leases.reachable

    async def start(self) -> None:
        """Raises CannotStart."""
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
            await self.ownership.sweep()
        self._chores.spawn(self.ownership.run())
        self._chores.spawn(self._follow_matchmaker())
        log.info("joined", extra={"node": self.node, "nodes": len(self.leases.nodes)})

    async def drain(self) -> None:
        await self._manager.drain()
        await self.ownership.hand_over()

    async def close(self) -> None:
        self._manager.draining = True
        await self._manager.close()
        with suppress(Denied):
            await self.leases.leave([MATCHMAKER])
        self.links.close(broken=False)
        await self.bus.flush()
        await self._chores.cancel_all()
        self.leases.reachable = False
        await self.bus.disconnect()
        with suppress(*REDIS_TROUBLE):
            await self._membership.redis.aclose()

    async def open(
        self, spec: RoomSpec, code: str | None = None, opener: Identity | None = None
    ) -> str:
        return await self._manager.open(spec, code, opener)

    async def check(self, code: str, player: str, *, members_only: bool = False) -> None:
        try:
            await self._manager.check(code, player, members_only=members_only)
        except Elsewhere as there:
            await self.links.to(there.node).call(wire.Check(code, player, members_only))

    async def describe(self, code: str) -> RoomCard:
        try:
            return await self._manager.describe(code)
        except Elsewhere as there:
            question = wire.Check(code, player="", members_only=False, describe=True)
            if card := (await self.links.to(there.node).call(question)).card:
                return card
            raise out_of_reach() from None  # a node of the first release has no cards

    async def rated_game_of(self, player: str) -> RatedGame | None:
        async def ask(peer: str) -> RatedGame | None:
            # A node in trouble must not keep everyone else from the queue.
            with suppress(Denied, TimeoutError):
                async with asyncio.timeout(_PEER_SECONDS):
                    return (await self.links.to(peer).call(wire.Inspect(player))).rated_game
            return None

        games = await asyncio.gather(*(ask(n) for n in self.leases.nodes if n != self.node))
        return next(filter(None, games), None) or await self._manager.rated_game_of(player)

    async def enter(self, code: str, connection: Connection, *, watch: bool, resume: bool) -> None:
        relay = self._relay_of(connection)
        if relay is None or not relay.inside:
            self._end_relay(connection)  # the room may have moved since it last let this one in
            try:
                await self._manager.enter(code, connection, watch=watch, resume=resume)
                return
            except Elsewhere as there:
                link = self.links.to(there.node)
                relay = self._relays[connection] = link.new_relay(connection, code)
        await relay.link.call(wire.Enter(relay.number, connection.identity, code, watch, resume))

    def dispatch(self, code: str, connection: Connection, request: requests.RoomRequest) -> None:
        if relay := self._relay_of(connection):
            relay.dispatch(request)
        else:
            self._manager.dispatch(code, connection, request)

    def drop(self, code: str, connection: Connection) -> None:
        self._end_relay(connection)
        self._manager.drop(code, connection)

    async def leave(self, code: str, connection: Connection) -> None:
        if relay := self._relay_of(connection):
            await relay.link.call(wire.Leave(relay.number))
            self._end_relay(connection)
        else:
            await self._manager.leave(code, connection)

    async def publish(self, notice: Notice) -> None:
        """Returns once the rooms that the player is relayed to have heard, too."""
        entry = await self._notices.add(notice, at_once=self._has_redis)
        await self._act_on(notice)
        relays = self._relays.items()
        for link in {relay.link for each, relay in relays if each.identity.player == notice.player}:
            with suppress(Denied):
                await link.call(wire.CatchUp(entry or b"0-0"))

    async def inspect(self) -> list[answers.InspectedRoom]:
        await self.leases.ask("look", ())  # for the roster as it is now
        rooms = await self._manager.inspect()
        for peer in self.leases.nodes:
            if peer != self.node:
                rooms += (await self.links.to(peer).call(wire.Inspect())).rooms
        return rooms

    async def close_room(self, code: str) -> None:
        try:
            await self._manager.close_room(code)
        except Elsewhere as there:
            await self.links.to(there.node).call(wire.CloseRoom(code))

    def _relay_of(self, connection: Connection) -> Relay | None:
        relay = self._relays.get(connection)
        if relay and not relay.open:
            del self._relays[connection]
            return None
        return relay

    def _end_relay(self, connection: Connection) -> None:
        if relay := self._relays.pop(connection, None):
            relay.drop()

    async def _open_anywhere(self, spec: RoomSpec) -> str:
        """Or the matchmaker's node would run every quick match."""
        peer = self._random.choice(self.leases.nodes or [self.node])
        if peer != self.node:
            with suppress(Denied):
                return (await self.links.to(peer).call(wire.Open(spec))).code
        return await self.open(spec)

    async def _act_on(self, notice: Notice) -> None:
        await self._manager.publish(notice)
        if isinstance(notice, Renamed):
            for seeker in self._matchmaker.tickets:
                if isinstance(seeker, RemoteConnection) and seeker.identity.player == notice.player:
                    seeker.identity = replace(seeker.identity, name=notice.name)

    def _receive(self, frame: wire.Frame) -> None:
        if isinstance(frame, wire.Listed):
            self._listings.receive(frame)
        else:
            self.links.receive(frame)

    def _cut_off(self) -> None:
        """A race stands still if some of its racers were relayed. All others run on."""
        for remote in list(self.links.connections()):
            runner = self._manager.rooms.get(remote.code or "")
            if runner and runner.room.state.is_racing(remote.identity.player):
                self._waiting_for_redis.add(runner)
                runner.hold(Hold.REDIS_AWAY)
        self.links.close(broken=True)
        self.leases.lapse()  # without its subscription, it may have been taken for dead

    def _is_fit(self) -> bool:
        """A node that cannot store or relay lets its leases run out, for another that can."""
        return not self._manager.commits.stalled and self.bus.up

    async def _beat(self) -> None:
        while True:
            self.bus.beat()
            self.links.beat(self.leases.nodes)
            self._listings.beat(self.leases.nodes)
            if self._has_redis:
                while self._waiting_for_redis:
                    self._waiting_for_redis.pop().release(Hold.REDIS_AWAY)
            await asyncio.sleep(self._membership.beat)

    async def _follow_matchmaker(self) -> None:
        while True:
            await asyncio.sleep(self._membership.beat)
            with suppress(Denied):
                await self._find_matchmaker()

    async def _find_matchmaker(self) -> None:
        self.queue.follow((await self.leases.ask("own", [MATCHMAKER]))[MATCHMAKER])
