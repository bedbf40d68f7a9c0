"""Ports for servers that start later, or start again."""

import os
import socket
from contextlib import suppress
from itertools import cycle, islice

# Below those that the system hands to outgoing connections, and apart for each test process.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_FIRST = 20_000 + 1000 * (_WORKER % 12)
# From a place of its own, so that two runs on one machine rarely meet.
_PORTS = islice(cycle(range(_FIRST, _FIRST + 1000)), os.getpid() * 37 % 1000, None)


def free_port():
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", next(_PORTS))) as listening:
            return listening.getsockname()[1]
