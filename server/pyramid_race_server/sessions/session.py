"""One client: who it is, which room it is in, and its requests in order."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.codec import BadRequest, Codec
from pyramid_race.protocol.errors import Close, Code, Denied
from pyramid_race_server import costs
from pyramid_race_server.limits import Quota, TokenBucket
from pyramid_race_server.matchmaking.listings import Listings
from pyramid_race_server.matchmaking.matchmaker import MatchQueue
from pyramid_race_server.runtime.connection import Identity, OutgoingMessage, not_in_room, refusal
from pyramid_race_server.runtime.notices import Banned, Forgotten, Notice, Renamed
from pyramid_race_server.runtime.router import RoomRouter
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.registry import SessionRegistry
from pyramid_race_server.store.async_store import unavailable

log = logging.getLogger(__name__)

REQUEST_SECONDS = 8
TRY_AGAIN_LATER = 1013
_CUT_SHORT = 1011
_REDIRECT_TRIES = 20
_SLOW_DOWN_MS = 500  # long enough to earn a good many messages, not just the next
_NOBODY = Identity("", "")
_PLAYING = (requests.Create, requests.Queue, requests.PlayDaily)
_PUBLIC_FEATURES = (
    requests.Queue,
    requests.Browse,
    requests.PlayDaily,
    requests.GetDaily,
    requests.GetLeaderboard,
)


class AnswersItself:
    """What a handler returns if it calls `Session.answer` in its own time."""


Handler = Callable[["Session", Any], Awaitable[answers.Answer | AnswersItself | None]]
"""Returns the request's answer, or None for a plain `ok`. Raises Denied."""


class Transport(Protocol):
    """What carries a session's messages."""

    address: str
    codec: Codec
    cookie: str | None
    round_trip_ms: int

    def send(self, outgoing: OutgoingMessage) -> None: ...
    def close(self, code: int, reason: str) -> None: ...
    def greeted(self) -> None: ...


class Observer(Protocol):
    """Follows a session on behalf of the player's other devices. Neither method may block."""

    def room_changed(self) -> None: ...
    def notified(self, notice: Notice) -> None: ...


