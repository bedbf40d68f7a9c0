"""Seeded rounds of kill -9 in busy races: python -m tests.store.crashes [--rounds 50] [--seed 0]

Rounds take turns on SQLite and PostgreSQL. A seed fixes the moves and after how many
acknowledgements each kill comes; what is in flight at that moment is up to the machine.
"""

import argparse
import asyncio
import tempfile
from contextlib import AsyncExitStack
from random import Random

from msgspec.structs import asdict

from pyramid_race.protocol import requests
from tests.postgres import Postgres
from tests.store.samples import RULES, SEED, WIN
from tests.store.serving import StoreServer, Witness, check_race, seat_together

LOBBIES = 4
SEATS = 3


def winning_moves(random):
    """The known win, lengthened with draws that are taken back."""
    moves = []
    for move in WIN:
        moves += ["draw", "undo"] * random.randrange(3) * (move == "draw") + [move]
    return moves


async def play(racer, moves, random):
    """Runs up to three moves ahead of the answers, and resigns if the moves do not win."""
    await racer.wait_for_start()
    answers = []
    for move in moves:
        answers.append(racer.play(move, check=False))
        if len(answers) >= random.randint(1, 3):
            assert all(await asyncio.gather(*answers))
            answers.clear()
            await asyncio.sleep(random.uniform(0, 0.02))
    assert all(await asyncio.gather(*answers))
    if racer.racing:
        await racer.resign()


async def kill_twice(server, scripts, ending, random):
    """At any move, and as the race of `ending` ends. Returns how many kills came in mid-race."""

    def owed(racers):
        return sum(len(scripts[racer]) - racer.acknowledged for racer in racers)

    moments = [(scripts, random.randint(1, owed(scripts))), (ending, random.randint(0, 2))]
    in_mid_race = 0
    while moments:
        await asyncio.sleep(0.001)
        if due := next((moment for moment in moments if owed(moment[0]) <= moment[1]), None):
            moments.remove(due)
            in_mid_race += any(racer.view.results is None for racer in scripts)
            await server.kill()
            await server.start()
    return in_mid_race


async def crash_round(seed, location, home):
    """Returns the moves that were played, and the kills that came in mid-race."""
    random = Random(seed)
    async with StoreServer(location, home) as server, AsyncExitStack() as stack:
        racers = [
            await stack.enter_async_context(Witness(server.url, name=f"Racer {number}"))
            for number in range(LOBBIES * SEATS + 2)
        ]
        friends, rivals = racers[:-2], racers[-2:]
        scripts = {racer: winning_moves(random) for racer in friends}
        scripts |= {racer: ["draw"] * 24 for racer in rivals}
        for rival in rivals:
            await rival.request(requests.Queue())
        lobbies = [friends[start:][:SEATS] for start in range(0, len(friends), SEATS)]
        ending = random.choice([rivals, lobbies[0]])
        for lobby in lobbies:
            await seat_together(lobby, seed=SEED, undo=True, **asdict(RULES))
        for rival in rivals:
            await rival.wait_until(lambda rival=rival: rival.in_room)
            await rival.wait_for_start()

        async with asyncio.timeout(120), asyncio.TaskGroup() as tasks:
            killing = tasks.create_task(kill_twice(server, scripts, ending, random))
            for number, racer in enumerate(racers):
                tasks.create_task(play(racer, scripts[racer], Random(f"{seed}/{number}")))
            for friend in friends:
                tasks.create_task(friend.ready())
        async with asyncio.timeout(60):
            for racer, moves in scripts.items():
                await check_race(server, racer, moves)
                profile = await racer.request(requests.GetProfile())
                assert profile.races == len(profile.history) == 1
                assert [rating.races for rating in profile.ratings] == [1] * (racer in rivals)
        assert "Traceback" not in (log := server.log.read_text()), log
    return sum(map(len, scripts.values())), killing.result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    args = parser.parse_args()
    moves = kills = 0
    with Postgres() as postgres:
        for seed in range(args.seed, args.seed + args.rounds):
            print(f"seed {seed}, {'PostgreSQL' if seed % 2 else 'SQLite'}", flush=True)
            with tempfile.TemporaryDirectory() as home:
                location = postgres.new_database() if seed % 2 else f"{home}/store.db"
                played, busy = asyncio.run(crash_round(seed, location, home))
            moves, kills = moves + played, kills + busy
    print(
        f"{args.rounds} rounds, {args.rounds * 2} kills ({kills} in mid-race), "
        f"{args.rounds * (LOBBIES + 1)} races, {moves} moves: none lost or doubled"
    )


if __name__ == "__main__":
    main()
