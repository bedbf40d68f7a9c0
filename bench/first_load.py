"""A first visit on a slow link: python bench/first_load.py --before FOLDER

FOLDER is an earlier version's source, as from `git archive`. Both servers run at once, and the
visits take turns, each in a new Chromium profile that is held to 1.6 Mbit/s and 150 ms.
"""

import argparse
import asyncio
import os
from pathlib import Path
from shutil import which
from typing import Any
from unittest.mock import patch

from playwright.async_api import Browser, async_playwright
from reporting import markdown, spread
from servers import OURS, running

SLOW_LINK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
# Counts up to the frame after the one that draws the button, when it is on the screen.
UNTIL_SHOWN = """window.shown = new Promise((resolve) => {
  const isButton = (each) => each.textContent.startsWith("Race bots") && each.offsetWidth;
  const look = () => requestAnimationFrame(
    [...document.querySelectorAll("button")].some(isButton) ? report : look);
  const report = () => {
    const fetched = performance.getEntries().filter((each) => "transferSize" in each);
    resolve({
      "Until it shows, s": performance.now() / 1000,
      "Requests": fetched.length,
      "KiB": fetched.reduce((sum, each) => sum + each.transferSize, 0) / 1024,
    });
  };
  look();
});"""

Figures = dict[str, float]


async def visit(browser: Browser, url: str) -> Figures:
    async with await browser.new_context(locale="en-US") as profile:
        page = await profile.new_page()
        devtools = await profile.new_cdp_session(page)
        await devtools.send("Network.enable")
        await devtools.send("Network.emulateNetworkConditions", SLOW_LINK)
        await page.add_init_script(UNTIL_SHOWN)
        await page.goto(url, wait_until="commit")
        figures: Any = await asyncio.wait_for(page.evaluate("window.shown"), 60)
        return dict(figures)


async def main(args: argparse.Namespace) -> None:
    packages = (str(args.before / name) for name in ("core", "server", "client", "cli"))
    visits: dict[str, list[Figures]] = {"Before": [], "Now": []}
    async with running(OURS) as now, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=which("chromium"))
        with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(packages)):
            async with running(OURS) as before:
                for _ in range(args.rounds):
                    for rounds, server in zip(visits.values(), (before, now), strict=True):
                        rounds.append(await visit(browser, server.url))
    labels = list(visits["Now"][0])
    rows = (
        [label, *(spread([each[label] for each in rounds]) for rounds in visits.values())]
        for label in labels
    )
    ratios = [new[labels[0]] / old[labels[0]] for old, new in zip(*visits.values(), strict=True)]
    print(f"{markdown(['', *visits], rows)}\n\nTime against before: {spread(ratios, '×')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", required=True, type=Path, metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=7, help="(default: 7)")
    asyncio.run(main(parser.parse_args()))
