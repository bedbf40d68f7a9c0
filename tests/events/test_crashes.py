"""A club's table counts each event exactly once, whenever its server is killed."""

import asyncio
from contextlib import AsyncExitStack

from pyramid_race_client import Client
from tests.cluster.nodes import SHORT_LEASE_MS, Cluster
from tests.events.events import end_round, get_json, host_club, play_round, points, start_round
from tests.store.serving import StoreServer


async def two_series_with_crashes(urls, crash, url_to_read):
    """The first crash comes as a series' last race ends, and the second between two rounds."""
    async with AsyncExitStack() as stack:
        owner, ada, bob = [
            await stack.enter_async_context(Client(url, name=name))
            for url, name in zip(urls, ("Owner", "Ada", "Bob"), strict=True)
        ]
        club = await host_club(owner, ada, bob, rounds=2)
        await play_round(owner, ada, bob)
        await start_round(owner, ada, bob)
        await ada.resign()
        ending = asyncio.create_task(end_round(bob))
        await asyncio.sleep(0.002)  # whether that is stored before the kill is up to the machine
        await crash()
        first = await ending
        await ada.wait_for_results()
        second = await play_round(owner, bob, ada)
        await crash()
        await play_round(owner, bob, ada)

    table = await get_json(f"{url_to_read()}/clubs/{club.id}.json")
    reports = [results.report.rpartition("/")[2] for results in (first, second)]
    assert [event["report"] for event in table["events"]] == reports
    assert [entry["by_event"] for entry in table["standings"]] == [[2, 1], [1, 2]]
    assert await points(url_to_read(), club) == [("Ada", 3), ("Bob", 3)]
    for report in reports:
        assert len((await get_json(f"{url_to_read()}/reports/{report}.json"))["races"]) == 2


async def test_on_sqlite(home):
    async with StoreServer(home / "store.db", home) as server:

        async def crash():
            await server.kill()
            await server.start()

        await two_series_with_crashes([server.url] * 3, crash, lambda: server.url)


async def test_on_postgresql_with_two_nodes(own_redis, postgres_url, home):
    async with Cluster(own_redis, postgres_url, home, SHORT_LEASE_MS) as cluster:
        one, other = [await cluster.add_process() for _ in range(2)]
        doors = [await cluster.door(node) for node in (one, other, one)]
        turns = [one, other]

        async def crash():
            await (node := turns.pop(0)).kill()
            await node.start()

        await two_series_with_crashes(doors, crash, lambda: other.url)
