"""Large records cost by their size, and nobody spends another's share on them."""

import asyncio
from itertools import count

import pytest

from pyramid_race.protocol import requests
from pyramid_race_server.net import downloads
from tests.racing import Raw, race_of
from tests.serving import fetch, limited


@pytest.fixture
async def race(connect):
    """The id of a race of 4,000 moves."""
    racers = await race_of(connect, 4, undo=True)
    race = racers[0].view.race.id
    for racer in racers:
        await asyncio.gather(*(racer.play(move) for move in ["draw", "undo"] * 500))
    await racers[0].request(requests.Stop(race))
    return race


@pytest.fixture
def reads(server, monkeypatch):
    races, read = server.services.store.races, []
    record = races.record
    monkeypatch.setattr(races, "record", lambda *arguments: read.append(1) or record(*arguments))
    return read


async def statuses(urls, **headers):
    """Three at a time, since `fetch` takes threads that the server needs too."""
    found = []
    for start in range(0, len(urls), 3):
        found += await asyncio.gather(*(fetch(url, **headers) for url in urls[start : start + 3]))
    return [response.status for response in found]


async def new_players_cookie(server):
    tab = await (await Raw.open(server.url, origin=server.url)).hello(cookie=True)
    tab.drop()
    return tab.websocket.response.headers["Set-Cookie"].partition(";")[0]


@limited(messages_per_second=1000)
async def test_a_room_that_opens_one_large_record_has_it_read_once(server, race, reads):
    link = f"{server.url}/races/{race}"
    assert await statuses([link, f"{link}.json"] * 20) == [200] * 40
    assert len(reads) == 1
    server.clock.skip(4)
    assert await statuses([f"{link}.json"]) == [200]
    assert len(reads) == 2


@limited(messages_per_second=1000)
async def test_downloads_use_up_only_the_work_of_whoever_asks(server, race, monkeypatch):
    monkeypatch.setattr(downloads, "thread_time", count(step=0.25).__next__)  # 500 ms a record
    urls = [f"{server.url}/races/{race}.json?{number}" for number in range(30)]
    greedy, classmate = await new_players_cookie(server), await new_players_cookie(server)
    assert sorted(await statuses(urls[:10])) == [200] * 4 + [429] * 6
    assert sorted(await statuses(urls[10:20], Cookie=greedy)) == [200] * 4 + [429] * 6
    assert await statuses(urls[20:23], Cookie=classmate) == [200] * 3


@limited(downloads_per_hour=20)
async def test_the_number_of_downloads_is_shared_out_in_the_same_way(server):
    urls = [f"{server.url}/r/FHJK2346/qr.svg"] * 25
    greedy, classmate = await new_players_cookie(server), await new_players_cookie(server)
    invented = f"pyramid_race_00000000={'0' * 32}"
    assert (await statuses(urls, Cookie=invented)).count(200) == 20
    assert (await statuses(urls, Cookie=f"{invented}; {greedy}")).count(200) == 10
    assert await statuses(urls[:5], Cookie=classmate) == [200] * 5


@limited(messages_per_second=1000, work_per_minute=100)
async def test_a_review_is_charged_for_its_record_also_if_the_seat_is_wrong(race, raw):
    asker = await raw()
    codes = [await asker.code_of("get_review", race=race, seat=9) for _ in range(60)]
    assert codes.index("too_fast") == pytest.approx(300 / (5 + 2), abs=3)
