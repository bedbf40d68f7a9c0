"""A race beside bad neighbours: python bench/abuse.py

For each kind of neighbour, a new server times the same race alone and then beside it.
"""

import argparse
import asyncio
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from multiprocessing.synchronize import Event

from neighbours import NEIGHBOURS
from reporting import heading, row
from servers import OURS, Running, pin_load, running

from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_client.load.driver import Driver, Shape
from pyramid_race_client.load.races import RacingRoom

RACE = Shape(rooms=1, players=8, spectators=1, pace=0.1)


def misbehave(name: str, port: int, code: str, began: Event, seconds: float) -> None:
    async def for_a_while() -> None:
        began.set()
        async with asyncio.timeout(seconds):
            await NEIGHBOURS[name][0](port, code)

    with suppress(TimeoutError):
        run_at_capacity(for_a_while())


async def measure(name: str, server: Running, driver: Driver[RacingRoom], seconds: float) -> None:
    tally = driver.tally

    def answers(rank: float) -> float:
        return tally.acknowledgements.percentile_ms(rank) or 0

    await driver.play(min(seconds, 4))
    alone_ms, lead_seconds = answers(50), NEIGHBOURS[name][1]
    # In a process of its own, so that the race's clients do not wait for it.
    processes = get_context("spawn")
    began = processes.Event()
    arguments = (name, server.port, driver.rooms[0].code, began, lead_seconds + seconds + 0.5)
    neighbour = processes.Process(target=misbehave, args=arguments)
    neighbour.start()
    await asyncio.to_thread(began.wait, 30)
    await asyncio.sleep(lead_seconds)
    tally.reset()
    cpu, memory_kib, stored = server.cpu_seconds(), server.memory_kib(), server.stored_bytes()
    await driver.play(seconds)
    row(
        name,
        f"{answers(50):.1f} ms, {answers(50) / alone_ms:.1f}×",
        *(f"{answers(rank):.0f} ms" for rank in (99, 100)),
        f"{(server.cpu_seconds() - cpu) / seconds:.0%}",
        f"{(server.memory_kib() - memory_kib) / 1024:+.0f} MiB",
        f"{(server.stored_bytes() - stored) / 1000:+,.0f} KB",
        tally.errors.total(),
    )
    await asyncio.to_thread(neighbour.join)
    assert neighbour.exitcode == 0


async def main(seconds: float, only: str) -> None:
    heading("Beside", "Median answer", "99th", "Longest", "Core", "Memory", "Database", "Errors")
    for name in filter(lambda name: only in name, NEIGHBOURS):
        async with running(OURS) as server:
            driver = Driver(RACE, partial(RacingRoom, server.url, RACE.players))
            async with driver.connected():
                await driver.start()
                await measure(name, server, driver, seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="beside each (default: 15)")
    parser.add_argument("--only", default="", help="only neighbours whose row has this text")
    pin_load()
    run_at_capacity(main(**vars(parser.parse_args())))
