"""Slow links, lost links, reloads, second tabs, wrong clocks, and other addresses."""

import re
import time

import pytest
from playwright.async_api import expect

from tests.browser.clicking import (
    accept_invite,
    button,
    card,
    play_moves,
    race_by_clicks,
    wait_for_table,
)
from tests.browser.pages import (
    HOME_NETWORK,
    confirm,
    expect_moves,
    server_has,
    sleep_device,
    start_race,
)
from tests.proxy import Proxy

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def seconds_left(page):
    minutes, seconds = (await page.locator(".clock b").inner_text()).split(":")
    return 60 * int(minutes) + int(seconds)


async def expect_clock_of(page, client):
    def left():
        return 300 - client.view.race_time_ms() / 1000

    before, shown, after = left(), await seconds_left(page), left()
    assert after - 2 <= shown <= before + 4


async def expect_manifest(page, root):
    """As Chromium reads it: it starts at the root, and its icons have the sizes that it states."""
    devtools = await page.context.new_cdp_session(page)
    read = await devtools.send("Page.getAppManifest")
    manifest = read["manifest"]
    assert (read["errors"], manifest["startUrl"], manifest["scope"]) == ([], root, root)
    sizes = await page.evaluate(
        """(icons) => Promise.all(icons.map(async ({ url }) => {
            const image = Object.assign(new Image(), { src: url });
            await image.decode();
            return `${image.width}x${image.height}`;
        }))""",
        manifest["icons"],
    )
    assert sizes == [icon["sizes"] for icon in manifest["icons"]] == ["192x192", "512x512"]


async def test_with_150_ms_of_delay_a_removal_shows_in_the_next_frame(visitor, connect, proxy):
    page, host = await visitor(reduced_motion="no-preference"), await connect("Host")
    await start_race(page, host, through=proxy.url)
    proxy.delay = 0.15
    await card(page, "8c").click()
    await page.evaluate(
        """() => addEventListener("click", () => {
            window.nextFrame = new Promise((resolve) => requestAnimationFrame(() => resolve(
                [...document.querySelectorAll(".in-foundation")].map((card) => card.dataset.card)
            )));
        })"""
    )
    await card(page, "5h").click()
    assert await page.evaluate("nextFrame") == ["8c", "5h"]
    await server_has(host, 2, 2)


async def test_a_reload_keeps_seat_game_and_clock(visitor, connect, server):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await play_moves(page, ["8c+5h", "draw"])
    await wait_for_table(page)
    server.clock.skip(100)
    await page.reload()
    await expect_moves(page, 2)
    assert 140 < await seconds_left(page) <= 200
    await play_moves(page, ["Th+3d"])
    await server_has(host, 2, 3)


async def test_it_says_that_the_network_is_lost_and_moves_made_meanwhile_count_once(
    visitor, connect, proxy
):
    page, host = await visitor(failed_requests=True), await connect("Host")
    await start_race(page, host, through=proxy.url)
    proxy.freeze()  # only the heartbeat can notice this
    await play_moves(page, ["8c+5h"])
    await expect(page.locator(".link-state")).to_have_text("Connection lost. Reconnecting…")
    proxy.down = True
    proxy.cut()
    await play_moves(page, ["draw"])
    proxy.down = False
    proxy.thaw()
    await page.evaluate("dispatchEvent(new Event('online'))")
    await expect(page.locator(".link-state")).to_be_empty()
    await play_moves(page, ["Th+3d"])
    await server_has(host, 2, 3)
    await page.reload()
    await expect_moves(page, 3)


async def test_after_the_device_has_slept_the_clock_is_fetched_anew(visitor, connect, server):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await sleep_device(page, server, 120)
    await expect(page.locator(".clock b")).to_have_text(re.compile(r"^(3:00|2:\d\d)$"))


async def test_a_second_tab_takes_the_seat_and_the_first_says_so(visitor, connect):
    first, host = await visitor(), await connect("Host")
    invite = await start_race(first, host)
    await play_moves(first, ["8c+5h"])
    await server_has(host, 2, 2)
    second = await first.context.new_page()
    await second.goto(invite)
    await expect(first.locator("h1")).to_contain_text("in another tab")
    await play_moves(second, ["draw", "Th+3d"])
    await server_has(host, 2, 3)
    assert len(host.view.room.seats) == 2
    await button(first, "Continue here").click()
    await expect_moves(first, 3)
    await expect(second.locator("h1")).to_contain_text("in another tab")