class Session:
    """A room's `Connection`. Room requests go straight to the room; others take turns in a task."""

    __slots__ = (
        "_backlog",
        "_excess",
        "_handlers",
        "_left_room",
        "_messages",
        "_task",
        "_watching",
        "identity",
        "joins_deferred",
        "listings",
        "observer",
        "open",
        "queue",
        "registry",
        "reviews",
        "room_code",
        "router",
        "send",
        "services",
        "transport",
    )

    def __init__(
        self,
        transport: Transport,
        *,
        services: Services,
        router: RoomRouter,
        queue: MatchQueue,
        listings: Listings,
        registry: SessionRegistry,
        handlers: Mapping[type, Handler],
    ) -> None:
        settings = services.settings
        self.transport = transport
        self.send: Callable[[OutgoingMessage], None] = transport.send
        self.services = services
        self.router = router
        self.queue = queue
        self.listings = listings
        self.registry = registry
        self.identity = _NOBODY
        self.room_code: str | None = None
        self.observer: Observer | None = None
        self.open = True
        self.reviews: tuple[asyncio.Task[None], ...] = ()
        self.joins_deferred = 0
        self._handlers = handlers
        self._watching = False
        self._left_room = False  # in the course of the present request
        self._messages = TokenBucket(settings.messages_per_second, 1000, settings.message_burst)
        self._excess: TokenBucket | None = None
        self._backlog: deque[requests.Request | str] | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def round_trip_ms(self) -> int:
        return self.transport.round_trip_ms

    def receive(self, data: bytes, binary: bool) -> None:
        codec, settings = self.transport.codec, self.services.settings
        allowed = self.count_frame()
        if not self.open:
            return
        try:
            if binary != codec.binary:
                kind = "binary" if codec.binary else "text"
                raise BadRequest(Code.MALFORMED, f"{codec.subprotocol} uses {kind} frames")
            request = codec.decode_request(data, settings.max_nesting)
        except BadRequest as bad:
            self.services.metrics.refusals[bad.code] += 1
            self.send(OutgoingMessage(answers.Error(bad.code, bad.message, ref=bad.ref)))
            return
        if not allowed or (self._backlog and len(self._backlog) >= settings.message_burst):
            self.refuse(request, Denied(Code.TOO_FAST, "too many messages", _SLOW_DOWN_MS))
        elif self._backlog is None and isinstance(request, requests.RoomRequest):
            self._dispatch_to_room(request)
        elif self.identity is not _NOBODY and isinstance(request, requests.Ping):
            self.answer(request)  # out of turn, since a heartbeat that waits looks like a dead link
        else:
            self._enqueue(request)

    def count_frame(self) -> bool:
        """False if the frame is over the rate limit. Far over it, the session is closed."""
        settings, now = self.services.settings, self.services.clock.now_ms()
        if not self._messages.take(now):
            return True
        self._excess = self._excess or TokenBucket(
            settings.messages_per_second, 1000, 2 * settings.message_burst
        )
        if self._excess.take(now) and self.open:
            self.services.metrics.cut_off["flood"] += 1
            self.close(Close.FLOOD, "too many messages")
        return False

    def count_chat(self) -> None:
        """For chat, and anything else that a whole room is sent at once. Raises Denied."""
        self.charge(self.services.limits.chat)

    def charge(self, quota: Quota, cost: float = 1) -> None:
        """Raises Denied if the player or their address has used up its share."""
        quota.take(self.transport.address, self.services.clock.now_ms(), self.identity.player, cost)

    def identify(self, identity: Identity) -> None:
        if self.identity is not _NOBODY:
            self.registry.remove(self)
        self.identity = replace(identity, address=self.transport.address)
        self.registry.add(self)

    def on_notice(self, notice: Notice) -> None:
        if isinstance(notice, Renamed):
            self.identity = replace(self.identity, name=notice.name)
        elif isinstance(notice, Banned):
            self.close(Close.BANNED, "banned from this server")
        elif isinstance(notice, Forgotten):
            self.close(Close.FORGOTTEN, "this player was deleted")
        if self.observer and self.open:
            self.observer.notified(notice)

    def answer(self, request: requests.Request, answer: answers.Answer | None = None) -> None:
        if answer or request.ref is not None:
            self.send(OutgoingMessage(replace(answer or answers.Ok(), ref=request.ref)))

    def refuse(self, request: requests.Request, denied: Denied) -> None:
        self.services.metrics.refusals[denied.code] += 1
        self.send(refusal(request, denied))

    async def enter_room(self, code: str, *, watch: bool = False, resume: bool = False) -> None:
        if self.room_code != code:
            await self.leave_room()
        # Set first, so that a connection which drops meanwhile is still taken out of the room.
        self.room_code, self._watching = code, watch
        await self.router.enter(code, self, watch=watch, resume=resume)
        if self.observer:
            self.observer.room_changed()

    async def leave_room(self) -> None:
        """Leaves the quick match queue, too."""
        self.queue.remove(self)
        if self.room_code:
            self._left_room = True
            await self.router.leave(self.room_code, self)
            self.room_code = None
            if self.observer:
                self.observer.room_changed()

    def redirect(self, code: str) -> None:
        if self.open:
            self._enqueue(code)

    def close(self, code: int, reason: str) -> None:
        self.transport.close(code, reason)
        self.end()

    def end(self) -> None:
        """The transport is gone."""
        if not self.open:
            return
        self.open = False
        if self._task:
            self._task.cancel()
        for review in self.reviews:
            review.cancel()
        if self.identity is not _NOBODY:
            self.registry.remove(self)
            self.listings.unsubscribe(self)
            self.queue.remove(self)
        if self.room_code:
            self.router.drop(self.room_code, self)

    def _dispatch_to_room(self, request: requests.RoomRequest) -> None:
        try:
            if self.room_code is None:
                raise _hello_first() if self.identity is _NOBODY else not_in_room()
            if isinstance(request, (requests.Say, requests.ReplaceName)):
                self.count_chat()
            self._check_offered(request)
        except Denied as denied:
            self.refuse(request, denied)
        else:
            self.router.dispatch(self.room_code, self, request)

    def _check_offered(self, request: requests.Request) -> None:
        """Raises Denied for what a screen cannot do, or a private server does not offer."""
        if self.identity.screen and isinstance(request, _PLAYING):
            raise Denied(Code.FORBIDDEN, "a screen only shows")
        if not self.services.settings.private:
            return
        lists = isinstance(request, requests.Create | requests.Configure) and request.options.public
        if lists is True or isinstance(request, _PUBLIC_FEATURES):
            raise Denied(Code.PRIVATE_SERVER, "this server's public features are off")

    def _enqueue(self, item: requests.Request | str) -> None:
        """The item is a request, or the code of a room to which the session is redirected."""
        if self._backlog is None:
            self._backlog = deque()
            self._task = self.services.tasks.spawn(self._work(self._backlog))
        if isinstance(item, str):
            self._backlog.appendleft(item)  # what waits for the room must find it in its new place
        else:
            self._backlog.append(item)

    async def _work(self, backlog: deque[requests.Request | str]) -> None:
        while backlog and self.open:
            item = backlog.popleft()
            if isinstance(item, str):
                await self._follow(item)
            elif isinstance(item, requests.RoomRequest):
                self._dispatch_to_room(item)
            else:
                await self._handle(item)
        self._backlog = self._task = None

    async def _handle(self, request: requests.Request) -> None:
        self._left_room = False
        try:
            if isinstance(request, requests.Hello):
                if self.identity is not _NOBODY:
                    raise Denied(Code.ALREADY_GREETED, "you have already said hello")
            elif self.identity is _NOBODY and not isinstance(request, requests.Ping):
                raise _hello_first()
            self._check_offered(request)
            if cost := costs.outside_rooms(request):
                self.charge(self.services.limits.work, cost)
            async with asyncio.timeout(REQUEST_SECONDS):
                answer = await self._handlers[type(request)](self, request)
            if not isinstance(answer, AnswersItself):
                self.answer(request, answer)
        except Denied as denied:
            self._give_up(request, denied)
        except TimeoutError:
            self._give_up(request, unavailable())
        except Exception:
            log.exception("request failed", extra={"request": type(request).__name__})
            self._give_up(request, Denied(Code.INTERNAL, "the server failed at that"))

    def _give_up(self, request: requests.Request, denied: Denied) -> None:
        self.refuse(request, denied)  # or the client would ask again on every new connection
        if self._left_room:  # a refusal alone would leave the client believing it is in the room
            self.close(_CUT_SHORT, "the request was cut short")

    async def _follow(self, code: str) -> None:
        """Enters a room at the server's own wish: a match was found, or the room has moved."""
        if self.room_code not in (None, code):
            return
        for _ in range(_REDIRECT_TRIES):
            try:
                watch = self._watching and self.room_code == code
                await self.enter_room(code, watch=watch, resume=True)
            except Denied as denied:
                if denied.retry_ms is None:
                    self.send(OutgoingMessage(updates.removal(code, denied)))
                    return
                await asyncio.sleep(denied.retry_ms / 1000)
            else:
                return
        self.close(TRY_AGAIN_LATER, "the room cannot be reached")


def _hello_first() -> Denied:
    return Denied(Code.HELLO_FIRST, "say hello first")
