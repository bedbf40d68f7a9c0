"""A thousand racers at one address, on a real server process with its default limits."""

import asyncio
import resource
from contextlib import AsyncExitStack

import msgspec
import pytest

from pyramid_race.protocol.requests import Stop
from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from tests.serving import ServerProcess, fetch

RACERS = 1000


@pytest.fixture
def enough_files():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4 * RACERS)), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


async def play(racer, count):
    """Returns the moves that were acknowledged."""
    moves = []
    for _ in range(count):
        moves.append(racer.game.legal_moves()[0])
        await racer.play(moves[-1])
    return moves


@pytest.mark.timeout(600)
async def test_a_knockout_of_a_thousand_loses_no_move_to_a_kill_in_mid_round(home, enough_files):
    async with ServerProcess(home, "--max-lag-ms", 60_000) as server, AsyncExitStack() as stack:

        async def connect(name):
            return await stack.enter_async_context(Client(server.url, name=name, brief=True))

        async def join(number):
            racer = await connect(f"Racer {number}")
            await racer.join(host.view.room.code)
            return racer

        host, racers = await connect("Host"), []
        options = {"start_by": "host", "format": "knockout", "rounds": 3, "countdown": 0}
        await host.create(watch=True, players=RACERS, **options)
        for first in range(0, RACERS, 100):
            racers += await asyncio.gather(*map(join, range(first, first + 100)))

        for number, still_in in enumerate((100, 10, 1), 1):
            await host.start()
            for racer in racers:
                await racer.wait_until(lambda racer=racer: racer.racing)
            games = [asyncio.create_task(play(each, 1 + at % 4)) for at, each in enumerate(racers)]
            playing = asyncio.gather(*games)
            if number == 2:
                await games[0]
                assert not playing.done()
                await server.kill()
                await server.start()
            played = await playing
            await host.request(Stop(host.view.race.id))
            results = await host.wait_for_results()
            record = read_record((await fetch(results.record)).body)
            recorded = {each.name: [timed.move for timed in each.moves] for each in record.racers}
            assert recorded == {f"Racer {at}": moves for at, moves in enumerate(played)}
            assert (verify(record), results.series.still_in) == ([], still_in)
            for racer in racers:
                await racer.wait_for_results()

        report = msgspec.json.decode((await fetch(f"{results.report}.json")).body)
        assert len(report["standings"]) == RACERS
