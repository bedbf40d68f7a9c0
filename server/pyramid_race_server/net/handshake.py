"""A socket until its HTTP request is read: then it gets a page, or becomes a WebSocket."""

import asyncio
from collections.abc import Sequence
from http import HTTPStatus
from typing import cast

from websockets.exceptions import NegotiationError
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from pyramid_race.protocol.codec import CODECS, MSGPACK
from pyramid_race_server.net.addresses import is_own_origin, share_of
from pyramid_race_server.net.gate import Gate
from pyramid_race_server.net.pages import plain
from pyramid_race_server.net.websocket import WebSocket

MAX_REQUEST_BYTES = 32 * 1024
DOWNLOAD_SECONDS = 60


class Handshake(asyncio.Protocol):
    """`bot_player` marks the socket of one of the server's own bots, which no limit applies to."""

    def __init__(self, gate: Gate, bot_player: str | None = None) -> None:
        self._gate = gate
        self._bot_player = bot_player
        self._http = ServerProtocol(select_subprotocol=_select_subprotocol)
        self._head = b""
        self._answering = False
        self._counted_as: str | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        gate, around = self._gate, self._gate.hub.around
        self._transport = cast(asyncio.Transport, transport)
        self._peer = "" if self._bot_player else (transport.get_extra_info("peername") or ("",))[0]
        self._deadline = around.clock.call_later(
            1000 * around.settings.hello_seconds, self._transport.abort
        )
        gate.transports.add(self._transport)
        sockets, share = gate.hub.limits.sockets, share_of(self._peer)
        if self._bot_player:
            return
        if len(gate.transports) > gate.most_sockets or sockets.is_full(share):
            around.metrics.cut_off["full"] += 1
            self._answer(plain(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full."))
        elif not gate.proxies.trusts(self._peer):
            self._counted_as = share
            sockets.add(share)

    def connection_lost(self, exc: Exception | None) -> None:
        self._gate.transports.discard(self._transport)
        self._let_go()

    def data_received(self, data: bytes) -> None:
        if self._answering:
            return
        self._head += data
        head, end, rest = self._head.partition(b"\r\n\r\n")
        if len(head) > MAX_REQUEST_BYTES:
            self._answer(
                plain(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The request is too large.")
            )
        elif end:
            self._http.receive_data(head + end)
            match self._http.events_received():
                case [Request() as request] if request.path.partition("?")[0] == "/ws":
                    self._upgrade(request, rest)
                case [Request() as request]:
                    self._answering = True
                    self._gate.hub.tasks.spawn(self._serve(request))
                case _:
                    self._answer(
                        plain(
                            HTTPStatus.BAD_REQUEST, "Only GET and HEAD, without a body, are served."
                        )
                    )

    def eof_received(self) -> bool:
        return self._answering  # a client may close its half and still wait for the page

    async def _serve(self, request: Request) -> None:
        self._answer(await self._gate.pages.respond(request, self._peer, self._address(request)))

    def _answer(self, response: Response) -> None:
        self._answering = True
        if not self._transport.is_closing():
            self._deadline.cancel()
            clock = self._gate.hub.around.clock
            self._deadline = clock.call_later(1000 * DOWNLOAD_SECONDS, self._transport.abort)
            self._transport.write(response.serialize())
            self._transport.close()

    def _upgrade(self, request: Request, early_frames: bytes) -> None:
        gate, headers = self._gate, request.headers
        host = ",".join(headers.get_all("Host"))
        for origin in headers.get_all("Origin"):
            if origin.lower() not in gate.origins and not is_own_origin(origin, host):
                gate.hub.around.metrics.cut_off["origin"] += 1
                self._answer(plain(HTTPStatus.FORBIDDEN, "Pages of that origin may not connect."))
                return
        response = self._http.accept(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._answer(response)
            return
        self._let_go()
        self._transport.write(response.serialize())
        codec = CODECS.get(self._http.subprotocol or "", MSGPACK)
        websocket = WebSocket(
            gate, self._transport, codec, self._address(request), self._bot_player
        )
        self._transport.set_protocol(websocket)
        websocket.begin(early_frames)

    def _address(self, request: Request) -> str:
        forwarded_for = request.headers.get_all("X-Forwarded-For")
        return share_of(self._gate.proxies.client_of(self._peer, forwarded_for))

    def _let_go(self) -> None:
        self._deadline.cancel()
        if self._counted_as is not None:
            self._gate.hub.limits.sockets.remove(self._counted_as)
            self._counted_as = None


def _select_subprotocol(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    for subprotocol in offered:
        if subprotocol in CODECS:
            return subprotocol
    if offered:
        raise NegotiationError(f"this server speaks {' and '.join(CODECS)}")
    return None
