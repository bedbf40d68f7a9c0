"""Draws the picture that chat apps show beside a link: python client/draw_preview.py

It uses the browser client's own cards, so run it again when they change. It needs Chromium.
"""

from pathlib import Path
from shutil import which
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

WEB = Path(__file__).parent / "pyramid_race_client/web"
PAGE = """<!doctype html>
<link rel="stylesheet" href="styles/base.css"><link rel="stylesheet" href="styles/table.css">
<style>
  body { margin: 0; height: 630px; background: #17594f; overflow: hidden }
  .piece { position: absolute; width: 140px; height: 196px; border-radius: 14px;
           background: #fffdf7; outline: 4px solid #17594f }
  .piece:first-child { background: #f2c14e }
  h1 { position: absolute; inset: 492px 0 0; text-align: center; font-size: 80px; color: #fffdf7 }
</style>
<main></main><h1>Pyramid Race</h1>
<script type="module">
  import { h, mount } from "./page/dom.js";
  import { face } from "./parts/artwork.js";
  const rows = [["Ks"], ["Qh", "Ac"], ["7s", "6d", "Jc"], ["2h", "8c", "5h", "Kd"]];
  mount(document.querySelector("main"), () => rows.flatMap((cards, row) => cards.map((card, at) => {
    const place = `left: ${530 + 147 * (at - row / 2)}px; top: ${40 + 82 * row}px`;
    return h(".piece", { mount: (element) => (element.style = place) }, face(card));
  })));
</script>"""

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 630}, color_scheme="light")
        page.route(
            "**", lambda route: route.fulfill(path=WEB / urlsplit(route.request.url).path[1:])
        )
        page.route("**/", lambda route: route.fulfill(body=PAGE, content_type="text/html"))
        page.goto("http://localhost/")
        page.wait_for_selector("svg.face")
        page.screenshot(path=WEB / "preview.png")
