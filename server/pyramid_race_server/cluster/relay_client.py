"""The end of a link that has the connections: it passes their requests to another node."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from msgspec import Raw

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.codec import MSGPACK
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import Bus
from pyramid_race_server.cluster.link import Link
from pyramid_race_server.cluster.membership import out_of_reach
from pyramid_race_server.runtime.connection import Connection, OutgoingMessage, refusal, refuse_lost


@dataclass(eq=False, slots=True)
class Relay:
    """A connection's stay in a room of the other node, or without `code` in its queue."""

    link: "RelayClient"
    number: int
    connection: Connection
    code: str | None
    inside: bool = False  # from a snapshot to a removal
    unanswered: dict[int, requests.RoomRequest] = field(default_factory=dict)

    @property
    def open(self) -> bool:
        return self.number in self.link.relays

    def dispatch(self, request: requests.RoomRequest) -> None:
        try:
            encoded = Raw(wire.encode(request))
        except OverflowError:  # JSON holds larger numbers than MessagePack
            too_large = Denied(Code.BAD_OPTION, "a number is far too large")
            self.connection.send(refusal(request, too_large))
            return
        if request.ref is not None:
            self.unanswered[request.ref] = request
        self.link.put(wire.Dispatch(self.number, self.connection.round_trip_ms, encoded))

    def drop(self) -> None:
        if self.link.relays.pop(self.number, None):
            self.link.put(wire.Drop(self.number))

    def cut(self, go_to: str | None) -> None:
        """The other node no longer knows this relay."""
        del self.link.relays[self.number]
        for request in self.unanswered.values():
            refuse_lost(self.connection, request)
        if go_to:
            self.connection.redirect(go_to)


class RelayClient(Link[wire.UpItem, wire.DownItem]):
    """When it closes, its connections enter their rooms anew, and a snapshot mends the rest."""

    _batch = wire.Up

    def __init__(self, bus: Bus, node: str, peer: str, number: int) -> None:
        super().__init__(bus, node, peer, number)
        self.relays: dict[int, Relay] = {}
        self._numbers = count()
        self._calls: dict[int, asyncio.Future[wire.Reply | None]] = {}
        self._crowds: dict[int, set[int]] = {}

    def new_relay(self, connection: Connection, code: str | None) -> Relay:
        relay = Relay(self, next(self._numbers), connection, code)
        self.relays[relay.number] = relay
        return relay

    def send_call(self, question: wire.Question) -> int:
        number = next(self._numbers)
        self.put(wire.Call(number, question))
        return number

    async def call(self, question: wire.Question) -> wire.Reply:
        """Returns after what the question caused has been delivered. Raises Denied."""
        if not self.open:
            raise out_of_reach()
        number = self.send_call(question)
        answer = self._calls[number] = asyncio.get_running_loop().create_future()
        try:
            reply: wire.Reply | None = await answer
        finally:
            del self._calls[number]
        if reply is None:
            raise out_of_reach(100)
        if reply.denied:
            raise Denied(*reply.denied)
        return reply

    def _take(self, item: wire.DownItem) -> None:
        match item:
            case wire.Deliver():
                self._deliver(item.relays, item.message)
            case wire.DeliverToCrowd():
                crowd = self._crowds.setdefault(item.crowd, set())
                crowd.symmetric_difference_update(item.toggled)
                self._deliver(crowd, item.message)
            case wire.Redirect():
                if relay := self.relays.get(item.relay):
                    relay.cut(item.code)
            case wire.Reply():
                if (answer := self._calls.get(item.number)) and not answer.done():
                    answer.set_result(item)

    def _deliver(self, numbers: Iterable[int], encoded: Raw) -> None:
        message = MSGPACK.decode_message(bytes(encoded))
        if message is None:
            return
        outgoing, ref = OutgoingMessage(message), getattr(message, "ref", None)
        is_border = isinstance(message, updates.Snapshot | updates.Removed)
        for number in numbers:
            if relay := self.relays.get(number):
                relay.connection.send(outgoing)
                if ref is not None:
                    relay.unanswered.pop(ref, None)
                elif is_border:
                    relay.inside = isinstance(message, updates.Snapshot)

    def _closed(self) -> None:
        for answer in self._calls.values():
            if not answer.done():
                answer.set_result(None)
        for relay in list(self.relays.values()):
            relay.cut(relay.code if relay.inside else None)
