"""Getting into a room, and what people do there between races."""

import pytest
from playwright.async_api import expect

from pyramid_race.game import Game
from pyramid_race.protocol import requests
from tests.browser.clicking import SEED, accept_invite, button, play_moves, wait_for_table
from tests.browser.pages import PHONE, confirm, overflow, play_out, start_race

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAMES = [
    "İpek Işık ş",
    "金字塔纸牌高手",
    "👩‍👩‍👧 🎉",
    "مريم عبد الله",
    "<script>alert(1)</script>",
    "[bold]\x1b[31m",
    "W" * 32,
]


async def test_any_name_or_chat_line_is_shown_whole_as_text(visitor, connect):
    page, host = await visitor(**PHONE), await connect("Host")
    invite = await host.create(watch=True, countdown=0)
    await accept_invite(page, invite, "Ada")
    for name in NAMES:
        guest = await connect(name)
        await guest.join(invite)
        await guest.say(name * 4)
    shown = [name.replace("\x1b", "␛") for name in NAMES]
    await expect(page.locator(".people").first.locator("bdi")).to_have_text(["Ada", *shown])
    await expect(page.locator(".log p > bdi")).to_have_text([name * 4 for name in shown])
    assert (await overflow(page))[0] == 0

    await host.start()
    await wait_for_table(page)
    assert await overflow(page) == [0, 0]
    await host.request(requests.Stop(race=host.view.race.id))
    await expect(page.locator(".standings bdi")).to_have_text(["Ada", *shown])
    assert (await overflow(page))[0] == 0
    assert await page.locator("#app script").count() == 0


async def test_an_invite_opens_however_typed_and_a_wrong_one_has_a_way_on(visitor, connect, server):
    page, host = await visitor(), await connect("Host")
    await host.create(players=1, countdown=0)
    code = host.view.room.code
    await accept_invite(page, f"{server.url}/r/nothing", "Ada")
    await expect(page.locator("h1")).to_contain_text("No room has that code")
    await page.get_by_role("link", name="Home").click()

    await page.get_by_label("Have an invite code?").fill(f" {code[:3]} {code[3:]} ".lower())
    await page.keyboard.press("Enter")
    await expect(page.locator(".next-step")).to_contain_text("The next free seat is yours")
    await expect(page.locator(".invite")).to_contain_text("this computer only")
    await page.wait_for_function("() => document.querySelector('img.qr').naturalWidth")

    await host.start()
    await host.wait_for_start()
    await host.resign()
    await page.goto(f"{server.url}/r/{code[:4]}%20{code[4:]}".lower())
    await expect(page.locator(".standings")).to_contain_text("Resigned")
    await button(page, "Only watch").wait_for()


