"""What the race screen says: to a newcomer, to someone who is stuck, and to a crowd."""

import pytest
from playwright.async_api import expect

from pyramid_race.game import Game
from pyramid_race.protocol import requests
from pyramid_race.rules import Rules
from tests.browser.clicking import SEED, accept_invite, button, card, play_moves, wait_for_table
from tests.browser.pages import (
    PHONE,
    expect_moves,
    overflow,
    play_out,
    serious_findings,
    server_has,
    start_race,
)

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}

# The text that is smaller than 11 px, cut short or off the screen.
UNREADABLE = """() => [...document.querySelectorAll("main *")].filter((element) => {
    const hasText = [...element.childNodes].some((node) => node.nodeValue?.trim());
    if (!hasText || !element.checkVisibility() || element.closest("svg, .spoken")) return false;
    const text = document.createRange();
    text.selectNodeContents(element);
    const { left, right, bottom } = text.getBoundingClientRect();
    const { fontSize, overflowX } = getComputedStyle(element);
    const mustFit = overflowX === "hidden" || element.matches("button");
    return parseFloat(fontSize) < 11
        || (mustFit && element.scrollWidth > element.clientWidth + 1)
        || left < 0 || right > innerWidth || bottom > innerHeight;
}).map((element) => element.textContent)"""


async def marked(page, kind):
    cards = page.locator(f".card[data-mark={kind}]")
    return set(await cards.evaluate_all("(cards) => cards.map((card) => card.dataset.card)"))


async def test_the_guided_deal_teaches_offline_and_explains_wrong_taps(visitor, server):
    page = await visitor(**SMALL_PHONE, failed_requests=True)
    await page.goto(f"{server.url}/?learn")
    await expect(page.locator("h1")).to_have_text("Make 13")
    await page.context.set_offline(True)
    assert await serious_findings(page) == []
    await page.locator("button.stock").tap()
    await expect(page.locator(".prompt")).to_have_text("Start with the glowing cards.")
    await page.locator("[data-card='4d']").tap(position={"x": 14, "y": 14}, force=True)
    await expect(page.locator(".prompt")).to_have_text("That card is still covered.")
    for move in ("7c+6h", "Kd", "9c+4d", "draw", "Qs+Ah"):
        assert await page.evaluate(UNREADABLE) == []
        await play_moves(page, [move], touch=True)
    await expect(page.locator("h1")).to_have_text("That is the whole game!")
    await expect(page.locator(".confetti i").first).not_to_be_in_viewport()  # less motion
    await page.context.set_offline(False)
    await button(page, "Let's race").tap()
    await expect(page.locator(".rival .badge")).to_have_text(["Bot"] * 3)
    await expect(page.locator(".reactions")).to_have_count(0)


async def test_a_newcomer_sees_the_pairs_and_why_a_pair_is_wrong(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await play_moves(page, ["6h+Ah"])
    await expect(page.locator(".prompt")).to_have_text("6 + 1 is 7. A 6 needs a 7.")
    await expect(page.locator(".pairs .picked")).to_have_text("A+Q")
    await button(page, "Hide the pairs").click()
    await page.reload()
    await wait_for_table(page)
    await expect(page.locator(".pairs")).to_have_count(0)
    for key, code in (("в", "KeyD"), ("à", "Digit0"), ('"', "Digit3")):
        await page.locator("main").dispatch_event("keydown", {"key": key, "code": code})
        await wait_for_table(page)
    await server_has(host, 2, 1)


async def test_six_fast_taps_on_a_slow_link_are_six_draws(visitor, connect, proxy):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host, through=proxy.url)
    proxy.delay = 0.1
    await page.locator("button.stock").click(click_count=6, delay=75)
    await expect_moves(page, 6)
    await expect(page.locator(".playable.in-waste")).to_have_attribute("data-card", "7d")


async def test_a_dead_end_is_told_at_once_and_the_deal_can_be_tried_again(visitor, connect):
    page, host = await visitor(**PHONE), await connect("Host")
    game, moves = Game.from_seed(SEED, Rules(turn=3, redeals=3)), []
    while legal := game.legal_moves():
        moves.append(legal[0])
        game = game.play(legal[0])
    last_removal = max(at for at, move in enumerate(moves) if move not in ("draw", "redeal"))
    needed = moves[: max(last_removal + 1, moves.index("redeal"))]
    assert "redeal" in moves[len(needed) :]
    await start_race(page, host, turn=3, redeals=3, retry=True)
    await play_moves(page, needed, touch=True)
    offer = page.get_by_role("alert")
    await expect(offer).to_contain_text("No more pairs can be made.")
    await expect(button(offer, "Finish")).to_be_visible()
    await button(offer, "Try again").tap()
    await expect(page.locator(".in-pyramid")).to_have_count(28)
    await page.reload()
    await expect_moves(page, len(needed) + 1)
    await expect(page.locator(".rival.yours .cleared b")).to_have_text(str(game.cleared))

    await play_moves(page, needed, touch=True)
    await button(offer, "Finish").tap()
    await expect(page.locator("main.watch h1")).to_have_text("No more pairs can be made.")
    await expect(page.locator(".tile.yours .state")).to_have_text("Stopped")


