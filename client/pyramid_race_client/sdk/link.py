"""A WebSocket to the server that comes back by itself."""

import asyncio
import random
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidProxy, InvalidStatus, WebSocketException
from websockets.frames import CloseCode
from websockets.proxy import get_proxy, parse_proxy
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

from pyramid_race.protocol import requests
from pyramid_race.protocol.codec import Codec
from pyramid_race.protocol.errors import Close, Code, Denied
from pyramid_race.protocol.invites import is_nearby, socket_url
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.names import printable
from pyramid_race_client.sdk.conversation import Conversation, Disconnected

FIRST_WAIT = 0.1
LONGEST_WAIT = 2.0  # well inside the time for which a recovered race waits for its racers
_LARGEST_MESSAGE = 8 << 20


class Link:
    """Carries a Conversation. `changed` hears every message, and None when the link drops."""

    def __init__(
        self,
        base_url: str,
        hello: requests.Hello,
        codec: Codec,
        changed: Callable[[Message | None], None],
        give_up_after: float | None,
    ) -> None:
        self.conversation = Conversation(self, hello)
        self._base_url = base_url
        self._proxy: str | None = None
        self._codec = codec
        self._changed = changed
        self._give_up_after = give_up_after
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()

    def send(self, request: requests.Request) -> None:
        self._outbox.put_nowait(self._codec.encode(request))

    def now_ms(self) -> int:
        return int(time.monotonic() * 1000)

    def call_later(self, delay_ms: int, callback: Callable[[], None]) -> None:
        asyncio.get_running_loop().call_later(delay_ms / 1000, callback)

    async def run(self) -> None:
        """Until cancelled, or until there is no point in trying again."""
        try:
            await self._keep_connecting()
        except Exception as error:
            self.conversation.fail(error)
        finally:
            self.conversation.fail(Disconnected("the client is closed"))
            self._changed(None)

    async def _keep_connecting(self) -> None:
        wait, lost_at = FIRST_WAIT, time.monotonic()
        while True:
            try:
                await self._connect_once()
            except (OSError, WebSocketException, ImportError) as error:
                failure = self._explain(error)
            if self.conversation.online:
                wait, lost_at = FIRST_WAIT, time.monotonic()
            self.conversation.closed()
            patience = self._give_up_after
            if (
                isinstance(failure, Denied)
                or self.conversation.failure
                or self.conversation.welcome is None  # a wrong address should be told at once
                or (patience is not None and time.monotonic() - lost_at >= patience)
            ):
                raise failure
            self._changed(None)
            await asyncio.sleep(wait * random.uniform(0.5, 1))
            wait = min(2 * wait, LONGEST_WAIT)

    async def _connect_once(self) -> None:
        url = socket_url(self._base_url)
        self._proxy = _proxy_for(url)
        async with connect(
            url,
            proxy=self._proxy,
            subprotocols=[Subprotocol(self._codec.subprotocol)],
            compression=None,
            max_size=_LARGEST_MESSAGE,
            ping_interval=5,
            ping_timeout=10,
            close_timeout=1,
        ) as websocket:
            self._outbox = asyncio.Queue()
            writer = asyncio.create_task(self._write(websocket))
            try:
                self.conversation.opened()
                while not self.conversation.failure:
                    if message := self._codec.decode_message(await websocket.recv(decode=False)):
                        self.conversation.receive(message)
                        self._changed(message)
                raise self.conversation.failure
            finally:
                writer.cancel()

    async def _write(self, websocket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                await websocket.send(await self._outbox.get(), text=not self._codec.binary)

    def _explain(self, error: Exception) -> Exception:
        if isinstance(error, ConnectionClosed):
            code = error.rcvd.code if error.rcvd else None
            if code == Close.BANNED:
                return Denied(Code.BANNED, "you are banned from this server")
            if code == Close.FORGOTTEN:
                return Denied(Code.NO_SUCH_PLAYER, "this player was deleted")
            if code == Close.SIGNED_OUT:
                return Denied(Code.NO_SUCH_PLAYER, "this device was signed out")
            why = "the connection dropped"
            if code == CloseCode.TRY_AGAIN_LATER and error.rcvd:
                why = printable(error.rcvd.reason)
        elif isinstance(error, ImportError):
            why = "a SOCKS proxy needs the package python-socks[asyncio]"
        elif isinstance(error, InvalidProxy):  # its own message would show the proxy's password
            why = error.msg
        elif isinstance(error, InvalidStatus):
            why = f"it answered HTTP {error.response.status_code}"
        elif isinstance(error, TimeoutError):
            why = "no answer"
        elif isinstance(error, socket.gaierror):
            why = "unknown host"
        elif isinstance(error, ConnectionRefusedError) or "Connect call failed" in str(error):
            why = "nothing is listening there"
        else:
            why = printable(str(error))
        route = " through this system's proxy" if self._proxy else ""
        return Disconnected(f"cannot reach a server at {self._base_url}{route}: {why}")


def _proxy_for(url: str) -> str | None:
    """Raises InvalidProxy. As for other programs, one without a scheme speaks HTTP."""
    if is_nearby(url) or not (proxy := get_proxy(parse_uri(url))):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    try:
        parse_proxy(proxy)
    except ValueError:  # its message may quote a part of the password
        raise InvalidProxy(proxy, "the proxy's host or port is mistyped") from None
    return proxy
