"""The loop that plays for a bot."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

from pyramid_race.cards import Deck, Move
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.options import Level
from pyramid_race_client.bots.levels import make_strategy
from pyramid_race_client.sdk.client import Client

# One thread for all bots: each thread that thinks takes turns away from the event loop.
_thinking = ThreadPoolExecutor(1, "bot")


async def play_game(
    client: Client, level: Level, *, pace: float | None = None, deck: Deck | None = None
) -> None:
    """Plays the game that the client has, to its end. `pace` replaces the level's human pauses."""
    race, loop = client.view.race, asyncio.get_running_loop()
    assert race
    strategy = make_strategy(level, Random(), deck, kind=race.deals)
    while _racing_in(client, race.id):
        began = loop.time()
        move = await loop.run_in_executor(_thinking, strategy.choose, client.game)
        if move is None:
            await resign(client)
            return
        await pause(
            client, (strategy.pause(move) if pace is None else pace) - (loop.time() - began)
        )
        if _racing_in(client, race.id):
            await client.play(move)


async def play_script(
    client: Client, moves: list[Move], pace: float, rejected: Callable[[Move, Denied], None]
) -> None:
    """Sends the moves unchecked, each after the answer to the last, and then resigns."""
    race = client.view.race
    assert race
    for move in moves:
        await pause(client, pace)
        if not _racing_in(client, race.id):
            return
        try:
            await client.play(move, check=False)
        except Denied as denied:
            rejected(move, denied)
    await resign(client)


async def pause(client: Client, seconds: float) -> None:
    """Ends early when the client's game does."""
    if seconds > 0:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await client.wait_until(lambda: not client.racing)


async def resign(client: Client) -> None:
    if client.racing:
        await unless_overtaken(client.resign())


async def unless_overtaken(request: Awaitable[None]) -> None:
    """For a request that the room may have moved beyond while it was on its way."""
    try:
        await request
    except Denied as denied:
        if denied.code not in (Code.NOT_RACING, Code.WRONG_RACE, Code.WRONG_PHASE, Code.NOT_SEATED):
            raise


def _racing_in(client: Client, race: str) -> bool:
    return client.racing and client.view.race is not None and client.view.race.id == race
