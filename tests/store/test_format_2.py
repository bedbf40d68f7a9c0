"""What the second format holds. These fixtures are never made again, and must always open."""

import asyncio
import json

from pyramid_race.protocol import clubs, requests
from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from tests.needs import ROOT
from tests.racing import Raw
from tests.serving import SkippingClock, fetch, running_server
from tests.store.test_format_1 import assert_holds, restore

FIXTURES = ROOT / "tests/data/format-2"


async def downloaded(server, path):
    return json.loads((await fetch(server.url + path)).body)


def test_a_record_with_a_restart_reads_and_verifies():
    data = (FIXTURES / "record.json").read_bytes()
    record = read_record(data)
    assert (record.version, verify(record)) == (2, [])
    assert_holds(record, json.loads(data))


async def test_a_cookie_and_a_recovery_key_bring_their_player_back_whole(location):
    then = restore(location, FIXTURES)
    async with running_server(SkippingClock(wall=then["now"]), database=location) as server:
        first = await Raw.open(server.url, origin=server.url)
        name = first.websocket.response.headers["Set-Cookie"].partition("=")[0]
        cookie = {"Cookie": f"{name}={then['cookie']}"}
        tab = await Raw.open(server.url, origin=server.url, additional_headers=cookie)
        await tab.hello(cookie=True, sync=True)
        me = await tab.next("me")
        assert (me["player"], me["room"]) == (then["profile"]["player"], then["live_room"])
        first.drop()
        tab.drop()

        async with Client(server.url) as ann:
            await ann.request(requests.Adopt(code=then["recovery_key"]))
            assert ann.welcome.muted == then["muted"]
            profile = await ann.request(requests.GetProfile())
            assert (len(profile.bests), profile.streak) == (1, 1)
            assert_holds(profile, then["profile"])
            del then["daily"]["closes_in_ms"]
            assert_holds(await ann.request(requests.GetDaily()), then["daily"])
            for record in then["records"]:
                assert_holds(await downloaded(server, f"/races/{record['id']}.json"), record)
            await ann.join(then["sleeping_room"])
            assert (ann.view.room.options.goal, ann.view.room.options.players) == ("strict", 5)


async def test_a_clubs_event_goes_on_and_counts_once_in_its_season(location):
    then = restore(location, FIXTURES)
    club, season = then["club"]["id"], f"/clubs/{then['club']['id']}.json"
    async with (
        running_server(SkippingClock(wall=then["now"]), database=location) as server,
        Client(server.url, token=then["tokens"][0], restart=True) as ann,
        Client(server.url, token=then["tokens"][1], restart=True) as ipek,
        Client(server.url, token=then["tokens"][2]) as host,
    ):
        assert_holds(await host.request(clubs.GetClub(club=club)), then["club"])
        assert_holds(await downloaded(server, season), then["season"])
        report = await downloaded(server, f"/reports/{then['report']['id']}.json")
        assert_holds(report, then["report"])

        for member in (host, ann, ipek):
            await member.join(then["live_room"])
        assert_holds(host.view.room.options, then["options"])
        assert_holds(host.view.room.series, then["series"])
        assert list(ann.game.waste) == then["waste"]
        await ann.wait_for_start()
        assert await ann.play("restart")
        await asyncio.gather(ann.resign(), ipek.resign())
        results = await host.wait_for_results()
        assert verify(read_record((await fetch(results.record)).body)) == []
        events = (await downloaded(server, season))["events"]
        assert len(events) == len(then["season"]["events"])
        ids = [event["report"] for event in events if event["report"] != then["report"]["id"]]
        finished = await downloaded(server, f"/reports/{ids[0]}.json")
        assert finished["races"][1:] == [results.race]
        assert [len(team["scores"]) for team in finished["teams"]] == [2, 2]
