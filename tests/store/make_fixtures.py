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

from pyramid_race.coach import hint
from pyramid_race.protocol import clubs, requests
from pyramid_race_client import Client
from pyramid_race_server.store.backups import back_up
from tests.postgres import Postgres, postgres_program
from tests.racing import Raw, begin
from tests.store.samples import RULES, SEED, WIN
from tests.store.serving import StoreServer, seat_together


async def play(racer, moves):
    await racer.wait_for_start()
    for move in moves:
        assert await racer.play(move)
        await asyncio.sleep(0.02)


async def play_carefully(racer, moves=1000):
    """Slowly enough to count as a person's play."""
    await racer.wait_for_start()
    for _ in range(moves):
        if racer.game.status == "won":
            return
        assert await racer.play(hint(racer.game).move)
        await asyncio.sleep(0.25)


async def play_and_resign(racer, moves):
    await racer.wait_until(lambda: racer.in_room)
    await play_carefully(racer, moves)
    await racer.resign()


async def start_round(host, racers):
    await host.request(requests.Start())
    await host.wait_until(lambda: host.view.room.phase == "racing")
    for racer in racers:
        await racer.wait_until(lambda r=racer: r.view.race and r.view.race.id == host.view.race.id)


async def play_round(host, ann, ipek):
    await start_round(host, [ann, ipek])
    await asyncio.gather(play_and_resign(ann, 12), play_and_resign(ipek, 4))
    return await host.wait_for_results()


async def cookie_of(server, token):
    tab = await Raw.open(server.url, origin=server.url)
    await tab.hello(token=token, cookie=True)
    await tab.websocket.close()
    return tab.websocket.response.headers["Set-Cookie"].partition(";")[0].partition("=")[2]


async def downloaded(server, path):
    status, body = await server.get(path)
    assert status == 200
    return msgspec.json.decode(body)


async def live_through(location, home):
    """Leaves the database as a kill does. Returns what a later version must find in it."""
    async with (
        StoreServer(location, home) as server,
        Client(server.url, name="Ann", restart=True, sync=True) as ann,
        Client(server.url, name="İpek", restart=True) as ipek,
        Client(server.url, name="Host") as host,
    ):
        await seat_together([ann, ipek], seed=SEED, credit=True, retry=True, **asdict(RULES))
        await begin([ann, ipek])
        await asyncio.gather(play(ann, [*WIN[:9], "restart", *WIN]), play(ipek, WIN[:20]))
        await ipek.resign()
        friendly = await server.verified_record((await ann.wait_for_results()).race)

        for racer in (ann, ipek):
            await racer.request(requests.Queue())
        await asyncio.gather(play_and_resign(ann, 12), play_and_resign(ipek, 2))
        rated = await server.verified_record((await ann.wait_for_results()).race)

        await ann.request(requests.PlayDaily())
        await play_carefully(ann)
        await ann.wait_for_results()
        await ann.request(requests.Mute(player=ipek.welcome.player.id))

        await host.create(goal="strict", players=5)
        sleeping = host.view.room.code
        await host.leave()

        event = {"title": "Işıklı gece", "start_by": "host", "rounds": 2, "teams": 2, "retry": True}
        invite = await host.create(watch=True, players=2, countdown=0, **event)
        club = await host.request(clubs.KeepClub(name="Çarşamba"))
        for racer in (ann, ipek):
            await racer.join(invite)
        await play_round(host, ann, ipek)
        report = (await play_round(host, ann, ipek)).report.rpartition("/")[2]
        await host.rematch()
        await play_round(host, ann, ipek)
        await start_round(host, [ann, ipek])
        await play_carefully(ann, 5)
        await play(ann, ["restart", "draw"])

        expected = {
            "now": time.time(),
            "tokens": [ann.token, ipek.token, host.token],
            "cookie": await cookie_of(server, ann.token),
            "recovery_key": (await ann.request(requests.GetRecoveryKey())).key,
            "muted": ann.welcome.muted,
            "profile": await ann.request(requests.GetProfile()),
            "daily": await ann.request(requests.GetDaily()),
            "records": [friendly, rated],
            "report": await downloaded(server, f"/reports/{report}.json"),
            "club": club,
            "season": await downloaded(server, f"/clubs/{club.id}.json"),
            "sleeping_room": sleeping,
            "live_room": host.view.room.code,
            "options": host.view.room.options,
            "series": host.view.room.series,
            "waste": ann.game.waste,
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
