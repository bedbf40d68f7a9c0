"""Every screen, under axe-core, in every language, both themes and at both ends of the sizes."""

import json
import re

import pytest
from playwright.async_api import expect

from pyramid_race_client.terminal.language import languages
from tests.browser.clicking import SEED, button, play_moves
from tests.browser.pages import PHONE, confirm, overflow, play_out, serious_findings, start_race
from tests.needs import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOCALES = ROOT / "client/pyramid_race_client/locales"


@pytest.mark.parametrize(
    ("language", "theme", "device"),
    [
        pytest.param(tag, *(("light", {}) if tag == "en" else ("dark", PHONE)), id=tag)
        for tag in languages()
    ],
)
async def test_no_screen_has_a_serious_finding_a_missing_word_or_a_sideways_scroll(
    visitor, connect, server, language, theme, device
):
    words = {}
    for path in (LOCALES / language).iterdir():
        if path.name.startswith(("shared.", "browser.")):
            words |= json.loads(path.read_bytes())
    sections = "|".join({key.partition(".")[0] for key in words})
    page, rival = await visitor(locale=language, color_scheme=theme, **device), await connect("Bo")

    async def check(selector):
        await page.locator(selector).first.wait_for()
        assert await serious_findings(page) == []
        assert (await overflow(page))[0] == 0
        text = await page.locator("#app").inner_text()
        assert not re.findall(rf"\b(?:{sections})\.[a-z_]+|undefined|NaN", text)

    await page.goto(server.url)
    await check("main.home")
    await expect(page.locator(f"html[lang={language}][data-theme={theme}]")).to_be_attached()
    await page.get_by_role("button", name=words["home.event"]).click()
    await check("dialog form")
    await page.keyboard.press("Escape")
    await page.get_by_role("button", name=words["home.create"]).click()
    await button(page, words["options.more"]).click()
    await page.get_by_label(words["option.seed"]).fill(SEED)
    await page.keyboard.press("Enter")
    await check("dialog .caution")
    await page.keyboard.press("Escape")
    await rival.join(page.url)
    await rival.say("Hello")
    await check(".log p")
    await button(page, words["lobby.start"]).click()
    await page.locator(".countdown").wait_for()
    server.clock.skip(3)
    await play_moves(page, ["8c+5h", "draw"])
    await check("main.race")
    await confirm(page, words["race.resign"])
    await check("main.watch")
    await play_out(rival, ["8c+5h"])
    await rival.resign()
    await check("main.results")
    await page.get_by_role("link", name=words["review.title"]).click()
    await check(".stepper")
    await page.get_by_role("link", name=words["replay"], exact=True).click()
    await check(".transport")
    await page.get_by_role("link", name="Pyramid Race").click()
    for view in ("daily", "leaderboard", "profile"):
        await page.get_by_role("link", name=words[view]).click()
        await check("main.page:not(:has(.waiting))")
        await page.go_back()


async def test_cards_and_progress_are_named_for_screen_readers(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await expect(button(page, "King of hearts, row 1, covered")).to_be_disabled()
    await button(page, "8 of clubs, row 7").click()
    await button(page, "5 of hearts, row 7").click()
    await expect(page.get_by_role("img", name="2 of 28 cleared, Racing")).to_be_visible()
    await button(page, "Draw. Stock: 24 cards. 2 redeals left").click()
    spoken = page.locator(".spoken[aria-live=polite] p")
    await expect(spoken).to_contain_text(["8 of clubs, 5 of hearts", "10 of hearts"])  # queued
    assert await page.evaluate("document.getAnimations().length") == 0


async def test_language_theme_and_sound_are_remembered(visitor, server):
    page = await visitor()
    await page.goto(server.url)
    await button(page, "Settings").click()
    for choice in ("Dark", "Off", "Türkçe"):
        await page.get_by_role("radio", name=choice).click()
    await expect(page.locator("dialog h2")).to_have_text("Ayarlar")
    await page.reload()
    await button(page, "Ayarlar").click()
    await expect(page.locator("dialog :checked + span")).to_have_text(["Türkçe", "Koyu", "Kapalı"])
    await expect(page.locator("html")).to_have_attribute("data-theme", "dark")
