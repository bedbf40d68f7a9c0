"""Whether races leave anything behind: python bench/soak.py

The server runs in this process, where its tasks and objects can be counted. Waves of new players
come from another, play 250 whole races in new rooms, and go during the rematches, which end by
their leaving. The spectators just hang up.
"""

import argparse
import asyncio
import gc
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import psutil
from reporting import heading, row

from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_cli.hosting import make_server
from pyramid_race_client.load.driver import Driver, Shape
from pyramid_race_client.load.races import RacingRoom
from pyramid_race_server.net.websocket import WebSocket
from pyramid_race_server.runtime.runner import RoomRunner
from pyramid_race_server.settings import Settings

WAVE = Shape(rooms=250, players=2, spectators=1)


async def wave(url: str) -> None:
    driver = Driver(WAVE, partial(RacingRoom, url, WAVE.players))
    async with driver.connected():
        await driver.start()
        while driver.tally.races < WAVE.rooms:
            await driver.play(0.2, pace=0.025)
        assert not driver.tally.errors, driver.tally.errors
        await driver.leave()


def run_wave(url: str) -> None:
    run_at_capacity(wave(url))


async def main(races: int) -> None:
    heading("Races", "Moves", "Memory", "Python blocks", "Tasks", "Rooms", "Sockets", "Open files")
    loop, process = asyncio.get_running_loop(), psutil.Process()
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn")) as load,
    ):
        settings = Settings(port=0, database=f"{folder}/soak.db", max_per_address=0)
        async with make_server(settings) as server:
            metrics, next_row = server.services.metrics, 0
            while True:
                if metrics.races >= next_row:
                    next_row += races // 5
                    await until_empty(server.manager.rooms)
                    gc.collect()
                    kinds = list(map(type, gc.get_objects()))
                    row(
                        f"{metrics.races:,}",
                        f"{metrics.moves:,}",
                        f"{process.memory_info().rss / 2**20:.1f} MiB",
                        f"{sys.getallocatedblocks():,}",
                        len(asyncio.all_tasks()),
                        kinds.count(RoomRunner),
                        kinds.count(WebSocket),
                        process.num_fds(),
                    )
                    if metrics.races >= races:
                        return
                await loop.run_in_executor(load, run_wave, server.url)


async def until_empty(rooms: dict[str, RoomRunner]) -> None:
    """The server keeps a dropped player's place for a while. Gives up after two minutes."""
    until = time.monotonic() + 120
    while rooms and time.monotonic() < until:  # noqa: ASYNC110
        await asyncio.sleep(0.2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=10_000, help="(default: 10000)")
    run_at_capacity(main(parser.parse_args().races))
