"""Something fails in mid-race. No move is lost or doubled, and there is one result."""

import asyncio
import signal
import time
from contextlib import AsyncExitStack, asynccontextmanager

import psycopg
import pytest

from pyramid_race.protocol import requests, updates
from tests.cluster.nodes import (
    LONG_LEASE_MS,
    SHORT_LEASE_MS,
    Cluster,
    eventually,
    health_becomes,
    rooms_on,
    verified_record,
)
from tests.games import WIN
from tests.racing import begin, play
from tests.store.serving import Witness


class Race:
    """A racer at each node's door, the first node owning the room."""

    def __init__(self, cluster, racers):
        self.cluster, self.racers = cluster, racers
        self.code = racers[0].view.room.code
        self.played = 0

    def play(self, how_many):
        """Sends everyone's next moves now. Await the result for their acknowledgements."""
        moves = WIN.moves[self.played : self.played + how_many]
        self.played += len(moves)
        return asyncio.gather(
            *(racer.play(move, check=False) for move in moves for racer in self.racers)
        )

    async def finish(self, database):
        assert all(await self.play(len(WIN.moves)))
        results = [await racer.wait_for_results() for racer in self.racers]
        record = await verified_record(self.cluster.nodes[-1], results[0].race)
        for racer, seen, recorded in zip(self.racers, results, record.racers, strict=True):
            assert racer.faults == []
            assert seen.standings == record.standings
            assert [timed.move for timed in recorded.moves] == WIN.moves
        with psycopg.connect(database) as connection:
            assert connection.execute("SELECT count(*) FROM races").fetchone() == (1,)
        return record


@asynccontextmanager
async def race_on(cluster):
    async with AsyncExitStack() as stack:
        racers = [
            await stack.enter_async_context(Witness(await cluster.door(node), name=f"Racer {n}"))
            for n, node in enumerate(cluster.nodes)
        ]
        invite = await racers[0].create(players=len(racers), countdown=0, **WIN.options)
        for racer in racers[1:]:
            await racer.join(invite)
        race = Race(cluster, await begin(racers))
        assert all(await race.play(10))
        yield race


@pytest.fixture
async def cluster(own_redis, postgres_url, home):
    async with Cluster(own_redis, postgres_url, home, SHORT_LEASE_MS) as cluster:
        yield cluster


async def test_the_owner_is_killed_and_nobody_waits_for_its_lease(cluster, postgres_url):
    owner = await cluster.add_process(lease_ms=10 * LONG_LEASE_MS)
    await cluster.add(2, lease_ms=10 * LONG_LEASE_MS)
    async with race_on(cluster) as race:
        in_flight = race.play(10)
        await race.racers[1].wait_until(lambda: race.racers[1].acknowledged > 10)
        await owner.kill()
        assert all(await in_flight)
        await race.finish(postgres_url)
        assert len(cluster.owners_of(race.code)) == 1


async def test_a_frozen_owner_keeps_its_rooms_while_its_lease_holds(cluster, postgres_url):
    owner = await cluster.add_process(lease_ms=10 * LONG_LEASE_MS)
    other = await cluster.add(lease_ms=10 * LONG_LEASE_MS)
    async with race_on(cluster) as race:
        owner.process.send_signal(signal.SIGSTOP)
        try:
            for _ in range(2):
                holders = await other.router.leases.ask("take_over", [race.code])
        finally:
            owner.process.send_signal(signal.SIGCONT)
        assert holders[race.code] not in ("", other.router.node)
        await race.finish(postgres_url)


async def test_a_node_that_is_taken_for_dead_hands_its_race_over(server, postgres_url):
    async with race_on(server) as race:
        owner, other, _ = server.nodes
        reconnect, may_reconnect = owner.router.bus.connect, asyncio.Event()

        async def slow_reconnect():
            await may_reconnect.wait()
            await reconnect()

        owner.router.bus.connect = slow_reconnect
        await owner.router.bus._reading.disconnect()
        await eventually(lambda: owner.router.node not in other.router.leases.nodes)
        await eventually(lambda: server.owners_of(race.code) not in ([], [owner]))
        may_reconnect.set()
        await race.finish(postgres_url)
        assert len(server.owners_of(race.code)) == 1


async def test_a_released_node_shares_a_race_and_hands_it_over(cluster, postgres_url, released):
    owner = await cluster.add_process(released.command)
    await cluster.add()
    async with race_on(cluster) as race:
        assert await owner.terminate() == 0
        await race.finish(postgres_url)


