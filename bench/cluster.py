"""What relaying and failover cost: python bench/cluster.py --redis URL --database URL

Give it a Redis and a PostgreSQL on this machine that nothing else uses. It starts two nodes on one
pinned core. One owns every room; the racers are connected to that one, or to the other.
"""

import argparse
import asyncio
import os
import signal
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import psutil
import psycopg
from redis import Redis
from reporting import markdown, spread
from servers import OURS, Running, pin_load, running

from pyramid_race.protocol import requests
from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_client import Client
from pyramid_race_client.load.driver import Driver, Shape
from pyramid_race_client.load.races import Racer, RacingRoom
from pyramid_race_client.load.tally import Tally

PLAYERS = 4
GIVE_UP_SECONDS = 60
SIGNALS = ("SIGKILL", "SIGTERM", "SIGSTOP")

Figures = dict[str, float]


class PlacedRoom(RacingRoom):
    """Opened on `owner` by someone who leaves at once, and raced in through `door`."""

    def __init__(self, owner: Running, door: Running, countdown: float, tally: Tally) -> None:
        super().__init__(door.url, PLAYERS, tally)
        self._owner = owner
        self._countdown = countdown

    async def create(self) -> None:
        async with Client(self._owner.url, bot=True) as opener:
            await opener.create(players=PLAYERS, countdown=self._countdown, watch=True)
            assert opener.view
            self.code = opener.view.room.code
            await self.add(watch=False)
            await opener.leave()

    async def start(self) -> None:
        for racer in self.racers:
            await racer.ask(requests.Ready())
        for racer in self.racers:
            while racer.game is None:
                await racer.wait()


@asynccontextmanager
async def racing(
    args: argparse.Namespace, *, relayed: bool
) -> AsyncIterator[tuple[Running, Running, Driver[PlacedRoom]]]:
    flags = ("--redis", args.redis, "--database", args.database)
    async with running(OURS, *flags) as owner, running(OURS, *flags) as other:
        door = other if relayed else owner
        driver = Driver(
            Shape(args.rooms, PLAYERS), partial(PlacedRoom, owner, door, args.countdown)
        )
        async with driver.connected():
            await driver.start()
            await driver.play(2)
            yield owner, other, driver
            await driver.leave()  # or the next nodes would take these rooms over
        await asyncio.sleep(1)
    await asyncio.sleep(5)  # until the killed nodes are off the roster


async def move_cost(args: argparse.Namespace, *, relayed: bool) -> Figures:
    def redis_seconds() -> float:
        with Redis.from_url(args.redis) as redis:
            used: Any = redis.info("cpu")
        return float(used["used_cpu_sys"] + used["used_cpu_user"])

    with psycopg.connect(args.database) as connection:
        postmaster = psutil.Process(psutil.Process(connection.info.backend_pid).ppid())

    def postgres_seconds() -> float:
        return sum(sum(each.cpu_times()[:4]) for each in (postmaster, *postmaster.children()))

    async with racing(args, relayed=relayed) as (owner, other, driver):
        meters = {"Owner": owner.cpu_seconds, "Other node": other.cpu_seconds}
        meters |= {"Redis": redis_seconds, "PostgreSQL": postgres_seconds}
        tally = driver.tally
        tally.reset()
        before = {name: read() for name, read in meters.items()}
        await driver.play(args.seconds)
        costs = {
            f"{name}, CPU a move, µs": 1e6 * (read() - before[name]) / tally.moves
            for name, read in meters.items()
        }
        return costs | {
            "All four, µs": sum(costs.values()),
            "Move to answer, median, ms": tally.acknowledgements.percentile_ms(50) or 0,
            "99th percentile, ms": tally.acknowledgements.percentile_ms(99) or 0,
            "Errors": tally.errors.total(),
        }


async def failover(args: argparse.Namespace, end: signal.Signals) -> Figures:
    """From the signal until each racer, who keeps trying, has had a move acknowledged."""

    def moves_of(racer: Racer) -> int:
        assert racer.game, "a racer lost their game"
        return racer.game.moves

    async with racing(args, relayed=True) as (owner, _, driver):
        stalled = {racer: moves_of(racer) for room in driver.rooms for racer in room.racers}
        os.kill(owner.pid, end)
        began, waits = time.monotonic(), list[float]()
        await asyncio.sleep(0.1)  # so that a draining owner answers no more
        while stalled:
            waited = time.monotonic() - began
            assert waited < GIVE_UP_SECONDS, f"{len(stalled)} racers are still waiting"
            for racer, moves in list(stalled.items()):
                if moves_of(racer) > moves:
                    del stalled[racer]
                    waits.append(waited)
                elif not racer.waiting:
                    racer.move()
            await asyncio.sleep(0.02)
        return {"Half are racing again, s": waits[len(waits) // 2], "All are, s": waits[-1]}


def table(columns: dict[str, list[Figures]]) -> str:
    lines = []
    for label in next(iter(columns.values()))[0]:
        cells = (spread([each[label] for each in rounds]) for rounds in columns.values())
        lines.append([label, *cells])
    return markdown(["", *columns], lines)


async def compare_moves(args: argparse.Namespace) -> None:
    moves: dict[str, list[Figures]] = {"Local": [], "Relayed": []}
    for _ in range(args.rounds):
        for name, rounds in moves.items():
            rounds.append(await move_cost(args, relayed=name == "Relayed"))
    costs = ([each["All four, µs"] for each in rounds] for rounds in moves.values())
    ratio = spread([far / near for near, far in zip(*costs, strict=True)], "×")
    print(f"{table(moves)}\n\nCPU of a relayed move against a local one: {ratio}\n")


async def main(args: argparse.Namespace) -> None:
    if not args.only_failover:
        await compare_moves(args)
    ends: dict[str, list[Figures]] = {name: [] for name in args.signals}
    for _ in range(args.rounds):
        for name, rounds in ends.items():
            rounds.append(await failover(args, signal.Signals[name]))
    print(table(ends))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--redis", required=True, metavar="URL")
    parser.add_argument("--database", required=True, metavar="URL")
    parser.add_argument("--rooms", type=int, default=250, help="of four racers (default: 250)")
    parser.add_argument("--rounds", type=int, default=3, help="(default: 3)")
    parser.add_argument("--seconds", type=float, default=8, help="of each cost (default: 8)")
    parser.add_argument("--countdown", type=float, default=0, help="the rooms' (default: 0)")
    parser.add_argument("--signals", nargs="+", choices=SIGNALS, default=SIGNALS)
    parser.add_argument("--only-failover", action="store_true", help="leave the costs out")
    pin_load()
    run_at_capacity(main(parser.parse_args()))