async def test_a_device_clock_that_is_an_hour_wrong_changes_nothing(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await page.clock.set_system_time(time.time() + 3600)
    await accept_invite(page, await host.create(countdown=2), "Ada")
    assert await page.evaluate("Date.now()") / 1000 > time.time() + 3500
    await host.start()
    await expect(page.locator(".countdown")).to_have_text(re.compile("^[12]$"))
    await wait_for_table(page)
    await expect_clock_of(page, host)


async def test_going_home_in_mid_race_gives_nothing_up(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await page.get_by_role("link", name="Pyramid Race").click()
    await page.get_by_role("link", name="Back to your race").click()
    await play_moves(page, ["8c+5h"])
    await server_has(host, 2, 2)


async def test_a_race_under_a_sub_path_on_plain_http_checks_the_commitment(visitor, server):
    page = await visitor()
    async with Proxy(server.url, prefix="/games/pyramid") as proxy:
        await race_by_clicks(page, proxy.url.replace("127.0.0.1", HOME_NETWORK) + "/")
        assert await page.evaluate("crypto.subtle") is None
        await page.get_by_role("link", name="Replay").click()
        await page.reload()
        await expect(page.locator(".transport")).to_be_visible()
        await expect_manifest(page, page.url.partition("races/")[0])
        await page.close()


async def test_an_invite_is_copied_without_a_clipboard_api_and_names_the_pages_address(
    visitor, server
):
    page = await visitor()
    await page.goto(server.url.replace("127.0.0.1", HOME_NETWORK))
    await page.get_by_role("button", name="Create a lobby").click()
    await button(page, "Copy link").click()
    assert await page.evaluate("navigator.clipboard") is None
    await page.get_by_label("Write a message").press("ControlOrMeta+v")
    await expect(page.get_by_label("Write a message")).to_have_value(page.url)
    await expect(page.locator(".invite")).not_to_contain_text("this computer only")


async def test_a_server_that_reveals_another_deck_is_called_out(visitor, connect):
    page, host = await visitor(), await connect("Host")

    def tamper(socket):
        socket.connect_to_server().on_message(
            lambda text: socket.send(text.replace('"salt":"', '"salt":"0'))
        )

    await page.route_web_socket("**/ws", tamper)
    await start_race(page, host, watch=True)
    await confirm(page, "Resign")
    await expect(page.locator(".proof.bad")).to_contain_text("do not match")


async def test_the_first_load_is_under_150_kib_and_all_from_this_server(visitor, server):
    page = await visitor()
    async with page.expect_request_finished(lambda request: request.url.endswith("later.js")):
        await page.goto(server.url)
    await expect(page.locator(".signal.connected")).to_be_visible()
    loads = await page.evaluate(
        """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
            .map((load) => [load.name, load.transferSize])"""
    )
    assert all(url.startswith(server.url) for url, _ in loads)
    assert all(size for url, size in loads if not url.endswith("icon.svg"))  # the tab fetches that
    assert sum(size for _, size in loads) < 150 * 1024
    first = await page.request.get(next(url for url, _ in loads if url.endswith("main.js")))
    screens = re.findall(r"function (home|race|lobby|results)Screen", await first.text())
    assert screens == ["home"]


async def test_an_upgraded_server_reloads_the_page_once_the_race_is_over(
    visitor, connect, server, proxy
):
    page, host = await visitor(failed_requests=True), await connect("Host")
    await start_race(page, host, through=proxy.url, watch=True)
    await page.evaluate("window.stale = true")
    object.__setattr__(server.services, "client_version", "upgraded")  # as a restart would
    proxy.down = True
    proxy.cut()
    await expect(page.locator(".link-state")).not_to_be_empty()
    proxy.down = False
    await page.evaluate("dispatchEvent(new Event('online'))")
    # A tap between the snapshot and its drawing would be ignored.
    await expect(page.locator(".link-state")).to_be_empty()
    await play_moves(page, ["8c+5h"])
    await server_has(host, 1, 2)
    assert await page.evaluate("window.stale")
    async with page.expect_event("load"):
        await confirm(page, "Resign")
    await expect(page.locator("main.results")).to_be_visible()
    assert not await page.evaluate("window.stale")
