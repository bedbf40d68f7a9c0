"""The review, replays and ghosts."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.clicking import SEED, button, play_moves, wait_for_table, winning_moves
from tests.browser.pages import confirm, play_out, start_race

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


async def test_a_loss_is_explained_on_the_results_and_then_on_the_cards(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await play_moves(page, ["8c+5h", "draw", "draw", "draw"])
    await host.resign()
    await confirm(page, "Resign")
    reason = "Move 4: 7♣\ufe0e and 6♥\ufe0e were a safe pair, and were passed up."
    await expect(page.locator(".reason p")).to_have_text(reason)
    await expect(page.locator(".standings thead th")).to_have_text(
        ["Place", "Racer", "Cards", "Time"]
    )
    await expect(page.locator(".podium li")).to_have_text([re.compile("^Ada.*2 cards$")])
    await button(page, "Details").click()
    await expect(page.locator(".standings .yours [data-label=Moves]")).to_have_text("1")
    await expect(page.locator(".standings")).to_contain_text("Later moves do not count.")

    await page.get_by_role("link", name="Show me on the cards").click()
    await expect(page.locator(".finding")).to_have_text(reason)
    await expect(page.locator(".step")).to_contain_text("Move 4 of 4")
    marked = page.locator(".card[data-mark=reason]")
    assert await marked.evaluate_all("all => all.map(card => card.dataset.card)") == ["6h", "7c"]

    await button(page, "Race this deal").click()
    await expect(page.locator("dialog")).to_contain_text("You have a place in a room.")
    await button(page, "Cancel").click()
    await page.get_by_role("link", name="Back to the room").click()
    await expect(button(page, "Rematch")).to_be_visible()


async def test_the_review_steps_through_a_win_and_names_a_seat_that_nobody_had(
    visitor, connect, server
):
    page = await visitor()
    await page.goto(await finished_race(connect, server) + "?review=99")
    await expect(page.locator("h1")).to_have_text("This race had no racer in that seat.")
    await page.get_by_role("link", name="Review the winner's game").click()
    await expect(page.locator(".finding")).to_contain_text("Won in")

    await page.get_by_role("radio", name="Best win").check()
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".step")).to_contain_text("Move 2 of")
    await expect(page.get_by_role("radio", name="Best win")).to_be_checked()
    await button(page, "To the end").click()
    await expect(page.locator(".in-pyramid")).to_have_count(0)
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator(".in-pyramid[data-mark]")).to_have_attribute("data-card", "Kh")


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
    await expect(page.locator(".tile .state")).to_have_text(["Won", "Stopped"])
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
    await expect(page.locator("h1")).to_have_text("\u2068Winner (Ghost)\u2069 wins")
    await button(page, "Details").click()
    await expect(page.locator(".legend").first).to_have_text("WinnerGhost")
    await button(page, "Race again").click()
    await expect(page.locator(".countdown")).to_be_visible()


async def test_an_unknown_race_has_a_plain_message(visitor, server):
    page = await visitor(failed_requests=True)
    await page.goto(f"{server.url}/races/nothing")
    await expect(page.locator("h1")).to_have_text("That race was not found.")


async def test_a_replay_that_ends_while_a_frame_is_drawn_shows_its_end(visitor, connect, server):
    page = await visitor()
    await page.goto(await finished_race(connect, server))
    await button(page, "Pause").wait_for()
    # For the replay alone, a minute passes between drawing the tables and the controls.
    await page.evaluate("""() => {
        const now = performance.now.bind(performance);
        let late = false;
        performance.now = () => {
            const { stack } = new Error();
            late ||= stack.includes("at transport");
            return now() + 60_000 * (late && stack.includes("get time"));
        };
    }""")
    await expect(page.locator(".tile .state")).to_have_text(["Won", "Stopped"])
