"""What the browser tests ask of a page."""

import json

from playwright.async_api import expect

from tests.browser.clicking import SEED, accept_invite, button, wait_for_table
from tests.needs import ROOT, lacking

HOME_NETWORK = "home.test"  # resolved to this machine, but not a secure context
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}


def menu_item(page, name):
    return page.locator(".menu-item", has_text=name)


async def open_home(page, server, name):
    await page.goto(server.url)
    await page.get_by_label("Your name").fill(name)
    await page.keyboard.press("Enter")
    await button(page, "Not you? New player").wait_for()


def saved_player(server, client):
    """The storage of a browser that has played as an SDK client's player, in any version."""
    values = {"token": client.token, "name": client.welcome.player.name, "named": True}
    items = [{"name": f"pyramid-race:/:{key}", "value": json.dumps(values[key])} for key in values]
    return {"origins": [{"origin": server.url, "localStorage": items}]}


async def sleep_device(page, server, seconds):
    """Time passes on the server and in the device's date, but not on the page's monotonic clock."""
    server.clock.skip(seconds)
    await page.evaluate(
        """(ms) => {
            const now = Date.now;
            Date.now = () => now() + ms;
            document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
        }""",
        1000 * seconds,
    )


async def start_race(page, host, *, through=None, **options):
    """Seats the page as Ada in an SDK client's lobby, and starts the race."""
    invite = await host.create(**{"seed": SEED, "countdown": 0} | options)
    await accept_invite(page, invite.replace(host.server, through or host.server), "Ada")
    await host.start()
    await wait_for_table(page)
    return invite


async def play_out(client, moves):
    await client.wait_for_start()
    for move in moves:
        await client.play(move)


async def confirm(page, action):
    await button(page, action).click()
    await button(page.locator("dialog"), action).click()


async def expect_moves(page, count):
    await expect(page.locator(".race .table")).to_have_attribute("data-moves", str(count))


async def server_has(client, seat, cleared):
    """Until the server has told an SDK client that a racer has cleared this many."""
    await client.wait_until(
        lambda: any(
            (racer.seat, progress.cleared) == (seat, cleared)
            for racer, progress in client.view.live_standings()
        )
    )


async def overflow(page):
    """By how much the page can be scrolled, across and down."""
    return await page.evaluate(
        """() => {
            const page = document.documentElement;
            return [page.scrollWidth - page.clientWidth, page.scrollHeight - page.clientHeight];
        }"""
    )


async def serious_findings(page):
    source = ROOT / "node_modules/axe-core/axe.min.js"
    if not source.exists():
        lacking("axe-core is not installed; run `npm ci`")
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(source.read_text())
    report = await page.evaluate("axe.run({ resultTypes: ['violations'] }).then(r => r.violations)")
    return [
        (finding["id"], node["html"], node["failureSummary"])
        for finding in report
        if finding["impact"] in ("serious", "critical")
        for node in finding["nodes"]
    ]
