"""The servers under test, each a process on one pinned core, and what they cost."""

import asyncio
import os
import socket
import sqlite3
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
from prometheus_client.parser import text_string_to_metric_families
from relay_rooms import BareRoom, ColyseusRoom

from pyramid_race_client.load.driver import Room, Shape
from pyramid_race_client.load.races import RacingRoom
from pyramid_race_client.load.tally import Tally

OURS, COLYSEUS, LEAN, BARE = "pyramid-race", "colyseus", "colyseus-lean", "websockets"
CONTENDERS = (OURS, COLYSEUS, LEAN, BARE)
HERE = Path(__file__).parent
_CORES = sorted(os.sched_getaffinity(0))


def pin_load() -> None:
    """Moves this process off the servers' core."""
    if len(_CORES) < 2:
        sys.exit("two cores are needed: one for the server, one for the load")
    os.sched_setaffinity(0, _CORES[1:])


@dataclass(frozen=True)
class Running:
    name: str
    port: int
    pid: int
    home: Path | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def rooms(self, shape: Shape) -> Callable[[Tally], Room]:
        if self.name == OURS:
            return partial(RacingRoom, self.url, shape.players, brief=shape.brief)
        return partial(BareRoom if self.name == BARE else ColyseusRoom, self.port)

    def cpu_seconds(self) -> float:
        """User and kernel time of every thread and child, to the nanosecond."""
        threads = (
            path for each in self._tree() for path in Path(f"/proc/{each.pid}/task").iterdir()
        )
        return sum(int((path / "schedstat").read_text().split()[0]) for path in threads) / 1e9

    def memory_kib(self) -> float:
        """Resident. A child counts without the pages that it shares, such as Python's own code."""
        server, *children = self._tree()
        private = sum(child.memory_full_info().uss for child in children)
        return (server.memory_info().rss + private) / 1024

    def stored_bytes(self) -> int:
        """The database's pages, without its write-ahead log, which is reused."""
        assert self.home
        with closing(sqlite3.connect(self.home / "pyramid-race.db")) as database:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(database.execute(query).fetchone()[0])

    def metrics(self) -> dict[str, float]:
        """By name without `pyramid_`, and with any label's value after a colon."""
        with build_opener(ProxyHandler({})).open(f"{self.url}/metrics") as response:
            families = text_string_to_metric_families(response.read().decode())
        return {
            ":".join([sample.name.removeprefix("pyramid_"), *sample.labels.values()]): sample.value
            for family in families
            for sample in family.samples
        }

    def _tree(self) -> list[psutil.Process]:
        process = psutil.Process(self.pid)
        return [process, *process.children(recursive=True)]


@asynccontextmanager
async def running(name: str, *flags: str, node: str = "node") -> AsyncIterator[Running]:
    """pyramid-race gets a new SQLite file, and its defaults but for the limits on one address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve = ("-m", "pyramid_race_cli", "serve", *flags, "--max-per-address", "0", "--port")
    command = {
        OURS: (sys.executable, *serve, port),
        COLYSEUS: (node, HERE / "colyseus/relay.js", port),
        LEAN: (node, HERE / "colyseus/relay.js", port, "lean"),
        BARE: (sys.executable, HERE / "bare_relay.py", port),
    }[name]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as log:
        process = await asyncio.create_subprocess_exec(
            *("taskset", "--cpu-list", str(_CORES[0]), *map(str, command)),
            env=os.environ | {"PYRAMID_RACE_HOME": home, "NODE_ENV": "production"},
            stdout=log,
            stderr=log,
        )
        try:
            while not await _is_listening(port):
                if process.returncode is not None:
                    log.seek(0)
                    raise RuntimeError(f"{name} did not start:\n{log.read()}")
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.3)  # for the last of its start-up
            yield Running(name, port, process.pid, Path(home))
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()


async def _is_listening(port: int) -> bool:
    try:
        _, writer = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return False
    writer.close()
    return True
