"""One ticket a player, who is online, and matches that count for nobody."""

import asyncio

import pytest

from tests.cluster.nodes import eventually


async def test_bots_are_offered_at_once_only_to_one_who_is_alone(raw):
    ada = await raw("Ada")
    await ada.send("queue")
    assert await ada.next("queued") == {"type": "queued", "preset": "beginner", "offer_bots": True}
    bo = await raw("Bo")
    await bo.send("queue", preset="hard")
    assert (await bo.next("queued", here=1))["offer_bots"] is False
    await ada.next("queued", here=1)


async def test_a_player_with_two_tabs_is_in_one_rated_race(server, raw):
    first, bo = await raw("Ada"), await raw("Bo")
    second = await raw("Ada", token=first.welcome["token"])
    await first.ask("queue", preset="hard")
    await second.ask("queue")
    assert (await first.until("removed"))["reason"] == "replaced"
    assert len(server.matchmaker.tickets) == 1
    await bo.ask("queue")
    assert (await second.until("race"))["rated"]
    assert await first.code_of("queue") == "in_rated_race"


async def rated_race(server, raw, **hello):
    ada, bo = await raw("Ada", **hello), await raw("Bo")
    for each in (ada, bo):
        await each.ask("queue")
    await ada.until("race")
    return ada, next(iter(server.manager.rooms.values()))


@pytest.mark.parametrize("drop_is_noticed", [True, False])
async def test_one_who_queues_after_dropping_out_is_back_in_their_rated_race(
    server, raw, drop_is_noticed
):
    ada, runner = await rated_race(server, raw, instance="tab")
    if drop_is_noticed:
        ada.drop()
        await eventually(lambda: runner.identity_of(ada.player) is None)
    again = await raw(token=ada.welcome["token"], instance="new" if drop_is_noticed else "tab")
    await again.ask("queue")
    assert (await again.until("race"))["id"] == runner.room.state.race.id
    assert server.matchmaker.tickets == {}


async def test_a_tab_whose_rated_race_another_has_taken_over_cannot_queue(server, raw):
    ada, runner = await rated_race(server, raw)
    await (await raw(token=ada.welcome["token"])).ask("join", code=runner.code)
    assert await ada.code_of("queue") == "in_rated_race"


async def test_queueing_from_within_a_rated_race_gives_it_up(server, raw):
    ada, runner = await rated_race(server, raw)
    await ada.ask("queue")
    assert ada.player not in runner.room.state.members
    assert len(server.matchmaker.tickets) == 1


async def test_a_fourth_match_of_the_same_two_in_a_day_says_why_it_is_unrated(server, raw):
    both, seen = [await raw("Ada"), await raw("Bo")], []
    for _ in range(4):
        for each in both:
            each.heard.clear()
            await each.ask("queue")
        server.clock.skip(12)
        race, _ = await asyncio.gather(*(each.until("race") for each in both))
        seen.append((race["rated"], race.get("unrated")))
        server.clock.skip(5)
        for each in both:
            await each.until("game")
            await each.ask("resign", race=race["id"])
    assert seen == [(True, None)] * 3 + [(False, "met_too_often")]
