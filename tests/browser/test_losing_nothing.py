"""No press, key or change of screen takes away what someone has or did."""

import time

import pytest
from playwright.async_api import expect

from tests.browser.clicking import SEED, accept_invite, button, play_moves, wait_for_table
from tests.browser.pages import confirm, expect_moves, menu_item, server_has, start_race

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def decline(page, question):
    await expect(page.locator("dialog")).to_contain_text(question)
    await button(page, "Cancel").click()


async def test_every_way_out_of_a_race_asks_first(visitor, connect, server):
    page, host, other = await visitor(), await connect("Host"), await connect("Other")
    elsewhere = await other.create()
    invite = await start_race(page, host)
    await page.get_by_role("link", name="Pyramid Race").click()
    for way in ("Race bots", "Create a lobby", "Quick match", "Practice"):
        await menu_item(page, way).click()
        await decline(page, "You are still in a race")
    await button(page, "Not you? New player").click()
    await decline(page, "You are still in a race")
    await page.get_by_role("link", name="Daily deal").click()
    await button(page, "Play today's deal").click()
    await decline(page, "You are still in a race")
    await page.go_back()
    await page.get_by_label("Have an invite code?").fill(f"Come to {elsewhere}, now!")
    await page.keyboard.press("Enter")
    await decline(page, "You are still in a race")
    await expect(page).to_have_url(invite)
    await page.go_back()
    await decline(page, "You are still in a race")
    await play_moves(page, ["8c+5h"])
    await server_has(host, 2, 2)

    await page.go_back()
    await button(page, "Leave the race").click()
    await other.wait_until(lambda: len(other.view.room.seats) == 2)
    await page.get_by_role("link", name="Pyramid Race").click()
    await menu_item(page, "Practice").click()
    await decline(page, "You have a place in a room")


async def test_a_page_opened_afresh_in_mid_race_offers_the_way_back(visitor, connect, server):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await page.goto(server.url)
    await expect(page.locator(".offer")).to_contain_text("You have a place in a room")
    await menu_item(page, "Practice").click()
    await decline(page, "perhaps in a race")
    other = await connect("Other")
    await page.goto(await other.create())
    await decline(page, "perhaps in a race")
    await page.locator(".offer a").click()
    await play_moves(page, ["8c+5h"])
    await server_has(host, 2, 2)
    assert len(other.view.room.seats) == 1


async def test_a_page_opened_afresh_does_not_ask_about_a_finished_practice(visitor, server):
    page = await visitor()
    await page.goto(server.url)
    await menu_item(page, "Practice").click()
    await wait_for_table(page)
    await confirm(page, "Resign")
    await expect(page.locator("h1")).to_have_text("You resigned.")
    await expect(page.locator(".chat, a[download]")).to_have_count(0)
    await page.goto(f"{server.url}/?daily")
    await button(page, "Play today's deal").click()
    await page.locator(".countdown").wait_for()
    server.clock.skip(5)
    await play_moves(page, ["draw"])
    await confirm(page, "Resign")
    await expect(page.locator(".outcome")).to_contain_text("opens once the day is over")


async def test_a_leave_made_offline_reaches_the_room(visitor, connect, server, proxy):
    page, host = await visitor(failed_requests=True), await connect("Host")
    await accept_invite(page, (await host.create()).replace(server.url, proxy.url), "Ada")
    await host.wait_until(lambda: len(host.view.room.seats) == 2)
    proxy.down = True
    proxy.cut()
    await page.get_by_role("link", name="Pyramid Race").click()
    await button(page, "Leave").click()
    await button(page, "Leave the room").click()
    proxy.down = False
    await page.evaluate("dispatchEvent(new Event('online'))")
    await host.wait_until(lambda: len(host.view.room.seats) == 1)
    await expect(page.locator(".signal.connected")).to_be_visible()
    await expect(page.get_by_role("link", name="Back to the room")).to_have_count(0)


