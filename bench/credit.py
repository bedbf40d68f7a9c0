"""How much of a distant racer's handicap the delay credit returns: python bench/credit.py

Two bots play the same winning moves with the same thinking time. One is behind a proxy that
delays each direction by 100 ms. Like a person, each waits for the server only to see a new card.
"""

import argparse
import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from random import Random

from reporting import heading, row
from servers import OURS, running

from pyramid_race.cards import Deck, Move
from pyramid_race.rules import Rules
from pyramid_race.winnable import winnable_deal
from pyramid_race_client import Client

ONE_WAY_SECONDS = 0.1
THINKING_SECONDS = 0.3


@asynccontextmanager
async def delaying_proxy(port: int) -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()

    async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await reader.read(65536):
                loop.call_later(ONE_WAY_SECONDS, writer.write, data)
        await asyncio.sleep(2 * ONE_WAY_SECONDS)
        writer.close()

    async def link(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(copy(reader, to_server), copy(from_server, writer))

    async with await asyncio.start_server(link, "127.0.0.1", 0) as proxy:
        yield f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"


async def play(client: Client, moves: list[Move]) -> None:
    await client.wait_for_start()
    for move in moves:
        await asyncio.sleep(THINKING_SECONDS)
        seen = client.game.seen
        answer = client.play(move)
        if client.game.seen > seen:
            await answer


async def gap_ms(near_url: str, far_url: str, deck: Deck, moves: list[Move], credit: bool) -> int:
    """By which the distant racer is the slower."""
    async with Client(near_url, name="near") as near, Client(far_url, name="far") as far:
        await near.create(deck=deck, players=2, countdown=1, credit=credit)
        await far.join(near.view.room.code)
        await near.start()
        await asyncio.gather(play(near, moves), play(far, moves))
        standings = (await near.wait_for_results()).standings
    assert all(standing.status == "won" for standing in standings)
    times = {standing.name: standing.time_ms for standing in standings}
    return times["far"] - times["near"]


async def main(deals: int) -> None:
    async with running(OURS) as server, delaying_proxy(server.port) as far_url:
        heading("Moves", "Gap without credit", "With credit", "Gone")
        for number in range(deals):
            deal, moves = winnable_deal(Rules(), Random(number))
            without, credited = await asyncio.gather(
                *(gap_ms(server.url, far_url, deal.deck, moves, credit) for credit in (False, True))
            )
            gone = 1 - abs(credited) / without
            row(len(moves), f"{without:,} ms", f"{credited:,} ms", f"{gone:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=3, help="(default: 3)")
    asyncio.run(main(parser.parse_args().deals))
