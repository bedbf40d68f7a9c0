"""Running a series or an event from the browser, and being a guest at one."""

import pytest
from playwright.async_api import expect

from pyramid_race.protocol import requests
from tests.browser.clicking import SEED, accept_invite, button, play_moves, wait_for_table
from tests.browser.pages import PHONE, confirm, overflow, play_out, serious_findings

pytestmark = pytest.mark.asyncio(loop_scope="module")

EVENT = {"start_by": "host", "players": 1000, "countdown": 0, "seed": SEED}
FIRST_MOVE = "8c+5h"


async def hand_over(page, opener, **options):
    """Makes the page the watching host of a room with these options. Returns the invite."""
    invite = await opener.create(watch=True, **options)
    await accept_invite(page, f"{invite}?watch", "Teacher")
    await opener.wait_until(lambda: opener.view.watchers.count == 2)
    teacher = next(each for each in opener.view.watchers.members if each.name == "Teacher")
    await opener.request(requests.MakeHost(player=teacher.player))
    await opener.leave()
    return invite


async def gather(connect, invite, names):
    racers = [await connect(name) for name in names]
    for racer in racers:
        await racer.join(invite)
    return racers


async def give_up(*racers):
    for racer in racers:
        await racer.wait_for_start()
        await racer.resign()


def person(page, name):
    return page.get_by_role("button", name=f"More about \u2068{name}\u2069")


async def test_a_host_on_a_phone_runs_two_teams_of_thirty_over_two_rounds(visitor, connect):
    page, guest = await visitor(**PHONE), await visitor(**PHONE)
    invite = await hand_over(page, await connect("Opener"), **EVENT, title="5B", rounds=2, teams=2)
    first, *others = await gather(connect, invite, [f"Pupil {number}" for number in range(29)])
    await accept_invite(guest, invite, "Ada")
    await expect(page.locator("h1")).to_have_text("5B")
    await expect(page.locator(".racers h2")).to_have_text("Racers: 30")
    await expect(button(page, "Start the race")).to_be_in_viewport()
    await expect(guest.locator(".next-step")).to_contain_text("Your team: Jackals.")
    await expect(button(guest, "I'm ready")).to_have_count(0)

    await person(page, "Ada").click()
    await button(page, "Falcons").click()
    await expect(guest.locator(".next-step")).to_contain_text("Your team: Falcons.")
    await expect(page.locator(".teams h3 .note")).to_have_text(["16", "14"])
    assert (await overflow(page))[0] == 0
    assert await serious_findings(page) == []

    await button(page, "Start the race").click()
    await play_out(first, [FIRST_MOVE])
    await give_up(first, *others)
    await confirm(guest, "Resign")
    await expect(guest.locator(".outcome")).to_contain_text("The host will start round 2.")
    await expect(guest.locator("h1")).to_have_text("The Falcons lead after round 1")
    await button(page, "Start round 2").click()
    await wait_for_table(guest)
    await give_up(first, *others)
    await confirm(guest, "Resign")

    await first.rematch()
    await guest.reload()
    for each in (page, guest):
        await expect(each.locator("h1")).to_have_text("The Falcons win")
        await expect(each.locator("main > .panel > h2")).to_have_text(
            ["Teams", "Series: 2 of 2 rounds", "Last round (round 2)", "Chat"]
        )
    await expect(guest.locator(".outcome")).to_contain_text("Your place in the series: 30 of 30.")
    assert await serious_findings(guest) == []
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download CSV").click()
    assert "Pupil 28" in (await (await download.value).path()).read_text("utf-8-sig")
    await button(page, "To the lobby").click()
    await guest.locator("main.lobby").wait_for()


