"""Real server processes, killed or cut off from their store, raced against with the SDK."""

import asyncio
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager

import psutil
import pytest
from msgspec.structs import asdict

from pyramid_race_client import Client
from pyramid_race_server.store.backups import back_up, restore
from tests.needs import lacking
from tests.serving import COMMAND
from tests.store.crashes import crash_round
from tests.store.samples import RULES, SEED, WIN
from tests.store.serving import StoreServer, Witness, check_race, seat_together

HALF = len(WIN) // 2


@asynccontextmanager
async def race_half_run(location, home):
    async with StoreServer(location, home) as server, Witness(server.url, name="Ann") as ann:
        await seat_together([ann], seed=SEED, **asdict(RULES))
        await ann.ready()
        await ann.wait_for_start()
        await play(ann, WIN[:HALF])
        yield server, ann


async def play(racer, moves):
    assert all(await asyncio.gather(*(racer.play(move, check=False) for move in moves)))


async def test_a_killed_server_resumes_races_and_lobbies_and_charges_nobody(location, tmp_path):
    began = time.monotonic()
    async with race_half_run(location, tmp_path) as (server, ann), Client(server.url) as host:
        invite = await host.create(goal="strict", players=5)
        await server.kill()
        killed = time.monotonic()
        await asyncio.sleep(killed - began)  # so that a charged outage could not hide
        down = time.monotonic() - killed
        await server.start()
        await play(ann, WIN[HALF:])
        record = await check_race(server, ann, WIN)
        last_before, first_after = record.racers[0].moves[HALF - 1 : HALF + 1]
        assert first_after.time_ms - last_before.time_ms < 1000 * down
        async with Client(invite, name="Guest") as guest:
            await guest.join(invite)
            room = guest.view.room
        assert (room.options.goal, room.host) == ("strict", host.welcome.player.id)


async def test_kills_at_random_moments_lose_and_double_nothing(location, tmp_path):
    await crash_round(1001 if "://" in location else 1000, location, tmp_path)


async def test_a_witness_notices_a_server_that_loses_moves(tmp_path):
    location = str(tmp_path / "store.db")
    async with race_half_run(location, tmp_path) as (server, ann):
        back_up(location, tmp_path / "earlier")
        await play(ann, [WIN[HALF]])
        await server.kill()
        restore(tmp_path / "earlier", location)
        await server.start()
        await ann.wait_until(lambda: ann.faults)
        assert f"lost moves: {HALF} of {HALF + 1}" in ann.faults


async def check_outage(server, ann, outage, *, then_killed):
    with outage:
        unstored = ann.play(WIN[HALF], check=False)
        await server.wait_for_health(503)
        await ann.wait_until(lambda: ann.view.clock.wait_ms is None)
        refused = ann.play(WIN[HALF + 1], check=False)
        await ann.wait_until(lambda: "unavailable" in ann.refusals)
        assert (ann.acknowledged, unstored.done()) == (HALF, False)
        assert "store away" in server.log.read_text()
        if then_killed:
            await server.kill()
    await (server.start() if then_killed else server.wait_for_health(200))
    assert await unstored and await refused
    await play(ann, WIN[HALF + 2 :])
    await check_race(server, ann, WIN)


@pytest.mark.parametrize("then_killed", [False, True])
async def test_while_sqlite_cannot_write_nothing_is_acknowledged(tmp_path, then_killed):
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        lacking("this system cannot limit a running process's file size")

    @contextmanager
    def no_space(process):
        limits = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (16_384, limits[1]))  # room for the log only
        yield
        if process.is_running():
            process.rlimit(psutil.RLIMIT_FSIZE, limits)

    async with race_half_run(tmp_path / "store.db", tmp_path) as (server, ann):
        outage = no_space(psutil.Process(server.process.pid))
        await check_outage(server, ann, outage, then_killed=then_killed)


@pytest.mark.parametrize("how", ["stopped", "frozen"])
async def test_while_postgres_is_away_nothing_is_acknowledged(own_postgres, tmp_path, how):
    @contextmanager
    def stopped():
        own_postgres.stop()
        yield
        own_postgres.start()

    async with race_half_run(own_postgres.new_database(), tmp_path) as (server, ann):
        outage = stopped() if how == "stopped" else own_postgres.frozen()
        await check_outage(server, ann, outage, then_killed=False)


async def test_a_second_server_is_refused_in_one_line_and_the_race_goes_on(location, tmp_path):
    async with race_half_run(location, tmp_path) as (server, ann):
        second = [*COMMAND, "serve", "--port=0", f"--database={location}"]
        refused = await asyncio.to_thread(subprocess.run, second, capture_output=True, timeout=60)
        (line,) = refused.stderr.splitlines()
        assert refused.returncode and b"another pyramid-race server" in line
        await play(ann, WIN[HALF:])
        await check_race(server, ann, WIN)
