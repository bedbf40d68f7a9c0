"""The review, replays and ghosts."""

import re

import pytest
from playwright.async_api import expect

from pyramid_race.game import Game
from tests.browser.clicking import SEED, button, wait_for_table, winning_moves
from tests.browser.pages import confirm, play_out

pytestmark = pytest.mark.asyncio(loop_scope="module")

ONLY_DRAWS = ["draw"] * 24 + ["redeal"] + ["draw"] * 24


async def finished_race(connect, server):
    """Winner wins after 20 seconds; Drawer only draws. Returns the replay's address."""
    winner, drawer = await connect("Winner"), await connect("Drawer")
    await drawer.join(await winner.create(seed=SEED, countdown=0))
    await winner.start()
    moves = winning_moves()
    await play_out(winner, moves[:3])
    await play_out(drawer, ONLY_DRAWS)
    server.clock.skip(20)
    await drawer.resign()
    await play_out(winner, moves[3:])
    return (await winner.wait_for_results()).record.removesuffix(".json")


async def test_the_review_names_the_losing_move_and_steps_through_a_win(visitor, connect, server):
    page = await visitor()
    await page.goto(await finished_race(connect, server) + "?review=2")
    finding = page.locator(".finding")
    await expect(finding).to_contain_text("(Draw) the deal could no longer be won")
    number = int(re.search(r"move (\d+)", await finding.inner_text())[1])
    assert winning_moves(Game.from_seed(SEED).play_all(ONLY_DRAWS[: number - 1]))
    await expect(page.locator(".step")).to_contain_text(f"Move {number} of 49")
    await expect(page.locator(".findings")).to_contain_text("53 moves")

    await page.get_by_role("radio", name="What would have won").check()
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".step")).to_contain_text(f"Move {number + 1} of")
    await expect(page.get_by_role("radio", name="What would have won")).to_be_checked()
    await button(page, "To the end").click()
    await expect(page.locator(".in-pyramid")).to_have_count(0)
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator(".in-pyramid.marked")).to_have_attribute("data-card", "Kh")


async def test_a_replay_pauses_scrubs_and_hurries_and_its_racers_return_as_ghosts(
    visitor, connect, server
):
    page = await visitor()
    await page.goto(await finished_race(connect, server))
    await button(page, "Pause").click()
    cleared = page.locator(".tile .cleared b")
    await page.get_by_label("Race time").fill("100")
    await expect(cleared).to_have_text(["3", "0"])
    await page.get_by_label("Speed").select_option("8")
    await button(page, "Play").click()
    await expect(page.locator(".tile .state")).to_have_text(["Won", "Resigned"])
    await button(page, "Results").click()
    await expect(page.locator(".proof.ok")).to_be_visible()
    await button(page, "Close").click()

    await button(page, "Race this deal").click()
    await expect(page.locator(".clock-overlay")).to_contain_text("unrated")
    server.clock.skip(3)
    await wait_for_table(page)
    await expect(page.locator(".rival .badge")).to_have_text(["Ghost", "Ghost"])
    await expect(page.locator(".in-pyramid").first).to_have_attribute("data-card", "Kh")
    server.clock.skip(60)
    await expect(page.locator(".rival").first).to_contain_text("Won")
    await confirm(page, "Resign")
    await expect(page.locator(".standings tbody th").first).to_have_text("WinnerGhost")


async def test_an_unknown_race_has_a_plain_message(visitor, server):
    page = await visitor(failed_requests=True)
    await page.goto(f"{server.url}/races/nothing")
    await expect(page.locator("h1")).to_have_text("That race was not found.")
