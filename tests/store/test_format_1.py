"""What the first release stored. These fixtures are never made again, and must always open."""

import asyncio
import json
import shutil
from contextlib import closing

import msgspec
import psycopg
from msgspec.structs import asdict

from pyramid_race.protocol import requests
from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from pyramid_race_server.store.races import pack
from pyramid_race_server.store.store import open_store
from tests.needs import ROOT
from tests.racing import begin, play
from tests.serving import SkippingClock, fetch, running_server
from tests.store.samples import NOW, RULES, SEED, WIN, record_of, sql
from tests.store.serving import StoreServer, seat_together

FIXTURES = ROOT / "tests/data/format-1"


def restore(location, fixtures=FIXTURES):
    """Returns what the release that wrote it showed."""
    if "://" not in location:
        shutil.copy(fixtures / "store.sqlite", location)
        return json.loads((fixtures / "sqlite.json").read_bytes())
    with psycopg.connect(location, client_encoding="utf8") as connection:
        connection.execute((fixtures / "postgres.sql").read_bytes())
    return json.loads((fixtures / "postgres.json").read_bytes())


def cut_to(now, then):
    """Leaves out the keys that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: cut_to(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(cut_to, now, then))
    return now


def assert_holds(now, then):
    then = {key: value for key, value in then.items() if key != "ref"}
    assert cut_to(json.loads(msgspec.json.encode(now)), then) == then


def test_the_record_reads_and_verifies():
    data = (FIXTURES / "record.json").read_bytes()
    record = read_record(data)
    assert verify(record) == []
    assert_holds(record, json.loads(data))


async def test_the_database_opens_whole_and_its_race_goes_on(location):
    then = restore(location)
    async with (
        running_server(SkippingClock(wall=then["now"]), database=location) as server,
        Client(server.url, token=then["tokens"][0]) as ann,
        Client(server.url, token=then["tokens"][1]) as ipek,
        Client(server.url, name="Guest") as guest,
    ):
        assert (ipek.welcome.player.name, ann.welcome.muted) == ("İpek", then["muted"])
        assert_holds(await ann.request(requests.GetProfile()), then["profile"])
        del then["daily"]["closes_in_ms"]
        assert_holds(await ann.request(requests.GetDaily()), then["daily"])
        for record in then["records"]:
            response = await fetch(f"{server.url}/races/{record['id']}.json")
            assert_holds(json.loads(response.body), record)

        await guest.join(then["sleeping_room"])
        assert (guest.view.room.options.goal, guest.view.room.options.players) == ("strict", 5)

        for racer in (ann, ipek):
            await racer.join(then["live_room"])
            assert racer.game.moves == len(then["played"])
        await asyncio.gather(play(ann, then["to_win"]), play(ipek, then["to_win"]))
        results = await ann.wait_for_results()
        assert [line.status for line in results.standings] == ["won", "won"]
        assert verify(read_record((await fetch(results.record)).body)) == []


def test_the_migration_finds_personal_bests_in_the_records(location):
    ann = restore(location)["profile"]["player"]["id"]
    best = record_of(("ann", WIN, 500))
    for record in (
        record_of(("ann", WIN, 900)),
        best,
        record_of(("ann", WIN, 300), undo=True),
        record_of(("ann", WIN, 300), chosen_deal="seed"),
        record_of(("ann", WIN, 20)),
    ):
        packed = pack(record).hex()
        blob = f"'\\x{packed}'" if "://" in location else f"x'{packed}'"
        race = f"'{record.id}', 0, '', '{RULES}', 1, false, null, {blob}"
        seat = f"'{record.id}', 1, '{ann}', '', false, 0, 1, 'won', 28, {record.duration_ms}, 0"
        sql(location, f"INSERT INTO races VALUES ({race})")
        sql(location, f"INSERT INTO seats VALUES ({seat}, null, null, null)")
    with closing(open_store(location)) as store:
        (found,) = store.players.profile(ann, None, NOW).bests
    assert (found.rules, found.time_ms, found.race) == (RULES, best.duration_ms, best.id)


async def test_a_series_that_the_release_began_is_finished(location, home, released):
    async with (
        StoreServer(location, home, released.command) as old,
        Client(old.url, name="Ann") as ann,
        Client(old.url, name="İpek") as ipek,
    ):
        await seat_together([ann, ipek], seed=SEED, rounds=3, **asdict(RULES))
        await begin([ann, ipek])
        await asyncio.gather(play(ann, WIN), ipek.resign())
        first = await ann.wait_for_results()
        await ipek.wait_for_results()
        await begin([ann, ipek])
        await play(ipek, ["draw", "draw"])
        code, second, waste = ipek.view.room.code, ipek.view.race, ipek.game.waste
        tokens = [ann.token, ipek.token]
        await old.kill()

    async with (
        running_server(database=location) as server,
        Client(server.url, token=tokens[0]) as ann,
        Client(server.url, token=tokens[1]) as ipek,
    ):
        for racer in (ann, ipek):
            await racer.join(code)
        assert (ipek.view.race.commitment, ipek.game.waste) == (second.commitment, waste)
        await ipek.wait_for_start()
        rounds = [first]
        for number in (2, 3):
            if number == 3:
                await begin([ann, ipek])
            await asyncio.gather(ann.resign(), ipek.resign())
            rounds.append(await ann.wait_for_results())
            await ipek.wait_for_results()
        await ann.wait_until(lambda: len(ann.view.room.series.totals[0].scores) == 3)
        winner = ann.view.room.series.totals[0]
        scores = [line.score for each in rounds for line in each.standings if line.name == "Ann"]
        assert (winner.name, winner.scores) == ("Ann", scores)
        for each in rounds:
            body = (await fetch(f"{server.url}/races/{each.race}.json")).body
            assert verify(read_record(body)) == []
