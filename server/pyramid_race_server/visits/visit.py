"""Takes one connection's requests in order, and sends each where it belongs."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.codec import BadRequest, Codec
from pyramid_race.protocol.errors import Close, Code, Denied
from pyramid_race.protocol.message import Message
from pyramid_race_server.limits import Allowance
from pyramid_race_server.live.listener import Caller, Parcel, refusal
from pyramid_race_server.storage import unavailable
from pyramid_race_server.visits import entering, routes
from pyramid_race_server.visits.hub import Hub

log = logging.getLogger(__name__)

REQUEST_SECONDS = 8
_SLOW_DOWN_MS = 500  # long enough to earn a good many messages, not just the next
_CUT_SHORT = 1011
_NOBODY = Caller("", "")


class Line(Protocol):
    """The connection under a visit."""

    address: str
    codec: Codec
    round_trip_ms: int

    def send(self, parcel: Parcel) -> None: ...
    def close(self, code: int, reason: str) -> None: ...
    def greeted(self) -> None: ...


class _Redirect(Struct):
    code: str


class Visit:
    """A room's `Listener`. Room requests pass straight through; the others take turns in a task."""

    __slots__ = (
        "_allowance",
        "_backlog",
        "_chat",
        "_excess",
        "_task",
        "bot_player",
        "caller",
        "code",
        "hub",
        "line",
        "open",
        "put_off",
        "reviews",
        "send",
        "stepped_out",
        "watching",
    )

    def __init__(self, hub: Hub, line: Line, bot_player: str | None = None) -> None:
        settings = hub.around.settings
        self.hub = hub
        self.line = line
        self.send: Callable[[Parcel], None] = line.send
        self.bot_player = bot_player
        self.caller = _NOBODY
        self.code: str | None = None
        self.watching = False
        self.open = True
        self.reviews = 0
        self.put_off = 0
        self.stepped_out = False  # of a room, in the course of the present request
        self._allowance = Allowance(settings.messages_per_second, 1000, settings.message_burst)
        self._excess: Allowance | None = None
        self._chat: Allowance | None = None
        self._backlog: deque[requests.Request | _Redirect] | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def round_trip_ms(self) -> int:
        return self.line.round_trip_ms

    def receive(self, data: bytes, binary: bool) -> None:
        codec, settings = self.line.codec, self.hub.around.settings
        allowed = self.spend()
        if not self.open:
            return
        try:
            if binary != codec.binary:
                kind = "binary" if codec.binary else "text"
                raise BadRequest(Code.MALFORMED, f"{codec.subprotocol} uses {kind} frames")
            request = codec.decode_request(data, settings.max_nesting)
        except BadRequest as bad:
            self.hub.around.metrics.refusals[bad.code] += 1
            self.tell(answers.Error(bad.code, bad.message, ref=bad.ref))
            return
        if not allowed or (self._backlog and len(self._backlog) >= settings.message_burst):
            self.refuse(request, Denied(Code.TOO_FAST, "too many messages", _SLOW_DOWN_MS))
        elif self._backlog is None and self.code and type(request) is requests.Move:
            self.hub.directory.tell(self.code, self, request)  # the hot path of `_to_room`
        elif self._backlog is None and isinstance(request, requests.RoomRequest):
            self._to_room(request)
        elif self.caller is not _NOBODY and isinstance(request, requests.Ping):
            self.answer(request, None)  # out of turn: a heartbeat that waits looks like a dead link
        else:
            self._take_turn(request)

    def spend(self) -> bool:
        """Counts one frame. False if it is over the limit; far over it, the line is closed."""
        around = self.hub.around
        now = around.clock.now_ms()
        if not self._allowance.take(now):
            return True
        settings = around.settings
        self._excess = self._excess or Allowance(
            settings.messages_per_second, 1000, 2 * settings.message_burst
        )
        if self._excess.take(now) and self.open:
            around.metrics.cut_off["flood"] += 1
            self.hang_up(Close.FLOOD, "too many messages")
        return False

    def chat_wait_ms(self) -> int:
        """Counts a line of chat, or anything else that a whole room is sent at once."""
        per_minute = self.hub.around.settings.chat_per_minute
        self._chat = self._chat or Allowance(per_minute, 60_000, per_minute // 3)
        return self._chat.take(self.hub.around.clock.now_ms())

    def redirect(self, code: str) -> None:
        if self.open:
            self._take_turn(_Redirect(code))

    def become(self, caller: Caller) -> None:
        if self.caller is not _NOBODY:
            self.hub.remove(self)
        self.caller = caller
        self.hub.add(self)

    def rename(self, name: str) -> None:
        self.caller = replace(self.caller, name=name)

    def tell(self, message: Message) -> None:
        self.send(Parcel(message))

    def answer(self, request: requests.Request, answer: answers.Answer | None) -> None:
        if answer or request.ref is not None:
            self.tell(replace(answer or answers.Ok(), ref=request.ref))

    def refuse(self, request: requests.Request, denied: Denied) -> None:
        self.hub.around.metrics.refusals[denied.code] += 1
        self.tell(refusal(request, denied))

    def hang_up(self, code: int, reason: str) -> None:
        self.line.close(code, reason)
        self.end()

    def end(self) -> None:
        """The line is gone."""
        if not self.open:
            return
        self.open = False
        if self._task:
            self._task.cancel()
        if self.caller is not _NOBODY:
            self.hub.remove(self)
            self.hub.around.listings.unsubscribe(self)
            self.hub.directory.unqueue(self)
        if self.code:
            self.hub.directory.drop(self.code, self)

    def _to_room(self, request: requests.RoomRequest) -> None:
        if self.caller is _NOBODY:
            self.refuse(request, _hello_first())
        elif self.code is None:
            self.refuse(request, Denied(Code.NOT_IN_ROOM, "you are not in a room"))
        elif isinstance(request, requests.Say | requests.ReplaceName) and (
            wait_ms := self.chat_wait_ms()
        ):
            self.refuse(request, Denied(Code.TOO_FAST, "too much chat", wait_ms))
        elif isinstance(request, requests.Configure) and (
            denied := routes.closed_to(self, request)
        ):
            self.refuse(request, denied)
        else:
            self.hub.directory.tell(self.code, self, request)

    def _take_turn(self, item: requests.Request | _Redirect) -> None:
        if self._backlog is None:
            self._backlog = deque()
            self._task = self.hub.tasks.spawn(self._work(self._backlog))
        if isinstance(item, _Redirect):
            self._backlog.appendleft(item)  # what waits for the room must find it in its new place
        else:
            self._backlog.append(item)

    async def _work(self, backlog: deque[requests.Request | _Redirect]) -> None:
        while backlog and self.open:
            item = backlog.popleft()
            if isinstance(item, _Redirect):
                await entering.follow(self, item.code)
            elif isinstance(item, requests.RoomRequest):
                self._to_room(item)
            else:
                await self._carry_out(item)
        self._backlog = self._task = None

    async def _carry_out(self, request: requests.Request) -> None:
        self.stepped_out = False
        try:
            if isinstance(request, requests.Hello):
                if self.caller is not _NOBODY:
                    raise Denied(Code.ALREADY_GREETED, "you have already said hello")
            elif self.caller is _NOBODY and not isinstance(request, requests.Ping):
                raise _hello_first()
            async with asyncio.timeout(REQUEST_SECONDS):
                await routes.carry_out(self, request)
        except Denied as denied:
            self._give_up(request, denied)
        except TimeoutError:
            self._give_up(request, unavailable())
        except Exception:
            log.exception("request failed", extra={"request": type(request).__name__})
            self.refuse(request, Denied(Code.INTERNAL, "the server failed at that"))

    def _give_up(self, request: requests.Request, denied: Denied) -> None:
        if self.stepped_out:  # a refusal would leave the client believing that it is in the room
            self.hang_up(_CUT_SHORT, "the request was cut short")
        else:
            self.refuse(request, denied)


def _hello_first() -> Denied:
    return Denied(Code.HELLO_FIRST, "say hello first")
