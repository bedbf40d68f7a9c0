"""What the first release stored. These fixtures are never made again, and must always open."""

import asyncio
import json
import shutil

import msgspec
import psycopg

from pyramid_race.protocol import requests
from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from tests.needs import ROOT
from tests.racing import play
from tests.serving import SkippingClock, fetch, running_server

FIXTURES = ROOT / "tests/data/format-1"


def restore(location):
    """Returns what the release that wrote it showed."""
    if "://" not in location:
        shutil.copy(FIXTURES / "store.sqlite", location)
        return json.loads((FIXTURES / "sqlite.json").read_bytes())
    with psycopg.connect(location, client_encoding="utf8") as connection:
        connection.execute((FIXTURES / "postgres.sql").read_bytes())
    return json.loads((FIXTURES / "postgres.json").read_bytes())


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
