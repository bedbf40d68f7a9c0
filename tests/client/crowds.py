"""Enough racers for a room's lists to come as excerpts."""

import asyncio
from contextlib import asynccontextmanager

from pyramid_race_client import Client


@asynccontextmanager
async def crowd_in(invite, size):
    crowd = [Client(invite, name=f"Racer {number}", brief=True) for number in range(size)]

    async def enter(client):
        await client.__aenter__()
        await client.join(invite)

    try:
        await asyncio.gather(*map(enter, crowd))
        yield crowd
    finally:
        await asyncio.gather(*(client.close() for client in crowd))


async def resign_all(crowd):
    async def resign(client):
        await client.wait_until(lambda: client.racing)
        await client.resign()

    await asyncio.gather(*map(resign, crowd))
