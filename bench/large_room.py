"""One large room from joining to results, with ten moves each: python bench/large_room.py

It gives the bytes that a racer is sent, how far apart the racers get the deal, and the longest
wait of another room's move while the race starts and ends.
"""

import argparse
import asyncio
import gc
import statistics
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from multiprocessing import get_context
from multiprocessing.connection import Connection
from time import perf_counter

from reporting import heading, row, spread
from servers import OURS, pin_load, running

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.message import Message
from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_client.load.driver import Driver, Shape
from pyramid_race_client.load.races import Racer, RacingRoom
from pyramid_race_client.load.tally import Tally

ROOMS = ((1000, True), (1000, False), (100, True), (100, False))  # seats, and `brief`
MOVES = 10
_PING = 0x89  # the first byte of that frame
JOINING_SECONDS = 10


class CountingRacer(Racer):
    """While `held`, it only notes when data came, so that reading it delays no other racer."""

    def __init__(self, room: RacingRoom) -> None:
        super().__init__(room)
        self.received = 0
        self.held: list[bytes] | None = None
        self.first_held_at = 0.0
        self.race = ""
        self.leaving = True  # it asks for no rematch
        self.has_results = False

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        if self.held is None or (data[0] == _PING and len(data) == 2 + data[1] and not self.held):
            super().data_received(data)
        else:
            self.first_held_at = self.first_held_at or perf_counter()
            self.held.append(data)

    def follow(self, message: Message | None) -> None:
        if isinstance(message, updates.Race):
            self.race = message.id
        self.has_results |= isinstance(message, updates.Results)
        super().follow(message)

    def release(self) -> None:
        held, self.held = self.held, None
        super().data_received(b"".join(held or ()))


class CountingRoom(RacingRoom):
    countdown = 3

    def new_racer(self) -> Racer:
        return CountingRacer(self)


def other_room(url: str, pipe: Connection) -> None:
    """Races until it is told to stop, and gives the longest wait since it was last asked."""

    async def race() -> None:
        driver = Driver(Shape(1, 8, pace=0.04), partial(RacingRoom, url, 8))
        async with driver.connected():
            await driver.start()
            while True:
                await driver.play(0.1)
                if pipe.poll():
                    if not pipe.recv():
                        return
                    pipe.send(driver.tally.acknowledgements.percentile_ms(100) or 0)
                    driver.tally.reset()

    run_at_capacity(race())


@asynccontextmanager
async def beside(url: str) -> AsyncIterator[Connection]:
    ours, theirs = get_context("spawn").Pipe()
    process = get_context("spawn").Process(target=other_room, args=(url, theirs))
    process.start()
    try:
        await longest_wait(ours)
        yield ours
    finally:
        ours.send(False)
        await asyncio.to_thread(process.join)


async def longest_wait(pipe: Connection) -> float:
    pipe.send(True)
    return float(await asyncio.to_thread(pipe.recv))


async def held_for(seconds: float, racers: list[CountingRacer]) -> float:
    """The milliseconds from the first racer's next data to the last's."""
    for racer in racers:
        racer.held, racer.first_held_at = [], 0.0
    await asyncio.sleep(seconds)
    times = [racer.first_held_at for racer in racers]
    assert all(times), "a racer was sent nothing"
    return 1000 * (max(times) - min(times))


async def measure(seats: int, brief: bool) -> tuple[float, float, float, int]:
    async with running(OURS) as server, beside(server.url) as other:

        def make_room(tally: Tally) -> CountingRoom:
            return CountingRoom(server.url, seats, tally, brief=brief)

        driver = Driver(Shape(1, seats), make_room)
        [room] = driver.rooms
        try:
            await room.create()
            for _ in range(seats - 1):
                await asyncio.gather(room.add(watch=False), asyncio.sleep(JOINING_SECONDS / seats))
            racers = [racer for racer in room.racers if isinstance(racer, CountingRacer)]
            gc.collect()
            gc.disable()  # a pause in this process would be taken for the server's
            await asyncio.sleep(1.5)
            await longest_wait(other)
            began = perf_counter()
            await racers[0].ask(requests.Start())
            await asyncio.sleep(began + 2.5 - perf_counter())
            apart_ms = await held_for(1.2, racers)
            waits = [await longest_wait(other)]
            for racer in racers:
                racer.release()
            await driver.play(MOVES)
            await asyncio.sleep(1.5)
            await longest_wait(other)
            racers[0].send_request(requests.Stop(racers[0].race))
            await held_for(2, racers)
            waits.append(await longest_wait(other))
            for racer in racers:
                racer.release()
            assert all(racer.has_results for racer in racers)
            kilobytes = statistics.mean(racer.received for racer in racers) / 1000
            return kilobytes, apart_ms, max(waits), driver.tally.errors.total()
        finally:
            gc.enable()
            room.close()


async def main(rounds: int, sizes: list[int]) -> None:
    heading("Seats", "Client", "Sent to a racer", "Deal, first to last", "Other room", "Errors")
    for seats, brief in (each for each in ROOMS if each[0] in sizes):
        sent, apart, waits, errors = zip(
            *[await measure(seats, brief) for _ in range(rounds)], strict=True
        )
        figures = (spread(sent, " KB"), spread(apart, " ms"), spread(waits, " ms"), sum(errors))
        row(f"{seats:,}", "`brief`" if brief else "plain", *figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="(default: 3)")
    parser.add_argument("--seats", type=int, nargs="+", choices=(100, 1000), default=[100, 1000])
    args = parser.parse_args()
    pin_load()
    run_at_capacity(main(args.rounds, args.seats))