async def test_a_sentence_cut_off_by_the_start_plays_no_move_and_is_kept(visitor, connect):
    page, host = await visitor(viewport={"width": 360, "height": 640}), await connect("Host")
    await accept_invite(page, await host.create(seed=SEED, countdown=0), "Ada")
    await page.get_by_label("Write a message").press_sequentially("good luck, ")
    await host.start()
    await wait_for_table(page)
    await page.keyboard.type("dad and kid")
    await page.keyboard.press("Escape")
    await page.keyboard.press("d")
    await expect_moves(page, 1)
    await host.resign()
    await button(page, "Resign").click()
    await page.locator("dialog .danger").click()
    await expect(page.get_by_label("Write a message")).to_have_value("good luck, dad and kid")


@pytest.mark.parametrize("pointer", ["mouse", "touch"])
async def test_the_second_press_of_a_double_one_does_not_press_what_came_under_it(
    visitor, server, pointer
):
    page = await visitor()
    await page.goto(server.url)
    await menu_item(page, "Quick match").click()
    await button(page, "Race bots instead").wait_for()
    box = await button(page, "Cancel").bounding_box()
    spot = {"x": box["x"] + 20, "y": box["y"] + 20}
    if pointer == "touch":
        await page.evaluate(
            """addEventListener("mouseup", () => {
                dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch" }));
            })"""
        )
    devtools, start = await page.context.new_cdp_session(page), time.time()

    async def click(count):
        """With its own time stamp, so that a slow machine still makes a double click."""
        event = spot | {"button": "left", "clickCount": count, "timestamp": start + count / 10}
        if pointer == "touch":  # as in Safari, which counts every tap as a first
            event["clickCount"] = 1
        for kind in ("mousePressed", "mouseReleased"):
            await devtools.send("Input.dispatchMouseEvent", event | {"type": kind})

    await click(1)
    await menu_item(page, "Practice").wait_for()
    await page.evaluate("addEventListener('click', () => (window.pressed = true))")
    assert await page.evaluate(
        "({x, y}) => !!document.elementFromPoint(x, y).closest('button')", spot
    )
    await click(2)
    assert not await page.evaluate("window.pressed")


async def test_a_waiting_page_stays_awake_and_a_hidden_one_calls_its_racer_back(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await page.add_init_script(
        """window.locks = 0;
        navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });"""
    )
    hide = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }"""
    await accept_invite(page, await host.create(countdown=60), "Ada")
    assert await page.evaluate("locks") == 1
    await page.evaluate(hide, True)
    await host.start()
    await expect(page).to_have_title("▶ Your race is starting · Pyramid Race")
    assert await page.evaluate("locks") == 0
    await page.evaluate(hide, False)
    assert "▶" not in await page.title()
    assert await page.evaluate("locks") == 1


@pytest.mark.parametrize("size", [(320, 568), (667, 320)])
async def test_notices_cover_no_control_and_tell_a_lone_racer_of_the_minute(
    visitor, connect, server, proxy, size
):
    page = await visitor(viewport={"width": size[0], "height": size[1]}, failed_requests=True)
    host = await connect("Host")

    async def covered(selector, words):
        return await page.locator(selector, has_text=words).evaluate(
            """(notice) => {
                const a = notice.getBoundingClientRect();
                return [...document.querySelectorAll("main :is(button, a, input, .card)")]
                    .filter((element) => {
                        const b = element.getBoundingClientRect();
                        return a.left < b.right && b.left < a.right
                            && a.top < b.bottom && b.top < a.bottom;
                    })
                    .map((element) => element.outerHTML);
            }"""
        )

    invite = await host.create(watch=True, countdown=0)
    await accept_invite(page, invite.replace(server.url, proxy.url), "Ada")
    await button(page, "Copy link").click()
    assert await covered(".toast", "Copied") == []
    await host.start()
    await wait_for_table(page)
    proxy.down = True
    proxy.cut()
    # Ada races alone, so the race would not wait for her.
    assert await covered(".banner", "After a minute away") == []
