"""Reading a projector as a room would: only what is in view."""

import re

from playwright.async_api import expect

from tests.browser.pages import overflow

HD = {"width": 1280, "height": 720}
FULL_HD = {"width": 1920, "height": 1080}
PAGE_MS = 7000
_MOST_TURNS = 20

# The range and the lines are read in one step, because a page may turn by itself at any moment.
_READ = """() => [
    document.querySelector(".turning").textContent,
    [...document.querySelectorAll(".name-board .line")].flatMap((line) => {
        const name = line.querySelector("bdi");
        const { left, right, top, bottom } = name.getBoundingClientRect();
        const readable = name.scrollWidth <= name.clientWidth
            && parseFloat(getComputedStyle(name).fontSize) >= innerHeight / 45
            && document.elementFromPoint((left + right) / 2, (top + bottom) / 2) === name;
        const figure = (selector) => {
            const text = line.querySelector(selector)?.textContent;
            return text ? Number(text.replace(/\\D/g, "")) : null;
        };
        const figures = [figure(".position, .medal"), figure(".figure")];
        return readable ? [[name.textContent, figures]] : [];
    }),
]"""


async def read_every_page(page):
    """Place and figure by name, of the names that are whole, uncovered and large enough.

    Lets the page's clock, which must be installed, turn pages until each has been up.
    """
    await page.locator(".name-board .line").first.wait_for()
    lines, seen = {}, set()
    for _ in range(_MOST_TURNS):
        assert await overflow(page) == [0, 0]
        shown, in_view = await page.evaluate(_READ)
        lines |= {name: tuple(figures) for name, figures in in_view}
        if not shown:
            return lines
        first, last, count = map(int, re.findall(r"\d+", shown))
        seen.update(range(first, last + 1))
        if len(seen) == count:
            return lines
        await page.clock.fast_forward(PAGE_MS)
        await expect(page.locator(".turning").first).to_have_text(re.compile(f"^(?!{shown}$)."))
    raise AssertionError(f"only {len(seen)} of {count} lines came up in {_MOST_TURNS} turns")


async def take_pairs(racer, count):
    """Plays this many moves, taking any pair before it draws."""
    await racer.wait_until(lambda: racer.racing)
    for _ in range(count):
        if racer.racing:
            await racer.play(racer.game.legal_moves()[0])
