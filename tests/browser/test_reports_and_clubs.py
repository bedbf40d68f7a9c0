import csv

import pytest
from playwright.async_api import expect

from pyramid_race.protocol import requests
from tests.browser.clicking import accept_invite, button
from tests.browser.pages import confirm, overflow, serious_findings
from tests.events.events import (
    OPTIONS,
    end_round,
    get_json,
    host_event,
    play_round,
    round_of,
    start_round,
)
from tests.store.samples import add_players, finish

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def rows_of(page, label):
    rows = page.get_by_role("group", name=label).locator("tbody tr")
    await expect(rows.first).to_be_visible()
    return await rows.evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


async def test_a_report_in_turkish_agrees_with_its_table_and_fits_a_phone(visitor, connect):
    host, *racers = [await connect(name) for name in ("Host", "Işık", "Işık", "<b>=1+1")]
    await host_event(host, *racers, rounds=3, title="<i>Sınıf</i>")
    await play_round(host, *racers)
    results = await play_round(host, *racers)
    lines = (await get_json(f"{results.report}.json"))["standings"]

    page = await visitor(locale="tr-TR", viewport={"width": 320, "height": 568})
    await page.goto(results.report)
    await expect(page.locator("h1")).to_have_text("<i>Sınıf</i>")
    await expect(page.locator("main header")).to_contain_text("2/3 tur")
    names = [f"Işık#{lines[0]['tag']}", f"Işık#{lines[1]['tag']}", "<b>=1+1"]
    assert await rows_of(page, "Sıralama") == [
        [str(line["place"]), name]
        + [f"{score:,}".replace(",", ".") for score in (line["total"], *line["scores"])]
        for line, name in zip(lines, names, strict=True)
    ]
    assert (await overflow(page))[0] == 0
    assert await serious_findings(page) == []
    async with page.expect_download() as downloading:
        await page.get_by_role("link", name="CSV").click()
    sheet = (await (await downloading.value).path()).read_text("utf-8-sig").splitlines()
    assert next(csv.DictReader(sheet, delimiter=";"))["name"] == "Işık"
    await page.get_by_role("link", name="Tekrar").last.click()
    await expect(page).to_have_url(f"{host.server}/races/{results.race}")


async def test_a_long_report_is_folded_but_can_be_searched_and_is_printed_whole(server, visitor):
    names = [f"Racer {number}" for number in range(1, 120)] + ["Işık"]
    store = server.services.store.blocking
    add_players(store, *names)
    finish(store, race := round_of(*names))
    page = await visitor()
    await page.goto(f"{server.url}/reports/{race.report.id}")
    shown = page.locator("tbody tr:visible")
    await expect(shown).to_have_count(100)
    await page.emulate_media(media="print")
    await expect(shown).to_have_count(120)
    await page.emulate_media(media="screen")
    await page.get_by_label("Find a name").fill("isik")
    await expect(shown).to_have_text(["120Işık99"])
    await page.get_by_label("Find a name").fill("racer")
    await expect(page.locator(".kept-table")).to_contain_text("the first 100 of 119 matches")
    await page.get_by_label("Find a name").fill("")
    await button(page, "Show all 120").click()
    await expect(shown).to_have_count(120)


async def test_a_host_keeps_a_club_and_runs_it_from_its_page(visitor, connect):
    ada, phone, bob = [await connect(name) for name in ("Ada", "Ada's phone", "Bob")]
    invite = await ada.create(**OPTIONS)
    for racer in (phone, bob):
        await racer.join(invite)
    page = await visitor()
    await accept_invite(page, f"{invite}?watch", "Owner")
    await ada.wait_until(lambda: ada.view.watchers and ada.view.watchers.members)
    await start_round(ada, bob, ada, phone)
    await end_round(bob, ada, phone)
    await ada.request(requests.MakeHost(ada.view.watchers.members[0].player))

    dialog = page.locator("dialog")
    await button(page, "Keep this room as a club").click()
    await dialog.get_by_label("The club's name").fill("Tuesdays")
    await button(dialog, "Create").click()
    await expect(page.locator("main.kept h1")).to_have_text("Tuesdays")
    assert [row[1:3] for row in await rows_of(page, "Season table")] == [
        ["Bob", "3"],
        ["Ada", "2"],
        ["Ada's phone", "1"],
    ]
    assert ada.view.room.title == "Tuesdays"
    await button(page, "Merge two entries").click()
    await dialog.get_by_label("The extra entry").select_option("3")
    await dialog.get_by_label("The entry to keep").select_option("2")
    await button(dialog, "Merge two entries").click()
    await expect(page.locator("tbody th")).to_have_text(["Bob", "Ada"])
    await button(page, "Add a co-host").click()
    await dialog.get_by_role("combobox").select_option(f"Bob #{bob.welcome.player.tag}")
    await button(dialog, "Add a co-host").click()
    await expect(button(page, "Remove")).to_be_visible()
    assert await serious_findings(page) == []
    await confirm(page, "Start a new season")
    await page.get_by_label("Seasons").select_option("1")
    await expect(page.locator("tbody th")).to_have_text(["Bob", "Ada"])
    await confirm(page, "Replace the link")
    await expect(page.locator(".invite-link")).not_to_have_text(invite)
    await ada.wait_until(lambda: ada.removed)

    guest = await visitor(failed_requests=True)
    await guest.goto(page.url)
    await expect(guest.locator("tbody th")).to_have_text(["Bob", "Ada"])
    await expect(guest.locator("main button")).to_have_count(2)  # to print, and to copy the link
    await expect(guest.locator(".invite")).to_have_count(0)
    await confirm(page, "Delete the club")
    await expect(page.locator("main.home")).to_be_visible()
    await guest.reload()
    await expect(guest.locator("h1")).to_have_text("There is no such club.")
