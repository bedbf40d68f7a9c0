"""Playing in real Chromium by real clicks, against a server at any address."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from pyramid_race.game import Game
from pyramid_race.solver import solve
from tests.needs import need_program

PATIENCE_MS = 30_000
REDEAL_PAUSE_MS = 400  # a tap this soon after a draw does not redeal
SEED = "nile"

expect.set_options(timeout=PATIENCE_MS)


@asynccontextmanager
async def chromium(*flags):
    # The full browser also loads its own toolbar for every visitor, which is slow.
    path = need_program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=list(flags))
        try:
            yield browser
        finally:
            await browser.close()


def winning_moves(game=None):
    """A win from this position; by default of `SEED` under the default rules."""
    return list(solve(game or Game.from_seed(SEED)).moves)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, name):
    return page.locator(f"button.playable[data-card='{name}']")


async def accept_invite(page, invite, name):
    """Opens an invite as a first-time visitor."""
    await page.goto(invite)
    await page.locator("#name").fill(name)
    await page.keyboard.press("Enter")
    await page.locator("main:not(.ask-name, :has(h1.waiting))").wait_for()


async def wait_for_table(page):
    """Until the clock runs and every face-up card is known."""
    await page.evaluate("new Promise(requestAnimationFrame)")  # so that the last move is drawn
    await page.wait_for_function(
        """() => document.querySelector("button.stock")
            && !document.querySelector(".clock-overlay, [data-card='??']")"""
    )


async def play_moves(page, moves, *, touch=False):
    for number, move in enumerate(moves):
        if move in ("draw", "redeal"):
            await wait_for_table(page)
            if move == "redeal":
                await page.wait_for_timeout(REDEAL_PAUSE_MS)
            targets = [page.locator(f"button.stock.{move}")]
        else:
            targets = [card(page, name) for name in move.split("+")]
        for target in targets:
            # The left edge, which a fan leaves showing. Two quick taps on one spot are one move.
            spot = {"x": 14, "y": 14 + 20 * (number % 2)}
            await (target.tap if touch else target.click)(position=spot)


async def race_by_clicks(page, url):
    """Opens a lobby at a server's address, and wins `SEED` alone. Ends on the results."""
    await page.goto(url)
    await page.get_by_label("Your name").fill("Ada")
    await page.get_by_role("button", name="Create a lobby").click()
    await button(page, "More").click()
    await page.get_by_label("Countdown").select_option("0 seconds")
    await page.get_by_label("Seed").fill(SEED)
    await page.keyboard.press("Enter")
    await expect(page.locator("dialog")).to_contain_text("This deal can be won.")
    await button(page, "Done").click()
    await button(page, "Start the race").click()
    await play_moves(page, winning_moves())
    await expect(page.locator("main.results h1")).to_have_text("You cleared it!")
    await expect(page.locator(".proof.ok")).to_be_visible()
