"""The listening socket, which behaves alike on every system and event loop."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pyramid_race_server.settings import CannotStart
from pyramid_race_server.tasks import Tasks

BACKLOG = 4096
_ACCEPT_RETRY_SECONDS = 0.01
_REASONS: dict[int | None, str] = {  # Windows words these as for a programmer
    errno.EADDRINUSE: "address already in use",
    errno.EADDRNOTAVAIL: "this computer has no such address",
}


def bind(host: str, port: int) -> socket.socket:
    """Raises CannotStart."""
    try:
        return socket.create_server(
            (host, port),
            family=socket.AF_INET6 if ":" in host else socket.AF_INET,
            backlog=BACKLOG,
            dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
        )
    except OSError as error:
        why = _REASONS.get(error.errno) or (error.strerror or "").partition(" (while")[0].lower()
        if isinstance(error.__context__, socket.gaierror):
            why = "unknown host"
        raise CannotStart(
            f"cannot listen on {host} port {port}: {why}; see --port and --host"
        ) from None


async def listen(
    listening: socket.socket, new_protocol: Callable[[], asyncio.Protocol], tasks: Tasks
) -> Callable[[], object]:
    """Accepts connections until the function that it returns is called."""
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        loop.set_exception_handler(_unless_failed_accept)
        return tasks.spawn(keep_accepting(listening, new_protocol, tasks)).cancel
    return (await loop.create_server(new_protocol, sock=listening, backlog=BACKLOG)).close


async def keep_accepting(
    listening: socket.socket, new_protocol: Callable[[], asyncio.Protocol], tasks: Tasks
) -> None:
    """On Windows, asyncio's server stops for good if one accept fails (CPython issue 93821)."""
    loop = asyncio.get_running_loop()
    listening.setblocking(False)
    while True:
        try:
            accepted, _ = await loop.sock_accept(listening)
        except OSError:
            await asyncio.sleep(_ACCEPT_RETRY_SECONDS)
        else:
            tasks.spawn(loop.connect_accepted_socket(new_protocol, accepted))


def _unless_failed_accept(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A task inside asyncio reports each failed accept as an error of the program's."""
    if ".accept_coro()" not in repr(context.get("future")):
        loop.default_exception_handler(context)


def send_at_once(connection: socket.socket) -> None:
    """Turns Nagle's algorithm off, which asyncio's own loops do only for sockets that they made."""
    with suppress(OSError):  # on some systems, a socket that was reset refuses it
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
