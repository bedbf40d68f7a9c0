"""One open WebSocket: frames in and out, keepalive pings, and its round trip."""

import asyncio
import os
import struct
from contextlib import suppress
from typing import cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import SEND_EOF, Protocol, Side, State

from pyramid_race.protocol.codec import Codec
from pyramid_race.protocol.errors import Close
from pyramid_race.protocol.message import Message
from pyramid_race_server.clock import Timer
from pyramid_race_server.net.connection_manager import ConnectionManager
from pyramid_race_server.runtime.connection import OutgoingMessage
from pyramid_race_server.sessions.session import Session

CLOSING_MS = 2000
FIRST_PINGS = 3  # in a row after hello, so that the round trip is known before a race
_SLICE = 2048  # parsed at a time, so that a flood is cut off long before all of it is read
_DATA_OPCODES = (Opcode.BINARY, Opcode.TEXT, Opcode.CONT)


def build_frame(message: Message, codec: Codec) -> bytes:
    """A server's frames are not masked, so one serves every connection (RFC 6455, section 5.2)."""
    payload, first = codec.encode(message), 0x82 if codec.binary else 0x81
    if (length := len(payload)) < 126:
        return struct.pack("!BB", first, length) + payload
    layout, mark = ("!BBH", 126) if length < 1 << 16 else ("!BBQ", 127)
    return struct.pack(layout, first, mark, length) + payload