async def test_results_stay_until_one_moves_on_from_anothers_rematch(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await host.resign()
    await confirm(page, "Resign")
    await host.wait_for_results()
    await host.rematch()
    await expect(page.locator("main.results")).to_contain_text("The lobby is open for a rematch")
    await button(page, "Rematch").click()
    await expect(button(page, "I'm ready")).to_have_attribute("aria-pressed", "true")


async def test_the_host_sets_options_and_is_told_about_a_deal(visitor, server):
    page = await visitor()
    await page.goto(server.url)
    await page.get_by_role("button", name="Create a lobby").click()
    await page.get_by_label("Bot level").select_option("perfect")
    await button(page, "Add a bot").click()
    await expect(page.locator(".person").nth(1)).to_contain_text("Perfect")
    await button(page, "Change").click()
    dialog, deck = page.locator("dialog"), Game.from_seed("giza").deck
    await page.get_by_label("Deck").fill(" ".join([*deck[:-1], "Xx"]))
    await page.keyboard.press("Enter")
    await expect(dialog.locator(".toast")).to_contain_text("Xx")
    await page.get_by_label("Deck").fill(" ".join(deck))
    await page.keyboard.press("Enter")
    await expect(dialog).to_contain_text("This deal cannot be won")
    await page.get_by_role("radio", name="All cards").click()
    await expect(page.get_by_role("radio", name="Classic")).to_be_checked()
    await page.get_by_label("Time limit").select_option("2 minutes")
    await page.keyboard.press("Escape")
    await expect(page.locator(".rules")).to_contain_text("The time limit is 2 minutes.")


async def test_keeping_order(visitor, connect, server):
    page, late, rude = await visitor(), await visitor(), await connect("Rude")
    await page.goto(server.url)
    await page.get_by_role("button", name="Create a lobby").click()
    await page.locator("main.lobby").wait_for()
    await rude.join(page.url)
    await rude.say("boo")

    await page.get_by_role("button", name="More about").nth(1).click()
    await page.get_by_label("Replace name").fill("Pupil")
    await page.keyboard.press("Enter")
    await expect(page.locator(".log")).to_have_text("Pupil boo")
    await page.locator(".speaker").click()
    await button(page, "Mute").click()
    await page.reload()
    await expect(page.locator(".person").nth(1)).to_contain_text("Muted")
    await expect(page.locator(".log")).to_be_empty()

    await button(page, "Turn chat off").click()
    await expect(page.locator(".chat")).to_contain_text("The host turned chat off.")
    await button(page, "Lock the room").click()
    await button(page, "Unlock the room").wait_for()
    await accept_invite(late, page.url, "Late")
    await expect(late.locator("h1")).to_have_text("The host has locked this room.")
    await page.get_by_role("button", name="More about").nth(1).click()
    await confirm(page, "Remove from the room")
    await rude.wait_until(lambda: rude.removed)


async def test_the_projector_takes_no_seat_and_shows_cards_only_if_asked(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await accept_invite(page, await host.create(seed=SEED, countdown=0), "Ada")
    async with page.context.expect_page() as opened:
        await page.get_by_role("link", name="Projector").click()
    projector = await opened.value
    await expect(projector.locator(".roster li")).to_have_text(["Host", "Ada"])
    await host.start()
    await play_moves(page, ["8c+5h"])
    await expect(projector.locator(".tile").first).to_contain_text("Ada2/28")
    assert await projector.locator(".card").count() == 0
    await button(projector, "Show cards").click()
    await expect(projector.locator(".in-pyramid")).to_have_count(28 + 26)


@pytest.mark.parametrize(("spectate", "faces"), [("guarded", ["??"]), ("off", [])])
async def test_a_spectator_is_shown_only_what_the_room_allows(visitor, connect, spectate, faces):
    page, host, rival = await visitor(), await connect("Host"), await connect("Rival")
    invite = await host.create(seed=SEED, countdown=0, spectate=spectate)
    await rival.join(invite)
    await host.start()
    await play_out(host, ["8c+5h", "draw"])
    await accept_invite(page, f"{invite}?watch", "Sam")
    await expect(page.locator(".tile .cleared")).to_have_text(["2/28", "0/28"])
    waste = page.locator(".in-waste")
    assert await waste.evaluate_all("cards => cards.map(card => card.dataset.card)") == faces


async def test_a_hundred_racers_can_be_watched_and_picked_from(visitor, connect):
    page, host = await visitor(), await connect("Host")
    invite = await host.create(seed=SEED, countdown=0, players=100, watch=True)
    for number in range(100):
        last = await connect(f"Racer {number}")
        await last.join(invite)
    await accept_invite(page, invite, "Sam")
    await host.start()
    await play_out(last, ["8c+5h"])
    await expect(page.locator(".tile")).to_have_count(100)
    await expect(page.locator(".tile").first).to_contain_text("Racer 99")
    await page.locator(".tile").first.get_by_role("button").click()
    await expect(page.locator(".in-pyramid")).to_have_count(26)
    assert await overflow(page) == [0, 0]
