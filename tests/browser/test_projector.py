"""A room on a big screen."""

import asyncio

import pytest
from playwright.async_api import expect

from pyramid_race.protocol.requests import Moderate, Stop
from tests.browser.clicking import SEED, button, winning_moves
from tests.browser.pages import saved_player, serious_findings
from tests.browser.projecting import FULL_HD, HD, PAGE_MS, read_every_page, take_pairs
from tests.racing import begin, play

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def project(visitor, invite, **options):
    page = await visitor(**{"viewport": HD} | options)
    await page.clock.install()
    await page.goto(f"{invite}?projector")
    return page


async def test_a_projector_is_no_person_and_keeps_results_until_the_host_moves_on(
    visitor, server, connect
):
    host, guest = await connect("Host"), await connect("Ada")
    invite = await host.create(seed=SEED, countdown=0)
    await guest.join(invite)
    await host.request(Moderate(locked=True))
    stranger = await project(visitor, invite)
    await expect(stranger.locator("h1")).to_contain_text("Open the projector in the host's browser")

    page = await project(visitor, invite, storage_state=saved_player(server, host))
    await expect(page.locator(".line")).to_have_text(["Host", "Ada"])
    await host.wait_until(lambda: host.view.watchers.screens == 1)
    assert (host.view.watchers.count, host.removed) == (0, None)

    await begin([host, guest])
    await guest.play("8c+5h")
    await expect(page.locator(".tile").first).to_contain_text("Ada2/28")
    assert await page.locator(".card").count() == 0
    await button(page, "Show cards").click()
    await expect(page.locator(".in-pyramid")).to_have_count(28 + 26)
    await page.get_by_role("radio", name="Leader").click()
    await expect(page.locator(".spotlight > .tile")).to_contain_text("Ada")

    await host.request(Stop(host.view.race.id))
    await expect(page.locator(".podium .step-1")).to_contain_text("Ada")
    await guest.rematch()
    await host.wait_until(lambda: host.view.room.phase == "lobby")
    await page.reload()
    assert await read_every_page(page) == {"Ada": (1, 2), "Host": (2, 0)}
    assert await serious_findings(page) == []
    await host.rematch()
    await expect(page.locator(".qr")).to_be_visible()

    await host.configure(spectate="off")
    await begin([host, guest])
    await expect(page.locator(".tile")).to_have_count(2)
    await expect(button(page, "Show cards")).to_have_count(0)
    await host.leave()
    await guest.wait_until(lambda: guest.view.room.host == guest.welcome.player.id)


async def test_a_room_sent_in_excerpts_has_every_name_shown_with_the_cut(visitor, connect):
    host = await connect("Host")
    options = {"players": 200, "format": "knockout", "rounds": 2, "countdown": 0, "seed": SEED}
    invite = await host.create(watch=True, **options)
    names = [f"Racer {number}" for number in range(110)]
    racers = await asyncio.gather(*map(connect, names))
    await asyncio.gather(*(racer.join(invite) for racer in racers))
    page = await project(visitor, invite, viewport=FULL_HD, locale="tr-TR", color_scheme="dark")
    assert (await read_every_page(page)).keys() == set(names)

    await host.start()
    await asyncio.gather(*(racer.wait_until(lambda r=racer: r.racing) for racer in racers))
    await asyncio.gather(*(play(racer, winning_moves()) for racer in racers[:11]))
    await expect(page.locator(".cut-rule")).to_have_text("İlk 11 kalır")
    # The rows on the screen may be a few seconds old.
    await expect(page.locator(".line.won")).to_have_count(11)
    await expect(page.locator(".line:nth-child(12).below-cut")).to_be_visible()
    assert await serious_findings(page) == []
    cleared = {name: figure for name, (_, figure) in (await read_every_page(page)).items()}
    assert cleared == dict.fromkeys(names[:11], 28) | dict.fromkeys(names[11:], 0)

    # Everyone in the projector's excerpt has won, and has no pyramid left to show.
    await button(page, "Kartları göster").click()
    await page.clock.fast_forward(PAGE_MS)
    await expect(page.locator(".tile .in-pyramid")).to_have_count(28)
    assert await page.locator(".tile bdi").text_content() in names[11:]

    await host.request(Stop(host.view.race.id))
    await expect(page.locator("main")).to_contain_text("Kalan yarışçı: 11")
    await host.start()
    await take_pairs(racers[5], 8)
    await host.request(Stop(host.view.race.id))
    rows = [*(await host.table(0, 100)).rows, *(await host.table(100, 100)).rows]
    await racers[50].rematch()
    await page.reload()
    await expect(page.locator("h1")).to_contain_text("Racer 5")
    await expect(page.locator(".last-round h2")).to_have_text("Son tur (2. tur)")
    assert await read_every_page(page) == {row.name: (row.place, row.total) for row in rows}
