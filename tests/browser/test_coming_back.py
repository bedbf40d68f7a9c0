"""Quick match, series, the daily deal and public rooms."""

import re

import pytest
from playwright.async_api import expect

from pyramid_race.protocol import requests
from tests.browser.clicking import button, play_moves, wait_for_table
from tests.browser.pages import (
    confirm,
    menu_item,
    open_home,
    saved_player,
    sleep_device,
    start_race,
)

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def play_daily(page, server):
    await button(page, "Play today's deal").click()
    await expect(page.locator(".countdown")).to_be_visible()
    server.clock.skip(3)
    await wait_for_table(page)


async def test_a_quick_match_is_rated_and_shows_in_the_history(visitor, connect, server):
    page, rival = await visitor(), await connect("Ada")
    await open_home(page, server, "Ada")
    await page.get_by_role("button", name="Quick match").click()
    await expect(page.locator(".searching")).to_contain_text("Looking for racers")
    await rival.request(requests.Queue(preset="beginner"))
    server.clock.skip(5)
    await expect(page.locator(".countdown")).to_be_visible()
    server.clock.skip(5)
    await rival.wait_for_start()
    while not rival.game.cleared:
        await rival.play(rival.game.legal_moves()[0])
    await rival.resign()
    await confirm(page, "Resign")
    await expect(page.locator(".standings .tag")).to_have_count(2)
    await expect(page.locator(".standings .yours .loss")).to_have_text(re.compile(r"^−\d+$"))

    await page.goto(f"{server.url}/?profile")
    await expect(page.locator(".totals")).to_contain_text(re.compile(r"Rating: Beginner\d+\?"))
    await page.get_by_role("link", name="Beginner · Rated").click()
    await expect(page.locator(".tile")).to_have_count(2)


async def test_quick_match_leads_back_to_a_rated_race_whose_tab_was_closed(
    visitor, connect, server
):
    page, rival = await visitor(), await connect("Bo")
    await open_home(page, server, "Ada")
    await menu_item(page, "Quick match").click()
    await rival.request(requests.Queue())
    server.clock.skip(5)
    await expect(page.locator(".countdown")).to_be_visible()
    second = await page.context.new_page()
    await second.goto(server.url)
    await second.get_by_role("link", name="Back to the room").wait_for()
    await menu_item(second, "Quick match").click()
    await button(second, "Go on without it").click()
    await expect(second.get_by_text("You are in a rated race in another tab")).to_be_visible()
    await page.close()
    await rival.wait_until(lambda: not all(each.connected for each in rival.view.room.seats))
    await menu_item(second, "Quick match").click()
    await button(second, "Go on without it").click()
    await expect(second.get_by_text("Your rated race is still on")).to_be_visible()
    server.clock.skip(5)
    await wait_for_table(second)


async def test_a_fourth_quick_match_of_the_same_two_says_why_it_is_unrated(
    visitor, connect, server
):
    ada, rival = await connect("Ada"), await connect("Rival")
    for met in range(4):
        for racer in (ada, rival):
            await racer.request(requests.Queue(preset="beginner"))
        server.clock.skip(12)
        for racer in (ada, rival):
            await racer.wait_until(lambda racer=racer: racer.in_room and racer.view.race)
        server.clock.skip(5)
        for racer in (ada, rival):
            await racer.wait_until(lambda racer=racer: racer.racing)
        if met < 3:
            for racer in (ada, rival):
                await racer.resign()
            await ada.wait_for_results()
            for racer in (ada, rival):
                await racer.leave()
    page = await visitor(storage_state=saved_player(server, ada))
    await page.goto(ada.view.room.invite)
    await expect(page.locator(".clock")).to_contain_text("Unrated")
    await rival.resign()
    await confirm(page, "Resign")
    await expect(page.locator(".outcome")).to_contain_text("raced each other too often today")
    await expect(page.locator(".standings .gain, .standings .loss")).to_have_count(0)


async def test_the_queue_says_who_is_here_and_offers_bots_at_once_to_someone_alone(
    visitor, connect, server
):
    page = await visitor()
    await page.goto(server.url)
    await menu_item(page, "Quick match").click()
    await expect(page.locator(".searching")).to_contain_text("Nobody else is here")
    await button(page, "Cancel").click()
    await menu_item(page, "Quick match").click()
    await button(page, "Race bots instead").wait_for()
    await connect("Bo")
    server.clock.skip(16)
    await expect(page.locator(".searching")).to_contain_text("1 other person is online")
    await button(page, "Race bots instead").click()
    await expect(page.locator(".rival .badge")).to_have_text(["Bot"] * 3)


async def test_a_series_keeps_totals_and_names_one_winner(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host, rounds=2)
    await expect(page.locator(".clock")).to_contain_text("Round 1 of 2")
    await play_moves(page, ["8c+5h", "draw", "Th+3d"])
    await host.resign()
    await confirm(page, "Resign")
    await expect(page.locator(".next-round")).to_contain_text("Next round in")
    await button(page, "I'm ready").click()
    await host.ready()
    await expect(page.locator(".clock")).to_contain_text("Round 2 of 2")
    await host.wait_for_start()
    await host.resign()
    await confirm(page, "Resign")
    await expect(page.locator("h1")).to_have_text("You win the series!")
    await expect(page.locator(".series .yours td")).to_have_text(
        ["1", re.compile("^3,"), re.compile("^3,"), "0"]
    )


