"""Staying the same player: across devices, tabs, cleared storage and versions."""

import json
import re

import pytest
from playwright.async_api import expect

from pyramid_race.protocol import requests
from tests.browser.clicking import accept_invite, button, play_moves, wait_for_table
from tests.browser.pages import confirm, open_home, saved_player, server_has, start_race

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def open_profile(page, server):
    """Returns its heading: the player's name and tag."""
    await page.goto(f"{server.url}/?profile")
    await page.locator("h1 .tag").wait_for()
    return await page.locator("h1").inner_text()


async def enter_code(page, code):
    await page.get_by_label("a code from your other device").fill(code)
    await page.keyboard.press("Enter")


async def link(page, other, server):
    """Makes the other page the same player, and leaves both at the profile."""
    identity = await open_profile(page, server)
    await button(page, "Get a code").click()
    await open_profile(other, server)
    await enter_code(other, (await page.locator(".secret").inner_text()).lower())
    await expect(other.locator("h1")).to_have_text(identity)
    return identity


async def stored(page):
    return await page.evaluate("JSON.stringify(localStorage)")


async def test_a_linked_device_follows_at_once_and_keeps_nothing_of_a_deleted_player(
    visitor, connect, server
):
    laptop, phone, tablet = await visitor(), await visitor(), await visitor()
    await open_home(laptop, server, "Ada")
    await link(laptop, phone, server)
    await expect(laptop.locator(".secret")).to_have_count(0)
    await link(laptop, tablet, server)
    await tablet.goto("about:blank")

    await laptop.get_by_label("Your name").fill("Ada Lovelace")
    await button(laptop, "Rename").click()
    await expect(phone.get_by_label("Your name")).to_have_value("Ada Lovelace")

    await confirm(laptop, "Delete my data")
    await tablet.goto(server.url)
    for page in (laptop, phone, tablet):
        await expect(page.locator(".toast")).to_contain_text("deleted")
        await expect(page.get_by_label("Your name")).to_have_value("")
        assert "Ada" not in await stored(page)
    assert "Ada" not in await open_profile(tablet, server)


async def test_a_new_player_replaces_the_old_in_every_tab_and_a_recovery_key_brings_them_back(
    visitor, connect, server
):
    page = await visitor()
    await open_home(page, server, "Ada")
    ada = await open_profile(page, server)
    await button(page, "Get a recovery key").click()
    replaced = await page.locator(".secret").inner_text()
    await page.reload()
    await confirm(page, "Replace the key")
    async with page.expect_download() as saving:
        await button(page, "Save as a file").click()
    text = (await (await saving.value).path()).read_text()
    key = re.search(r"(\w{4}-){5}\w{4}", text)[0]

    tab = await page.context.new_page()
    await open_profile(tab, server)
    await button(page, "Not you? New player").click()
    await button(page, "New player").click()
    # A tab that sees the new token before its connection closes stays on the profile.
    await tab.get_by_role("link", name="Pyramid Race").click()
    for each in (page, tab):
        await expect(each.get_by_label("Your name")).to_have_value("")
    await start_race(page, await connect("Host"), watch=True)
    await play_moves(page, ["8c+5h"])
    await confirm(page, "Resign")
    await page.locator("main.results").wait_for()
    await page.get_by_role("link", name="Pyramid Race").click()
    await button(page, "Leave").click()
    await button(page, "Leave the room").click()
    newcomer = await open_profile(page, server)
    await tab.get_by_role("link", name="Your races").click()
    await expect(tab.locator("h1")).to_have_text(newcomer)
    assert newcomer != ada

    for code in (replaced, key):
        await enter_code(page, code)
        await expect(page.locator("dialog")).to_contain_text("with 1 race in their history")
        await button(page, "Replace this player").click()
        if code == replaced:
            await expect(page.locator(".toast")).to_contain_text("wrong, used or expired")
    for each in (page, tab):
        await expect(each.locator("h1")).to_have_text(ada)


async def test_the_cookie_brings_back_a_player_whose_storage_was_cleared(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await page.evaluate("localStorage.clear()")
    await page.reload()
    await play_moves(page, ["8c+5h"])
    await server_has(host, 2, 2)
    assert "Ada" in await stored(page)


async def test_a_token_that_was_saved_before_there_were_cookies_still_counts(
    visitor, connect, server
):
    ada = await connect("Ada")
    page = await visitor(storage_state=saved_player(server, ada))
    assert await open_profile(page, server) == f"Ada#{ada.welcome.player.tag}"


@pytest.mark.parametrize(
    ("cookies", "warning"), [(True, "Only a cookie remembers"), (False, "you lose your seat")]
)
async def test_a_browser_that_bars_storage_says_so_and_can_still_race(
    visitor, connect, cookies, warning
):
    page, host = await visitor(), await connect("Host")
    await page.add_init_script(
        f"""Object.defineProperty(window, "localStorage", {{ get() {{ throw new Error(); }} }});
        Object.defineProperty(navigator, "cookieEnabled", {{ value: {json.dumps(cookies)} }});"""
    )
    invite = await host.create(countdown=0)
    await page.goto(invite)
    await expect(page.locator(".caution")).to_contain_text(warning)
    await page.get_by_label("Your name").fill("Ada")
    await button(page, "Join").click()
    await host.wait_until(lambda: len(host.view.room.seats) == 2)
    await host.start()
    await wait_for_table(page)
    if cookies:
        await page.reload()
        await wait_for_table(page)


async def test_renaming_after_the_host_gave_another_name_says_why_the_room_shows_that(
    visitor, connect
):
    page, host = await visitor(), await connect("Host")
    await accept_invite(page, await host.create(), "Rude")
    await host.wait_until(lambda: len(host.view.room.seats) == 2)
    await host.request(requests.ReplaceName(player=host.view.room.seats[1].player, name="Guest 1"))
    await page.get_by_role("link", name="Pyramid Race").click()
    await page.get_by_label("Your name").fill("Ada")
    await page.keyboard.press("Enter")
    await expect(page.locator(".toast")).to_contain_text("still shows you as \u2068Guest 1")
