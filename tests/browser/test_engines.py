"""A whole race in Firefox and in WebKit. Every other browser test runs in Chromium."""

import asyncio

import ifaddr
import pytest
from selenium.webdriver import Keys

from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from tests.browser.engines import card, firefox, webkit
from tests.needs import lacking
from tests.serving import fetch, running_server

# A short game, since WebDriver is slow. Most pairs lie side by side, and two need the stock.
DECK = """
    Ah  2c Jc  9h 3c Tc  4c 9c 5c 8c  Kc 6c 7c Ac Qc  2d Jd 3d Td 4d 9d  Kd 5d 8d 6d 7d Ad Qd
    4h Qh 2h 3h 5h 6h 7h 8h Th Jh Kh As 2s 3s 4s 5s 6s 7s 8s 9s Ts Js Qs Ks
"""
MOVES = """
    Qd+Ad 7d+6d 8d+5d Kd 9d+4d Td+3d Jd+2d Qc+Ac 7c+6c Kc 8c+5c 9c+4c Tc+3c draw 9h+4h Jc+2c
    draw Qh+Ah
""".split()  # noqa: SIM905


def network_address():
    """This machine's own, over which a page is not a secure context."""
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            if each.is_IPv4 and not each.ip.startswith(("127.", "169.254.")):
                return each.ip
    return lacking("this machine has no network address but loopback")


@pytest.fixture(params=[firefox, webkit], scope="module")
def page(request):
    with request.param() as opened:
        yield opened


def join(page, invite):
    page.driver.get(invite)
    field = page.find("#name")
    field.clear()
    field.send_keys("Ada", Keys.ENTER)
    page.find("main.lobby")
    return page.driver.execute_script("return isSecureContext")


def race(page):
    """Drags the first pair and taps the rest, with a reload half way."""
    for number, move in enumerate(MOVES):
        if number == len(MOVES) // 2:
            page.find(f".table[data-moves='{number}']")
            page.driver.refresh()
        page.find(f"main.race:not(:has(.clock-overlay)) .table[data-moves='{number}']")
        if number == 0:
            page.drag(*map(card, move.split("+")))
        else:
            page.play(move)


def pyramids_clear_of_names(page):
    """Whether each small pyramid among the rivals keeps to its own column."""
    page.find(".rival .small-pyramid")
    return page.driver.execute_script(
        """return [...document.querySelectorAll(".rival")].map(({ children: [pyramid, name] }) =>
            pyramid.getBoundingClientRect().right <= name.getBoundingClientRect().left)"""
    )


def outcome(page):
    page.find("main.results .proof.ok")
    return page.text("main.results h1")


def come_back_with_storage_cleared(page):
    page.driver.execute_script("localStorage.clear(); sessionStorage.clear()")
    page.driver.refresh()
    return outcome(page)


@pytest.mark.parametrize("origin", ["loopback", "network"])
async def test_a_guest_wins_a_race_by_taps_and_a_drag_across_a_reload(page, origin):
    address = "127.0.0.1" if origin == "loopback" else network_address()
    async with running_server(host=address) as server, Client(server.url, name="Bo") as host:
        invite = await host.create(deck=" ".join(DECK.split()), countdown=0)
        assert await asyncio.to_thread(join, page, invite) == (origin == "loopback")
        await host.start()
        await host.wait_for_start()
        await host.resign()
        assert await asyncio.to_thread(pyramids_clear_of_names, page) == [True, True]
        await asyncio.to_thread(race, page)
        assert await asyncio.to_thread(outcome, page) == "You win!"

        record = read_record((await fetch((await host.wait_for_results()).record)).body)
        played = {racer.name: [timed.move for timed in racer.moves] for racer in record.racers}
        assert (verify(record), played) == ([], {"Bo": [], "Ada": MOVES})
        assert await asyncio.to_thread(come_back_with_storage_cleared, page) == "You win!"
        await asyncio.to_thread(page.driver.get, "about:blank")