class WebSocket(asyncio.Protocol):
    """A session's `Transport`.

    Between messages a parser holds no state, so it is borrowed only while one is being read. That
    saves 1.5 KiB a connection.
    """

    __slots__ = (
        "_binary",
        "_deadline",
        "_fragments",
        "_group",
        "_heard",
        "_in_message",
        "_manager",
        "_open",
        "_parser",
        "_ping",
        "_pings_left",
        "_services",
        "_session",
        "_transport",
        "_unparsed",
        "_unsent",
        "address",
        "codec",
        "cookie",
        "round_trip_ms",
    )

    def __init__(
        self,
        manager: ConnectionManager,
        transport: asyncio.Transport,
        codec: Codec,
        address: str,
        cookie: str | None,
    ) -> None:
        self._services = services = manager.services
        self.address = address
        self.cookie = cookie
        self.codec = codec
        self.round_trip_ms = 0
        self._manager = manager
        self._transport = transport
        self._parser: Protocol | None = None
        self._unparsed = 0  # bytes of a frame that is not complete
        self._in_message = False  # more fragments are to come
        self._binary, self._fragments = False, b""
        self._unsent = b""
        self._open = self._heard = True
        self._ping: tuple[bytes, int] | None = None
        self._pings_left = FIRST_PINGS
        self._group = manager.watch(self)
        self._session: Session | None = manager.new_session(self)
        self._deadline: Timer | None = services.clock.call_later(
            1000 * services.settings.hello_seconds, self._no_hello
        )
        transport.set_write_buffer_limits(services.settings.max_write_bytes)

    def begin(self, early_frames: bytes) -> None:
        connections = self._services.limits.connections
        full = connections.is_full(self.address)
        connections.add(self.address)
        if full:
            why = "too many connections from your address"
            self._cut_off("address", CloseCode.TRY_AGAIN_LATER, why)
        self.data_received(early_frames)

    def greeted(self) -> None:
        self._set_deadline(None)
        self._send_ping()

    def send(self, outgoing: OutgoingMessage) -> None:
        frame = outgoing.frames.get(self.codec)
        if frame is None:
            frame = outgoing.frames[self.codec] = build_frame(outgoing.message, self.codec)
        if self._open:
            if not self._unsent:
                self._manager.flush_soon(self)
            self._unsent += frame

    def flush(self) -> None:
        data, self._unsent = self._unsent, b""
        if data and not self._transport.is_closing():
            self._transport.write(data)

    def close(self, code: int, reason: str) -> None:
        if self._open:
            if (parser := self._borrow()).state is State.OPEN:
                parser.send_close(code, reason)
            if code == Close.FLOOD:
                self._transport.pause_reading()
            self._send_control_frames()

    def keep_alive(self) -> None:
        if not self._heard:
            self._services.metrics.cut_off["silent"] += 1
            self._transport.abort()
        elif self._open:
            self._heard = False
            self._send_ping()

    def data_received(self, data: bytes) -> None:
        self._heard, peer_closed = True, False
        for start in range(0, len(data), _SLICE):
            for frame in self._parse(data[start : start + _SLICE]):
                peer_closed = frame.opcode is Opcode.CLOSE
                if self._open and self._session:
                    self._receive(self._session, frame)
            self._send_control_frames()
            if not self._open:
                break
        if peer_closed:
            self._transport.close()

    def pause_writing(self) -> None:
        """The write buffer is at its limit. Closing would wait for it to drain, so abort."""
        self._services.metrics.cut_off["not_reading"] += 1
        self._open = False
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open = False
        self._set_deadline(None)
        self._group.discard(self)
        self._manager.transports.discard(self._transport)
        self._services.limits.connections.remove(self.address)
        self._end_session()

    def _borrow(self) -> Protocol:
        if self._parser is None:
            self._parser, self._manager.spare_parser = self._manager.spare_parser, None
        if self._parser is None:
            self._parser = Protocol(Side.SERVER, max_size=self._services.settings.max_message_bytes)
        return self._parser

    def _parse(self, data: bytes) -> list[Frame]:
        parser = self._borrow()
        parser.receive_data(data)
        frames = cast("list[Frame]", parser.events_received())
        self._unparsed += len(data)
        for frame in frames:
            # The shortest that it can have been, so that the count never falls to 0 too early.
            length = len(frame.data)
            self._unparsed -= length + (6 if length < 126 else 8)
            if frame.opcode in _DATA_OPCODES:
                self._in_message = not frame.fin
        return frames

    def _receive(self, session: Session, frame: Frame) -> None:
        if frame.opcode in _DATA_OPCODES:
            if frame.opcode is not Opcode.CONT:
                self._binary = frame.opcode is Opcode.BINARY
            self._fragments += frame.data
            if frame.fin:
                data, self._fragments = self._fragments, b""
                if self._binary or _is_utf8(data):
                    session.receive(data, self._binary)
                else:
                    self._borrow().fail(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
                    self._send_control_frames()
                return
        elif frame.opcode is Opcode.PONG and self._ping and frame.data == self._ping[0]:
            self._measure(self._ping[1])
            return
        session.count_frame()

    def _send_ping(self) -> None:
        # The payload is random, so that no client can answer before the ping has reached it.
        self._ping = (os.urandom(4), self._services.clock.now_ms())
        if self._open and (parser := self._borrow()).state is State.OPEN:
            parser.send_ping(self._ping[0])
            self._send_control_frames()

    def _measure(self, sent_at: int) -> None:
        measured = max(1, self._services.clock.now_ms() - sent_at)
        self.round_trip_ms = min(self.round_trip_ms or measured, measured)
        self._ping, self._pings_left = None, max(0, self._pings_left - 1)
        if self._pings_left:
            self._send_ping()

    def _send_control_frames(self) -> None:
        """Writes pings, pongs and the closing handshake, which always comes with a write."""
        parser = self._borrow()
        writes, still_open = parser.data_to_send(), parser.state is State.OPEN
        if still_open and not self._unparsed and not self._in_message:
            self._manager.spare_parser, self._parser = parser, None
        if not writes:
            return
        self._unsent += b"".join(writes)
        self.flush()
        if SEND_EOF in writes and not self._transport.is_closing():
            with suppress(OSError):  # the peer may have reset the connection
                self._transport.write_eof()
        if self._open and not still_open:
            self._open = False
            self._set_deadline(self._services.clock.call_later(CLOSING_MS, self._transport.abort))
            self._end_session()

    def _no_hello(self) -> None:
        self._cut_off("no_hello", Close.NO_HELLO, "no hello in time")

    def _cut_off(self, why: str, code: int, reason: str) -> None:
        self._services.metrics.cut_off[why] += 1
        self.close(code, reason)

    def _set_deadline(self, timer: Timer | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = timer

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session:
            session.end()


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
