"""Clusters for tests, on real Redis and PostgreSQL."""

import asyncio
from contextlib import AsyncExitStack, suppress
from itertools import count
from urllib.parse import urlsplit

from pyramid_race.verify import read_record, verify
from pyramid_race_server.clock import Clock
from tests.serving import COMMAND, ServerProcess, SkippingClock, fetch, running_server

SHORT_LEASE_MS = 1500
LONG_LEASE_MS = 60_000  # so that a busy test machine makes no node look dead
SECRET = "open sesame"


class Cluster:
    """Nodes run in this process on one skipping clock, unless they are to be killed or frozen.

    `url` is the next node's each time, so that successive connections go to different nodes.
    """

    def __init__(self, redis, database, home, lease_ms=LONG_LEASE_MS):
        self.redis = redis
        self.clock = SkippingClock()
        self.nodes = []
        self._home = home
        self._settings = {"redis": redis.url, "database": database, "lease_ms": lease_ms}
        self._settings["admin_secret"] = SECRET
        self._stops = {}
        self._undo = AsyncExitStack()
        self._turns = count()

    async def __aenter__(self):
        self.redis.client.flushall()
        return self

    async def __aexit__(self, *_):
        await self._undo.aclose()

    @property
    def url(self):
        return self.nodes[next(self._turns) % len(self.nodes)].url

    async def add(self, how_many=1, **settings):
        for _ in range(how_many):
            stop = await self._undo.enter_async_context(AsyncExitStack())
            server = running_server(self.clock, **self._settings | settings)
            self.nodes.append(node := await stop.enter_async_context(server))
            self._stops[node] = stop
            # Time that is skipped during a commit must not pass for an outage of PostgreSQL.
            journal = node.manager.commits
            journal._clock, journal._began_at = Clock(), 0
        return node

    async def add_process(self, command=COMMAND, **settings):
        flags = [
            f"--{name.replace('_', '-')}={value}"
            for name, value in (self._settings | {"max_lag_ms": 60_000} | settings).items()
        ]
        self.nodes.append(node := ServerProcess(self._home, *flags, command=command))
        return await self._undo.enter_async_context(node)

    async def stop(self, node):
        """As on SIGTERM."""
        self.nodes.remove(node)
        await self._stops[node].aclose()

    async def door(self, node):
        """A load balancer's URL. It leads to this node if it is there, and else to another."""

        async def accept(reader, writer):
            for target in (node, *self.nodes):
                with suppress(OSError):
                    far = await asyncio.open_connection("127.0.0.1", urlsplit(target.url).port)
                    await asyncio.gather(_pour(reader, far[1]), _pour(far[0], writer))
                    return
            writer.close()

        door = await asyncio.start_server(accept, "127.0.0.1", 0)
        self._undo.callback(door.close)
        return f"http://127.0.0.1:{door.sockets[0].getsockname()[1]}"

    def owners_of(self, code):
        """Among the nodes in this process."""
        return [node for node in self.nodes if node in self._stops and code in rooms_on(node)]


async def _pour(reader, writer):
    with suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
    writer.close()


def rooms_on(node):
    return node.manager.rooms


async def eventually(condition):
    """For what no message announces."""
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def health_becomes(status, *nodes):
    async with asyncio.timeout(60):
        for node in nodes:
            while (await fetch(f"{node.url}/healthz")).status != status:  # noqa: ASYNC110
                await asyncio.sleep(0.05)


async def verified_record(node, race):
    response = await fetch(f"{node.url}/races/{race}.json")
    assert response.status == 200
    record = read_record(response.body)
    assert verify(record) == []
    return record