async def test_the_host_adds_seats_pauses_a_series_and_hands_over(visitor, connect, server):
    page, late = await visitor(), await visitor()
    options = {"players": 1, "rounds": 2, "countdown": 0, "seed": SEED}
    invite = await hand_over(page, await connect("Opener"), **options)
    one, other = await gather(connect, invite, ["Sam", "Sam"])
    await accept_invite(late, invite, "Ada")
    await expect(late.locator(".next-step")).to_contain_text("number 2 in line")
    await button(page, "2 are waiting: add seats").click()
    await expect(page.locator(".racers h2")).to_have_text("Racers: 3 of 3")

    await button(late, "Learn in 30 seconds").click()
    await button(late, "Skip").wait_for()
    await button(page, "Start the race").click()
    await play_out(one, [FIRST_MOVE])
    await give_up(one, other)
    await confirm(late, "Resign")
    await button(page, "Pause").click()
    await expect(late.locator(".next-round")).to_have_text("Paused before round 2.")
    server.clock.skip(60)
    await button(page, "Go on").click()
    await expect(late.locator(".next-round")).to_contain_text("Next round in")

    await confirm(page, "End the series")
    tag = one.welcome.player.tag
    await expect(late.locator("h1")).to_have_text(f"\u2068Sam #{tag}\u2069 wins the series")
    await expect(late.locator(".series .tag")).to_have_count(2)
    await button(page, "To the lobby").click()
    await person(page, "Ada").click()
    await confirm(page, "Make host")
    await expect(button(page, "Start the race")).to_have_count(0)
    await expect(late.locator(".outcome")).to_contain_text("Your place in the series: 3 of 3.")


async def test_in_a_large_knockout_anyone_is_found_by_name_or_by_page(visitor, connect):
    page, guest = await visitor(), await visitor(**PHONE)
    invite = await hand_over(page, await connect("Opener"), **EVENT, rounds=2, format="knockout")
    racers = await gather(connect, invite, [f"Racer {number}" for number in range(45)])
    await accept_invite(guest, invite, "Ada")
    await expect(page.locator(".racers h2")).to_have_text("Racers: 46")
    await button(page, "Find a name").click()
    await button(page, "Last page").click()
    await expect(page.locator(".pager p")).to_have_text("41–46 of 46")
    await page.get_by_role("searchbox").press_sequentially("cer 44")
    await expect(page.locator(".choice")).to_have_text(["Racer 44"])
    await page.locator(".choice").click()
    await confirm(page, "Remove from the room")
    await expect(page.locator(".pager p")).to_have_text("Nobody has that name.")
    await button(page, "Close").click()

    await button(page, "Start the race").click()
    for racer in racers[:44]:
        await play_out(racer, [FIRST_MOVE])
        await racer.resign()
    await play_moves(guest, ["draw"])
    await confirm(guest, "Resign")
    await expect(guest.locator(".reason p")).to_contain_text("could still be won")
    outcome = guest.locator(".outcome")
    await expect(outcome).to_contain_text("Your place in this round: 45 of 45.")
    await expect(outcome).to_contain_text("You are out of the knockout, but you keep racing.")
    await expect(guest.locator(".series .yours")).to_contain_text("Out after round 1")
    await button(guest, "Details").click()
    await expect(guest.locator(".plot .line")).to_have_count(6)
    assert (await overflow(guest))[0] == 0

    await guest.get_by_role("link", name="Replay").click()
    await expect(guest.locator(".tile")).to_have_count(12)
    await button(guest, "Find a name").click()
    await guest.get_by_role("searchbox").fill("ADA")
    await button(guest, "Ada").click()
    await expect(guest.locator(".spotlight > .felt")).to_have_attribute("aria-label", "Ada")


async def test_a_latecomer_to_an_event_can_learn_between_rounds(visitor, connect):
    page, host = await visitor(**PHONE), await connect("Host")
    invite = await host.create(**EVENT, rounds=2)
    await host.start()
    await give_up(host)
    await host.wait_for_results()
    await accept_invite(page, invite, "Ada")
    await button(page, "Learn in 30 seconds").tap()
    await expect(page.locator("h1")).to_have_text("Make 13")
    await host.start()
    await expect(page.locator(".in-pyramid")).to_have_count(28)
