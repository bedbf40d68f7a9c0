"""A WebSocket client with no task and no queue, so that one core can drive thousands."""

import asyncio
from abc import abstractmethod

from websockets.client import ClientProtocol
from websockets.frames import CloseCode, Frame, Opcode
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

_WIDE_LENGTH_BYTES = {126: 2, 127: 8}


class Dropped(ConnectionError):
    """`full` is set when the server said that it has no space."""

    def __init__(self, why: str, full: bool = False) -> None:
        super().__init__(why)
        self.full = full


class Wire(asyncio.Protocol):
    """Takes each frame for a whole message, as the servers under test send them."""

    def __init__(self) -> None:
        self._transport: asyncio.Transport | None = None
        self._handshake: ClientProtocol | None = None
        self._unread = b""
        self._awaited: asyncio.Future[None] | None = None
        self._failure: Exception | None = None

    @abstractmethod
    def receive(self, message: bytes) -> None: ...

    @abstractmethod
    def dropped(self, why: str) -> None:
        """The connection ended, and not by `close`."""

    async def connect(self, url: str, subprotocol: str | None = None) -> None:
        """Raises OSError."""
        uri = parse_uri(url)
        offered = [Subprotocol(subprotocol)] if subprotocol else None
        self._handshake = handshake = ClientProtocol(uri, subprotocols=offered)
        handshake.send_request(handshake.connect())
        request = handshake.data_to_send()
        transport, _ = await asyncio.get_running_loop().create_connection(
            lambda: self, uri.host, uri.port, ssl=uri.secure or None
        )
        self._transport = transport
        if not self._failure:
            transport.writelines(request)
        await self.wait()

    def send(self, message: bytes, opcode: Opcode = Opcode.BINARY) -> None:
        if self._transport and not self._failure:
            self._transport.write(Frame(opcode, message).serialize(mask=True))

    async def wait(self) -> None:
        """Until the next `wake`. Raises Dropped, or what `wake` is given."""
        if self._failure:
            raise self._failure
        self._awaited = asyncio.get_running_loop().create_future()
        await self._awaited

    def wake(self, failure: Exception | None = None) -> bool:
        """Whether anyone was waiting."""
        awaited, self._awaited = self._awaited, None
        if awaited is None or awaited.done():
            return False
        if failure:
            awaited.set_exception(failure)
        else:
            awaited.set_result(None)
        return True

    def close(self) -> None:
        self._failure = self._failure or Dropped("closed")
        if self._transport:
            self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(Dropped("the connection dropped"))

    def data_received(self, data: bytes) -> None:
        data, at = self._unread + data, 0
        if self._handshake:
            if (head_end := data.find(b"\r\n\r\n")) < 0:
                self._unread = data
                return
            at = head_end + 4
            self._finish_handshake(self._handshake, data[:at])
        while len(data) >= at + 2 and not self._failure:
            length, start = data[at + 1], at + 2
            if wide := _WIDE_LENGTH_BYTES.get(length):
                length, start = int.from_bytes(data[start : start + wide]), start + wide
            if len(data) < start + length:
                break
            opcode, payload, at = data[at] & 0x0F, data[start : start + length], start + length
            if opcode < Opcode.CLOSE:
                self.receive(payload)
            elif opcode == Opcode.PING:
                self.send(payload, Opcode.PONG)
            elif opcode == Opcode.CLOSE:
                code, reason = int.from_bytes(payload[:2]), payload[2:].decode(errors="replace")
                why = reason or f"closed with code {code}"
                self._fail(Dropped(why, full=code == CloseCode.TRY_AGAIN_LATER))
        self._unread = data[at:]

    def _finish_handshake(self, handshake: ClientProtocol, head: bytes) -> None:
        self._handshake = None
        status = head[9:12].decode(errors="replace")
        handshake.receive_data(head)
        if status != "101":
            self._fail(Dropped(f"it answered HTTP {status}", full=status == "503"))
        elif handshake.handshake_exc:
            self._fail(Dropped(str(handshake.handshake_exc)))
        else:
            self.wake()

    def _fail(self, failure: Dropped) -> None:
        if not self._failure:
            self._failure = failure
            self.close()
            if not self.wake(failure):
                self.dropped(str(failure))
