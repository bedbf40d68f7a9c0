"""One open WebSocket: frames in and out, its pulse, and its round trip."""

import asyncio
import os

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import OPEN, SERVER, Protocol

from pyramid_race.protocol.codec import Codec
from pyramid_race.protocol.errors import Close
from pyramid_race_server.clock import Timer
from pyramid_race_server.live.listener import Parcel
from pyramid_race_server.net.frames import BINARY, PING, PONG, TEXT, build, read_usual
from pyramid_race_server.net.gate import Gate
from pyramid_race_server.visits.visit import Visit

CLOSING_MS = 2000
FIRST_PINGS = 3  # in a row after hello, so that the round trip is known before a race
_SLICE = 2048  # parsed at a time, so that a flood is cut off long before all of it is read


class WebSocket(asyncio.Protocol):
    """From the first unusual frame on, or once it is closing, the library's parser reads."""

    __slots__ = (
        "_counted",
        "_deadline",
        "_fragments",
        "_gate",
        "_group",
        "_heard",
        "_open",
        "_parser",
        "_ping",
        "_pings_left",
        "_transport",
        "_unsent",
        "_visit",
        "address",
        "codec",
        "round_trip_ms",
    )

    def __init__(
        self,
        gate: Gate,
        transport: asyncio.Transport,
        codec: Codec,
        address: str,
        bot_player: str | None,
    ) -> None:
        around = gate.hub.around
        self.address = address
        self.codec = codec
        self.round_trip_ms = 0
        self._gate = gate
        self._transport = transport
        self._parser: Protocol | None = None
        self._fragments: tuple[bool, bytes] = (False, b"")
        self._unsent = b""
        self._open = self._heard = True
        self._counted = bot_player is None
        self._ping: tuple[bytes, int] | None = None
        self._pings_left = FIRST_PINGS
        self._group = gate.watch(self)
        self._visit: Visit | None = Visit(gate.hub, self, bot_player)
        self._deadline: Timer | None = around.clock.call_later(
            1000 * around.settings.hello_seconds, self._no_hello
        )
        transport.set_write_buffer_limits(around.settings.max_write_bytes)

    def begin(self, early_frames: bytes) -> None:
        connections = self._gate.hub.limits.connections
        full = self._counted and connections.is_full(self.address)
        if self._counted:
            connections.add(self.address)
        if full:
            self._cut_off(
                "address", CloseCode.TRY_AGAIN_LATER, "too many connections from your address"
            )
        self.data_received(early_frames)

    def greeted(self) -> None:
        self._set_deadline(None)
        self._send_ping()

    def send(self, parcel: Parcel) -> None:
        if self.codec.binary:
            frame = parcel.binary_frame
            if frame is None:
                frame = parcel.binary_frame = build(BINARY, self.codec.encode(parcel.message))
        else:
            frame = parcel.text_frame
            if frame is None:
                frame = parcel.text_frame = build(TEXT, self.codec.encode(parcel.message))
        if self._open:
            if not self._unsent:
                self._gate.flush_soon(self)
            self._unsent += frame

    def flush(self) -> None:
        data, self._unsent = self._unsent, b""
        if data and not self._transport.is_closing():
            self._transport.write(data)

    def close(self, code: int, reason: str) -> None:
        if self._open:
            parser = self._need_parser()
            parser.send_close(code, reason)
            if code == Close.FLOOD:
                self._transport.pause_reading()
            self._pass_on_control_frames(parser)

    def check_pulse(self) -> None:
        if not self._heard:
            self._gate.hub.around.metrics.cut_off["silent"] += 1
            self._transport.abort()
        elif self._open:
            self._heard = False
            self._send_ping()

    def data_received(self, data: bytes) -> None:
        self._heard, at = True, 0
        while self._parser is None and self._open and at < len(data):
            usual = read_usual(data, at, self._gate.max_message_bytes)
            if usual is None:
                break
            opcode, payload, at = usual
            assert self._visit
            if opcode < PING:
                self._visit.receive(payload, opcode == BINARY)
            else:
                if opcode == PING:
                    self._write_now(build(PONG, payload))
                self._receive_control(opcode, payload)
        if at < len(data):
            self._parse(data, at)

    def pause_writing(self) -> None:
        """The write buffer is at its limit. Closing would wait for it to drain, so abort."""
        self._gate.hub.around.metrics.cut_off["not_reading"] += 1
        self._open = False
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open = False
        self._set_deadline(None)
        self._group.discard(self)
        self._gate.transports.discard(self._transport)
        if self._counted:
            self._gate.hub.limits.connections.remove(self.address)
        self._end_visit()
        if self._parser:
            self._parser.parser.close()  # it refers to itself, and would wait for the collector

    def _need_parser(self) -> Protocol:
        self._parser = self._parser or Protocol(SERVER, max_size=self._gate.max_message_bytes)
        return self._parser

    def _parse(self, data: bytes, at: int) -> None:
        parser = self._need_parser()
        for start in range(at, len(data), _SLICE):
            parser.receive_data(data[start : start + _SLICE])
            for frame in parser.events_received():
                if self._open and isinstance(frame, Frame):
                    self._receive(frame)
            self._pass_on_control_frames(parser)
            if not self._open:
                return

    def _receive(self, frame: Frame) -> None:
        visit, opcode = self._visit, frame.opcode
        assert visit
        if opcode in (Opcode.BINARY, Opcode.TEXT, Opcode.CONT):
            binary, data = (
                self._fragments if opcode is Opcode.CONT else (opcode is Opcode.BINARY, b"")
            )
            data += frame.data
            if frame.fin:
                self._fragments = (False, b"")
                visit.receive(data, binary)
            else:
                self._fragments = (binary, data)
                visit.spend()
        else:
            self._receive_control(opcode, bytes(frame.data))

    def _receive_control(self, opcode: int, payload: bytes) -> None:
        if opcode == PONG and self._ping and payload == self._ping[0]:
            self._measure(self._ping[1])
        elif self._visit:
            self._visit.spend()

    def _write_now(self, data: bytes) -> None:
        self._unsent += data
        self.flush()

    def _send_ping(self) -> None:
        # The payload is random, so that no client can answer before the ping has reached it.
        self._ping = (os.urandom(4), self._gate.hub.around.clock.now_ms())
        if self._open:
            self._write_now(build(PING, self._ping[0]))

    def _measure(self, sent_at: int) -> None:
        measured = max(1, self._gate.hub.around.clock.now_ms() - sent_at)
        self.round_trip_ms = min(self.round_trip_ms or measured, measured)
        self._ping, self._pings_left = None, max(0, self._pings_left - 1)
        if self._pings_left:
            self._send_ping()

    def _pass_on_control_frames(self, parser: Protocol) -> None:
        """Writes what the library has to say: pongs, and the closing handshake."""
        if writes := parser.data_to_send():
            self._write_now(b"".join(writes))
            if parser.close_rcvd:
                self._transport.close()
        if self._open and parser.state is not OPEN:
            self._open = False
            self._set_deadline(
                self._gate.hub.around.clock.call_later(CLOSING_MS, self._transport.abort)
            )
            self._end_visit()

    def _no_hello(self) -> None:
        self._cut_off("no_hello", Close.NO_HELLO, "no hello in time")

    def _cut_off(self, why: str, code: int, reason: str) -> None:
        self._gate.hub.around.metrics.cut_off[why] += 1
        self.close(code, reason)

    def _set_deadline(self, timer: Timer | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = timer

    def _end_visit(self) -> None:
        visit, self._visit = self._visit, None
        if visit:
            visit.end()
