"""Makes a format's fixtures with real servers: python -m tests.store.make_fixtures FOLDER

Run it once for a new format. The fixtures of a released format are never made again.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from pyramid_race.protocol import requests
from pyramid_race_client import Client
from pyramid_race_server.store.backups import back_up
from tests.postgres import Postgres, postgres_program
from tests.store.samples import RULES, SEED, WIN
from tests.store.serving import StoreServer, seat_together

PLAYED = 20


async def play(racer, moves, *, then_resign=False):
    await racer.wait_for_start()
    for move in moves:
        assert await racer.play(move)
        await asyncio.sleep(0.02)
    if then_resign:
        await racer.resign()


async def play_a_while(racer, moves):
    await racer.wait_until(lambda: racer.in_room)
    await racer.wait_for_start()
    for _ in range(moves):
        await play(racer, racer.game.legal_moves()[:1])
    await racer.resign()


async def race_on_the_known_deal(ann, ipek, ann_moves, ipek_moves):
    await seat_together([ann, ipek], seed=SEED, credit=True, **asdict(RULES))
    for racer in (ann, ipek):
        await racer.ready()
    await asyncio.gather(play(ann, ann_moves), play(ipek, ipek_moves))


async def live_through(location, home):
    """Leaves the database as a kill does. Returns what a later version must find in it."""
    async with (
        StoreServer(location, home) as server,
        Client(server.url, name="Ann") as ann,
        Client(server.url, name="İpek") as ipek,
        Client(server.url, name="Host") as host,
    ):
        await race_on_the_known_deal(ann, ipek, WIN, WIN[:PLAYED])
        await ipek.resign()
        friendly = await server.verified_record((await ann.wait_for_results()).race)

        for racer in (ann, ipek):
            await racer.request(requests.Queue())
        await asyncio.gather(play_a_while(ann, 20), play_a_while(ipek, 2))
        rated = await server.verified_record((await ann.wait_for_results()).race)

        await ann.request(requests.PlayDaily())
        await play_a_while(ann, 10)
        await ann.wait_for_results()
        await ann.request(requests.Mute(player=ipek.welcome.player.id))

        await host.create(goal="strict", players=5)
        sleeping = host.view.room.code
        await host.leave()

        await race_on_the_known_deal(ann, ipek, WIN[:PLAYED], WIN[:PLAYED])
        expected = {
            "now": time.time(),
            "tokens": [ann.token, ipek.token],
            "muted": ann.welcome.muted,
            "profile": await ann.request(requests.GetProfile()),
            "daily": await ann.request(requests.GetDaily()),
            "records": [friendly, rated],
            "sleeping_room": sleeping,
            "live_room": ann.view.room.code,
            "played": WIN[:PLAYED],
            "to_win": WIN[PLAYED:],
        }
        await server.kill()
    return expected


def save(path, value):
    path.write_bytes(msgspec.json.encode(value) + b"\n")


def main(folder):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home, Postgres() as postgres:
        expected = asyncio.run(live_through(f"{home}/store.db", home))
        back_up(f"{home}/store.db", folder / "store.sqlite")
        save(folder / "sqlite.json", expected)
        save(folder / "record.json", expected["records"][0])

        url = postgres.new_database()
        save(folder / "postgres.json", asyncio.run(live_through(url, home)))
        dump = subprocess.check_output(
            [postgres_program("pg_dump"), "--no-owner", "--inserts", url], text=True
        )
        # Without psql's own commands and the comments, any client can run it.
        lines = [line for line in dump.splitlines() if line and not line.startswith(("\\", "--"))]
        (folder / "postgres.sql").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
