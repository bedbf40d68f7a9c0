"""Real servers for tests: in this process, or as the `serve` command."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit, urlunsplit

import pytest

from pyramid_race_cli.hosting import make_server
from pyramid_race_server.clock import Clock
from pyramid_race_server.settings import Settings
from tests.ports import free_port

COMMAND = (sys.executable, "-m", "pyramid_race_cli")


def limited(**settings):
    return pytest.mark.parametrize("server", [settings], indirect=True, ids=["limited"])


class SkippingClock(Clock):
    """Real time, plus whatever a test has skipped."""

    def __init__(self, wall=None):
        self._skipped_ms = 0
        self._wall_offset = 0 if wall is None else wall - super().wall()
        self._timers = set()

    def now_ms(self):
        return super().now_ms() + self._skipped_ms

    def wall(self):
        return super().wall() + self._wall_offset + self._skipped_ms / 1000

    def real_ms(self):
        """Never moves, or a server that waits for a test's 100 clients would seem frozen."""
        return 0

    def call_later(self, delay_ms, callback):
        return _Timer(self, self.now_ms() + delay_ms, callback)

    def skip(self, seconds):
        self._skipped_ms += round(seconds * 1000)
        for timer in sorted(self._timers, key=lambda timer: timer.due_at):
            timer.arm()


class _Timer:
    def __init__(self, clock, due_at, callback):
        self.due_at, self._clock, self._callback, self._handle = due_at, clock, callback, None
        self.arm()

    def arm(self):
        self.cancel()
        self._clock._timers.add(self)
        self._handle = Clock.call_later(self._clock, self.due_at - self._clock.now_ms(), self._fire)

    def cancel(self):
        self._clock._timers.discard(self)
        if self._handle:
            self._handle.cancel()

    def _fire(self):
        self._clock._timers.discard(self)
        self._callback()


@asynccontextmanager
async def running_server(clock=None, **settings):
    """A server in this process, with `.url`, `.services`, and `.clock.skip(seconds)`."""
    clock = clock or SkippingClock()
    # A busy test machine is slow to answer pings and timers; that is not what is under test.
    patient = {"port": 0, "database": ":memory:", "ping_seconds": 120, "max_lag_ms": 60_000}
    async with make_server(Settings(**patient | settings), clock) as server:
        server.clock = clock
        yield server


class ServerProcess:
    """`pyramid-race serve` with these flags. It keeps its port from one `start` to the next."""

    def __init__(self, home, *flags, command=COMMAND):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"PYRAMID_RACE_HOME": str(home)}
        self.log = home / f"serve-{self.port}.log"
        self.process = None
        self._arguments = (*command, "serve", "--port", str(self.port), *map(str, flags))
        home.mkdir(parents=True, exist_ok=True)

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def start(self):
        with self.log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self._arguments, stdout=asyncio.subprocess.PIPE, stderr=log, env=self.environment
            )
        self.banner = ""
        while not re.search("Ctrl-C", self.banner):
            line = await self.process.stdout.readline()
            assert line, f"the server did not start: {self.log.read_text()}"
            self.banner += line.decode()

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.communicate()

    async def terminate(self):
        """Returns its exit status."""
        self.process.terminate()
        await self.process.communicate()
        return self.process.returncode


async def fetch(url, method="GET", **headers):
    """An HTTP response with `.status`, `.headers` and `.body`. The path is sent as written."""

    def ask():
        parts = urlsplit(url)
        with closing(HTTPConnection(parts.netloc)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            target = urlunsplit(("", "", parts.path or "/", parts.query, ""))
            connection.request(method, target, headers=named)
            response = connection.getresponse()
            response.body = response.read()
            return response

    return await asyncio.to_thread(ask)
