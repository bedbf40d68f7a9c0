"""A slow phone races in a large room, and must miss no tap: python bench/slow_phone.py

Chromium, at a phone's size and with its CPU slowed, taps through a win at a brisk person's pace,
while simulated racers make about a move a second each. A tap goes to where its card is on the
screen and is never repeated, so the server has the whole win only if every tap counted.
"""

import argparse
import asyncio
import json
import shutil
import statistics
import sys
from contextlib import AsyncExitStack
from random import Random

from playwright.async_api import CDPSession, Page, async_playwright
from playwright.async_api import TimeoutError as PageTimeout
from reporting import heading, row
from servers import OURS, running
from websockets import Subprotocol
from websockets.asyncio.client import ClientConnection, connect

from pyramid_race.cards import DRAW, REDEAL, Move
from pyramid_race.game import Game
from pyramid_race.solver import solve
from pyramid_race_client import Client

SEED = "nile"
TAP_SECONDS = 0.25
# The page ignores a second tap on one card, or a redeal after a draw, that comes sooner than this.
PAUSE_SECONDS = 0.5

# Where a card is once it lies still, as a person would wait to see it.
_SPOT = """(selector) => {
    const target = document.querySelector(selector);
    if (!target || target.getAnimations().length) return null;
    const { x, y, width, height } = target.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
}"""
_TIME_TAPS = """() => {
    window.delays = [];
    addEventListener("click", ({ timeStamp }) =>
        requestAnimationFrame(() => delays.push(performance.now() - timeStamp)));
}"""


async def simulate(socket: ClientConnection, moves: list[Move], seconds_a_move: float) -> None:
    """Stops one move short of the win, so that the race outlasts the phone's game."""

    async def play(race: str) -> None:
        for seq, move in enumerate(moves[:-1], 1):
            await asyncio.sleep(seconds_a_move)
            await socket.send(json.dumps({"type": "move", "race": race, "seq": seq, "move": move}))

    async with asyncio.TaskGroup() as tasks:
        async for text in socket:
            if isinstance(text, str) and text.startswith('{"type":"deal"'):
                tasks.create_task(play(json.loads(text)["race"]))


async def tap_through(page: Page, devtools: CDPSession, moves: list[Move]) -> int:
    """Returns the number of taps."""
    taps, last = 0, None
    for move in moves:
        cards = [f".playable[data-card='{card}']" for card in move.split("+")]
        for selector in ["button.stock"] if move in (DRAW, REDEAL) else cards:
            found = await page.wait_for_function(_SPOT, arg=selector)
            spot = await found.json_value()
            pause = spot == last and move != DRAW
            await asyncio.sleep(PAUSE_SECONDS if pause else TAP_SECONDS)
            for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
                await devtools.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
                )
            taps, last = taps + 1, spot
    return taps


async def main(racers: int, slowdown: int) -> None:
    moves = list(solve(Game.from_seed(SEED)).moves or ())
    random = Random(0)
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(running(OURS))
        host = await stack.enter_async_context(Client(server.url, name="Host"))
        invite = await host.create(
            seed=SEED, players=racers, teams=4, countdown=3, time_limit=600, watch=True
        )
        for number in range(1, racers):
            socket = await stack.enter_async_context(
                connect(
                    f"ws://127.0.0.1:{server.port}/ws",
                    subprotocols=[Subprotocol("pyramid.v1.json")],
                    proxy=None,
                    compression=None,
                    close_timeout=0,
                )
            )
            await socket.send(json.dumps({"type": "hello", "name": f"No. {number}", "brief": True}))
            await socket.send(json.dumps({"type": "join", "code": invite.rsplit("/", 1)[1]}))
            task = asyncio.create_task(simulate(socket, moves, random.uniform(0.3, 1.7)))
            stack.callback(task.cancel)

        playwright = await stack.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(
            viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True, locale="en"
        )
        await page.goto(invite)
        await page.locator("#name").fill("Phone")
        await page.keyboard.press("Enter")
        await host.wait_until(lambda: host.view.headcount.seated == racers)
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        await page.evaluate(_TIME_TAPS)
        await host.start()
        await page.locator(".felt:has(button.stock):not(:has(.clock-overlay))").wait_for()

        try:
            taps = await tap_through(page, devtools, moves)
            await page.get_by_role("heading", name="You cleared it!").wait_for()
        except PageTimeout:
            made = await page.locator(".race .table").get_attribute("data-moves")
            sys.exit(f"A tap was missed: the game stands at move {made} of {len(moves)}.")
        place = await page.locator(".your-place").inner_text()
        delays = await page.evaluate("delays")

    heading("Taps, all counted", "Place", "Tap to next draw, median", "Longest")
    median, longest = statistics.median(delays), max(delays)
    row(taps, place, f"{median:.0f} ms", f"{longest:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--racers", type=int, default=1000)
    parser.add_argument("--slowdown", type=int, default=4)
    arguments = parser.parse_args()
    asyncio.run(main(arguments.racers, arguments.slowdown))
