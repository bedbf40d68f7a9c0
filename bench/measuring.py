"""One load on one server."""

import asyncio
import gc
import time
from dataclasses import dataclass
from random import Random

from servers import OURS, Running

from pyramid_race_client.load.driver import Driver, Room, Shape

WARM_UP_SECONDS = 2
MOVES_A_GAME = 70  # about, the way the load generator plays


@dataclass(frozen=True)
class Measurement:
    """A figure that does not apply to the load or the server is 0."""

    cpu_us_a_move: float
    core_percent: float
    p50_ms: float
    p99_ms: float
    commit_ms: float
    kib_a_connection: float
    total_mib: float
    spectator_max_ms: float
    moves_a_second: float
    races: int
    errors: int
    load_core_percent: float


async def measure(server: Running, shape: Shape, seconds: float) -> Measurement:
    """A shape with a pace of 0 stays idle in its lobbies."""
    empty_kib = server.memory_kib()
    driver = Driver(shape, server.rooms(shape))
    tally = driver.tally

    async def play(seconds: float) -> None:
        await (driver.play(seconds) if shape.pace else asyncio.sleep(seconds))

    async with driver.connected():
        if shape.pace:
            await driver.start()
            if server.name == OURS:
                await stagger(driver)
        gc.collect()
        gc.disable()  # a pause in this process would be taken for the server's
        try:
            await play(WARM_UP_SECONDS)
            errors = tally.errors.total()
            tally.reset()
            commits_before = _commits(server)
            cpu, own_cpu, began = server.cpu_seconds(), time.process_time(), time.monotonic()
            await play(seconds)
            own_cpu, elapsed = time.process_time() - own_cpu, time.monotonic() - began
            cpu = server.cpu_seconds() - cpu
        finally:
            gc.enable()
        kib = server.memory_kib()
        commits, commit_seconds = (
            after - before for before, after in zip(commits_before, _commits(server), strict=True)
        )
        return Measurement(
            cpu_us_a_move=1e6 * cpu / tally.moves if tally.moves else 0,
            core_percent=100 * cpu / elapsed,
            p50_ms=tally.acknowledgements.percentile_ms(50) or 0,
            p99_ms=tally.acknowledgements.percentile_ms(99) or 0,
            commit_ms=1000 * commit_seconds / commits if commits else 0,
            kib_a_connection=(kib - empty_kib) / shape.connections,
            total_mib=kib / 1024,
            spectator_max_ms=tally.spectator_lags.percentile_ms(100) or 0,
            moves_a_second=tally.moves / elapsed,
            races=tally.races,
            errors=errors + tally.errors.total(),
            load_core_percent=100 * own_cpu / elapsed,
        )


async def stagger(driver: Driver[Room]) -> None:
    """Plays each race ahead to a random point, as fast as it goes.

    A race outlasts a measurement. Without this, none would end or begin within one, and its
    results, record and next deal would go uncounted.
    """
    random = Random(0)
    for first in range(0, len(driver.rooms), 50):
        ahead = {room: random.randrange(MOVES_A_GAME) for room in driver.rooms[first : first + 50]}
        for played in range(max(ahead.values())):
            racers = [racer for room in ahead if ahead[room] > played for racer in room.racers]
            for racer in racers:
                racer.move()
            while any(racer.waiting for racer in racers):  # noqa: ASYNC110
                await asyncio.sleep(0.001)


def _commits(server: Running) -> tuple[float, float]:
    if server.name != OURS:
        return 0, 0
    metrics = server.metrics()
    return metrics["commit_seconds_count"], metrics["commit_seconds_sum"]