async def test_a_released_node_relays_its_racer_to_this_one(cluster, postgres_url, released):
    await cluster.add_process(released.command)
    await cluster.add()
    cluster.nodes.reverse()
    async with race_on(cluster) as race:
        assert cluster.owners_of(race.code) == cluster.nodes[:1]
        await race.finish(postgres_url)


async def test_a_dead_nodes_rooms_are_taken_over_though_nobody_asks(cluster):
    owner = await cluster.add_process()
    heir = await cluster.add()
    async with Witness(owner.url) as racer, Witness(heir.url) as reader:
        await racer.create(players=1, countdown=0, public=True, time_limit=100)
        await begin([racer])
        code, race = racer.view.room.code, racer.view.race.id
        listings = []
        reader.listen(lambda message: listings.append(getattr(message, "rooms", None)))
        await reader.request(requests.Browse())
        await reader.wait_until(lambda: listings[-1])
        await owner.kill()
        await racer.close()
        await eventually(lambda: code in rooms_on(heir))
        cluster.clock.skip(61)
        await eventually(lambda: heir.services.metrics.races)
        cluster.clock.skip(121)
        await eventually(lambda: code not in rooms_on(heir))
        assert (await verified_record(heir, race)).ending == "abandoned"
        await reader.wait_until(lambda: listings[-1] == [])


async def test_the_owner_is_frozen_past_its_lease_and_thawed(cluster, postgres_url):
    owner = await cluster.add_process()
    await cluster.add(2)
    async with race_on(cluster) as race:
        stranded, *others = race.racers
        owner.process.send_signal(signal.SIGSTOP)
        try:
            in_flight = race.play(10)
            await eventually(lambda: cluster.owners_of(race.code))
            cluster.clock.skip(10)  # for which the race waits for the frozen node's racer
            for racer in others:
                await racer.wait_until(lambda racer=racer: racer.acknowledged == 20)
            assert stranded.acknowledged == 10
        finally:
            owner.process.send_signal(signal.SIGCONT)
        assert all(await in_flight)
        await race.finish(postgres_url)
        await health_becomes(200, owner)


@pytest.mark.parametrize("how", ["stopped", "frozen"])
async def test_redis_is_away_and_comes_back_empty(cluster, postgres_url, how):
    owner = await cluster.add()
    await cluster.add(2)
    async with race_on(cluster) as race, Witness(owner.url) as alone:
        with getattr(cluster.redis, how)():
            in_flight = race.play(10)
            await health_becomes(503, *cluster.nodes)
            # It would be unfair to race on without those who are relayed.
            await race.racers[0].wait_until(lambda: race.racers[0].view.clock.wait_ms is None)
            await alone.create(players=1, countdown=0, **WIN.options)
            await begin([alone])
            await play(alone, WIN.moves[:10])
        cluster.redis.client.flushall()
        assert all(await in_flight)
        await health_becomes(200, *cluster.nodes)
        async with Witness(cluster.nodes[1].url) as watcher:
            await watcher.join(alone.view.room.invite, watch=True)
            assert watcher.view.progress[1].board.moves == 10
        await race.finish(postgres_url)


async def test_a_race_waits_for_redis_though_its_node_was_paused_as_redis_froze(
    cluster, postgres_url
):
    await cluster.add(2)
    async with race_on(cluster) as race:
        with cluster.redis.frozen():
            time.sleep(1.1 * SHORT_LEASE_MS / 1000)  # blocks every node in this process
            await eventually(lambda: race.racers[0].view.clock.wait_ms is None)
        await race.finish(postgres_url)


async def test_redis_loses_its_data_and_no_room_moves(server):
    async with race_on(server) as race:
        owner, room = server.nodes[0], rooms_on(server.nodes[0])[race.code]
        server.redis.client.flushall()
        async with Witness(server.nodes[1].url) as watcher:
            await watcher.join(race.code, watch=True)
        assert all(await race.play(10))
        assert server.owners_of(race.code) == [owner]
        assert rooms_on(owner)[race.code] is room


async def test_postgresql_is_restarted(own_postgres, redis_server, home):
    database = own_postgres.new_database()
    async with Cluster(redis_server, database, home, SHORT_LEASE_MS) as cluster:
        await cluster.add(3)
        async with race_on(cluster) as race:
            own_postgres.stop()
            in_flight = race.play(10)
            await health_becomes(503, *cluster.nodes)
            assert [racer.acknowledged for racer in race.racers] == [10, 10, 10]
            await asyncio.to_thread(own_postgres.start)
            assert all(await in_flight)
            await race.finish(database)
            await health_becomes(200, *cluster.nodes)


