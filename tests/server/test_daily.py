import asyncio
from datetime import UTC, datetime

from pyramid_race import PRESETS, Game, commitment
from pyramid_race.protocol import requests
from pyramid_race.solver import solve
from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from tests.ports import free_port
from tests.racing import denied
from tests.server.test_community import play_at_human_pace, secret_deck
from tests.serving import SkippingClock, fetch, running_server

TWO_TO_MIDNIGHT = datetime(2030, 3, 1, 23, 58, tzinfo=UTC).timestamp()


async def begin_try(server, client):
    await client.request(requests.PlayDaily())
    await client.wait_until(lambda: client.view.race)
    server.clock.skip(3)
    await client.wait_for_start()
    return secret_deck(server, client)


async def test_a_class_that_asks_at_once_shares_one_search_for_a_fair_deal(
    server, connect, monkeypatch
):
    solver, orders = server.services.solver, []
    find_deal = solver.find_deal
    monkeypatch.setattr(
        solver, "find_deal", lambda o, *rest: orders.append(o) or find_deal(o, *rest)
    )
    pupils = [await connect(f"Pupil {number}") for number in range(100)]
    await asyncio.gather(*(pupil.request(requests.PlayDaily()) for pupil in pupils))
    await asyncio.gather(*(pupil.wait_until(lambda p=pupil: p.view.race) for pupil in pupils))
    assert len({pupil.view.race.commitment for pupil in pupils}) == 1
    assert [order.kind for order in orders] == ["no_guess"]


async def test_a_day_stays_sealed_until_midnight_and_its_last_try():
    async with (
        running_server(SkippingClock(TWO_TO_MIDNIGHT)) as server,
        Client(server.url, name="Early") as early,
        Client(server.url, name="Late") as late,
    ):
        deck = await begin_try(server, early)
        with denied("no_such_room"):
            await late.join(early.view.room.code, watch=True)
        await play_at_human_pace(server, early, solve(Game(deck, PRESETS["beginner"])).moves)
        results = await early.wait_for_results()
        assert (results.record, early.view.reveal, early.view.race.rated) == (None, None, False)
        for again in (requests.PlayDaily(), requests.Rematch(race=results.race), requests.Ready()):
            with denied("daily_done"):
                await early.request(again)
        assert await begin_try(server, late) == deck

        server.clock.skip(150)
        record_url, day = (
            f"{server.url}/races/{results.race}.json",
            requests.GetDaily(day="2030-03-01"),
        )
        assert ((await fetch(record_url)).status, (await early.request(day)).reveal) == (403, None)
        with denied("sealed"):
            await early.request(requests.GetReview(race=results.race, seat=1))
        with denied("sealed"):
            await early.create(ghosts=results.race)

        await late.resign()
        daily = await late.request(day)
        assert [(line.place, line.player.name, line.status) for line in daily.table] == [
            (1, "Early", "won"),
            (2, "Late", "resigned"),
        ]
        assert (daily.reveal.deck, commitment(daily.reveal.salt, deck)) == (
            deck,
            late.view.race.commitment,
        )
        assert verify(read_record((await fetch(record_url)).body)) == []
        assert await begin_try(server, early) != deck
        with denied("invalid"):
            await early.request(requests.GetDaily(day="2030-03-03"))


async def test_the_deal_and_a_try_survive_a_restart(tmp_path):
    clock = SkippingClock(TWO_TO_MIDNIGHT - 3600)
    settings = {"database": str(tmp_path / "db"), "port": free_port()}
    async with running_server(clock, **settings) as server, Client(server.url) as client:
        deck = await begin_try(server, client)
        await client.play("draw")
        await client.close()
    async with running_server(clock, **settings) as server:
        async with Client(server.url, token=client.token) as back:
            assert (await back.request(requests.GetDaily())).tried == "racing"
            await back.request(requests.PlayDaily())
            assert back.game.waste == (deck[28],)
        async with Client(server.url) as other:
            assert await begin_try(server, other) == deck
