"""Draws the home-screen icons from web/icon.svg, with Chromium. Run it after changing that file."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

WEB = Path(__file__).parent / "pyramid_race_client" / "web"
SIZES = (192, 512)
# A phone crops the icon to a shape of its own, so the background fills it and the cards keep clear.
PAGE = '<body style="margin: 0; padding: 10vw; background: #17594f; line-height: 0">{}</body>'


def main() -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(PAGE.format((WEB / "icon.svg").read_text()))
        for size in SIZES:
            page.set_viewport_size({"width": size, "height": size})
            page.screenshot(path=WEB / f"icon-{size}.png")


if __name__ == "__main__":
    main()
