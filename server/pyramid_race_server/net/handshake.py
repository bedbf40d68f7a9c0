"""A socket until its HTTP request is read: then it gets a page, or becomes a WebSocket."""

import asyncio
import re
from collections.abc import Sequence
from http import HTTPStatus
from typing import cast

from websockets.exceptions import NegotiationError, SecurityError
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from pyramid_race.protocol.codec import CODECS, MSGPACK
from pyramid_race_server.net.addresses import is_own_origin, share_of
from pyramid_race_server.net.connection_manager import ConnectionManager
from pyramid_race_server.net.cookie import renew_cookie
from pyramid_race_server.net.http import plain
from pyramid_race_server.net.listening import send_at_once
from pyramid_race_server.net.websocket import WebSocket

MAX_REQUEST_BYTES = 32 * 1024
DOWNLOAD_SECONDS = 60
_TOO_LARGE = "The request is too large. Clearing your cookies for this address may help."
_UNREADABLE = "The request cannot be read. Only GET and HEAD, without a body, are served."
_ABSOLUTE_FORM = re.compile(r"^https?://[^/?]*/?", re.IGNORECASE)  # RFC 9112, section 3.2.2


class Handshake(asyncio.Protocol):
    def __init__(self, manager: ConnectionManager) -> None:
        self._manager = manager
        self._services = manager.services
        self._http = ServerProtocol(select_subprotocol=_select_subprotocol)
        self._head = b""
        self._answering = False
        self._counted_as: str | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        manager, services = self._manager, self._services
        self._transport = cast(asyncio.Transport, transport)
        self._peer = (transport.get_extra_info("peername") or ("",))[0]
        self._deadline = services.clock.call_later(
            1000 * services.settings.hello_seconds, self._transport.abort
        )
        send_at_once(transport.get_extra_info("socket"))
        manager.transports.add(self._transport)
        sockets, share = services.limits.sockets, share_of(self._peer)
        if len(manager.transports) > manager.most_sockets or sockets.is_full(share):
            services.metrics.cut_off["full"] += 1
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.")
        elif not manager.proxies.trusts(self._peer):
            self._counted_as = share
            sockets.add(share)

    def connection_lost(self, exc: Exception | None) -> None:
        self._manager.transports.discard(self._transport)
        self._let_go()

    def data_received(self, data: bytes) -> None:
        if self._answering:
            return
        self._head += data
        head, end, rest = self._head.partition(b"\r\n\r\n")
        if len(head) > MAX_REQUEST_BYTES:
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, _TOO_LARGE)
        elif end:
            self._http.receive_data(head + end)
            match self._http.events_received():
                case [Request() as request]:
                    self._dispatch(request, rest)
                case _ if isinstance(self._http.handshake_exc, SecurityError):
                    self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, _TOO_LARGE)
                case _:
                    self._refuse(HTTPStatus.BAD_REQUEST, _UNREADABLE)

    def eof_received(self) -> bool:
        return self._answering  # a client may close its half and still wait for the page

    def _dispatch(self, request: Request, rest: bytes) -> None:
        request.path = _ABSOLUTE_FORM.sub("/", request.path)
        if request.path.partition("?")[0] == "/ws":
            self._upgrade(request, rest)
        else:
            self._answering = True
            self._services.tasks.spawn(self._serve(request))

    async def _serve(self, request: Request) -> None:
        routes = self._manager.routes
        self._answer(await routes.respond(request, self._peer, self._address(request)))

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self._answer(plain(status, why))

    def _answer(self, response: Response) -> None:
        self._answering = True
        if not self._transport.is_closing():
            self._deadline.cancel()
            clock = self._manager.services.clock
            self._deadline = clock.call_later(1000 * DOWNLOAD_SECONDS, self._transport.abort)
            self._transport.write(_serialize(response))
            self._transport.close()

    def _upgrade(self, request: Request, early_frames: bytes) -> None:
        manager, headers = self._manager, request.headers
        host = ",".join(headers.get_all("Host"))
        origin = ",".join(headers.get_all("Origin")).lower()
        own_page = origin == manager.own_origin or is_own_origin(origin, host)
        if origin and not own_page and origin not in manager.allowed_origins:
            manager.services.metrics.cut_off["origin"] += 1
            self._refuse(HTTPStatus.FORBIDDEN, "Pages of that origin may not connect.")
            return
        response = self._http.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._answer(response)
            return
        cookie = None
        if own_page:
            cookie, response.headers["Set-Cookie"] = renew_cookie(
                origin, self._services.base_url, headers.get_all("Cookie")
            )
        self._let_go()
        self._transport.write(_serialize(response))
        codec = CODECS.get(self._http.subprotocol or "", MSGPACK)
        websocket = WebSocket(manager, self._transport, codec, self._address(request), cookie)
        self._transport.set_protocol(websocket)
        websocket.begin(early_frames)

    def _address(self, request: Request) -> str:
        forwarded_for = request.headers.get_all("X-Forwarded-For")
        return share_of(self._manager.proxies.client_of(self._peer, forwarded_for))

    def _let_go(self) -> None:
        self._deadline.cancel()
        if self._counted_as is not None:
            self._services.limits.sockets.remove(self._counted_as)
            self._counted_as = None


def _serialize(response: Response) -> bytes:
    """With a protocol of its own, since the one that read a bad request has already answered."""
    protocol = ServerProtocol()
    protocol.send_response(response)
    return b"".join(protocol.data_to_send())


def _select_subprotocol(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    for subprotocol in offered:
        if subprotocol in CODECS:
            return subprotocol
    if offered:
        raise NegotiationError(f"this server speaks {' and '.join(CODECS)}")
    return None
