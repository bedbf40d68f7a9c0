"""One ticket a player, who is online, and matches that count for nobody."""

import asyncio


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
    assert await first.code_of("queue") == "wrong_phase"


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
