"""The one-press ways in: the guided deal, practice, bots and an event."""

import re

import pytest
from playwright.async_api import expect

from pyramid_race.coach import hint
from pyramid_race.protocol import requests
from tests.browser.clicking import SEED, button, play_moves, wait_for_table
from tests.browser.pages import menu_item, open_home, play_out, saved_player

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def look_in(page, client):
    """The room that the page has entered, as a spectator sees it."""
    await page.wait_for_url("**/r/*")
    await client.join(page.url, watch=True)
    return client.view.room


async def test_a_first_visit_offers_the_guided_deal_and_an_easy_race(visitor, connect, server):
    page = await visitor()
    await page.goto(server.url)
    await page.get_by_role("link", name="Learn in 30 seconds").click()
    await page.locator(".table").wait_for()
    await page.go_back()
    await button(page, "Skip").click()
    await page.reload()
    await menu_item(page, "Race bots").wait_for()
    await expect(page.locator(".offer")).to_have_count(0)

    await menu_item(page, "Race bots").click()
    await page.locator(".countdown").wait_for()
    room = await look_in(page, await connect("Bo"))
    assert (room.options.deals, room.options.retry) == ("easy", True)
    assert [seat.level for seat in room.seats] == [None, "easy", "easy", "easy"]


async def test_a_win_is_a_personal_best_and_ends_the_easy_deals(visitor, connect, server):
    ada = await connect("Ada")
    invite = await ada.create(countdown=0)
    await ada.start()
    await ada.wait_for_start()
    while (move := hint(ada.game).move) in ("draw", "redeal") or ada.game.cleared < 27:
        server.clock.skip(1)  # as slowly as a person
        await ada.play(move)
    page = await visitor(storage_state=saved_player(server, ada))
    await page.goto(invite)
    await play_moves(page, [move])
    await page.locator("main.results").wait_for()
    await page.get_by_role("link", name="Pyramid Race").click()
    await page.get_by_role("link", name="Your races").click()
    await expect(page.locator("section", has_text="Personal bests")).to_contain_text(
        re.compile(r"Beginner\d:\d\d")
    )
    await page.go_back()
    await menu_item(page, "Race bots").click()
    assert (await look_in(page, await connect("Bo"))).options.deals == "no_guess"


async def test_a_first_time_visitor_who_reloads_a_ghost_race_is_back_in_it(
    visitor, connect, server
):
    page, ada = await visitor(), await connect("Ada")
    await ada.create(seed=SEED, countdown=0)
    await ada.start()
    await play_out(ada, ["8c+5h"])
    await ada.resign()
    await ada.wait_until(lambda: ada.view.results)
    await page.goto(f"{server.url}/races/{ada.view.race.id}")
    await button(page, "Race this deal").click()
    await page.locator(".countdown").wait_for()
    await page.reload()
    server.clock.skip(3)
    await wait_for_table(page)


async def test_practice_is_one_press(visitor, connect, server):
    page = await visitor()
    await page.goto(server.url)
    await menu_item(page, "Practice").click()
    await wait_for_table(page)
    options = (await look_in(page, await connect("Bo"))).options
    assert (options.players, options.undo, options.hints, options.retry) == (1, True, True, True)


async def test_an_event_shows_its_qr_code_in_three_presses_and_its_invite_names_it(
    visitor, connect, server
):
    page, guest = await visitor(), await visitor()
    await open_home(page, server, "Ayşe")
    await menu_item(page, "Host an event").click()
    await page.get_by_label("Title").fill("<b>Friday</b> Cup")
    await page.get_by_role("radio", name="Knockout").click()
    await button(page, "Open the event").click()
    await expect(page.locator(".qr")).to_be_in_viewport()
    await page.reload()  # which must not seat the host
    await page.locator(".qr").wait_for()
    room = await look_in(page, await connect("Bo"))
    options = room.options
    assert (room.seats, options.start_by, options.players) == ([], "host", 1000)
    assert (options.rounds, options.format, options.finish_window) == (3, "knockout", 60)

    await guest.goto(page.url)
    await expect(guest.locator("h1")).to_have_text("<b>Friday</b> Cup")
    await expect(guest.locator("main")).to_contain_text("Ayşe\u2069 invites you")

    projector = await page.context.new_page()
    await projector.goto(f"{page.url}?projector")
    await expect(projector.locator(".qr")).to_be_visible()
    await button(guest, "Join").click()
    await button(page, "Start the race").click()
    await expect(guest.locator(".countdown")).to_be_visible()


async def test_whoever_beats_the_bots_is_offered_a_harder_race(visitor, connect, server):
    ada, spectator = await connect("Ada"), await connect("Bo")
    invite = await ada.create(countdown=0, deals="easy", players=2)
    await ada.request(requests.AddBot(level="easy"))
    await ada.start()
    await spectator.join(invite, watch=True)
    page = await visitor(storage_state=saved_player(server, ada))
    for offer in ("Step up to a Fair deal", "Step up to Medium bots"):
        await page.goto("about:blank")
        await ada.join(invite)
        await ada.wait_until(lambda: ada.racing)
        while ada.racing:
            await ada.play(hint(ada.game).move)
        await page.goto(invite)
        await button(page, "See the results").click()
        await expect(page.locator("h1")).to_have_text("You win!")
        await button(page, offer).click()
        await wait_for_table(page)
    await spectator.wait_until(lambda: spectator.view.room.seats[-1].level == "medium")
    assert (spectator.view.room.options.deals, len(spectator.view.room.seats)) == ("no_guess", 2)