async def test_a_node_that_alone_cannot_store_loses_its_rooms(cluster, postgres_url, postgres):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        role = f"owner_of_{connection.info.dbname}"
        connection.execute(f"CREATE ROLE {role} SUPERUSER LOGIN")
        heir = await cluster.add()
        owner = await cluster.add(database=postgres_url.replace("racer@", f"{role}@"))
        cluster.nodes.reverse()
        async with race_on(cluster) as race:
            connection.execute(f"ALTER ROLE {role} NOLOGIN")
            connection.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s", [role]
            )
            assert all(await race.play(10))
            await health_becomes(503, owner)
            assert cluster.owners_of(race.code) == [heir]
            cluster.nodes = [owner, heir]
            await race.finish(postgres_url)


async def test_all_nodes_are_restarted_in_turn(redis_server, postgres_url, home):
    # No lease runs out within this test, so every room that moves was handed over.
    async with Cluster(redis_server, postgres_url, home, 10 * LONG_LEASE_MS) as cluster:
        for _ in range(3):
            await cluster.add_process()
        async with race_on(cluster) as race:
            for node in cluster.nodes:
                in_flight = race.play(8)
                assert await node.terminate() == 0
                assert all(await in_flight)
                await node.start()
            await race.finish(postgres_url)
        for node in cluster.nodes:
            assert '"level": "error"' not in node.log.read_text()


async def test_a_draining_node_opens_no_room_and_stops_the_clock_to_hand_over(server, raw):
    async with race_on(server) as race:
        owner, latecomer, relayed = server.nodes[0], await raw(), race.racers[1]
        server.clock.skip(20)
        await owner.router.drain()
        assert await latecomer.code_of("create") == "draining"
        await health_becomes(503, owner)
        await relayed.wait_until(lambda: relayed.view.clock.time_ms >= 20_000)
        assert all(await race.play(10))
        assert server.owners_of(race.code) in ([server.nodes[1]], [server.nodes[2]])


async def test_of_two_owners_one_can_write_and_ratings_change_once(server, connect):
    racers = [await connect("Ada"), await connect("Bea")]
    for racer in racers:
        await racer.request(requests.Queue())
    await asyncio.gather(*(racer.wait_until(lambda r=racer: r.in_room) for racer in racers))
    await racers[0].wait_until(lambda: racers[0].view.race)
    server.clock.skip(5)
    await asyncio.gather(*(racer.wait_for_start() for racer in racers))
    assert await racers[0].play("draw")
    await racers[1].resign()
    code = racers[0].view.room.code
    (first,) = server.owners_of(code)
    bystander = await connect("Cem", first.url)
    await bystander.create()

    second = next(node for node in server.nodes if node is not first)
    server.redis.client.hset("pyramid:0:holders", code, second.router.node)
    await second.manager.find(code)
    assert len(server.owners_of(code)) == 2
    changes = []
    racers[0].listen(lambda m: changes.append(m) if isinstance(m, updates.Ratings) else None)
    # The first owner finishes the race, in one commit with a room that is still its own.
    await asyncio.gather(racers[0].resign(), bystander.ready())

    await racers[0].wait_until(lambda: changes)
    assert server.owners_of(code) == [second]
    assert server.owners_of(bystander.view.room.code) == [first]
    for racer in racers:
        profile = await racer.request(requests.GetProfile())
        assert (profile.races, [rating.races for rating in profile.ratings]) == (1, [1])
    assert len(changes) == 1

    await server.stop(second)  # ratings are in no event, and must yet outlast a move
    viewer = await connect("Dan")
    await viewer.join(code, watch=True)
    assert viewer.view.ratings == changes[0]


async def test_a_stale_owner_shows_no_snapshot_of_the_past(server, connect):
    first, second, _ = server.nodes
    host = await connect("Ada", first.url)
    invite, code = await host.create(), host.view.room.code
    holders = "pyramid:0:holders"
    server.redis.client.hset(holders, code, second.router.node)
    await (await connect("Bea", second.url)).join(invite)
    server.redis.client.flushall()  # Redis forgets, and the first may be the first to ask again
    await first.router.leases.ask("own", [code])
    latecomer = await connect("Cem", first.url)
    await latecomer.join(invite)
    assert [member.name for member in latecomer.view.room.seats] == ["Ada", "Bea", "Cem"]