async def test_the_coach_hints_and_warns_on_the_cards(visitor, connect):
    page, host = await visitor(**SMALL_PHONE), await connect("Host")
    await start_race(page, host, seed="nile4", hints=True, undo=True, retry=True)
    await play_moves(page, ["Jh+2h", "Jc+2s", "draw", "Td+3d", *["draw"] * 3], touch=True)
    await button(page, "Hint").tap()
    await expect(page.locator(".prompt.hint")).to_contain_text("Leave 9♣")
    await expect(page.locator("button.stock")).to_have_attribute("data-mark", "move")
    await play_moves(page, ["9c+4d", "draw"], touch=True)
    warning = page.locator(".prompt.warning")
    await expect(warning).to_contain_text("was the last card that could free 4♥")
    assert (await marked(page, "mistake"), await marked(page, "reason")) == ({"9c", "4d"}, {"4h"})
    assert await page.evaluate(UNREADABLE) == []
    await button(warning, "Undo").tap()
    await expect(card(page, "9c")).to_be_visible()
    await expect(warning).to_have_count(0)


async def test_a_stopped_race_says_so_and_names_the_moves_that_came_too_late(
    visitor, connect, proxy
):
    page, host = await visitor(failed_requests=True), await connect("Host")
    await start_race(page, host, through=proxy.url)
    proxy.down = True
    proxy.cut()
    await expect(page.locator(".link-state")).not_to_be_empty()
    await play_moves(page, ["8c+5h"])
    await host.request(requests.Stop(race=host.view.race.id))
    proxy.down = False
    await page.evaluate("dispatchEvent(new Event('online'))")
    results = page.locator("main.results")
    await expect(results).to_contain_text("after the race had ended, and do not count: 8♣")
    await expect(results).to_contain_text("The host ended the race.")
    await expect(results).not_to_contain_text("Out of time")


async def test_chat_is_in_reach_keeps_its_draft_and_says_who_sees_it(visitor, connect):
    laptop, phone, host = await visitor(), await visitor(**PHONE), await connect("Host")
    invite = await host.create(seed=SEED, countdown=0, players=3)
    await accept_invite(laptop, invite, "Ada")
    await accept_invite(phone, invite, "Işıl")
    box = laptop.get_by_label("Write a message")
    await box.press_sequentially("good luck, ")
    await host.start()
    await wait_for_table(laptop)
    await laptop.keyboard.type("add 8 and 5\n")
    await expect(laptop.get_by_role("log")).to_contain_text("good luck, add 8 and 5")
    await expect_moves(laptop, 0)

    await button(phone, "👏").tap()
    await expect(laptop.locator(".rival", has_text="Işıl").locator(".reaction")).to_have_text("👏")
    await phone.locator(".unread", has_text="Chat").tap()
    await expect(phone.get_by_role("log")).to_contain_text("good luck")
    await button(phone.locator("dialog"), "👍").tap()
    await expect(phone.locator("dialog, .unread")).to_have_count(0)

    await expect(laptop.locator(".audience")).to_have_count(0)
    await button(laptop, "Resign").click()
    await button(laptop.locator("dialog"), "Resign").click()
    await expect(laptop.locator(".audience")).to_contain_text("racers when their game is over")


async def test_a_small_phone_shows_names_teams_and_redeals_upright_and_on_its_side(
    visitor, connect
):
    page, host = await visitor(**SMALL_PHONE), await connect("Nimble Gazelle")
    options = {"teams": 2, "undo": True, "retry": True, "hints": True, "stock": "open"}
    invite = await host.create(seed=SEED, countdown=0, **options)
    for name in ("Golden Hoopoe", "Clever Fennec", "Merry Heron"):
        await (await connect(name)).join(invite)
    await accept_invite(page, invite, "Ada")
    await host.start()
    await play_out(host, ["8c+5h"])
    await expect(page.locator(".team-scores li").first).to_contain_text("Falcons")
    await expect(page.locator(".team-scores b").first).not_to_have_text("0")
    for width, height in ((320, 568), (568, 320), (740, 360)):
        await page.set_viewport_size({"width": width, "height": height})
        await wait_for_table(page)
        assert (await overflow(page), await page.evaluate(UNREADABLE)) == ([0, 0], [])
        redeals = page.locator(".redeals:visible, .pile-name.at-stock:visible")
        await expect(redeals).to_contain_text("2")
        await expect(page.locator(".rival.yours")).to_be_in_viewport(ratio=1)
    assert await serious_findings(page) == []


async def test_in_a_crowd_a_racer_sees_their_place_and_the_cut_and_a_spectator_follows_a_name(
    visitor, connect
):
    racer, spectator, host = await visitor(**PHONE), await visitor(**PHONE), await connect("Host")
    invite = await host.create(
        seed=SEED, countdown=0, players=40, rounds=2, format="knockout", watch=True
    )
    others = [await connect(f"Racer {number}") for number in range(1, 40)]
    for other in others:
        await other.join(invite)
    await accept_invite(racer, invite, "Ada")
    await accept_invite(spectator, invite, "Sam")
    await host.start()
    for other in others[:20]:
        await play_out(other, ["8c+5h", "draw", "Th+3d"])
    await play_out(others[30], ["8c+5h"])
    await expect(racer.locator(".your-place")).to_have_text("22 of 40")
    await expect(racer.locator(".scoreline")).to_contain_text("At risk")
    await expect(racer.locator(".rival:visible .place")).to_have_text(["1", "2", "22", "22"])

    await button(spectator, "Find a name").tap()
    await spectator.get_by_role("searchbox").fill("racer 31")
    await button(spectator, "Racer 31").tap()
    followed = spectator.get_by_role("group", name="Racer 31")
    await expect(followed.locator(".summary")).to_have_text("21Racer 312/28")
    await expect(followed.locator(".in-pyramid")).to_have_count(26)
    await expect(spectator.locator(".rival.yours")).to_be_in_viewport()
