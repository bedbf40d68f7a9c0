"""What ten times the spectators, racers or bots cost: python bench/growth.py

Each figure is the server's CPU for one whole crowd, as it joins, finishes and drops.
"""

import argparse
import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable

from reporting import heading, row, spread
from servers import OURS, Running, pin_load, running

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.message import Message
from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_client.load.races import Racer, RacingRoom
from pyramid_race_client.load.tally import Tally

SETTLE_SECONDS = 1.3  # a large room's tick, and a little more
AT_ONCE = 20

Costs = dict[str, float]


class OneRaceRacer(Racer):
    race = ""
    has_results = False

    def follow(self, message: Message | None) -> None:
        if isinstance(message, updates.Race):
            self.race = message.id
        if isinstance(message, updates.Results):
            self.has_results = True
        else:
            super().follow(message)


class OneRaceRoom(RacingRoom):
    def new_racer(self) -> Racer:
        return OneRaceRacer(self)

    @property
    def host(self) -> OneRaceRacer:
        host = self.racers[0]
        assert isinstance(host, OneRaceRacer)
        return host


async def cost(server: Running, work: Callable[[], Awaitable[object]]) -> float:
    before = server.cpu_seconds()
    await work()
    await asyncio.sleep(SETTLE_SECONDS)
    return server.cpu_seconds() - before


async def people(server: Running, count: int, *, watch: bool) -> Costs:
    room = OneRaceRoom(server.url, 1000, Tally(), brief=True)
    await room.create()

    async def join() -> None:
        for left in range(count, 0, -AT_ONCE):
            await asyncio.gather(*(room.add(watch=watch) for _ in range(min(left, AT_ONCE))))

    async def finish() -> None:
        for first in range(0, len(room.racers), AT_ONCE):
            racers = room.racers[first : first + AT_ONCE]
            await asyncio.gather(*(racer.ask(requests.Resign(room.host.race)) for racer in racers))

    async def drop() -> None:
        room.close()

    costs = {"join": await cost(server, join)}
    await cost(server, room.start)
    costs["finish"] = await cost(server, finish)
    return costs | {"drop": await cost(server, drop)}


async def bots(server: Running, count: int) -> Costs:
    room = OneRaceRoom(server.url, 1000, Tally(), brief=True)
    await room.create()
    host = room.host

    async def join() -> None:
        for _ in range(count):
            await host.ask(requests.AddBot("easy"))

    async def finish() -> None:
        await room.start()
        await host.ask(requests.Resign(host.race))
        await host.ask(requests.Stop(host.race, play_out=True))
        while not host.has_results:  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    costs = {"join": await cost(server, join), "finish": await cost(server, finish)}
    return costs | {"drop": await cost(server, room.leave)}


CROWDS: dict[str, tuple[int, Callable[[Running, int], Awaitable[Costs]]]] = {
    "Spectators": (400, lambda server, count: people(server, count, watch=True)),
    "Racers": (99, lambda server, count: people(server, count, watch=False)),
    "Bots": (99, bots),
}


async def main(rounds: int) -> None:
    heading("Ten times the", "To join", "To finish", "To drop")
    for name, (few, measure) in CROWDS.items():
        ratios = defaultdict(list)
        for _ in range(rounds):
            flags = ("--work-per-minute", "0", "--messages-per-second", "5000")
            async with running(OURS, *flags) as server:
                await measure(server, AT_ONCE * 2)  # so that workers and caches are there
                small, large = await measure(server, few), await measure(server, 10 * few)
            for step in small:
                ratios[step].append(large[step] / small[step])
        row(f"{name}, from {few}", *(spread(each, "×") for each in ratios.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="(default: 3)")
    pin_load()
    run_at_capacity(main(parser.parse_args().rounds))