async def test_the_daily_deal_has_one_try_a_result_to_share_and_opens_the_next_day(visitor, server):
    page = await visitor(permissions=["clipboard-read", "clipboard-write"])
    server.clock.skip(86_400 - server.clock.wall() % 86_400 + 60)  # clear of midnight
    await open_home(page, server, "Ada")
    await page.get_by_role("link", name="Daily deal").click()
    await play_daily(page, server)
    await page.get_by_role("link", name="Pyramid Race").click()
    await page.get_by_role("link", name="Daily deal").click()
    await button(page, "Back to your try").click()
    await wait_for_table(page)
    await page.goto(f"{server.url}/?daily")
    await button(page, "Back to your try").click()
    await confirm(page, "Resign")
    await expect(page.locator(".proof.sealed")).to_be_visible()
    await expect(page.get_by_role("link", name="Replay")).to_have_count(0)

    await page.get_by_role("link", name="See the day's table").click()
    await expect(page.locator(".figures .yours")).to_contain_text("Ada")
    await expect(button(page, "Play today's deal")).to_have_count(0)
    await button(page, "Copy my result").click()
    shared = await page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(r"Pyramid Race · Daily deal [\d-]+\n⬜{7} 0/28\n\S+/\?daily", shared)

    server.clock.skip(86_400)
    await page.goto(f"{server.url}/?daily")
    await expect(page.locator(".streak")).to_contain_text("1 day in a row · Play today")
    await play_daily(page, server)
    await confirm(page, "Resign")
    await page.get_by_role("link", name="See the day's table").click()
    await button(page, "Copy my result").click()
    assert "🔥 2 days in a row\n" in await page.evaluate("navigator.clipboard.readText()")

    await page.get_by_role("link", name="The day before").click()
    await expect(page.locator(".proof.ok")).to_be_visible()
    await page.get_by_role("link", name="Ada").click()
    await expect(page.locator(".transport")).to_be_visible()


async def test_a_page_that_sleeps_across_midnight_spends_no_try(visitor, server):
    page = await visitor()
    server.clock.skip(86_400 - server.clock.wall() % 86_400 + 86_400 - 50)
    await page.goto(f"{server.url}/?daily")
    day = await page.locator("h2").first.inner_text()
    await play_daily(page, server)
    own_try = page.url
    await page.goto(f"{server.url}/?daily")
    await button(page, "Back to your try").wait_for()

    server.clock.skip(50)  # the page has not noticed
    await button(page, "Back to your try").click()
    await expect(page).to_have_url(own_try)
    await confirm(page, "Resign")
    await page.get_by_role("link", name="See the day's table").click()
    await expect(page.locator("h2").first).to_have_text(day)
    await expect(page.locator(".figures .yours")).to_be_visible()

    await page.get_by_role("link", name="Today").click()
    await button(page, "Play today's deal").wait_for()
    day = await page.locator("h2").first.inner_text()
    await sleep_device(page, server, 86_400)
    await expect(page.locator("h2").first).not_to_have_text(day)
    await page.get_by_role("link", name="The day before").click()
    await expect(page.locator("main")).to_contain_text("is closed, and you did not play it")


async def test_a_day_without_a_deal_says_so_and_leads_to_today(visitor, server):
    page = await visitor()
    for day in ("junk", "9999-12-31", "2020-02-30", "x" * 200):
        await page.goto(f"{server.url}/?daily={day}")
        await expect(page.get_by_role("alert")).to_contain_text("There is no deal for that day")
    await page.get_by_role("link", name="Today").click()
    await button(page, "Play today's deal").wait_for()


async def test_public_rooms_are_listed_as_they_change(visitor, connect, server):
    page, host, hidden = await visitor(), await connect("Host"), await connect("Hidden")
    await page.goto(server.url)
    await hidden.create()
    await host.create(public=True, countdown=0)
    await expect(page.locator(".listed bdi")).to_have_text(["Host"])
    await button(page.locator(".listed"), "Watch").click()
    await button(page, "Take a seat").click()
    await host.wait_until(lambda: len(host.view.room.seats) == 2)

    await host.start()
    await host.wait_until(lambda: host.view.race)
    await host.request(requests.Stop(race=host.view.race.id))
    latecomer = await visitor()
    await latecomer.goto(server.url)
    await expect(latecomer.locator(".listed")).to_contain_text("Results")
    await expect(latecomer.locator(".listed button")).to_have_text(["Join", "Watch"])


@pytest.mark.parametrize("server", [{"private": True}], indirect=True)
async def test_a_private_server_offers_no_public_features(visitor, server):
    page = await visitor()
    await open_home(page, server, "Ada")
    await expect(page.locator(".menu-item b")).to_have_text(
        ["Race bots", "Create a lobby", "Practice", "Host an event"]
    )
    await expect(page.locator(".pages a")).to_have_text(["Your races"])
    for view in ("daily", "daily=junk", "leaderboard"):
        await page.goto(f"{server.url}/?{view}")
        await expect(page.locator("main")).to_have_text(re.compile("is private.*invite.Home$"))
