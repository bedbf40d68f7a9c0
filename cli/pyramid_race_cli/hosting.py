"""The one place that joins server and client: it hands the server its pages and its bots."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from pyramid_race_cli.failures import Failure
from pyramid_race_cli.files import data_folder
from pyramid_race_client.bots.planning import plan_game
from pyramid_race_server.clock import Clock
from pyramid_race_server.server import Server
from pyramid_race_server.settings import CannotStart, Settings


def make_server(settings: Settings, clock: Clock | None = None) -> Server:
    web_folder = Path(str(files("pyramid_race_client") / "web"))
    return Server(settings, web_folder=web_folder, planner=plan_game, clock=clock)


@dataclass(frozen=True)
class OwnServer:
    """`identity_key` stays the same from run to run, as its database does; the port does not."""

    url: str
    identity_key: str


@asynccontextmanager
async def own_server(*, lan: bool) -> AsyncIterator[OwnServer]:
    """A server for one `play`, on a free port and a database that no other process is using.

    It has a thread and a loop of its own, so that drawing the screen delays nobody's moves.
    """
    logging.getLogger().addHandler(logging.NullHandler())  # a log line would tear the screen
    lock, name, database = _free_database()
    outer = asyncio.get_running_loop()
    started: asyncio.Future[tuple[str, asyncio.AbstractEventLoop]] = outer.create_future()
    stop = asyncio.Event()

    async def serve() -> None:
        async with make_server(Settings(port=0, lan=lan, database=database)) as server:
            outer.call_soon_threadsafe(started.set_result, (server.url, asyncio.get_running_loop()))
            await stop.wait()

    running = asyncio.ensure_future(asyncio.to_thread(lambda: asyncio.run(serve())))
    either: list[asyncio.Future[object]] = [started, running]  # type: ignore[list-item]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if started.done():
            yield OwnServer(started.result()[0], name)
    finally:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not running.done():
            started.result()[1].call_soon_threadsafe(stop.set)
        try:
            await running
        except CannotStart as error:
            raise Failure(str(error)) from None
        finally:
            if lock:
                lock.release()


def _free_database() -> tuple[FileLock | None, str, str]:
    """The first of `play-1.db`, `play-2.db`, … not in use; in memory if none can be kept."""
    folder = data_folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            lock = FileLock(folder / f"play-{number}.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                continue
            return lock, f"play-{number}", str(folder / f"play-{number}.db")
    return None, "play", ":memory:"
