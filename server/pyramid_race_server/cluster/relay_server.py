"""The end of a link that has the rooms: it serves another node's connections."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from msgspec import Raw, msgpack

from pyramid_race.protocol import requests
from pyramid_race.protocol.codec import REQUESTS
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import Bus
from pyramid_race_server.cluster.link import Link
from pyramid_race_server.matchmaking.matchmaker import Matchmaker
from pyramid_race_server.runtime.connection import Identity, OutgoingMessage
from pyramid_race_server.runtime.manager import RoomManager
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

SMALLEST_CROWD = 8
CROWDS_KEPT = 256  # rooms that share a number only cost each other bytes

_decode_request: Callable[[Raw], requests.RoomRequest] = msgpack.Decoder(
    reduce(or_, (kind for kind in REQUESTS.values() if issubclass(kind, requests.RoomRequest)))
).decode


@dataclass(frozen=True)
class LocalNode:
    """What this node offers the others. Nothing in it relays, so nothing is relayed twice."""

    manager: RoomManager
    matchmaker: Matchmaker
    catch_up: Callable[[bytes], Awaitable[None]]
    tasks: Tasks


@dataclass(eq=False, slots=True)
class RemoteConnection:
    """A room's `Connection` for a connection on the other node. Without `code` it is queueing."""

    link: "RelayServer"
    number: int
    identity: Identity
    code: str | None
    round_trip_ms: int = 0
    busy: asyncio.Task[None] | None = None

    def send(self, outgoing: OutgoingMessage) -> None:
        self.link.deliver(self, outgoing)

    def redirect(self, code: str) -> None:
        if self.link.connections.pop(self.number, None):
            self.link.put(wire.Redirect(self.number, code))


class RelayServer(Link[wire.DownItem, wire.UpItem]):
    """When it closes, the rooms see its connections drop."""

    _batch = wire.Down

    def __init__(self, bus: Bus, node: str, peer: str, number: int, local: LocalNode) -> None:
        super().__init__(bus, node, peer, number)
        self.connections: dict[int, RemoteConnection] = {}
        self._local = local
        self._crowds: dict[int, set[int]] = {}
        self._outgoing: OutgoingMessage | None = None
        self._outgoing_from: str | None = None
        self._recipients: list[int] = []

    def deliver(self, remote: RemoteConnection, outgoing: OutgoingMessage) -> None:
        """A room hands a message to one connection after another. It crosses once for them all."""
        if outgoing is not self._outgoing:
            if not self.open:
                return
            self._address_outgoing()
            self._outgoing, self._outgoing_from = outgoing, remote.code
            self._post()
        self._recipients.append(remote.number)

    def put(self, item: wire.DownItem) -> None:
        self._address_outgoing()
        super().put(item)

    def _gathered(self) -> list[wire.DownItem]:
        self._address_outgoing()
        return super()._gathered()

    def _address_outgoing(self) -> None:
        if self._outgoing is None:
            return
        message, recipients = Raw(wire.encode(self._outgoing.message)), self._recipients
        self._outgoing, self._recipients = None, []
        if len(recipients) < SMALLEST_CROWD:
            self._items.append(wire.Deliver(recipients, message))
            return
        number, crowd = hash(self._outgoing_from) % CROWDS_KEPT, set(recipients)
        toggled = crowd.symmetric_difference(self._crowds.get(number, ()))
        self._crowds[number] = crowd
        self._items.append(wire.DeliverToCrowd(number, list(toggled), message))

    def _take(self, item: wire.UpItem) -> None:
        match item:
            case wire.Dispatch():
                if (remote := self.connections.get(item.relay)) and remote.code:
                    remote.round_trip_ms = item.round_trip_ms
                    request = _decode_request(item.request)
                    self._local.manager.dispatch(remote.code, remote, request)
            case wire.Drop():
                if remote := self.connections.pop(item.relay, None):
                    self._drop(remote)
            case wire.Call():
                remote = self._remote_for(item.question)
                task = self._local.tasks.spawn(self._reply(item, remote))
                if remote:
                    if remote.busy:
                        remote.busy.cancel()  # its caller has given up on that one
                    remote.busy = task

    def _remote_for(self, question: wire.Question) -> RemoteConnection | None:
        if isinstance(question, wire.Leave):
            return self.connections.get(question.relay)
        if not isinstance(question, wire.Enter | wire.Queue):
            return None
        code = question.code if isinstance(question, wire.Enter) else None
        new = RemoteConnection(self, question.relay, question.identity, code)
        remote = self.connections.setdefault(question.relay, new)
        remote.identity = question.identity
        return remote

    async def _reply(self, call: wire.Call, remote: RemoteConnection | None) -> None:
        reply = wire.Reply(call.number)
        try:
            await self._answer(call.question, remote, reply)
        except Denied as denied:
            reply.denied = (denied.code, denied.message, denied.retry_ms)
        except Exception:
            log.exception("request failed", extra={"request": type(call.question).__name__})
            reply.denied = (Code.INTERNAL, "the server failed at that", None)
        if remote:
            remote.busy = None
        self.put(reply)

    async def _answer(
        self, question: wire.Question, remote: RemoteConnection | None, reply: wire.Reply
    ) -> None:
        manager = self._local.manager
        match question:
            case wire.Check(describe=True):
                reply.card = await manager.describe(question.code)
            case wire.Check():
                await manager.check(
                    question.code, question.player, members_only=question.members_only
                )
            case wire.Enter() if remote:
                await manager.enter(
                    question.code, remote, watch=question.watch, resume=question.resume
                )
            case wire.Leave() if remote and remote.code:
                await manager.leave(remote.code, remote)
            case wire.Queue() if remote:
                self._local.matchmaker.add(remote, question.preset, question.rating)
            case wire.Open():
                reply.code = await manager.open(question.spec)
            case wire.CloseRoom():
                await manager.close_room(question.code)
            case wire.Inspect() if question.rated_racer:
                reply.rated_game = await manager.rated_game_of(question.rated_racer)
            case wire.Inspect():
                reply.rooms = await manager.inspect()
            case wire.CatchUp():
                await self._local.catch_up(question.notice)

    def _drop(self, remote: RemoteConnection) -> None:
        if remote.busy:
            remote.busy.cancel()
        if remote.code:
            self._local.manager.drop(remote.code, remote)
        else:
            self._local.matchmaker.remove(remote)

    def _closed(self) -> None:
        connections, self.connections = self.connections, {}
        for remote in connections.values():
            self._drop(remote)
