"""Reading a projector as a room would: only what is in view."""

import re

from playwright.async_api import expect

from tests.browser.pages import overflow

HD = {"width": 1280, "height": 720}
FULL_HD = {"width": 1920, "height": 1080}
PAGE_MS = 7000

_READ = """() => [...document.querySelectorAll(".name-board .line")].flatMap((line) => {
    const name = line.querySelector("bdi");
    const { left, right, top, bottom } = name.getBoundingClientRect();
    const readable = name.scrollWidth <= name.clientWidth
        && parseFloat(getComputedStyle(name).fontSize) >= innerHeight / 45
        && document.elementFromPoint((left + right) / 2, (top + bottom) / 2) === name;
    const figure = (selector) => {
        const text = line.querySelector(selector)?.textContent;
        return text ? Number(text.replace(/\\D/g, "")) : null;
    };
    return readable ? [[name.textContent, [figure(".position, .medal"), figure(".figure")]]] : [];
})"""


async def lines_in_view(page):
    """Place and figure by name, of the names that are whole, uncovered and large enough."""
    assert await overflow(page) == [0, 0]
    return {name: tuple(figures) for name, figures in await page.evaluate(_READ)}


async def read_every_page(page):
    """Lets the page's clock, which must be installed, turn pages until one comes round again."""
    await page.locator(".name-board .line").first.wait_for()
    lines, seen, turning = {}, set(), page.locator(".turning").first
    while (shown := await turning.text_content()) not in seen:
        lines |= await lines_in_view(page)
        if not shown:
            break
        seen.add(shown)
        await page.clock.fast_forward(PAGE_MS)
        await expect(turning).to_have_text(re.compile(f"^(?!{shown}$)."))
    return lines


async def take_pairs(racer, count):
    """Plays this many moves, taking any pair before it draws."""
    await racer.wait_until(lambda: racer.racing)
    for _ in range(count):
        if racer.racing:
            await racer.play(racer.game.legal_moves()[0])
