"""The end of a link that has the rooms: it stands in for another node's connections."""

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
from pyramid_race_server.live.directory import Directory
from pyramid_race_server.live.listener import Caller, Parcel
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

SMALLEST_CROWD = 8
CROWDS_KEPT = 256  # rooms that share a number only cost each other bytes

_decode_request: Callable[[Raw], requests.RoomRequest] = msgpack.Decoder(
    reduce(or_, (kind for kind in REQUESTS.values() if issubclass(kind, requests.RoomRequest)))
).decode


@dataclass(frozen=True)
class Host:
    """What a node offers the others. `directory` knows only the node's own rooms and queue."""

    directory: Directory
    catch_up: Callable[[bytes], Awaitable[None]]
    tasks: Tasks


@dataclass(eq=False, slots=True)
class StandIn:
    """A room's `Listener` for a connection on the other node. Without `code` it is queueing."""

    link: "Downlink"
    number: int
    caller: Caller
    code: str | None
    round_trip_ms: int = 0
    busy: asyncio.Task[None] | None = None

    def send(self, parcel: Parcel) -> None:
        self.link.deliver(self, parcel)

    def redirect(self, code: str) -> None:
        if self.link.stand_ins.pop(self.number, None):
            self.link.put(wire.Redirect(self.number, code))


class Downlink(Link[wire.DownItem, wire.UpItem]):
    """When it closes, the rooms see its connections drop."""

    _batch = wire.Down

    def __init__(self, bus: Bus, node: str, peer: str, number: int, host: Host) -> None:
        super().__init__(bus, node, peer, number)
        self.stand_ins: dict[int, StandIn] = {}
        self._host = host
        self._crowds: dict[int, set[int]] = {}
        self._parcel: Parcel | None = None
        self._parcel_from: str | None = None
        self._recipients: list[int] = []

    def deliver(self, stand_in: StandIn, parcel: Parcel) -> None:
        """A room hands a parcel to one listener after another. It crosses once for them all."""
        if parcel is not self._parcel:
            if not self.open:
                return
            self._address_parcel()
            self._parcel, self._parcel_from = parcel, stand_in.code
            self._post()
        self._recipients.append(stand_in.number)

    def put(self, item: wire.DownItem) -> None:
        self._address_parcel()
        super().put(item)

    def _gathered(self) -> list[wire.DownItem]:
        self._address_parcel()
        return super()._gathered()

    def _address_parcel(self) -> None:
        if self._parcel is None:
            return
        message, recipients = Raw(wire.encode(self._parcel.message)), self._recipients
        self._parcel, self._recipients = None, []
        if len(recipients) < SMALLEST_CROWD:
            self._items.append(wire.Deliver(recipients, message))
            return
        number, crowd = hash(self._parcel_from) % CROWDS_KEPT, set(recipients)
        toggled = crowd.symmetric_difference(self._crowds.get(number, ()))
        self._crowds[number] = crowd
        self._items.append(wire.DeliverToCrowd(number, list(toggled), message))

    def _take(self, item: wire.UpItem) -> None:
        match item:
            case wire.Tell():
                if (stand_in := self.stand_ins.get(item.relay)) and stand_in.code:
                    stand_in.round_trip_ms = item.round_trip_ms
                    request = _decode_request(item.request)
                    self._host.directory.tell(stand_in.code, stand_in, request)
            case wire.Drop():
                if stand_in := self.stand_ins.pop(item.relay, None):
                    self._drop(stand_in)
            case wire.Call():
                stand_in = self._stand_in_for(item.question)
                task = self._host.tasks.spawn(self._reply(item, stand_in))
                if stand_in:
                    if stand_in.busy:
                        stand_in.busy.cancel()  # its caller has given up on that one
                    stand_in.busy = task

    def _stand_in_for(self, question: wire.Question) -> StandIn | None:
        if isinstance(question, wire.Leave):
            return self.stand_ins.get(question.relay)
        if not isinstance(question, wire.Enter | wire.Queue):
            return None
        code = question.code if isinstance(question, wire.Enter) else None
        new = StandIn(self, question.relay, question.caller, code)
        stand_in = self.stand_ins.setdefault(question.relay, new)
        stand_in.caller = question.caller
        return stand_in

    async def _reply(self, call: wire.Call, stand_in: StandIn | None) -> None:
        reply = wire.Reply(call.number)
        try:
            await self._answer(call.question, stand_in, reply)
        except Denied as denied:
            reply.denied = (denied.code, denied.message, denied.retry_ms)
        except Exception:
            log.exception("request failed", extra={"request": type(call.question).__name__})
            reply.denied = (Code.INTERNAL, "the server failed at that", None)
        if stand_in:
            stand_in.busy = None
        self.put(reply)

    async def _answer(
        self, question: wire.Question, stand_in: StandIn | None, reply: wire.Reply
    ) -> None:
        directory = self._host.directory
        match question:
            case wire.Check():
                await directory.check(
                    question.code, question.player, members_only=question.members_only
                )
            case wire.Enter() if stand_in:
                await directory.enter(
                    question.code, stand_in, watch=question.watch, resume=question.resume
                )
            case wire.Leave() if stand_in and stand_in.code:
                await directory.leave(stand_in.code, stand_in)
            case wire.Queue() if stand_in:
                await directory.queue(stand_in, question.preset, question.rating)
            case wire.Open():
                reply.code = await directory.open(question.opening)
            case wire.CloseRoom():
                await directory.close_room(question.code)
            case wire.Inspect():
                reply.rooms = await directory.inspect()
            case wire.CatchUp():
                await self._host.catch_up(question.notice)

    def _drop(self, stand_in: StandIn) -> None:
        if stand_in.busy:
            stand_in.busy.cancel()
        if stand_in.code:
            self._host.directory.drop(stand_in.code, stand_in)
        else:
            self._host.directory.unqueue(stand_in)

    def _closed(self) -> None:
        stand_ins, self.stand_ins = self.stand_ins, {}
        for stand_in in stand_ins.values():
            self._drop(stand_in)
