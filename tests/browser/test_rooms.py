"""Getting into a room, and what people do there between races."""

import pytest
from playwright.async_api import expect

from pyramid_race.coach import hint
from pyramid_race.game import Game
from pyramid_race.protocol import requests
from tests.browser.clicking import SEED, accept_invite, button, wait_for_table
from tests.browser.pages import PHONE, confirm, overflow, play_out, start_race

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAMES = [
    "İpek Işık ş",
    "金字塔纸牌高手",
    "👩‍👩‍👧 🎉",
    "مريم عبد الله",
    "<script>alert(1)</script>",
    "[bold]\x1b[31m",
    "W" * 32,
]


async def create_lobby(page, server):
    await page.goto(server.url)
    await page.get_by_role("button", name="Create a lobby").click()
    await page.locator("main.lobby").wait_for()
    return page.url


async def test_any_name_or_chat_line_is_shown_whole_as_text(visitor, connect):
    page, host = await visitor(**PHONE), await connect("Host")
    invite = await host.create(watch=True, countdown=0)
    await accept_invite(page, invite, "Ada")
    for name in NAMES:
        guest = await connect(name)
        await guest.join(invite)
        await guest.say(name * 4)
    shown = [name.replace("\x1b", "␛") for name in NAMES]
    await expect(page.locator(".people").first.locator("bdi")).to_have_text(["Ada", *shown])
    await expect(page.locator(".log p > bdi")).to_have_text([name * 4 for name in shown])
    assert (await overflow(page))[0] == 0

    await host.start()
    await wait_for_table(page)
    assert await overflow(page) == [0, 0]
    await host.request(requests.Stop(race=host.view.race.id))
    await expect(page.locator(".standings bdi")).to_have_text(["Ada", *shown])
    assert (await overflow(page))[0] == 0
    assert await page.locator("#app script").count() == 0


async def test_an_invite_opens_however_typed_and_a_wrong_one_has_a_way_on(visitor, connect, server):
    page, host = await visitor(), await connect("Host")
    await host.create(players=1, countdown=0)
    code = host.view.room.code
    await accept_invite(page, f"{server.url}/r/nothing", "Ada")
    await expect(page.locator("h1")).to_contain_text("No room has that code")
    await page.get_by_role("link", name="Home").click()

    await page.get_by_label("Have an invite code?").fill(f" {code[:3]} {code[3:]} ".lower())
    await page.keyboard.press("Enter")
    await expect(page.locator(".next-step")).to_contain_text("The next free seat is yours")
    await expect(page.locator(".invite")).to_contain_text("this computer only")
    await page.wait_for_function("() => document.querySelector('img.qr').naturalWidth")

    await host.start()
    await host.wait_for_start()
    await host.resign()
    await page.goto(f"{server.url}/r/{code[:4]}%20{code[4:]}".lower())
    await button(page, "Details").click()
    await expect(page.locator(".standings")).to_contain_text("Stopped")
    await button(page, "Only watch").wait_for()


async def test_results_stay_until_one_moves_on_also_after_a_reload(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await host.resign()
    await confirm(page, "Resign")
    await host.wait_for_results()
    await host.rematch()
    for _ in range(2):
        await expect(page.locator("main.results")).to_contain_text("The lobby is open")
        await page.reload()
    await expect(page.locator(".outcome")).to_contain_text("You cleared no cards.")
    await expect(page.locator(".standings .yours td")).to_have_text(["1", "0", "–"])
    await button(page, "Rematch").click()
    await expect(button(page, "I'm ready")).to_have_attribute("aria-pressed", "true")
    await page.reload()
    await button(page, "Last results").click()
    await page.locator("main.results").wait_for()


async def test_a_guests_rematch_leaves_the_host_the_same_deal(visitor, connect, server):
    page, guest = await visitor(), await connect("Guest")
    await guest.join(await create_lobby(page, server))
    await button(page, "Start the race").click()
    await page.locator("main.race").wait_for()
    server.clock.skip(3)
    await guest.wait_for_start()
    pyramid = guest.game.deck[:28]
    await guest.resign()
    await confirm(page, "Resign")
    await guest.wait_for_results()
    await guest.rematch()
    await expect(page.locator("main.results")).to_contain_text("The lobby is open")
    await button(page, "Same deal again").click()
    await expect(page.locator(".rules")).to_contain_text("This deal has been played before")
    await button(page, "Start the race").click()
    await page.locator("main.race").wait_for()
    server.clock.skip(3)
    await guest.wait_for_start()
    assert guest.game.deck[:28] == pyramid


async def test_a_quick_match_has_a_rematch(visitor, connect, server):
    page, rival = await visitor(), await connect("Rival")
    await page.goto(server.url)
    await page.get_by_role("button", name="Quick match").click()
    await page.locator(".searching").wait_for()
    await rival.request(requests.Queue(preset="beginner"))
    server.clock.skip(5)
    await page.locator(".countdown").wait_for()
    server.clock.skip(5)
    await rival.wait_for_start()
    await rival.resign()
    await confirm(page, "Resign")
    await expect(button(page, "Another quick match")).to_be_visible()
    await button(page, "Rematch").click()
    await expect(button(page, "I'm ready")).to_have_attribute("aria-pressed", "true")
    await rival.ready()
    await page.locator("main.race").wait_for()


async def test_a_first_win_is_noted_and_inhuman_speed_is_told(visitor, connect, server):
    page, racer = await visitor(), await connect("Ada")
    await page.add_init_script(
        f"""localStorage["pyramid-race:/:token"] = '"{racer.token}"';
        localStorage["pyramid-race:/:named"] = true;"""
    )
    invite = await racer.create(players=1, countdown=0, deals="easy")
    await racer.start()
    await racer.wait_for_start()
    while racer.racing:
        await racer.play(hint(racer.game).move)
        server.clock.skip(1)
    await page.goto(invite)
    await expect(page.locator(".best")).to_have_text("Your first win!")

    await racer.request(requests.PlayDaily())
    server.clock.skip(5)
    await racer.wait_for_start()
    while racer.racing:
        await racer.play(hint(racer.game).move)
    await page.goto(racer.view.room.invite)
    await expect(page.locator(".outcome")).to_contain_text("faster than a person can")


async def test_the_host_sets_options_and_is_told_about_a_deal(visitor, server):
    page = await visitor()
    await create_lobby(page, server)
    await expect(page.locator(".rules dt")).to_have_text(["Rules", "Difficulty", "Rounds", "Seats"])
    await page.get_by_label("Difficulty").select_option("Tricky")
    await expect(page.locator(".rules")).to_contain_text("hasty play rarely does")

    await page.get_by_label("Bot level").select_option("perfect")
    for count in (2, 3):
        await button(page, "Add a bot").click()
        await expect(page.locator(".person")).to_have_count(count)
    await expect(page.locator(".person").nth(1)).to_contain_text("Perfect")
    await page.get_by_role("button", name="Remove").first.dblclick(delay=80)

    await button(page, "More").click()
    await page.get_by_label("Seed").fill("nile")
    await button(page, "Done").click()
    await expect(page.locator(".rules")).to_contain_text("The host chose the seed")
    await expect(page.locator(".person")).to_have_count(2)

    await button(page, "More").click()
    dialog, deck = page.locator("dialog"), " ".join(Game.from_seed("giza").deck)
    for text, faults in (("Ac Xx", 1), ("", 0)):
        await page.get_by_label("Deck").fill(text)
        await page.keyboard.press("Enter")
        await expect(dialog.get_by_role("alert").filter(has_text="Xx")).to_have_count(faults)
    await expect(page.get_by_label("Seed")).to_have_value("nile")
    await page.get_by_label("Deck").fill(f"# from a file\n{deck}")
    await page.keyboard.press("Enter")
    await expect(dialog).to_contain_text("This deal cannot be won")
    await page.get_by_role("radio", name="All cards").click()
    await page.get_by_label("Time limit").select_option("2 minutes")
    await page.keyboard.press("Escape")
    await page.reload()
    await expect(page.get_by_label("Rules")).to_have_value("Classic")
    await button(page, "More").click()
    await expect(page.get_by_label("Deck")).to_have_value(f"# from a file\n{deck}")
    await expect(page.get_by_label("Time limit")).to_have_value("2 minutes")


async def test_a_bad_deck_is_explained_wholly_in_turkish_and_stays_to_be_mended(visitor, server):
    page = await visitor(locale="tr")
    await page.goto(server.url)
    await page.get_by_role("button", name="Lobi").click()
    await button(page, "Daha fazla").click()
    deck, field = Game.from_seed("giza").deck, page.get_by_label("Kart dizilişi")
    await field.fill(" ".join([*deck[:-1], "Ac"]))
    await page.locator("dialog .primary").click()
    await expect(page.get_by_role("alert")).to_have_text(
        "A♣\ufe0e iki kez yazılmış: 1. ve 52. sırada."
    )
    await expect(field).to_have_value(" ".join([*deck[:-1], "Ac"]))


async def test_keeping_order(visitor, connect, server):
    page, late, rude = await visitor(), await visitor(), await connect("Rude")
    await rude.join(await create_lobby(page, server))
    await rude.say("boo")

    await page.get_by_role("button", name="More about").nth(1).click()
    await page.get_by_label("Replace name").fill("Pupil")
    await page.keyboard.press("Enter")
    await expect(page.locator(".log")).to_have_text("Pupil boo")
    await page.locator(".speaker").click()
    await button(page, "Mute").click()
    await page.reload()
    await expect(page.locator(".person").nth(1)).to_contain_text("Muted")
    await expect(page.locator(".log")).to_be_empty()

    await button(page, "Turn chat off").click()
    await expect(page.locator(".chat")).to_contain_text("The host turned chat off.")
    await button(page, "Lock the room").click()
    await button(page, "Unlock the room").wait_for()
    await accept_invite(late, page.url, "Late")
    await expect(late.locator("h1")).to_have_text("The host has locked this room.")
    await page.get_by_role("button", name="More about").nth(1).click()
    await confirm(page, "Remove from the room")
    await rude.wait_until(lambda: rude.removed)


@pytest.mark.parametrize(("spectate", "faces"), [("guarded", ["??"]), ("off", [])])
async def test_a_spectator_is_shown_only_what_the_room_allows(visitor, connect, spectate, faces):
    page, host, rival = await visitor(), await connect("Host"), await connect("Rival")
    invite = await host.create(seed=SEED, countdown=0, spectate=spectate)
    await rival.join(invite)
    await host.start()
    await play_out(host, ["8c+5h", "draw"])
    await accept_invite(page, f"{invite}?watch", "Sam")
    await expect(page.locator(".tile .cleared")).to_have_text(["2/28", "0/28"])
    waste = page.locator(".in-waste")
    assert await waste.evaluate_all("cards => cards.map(card => card.dataset.card)") == faces


async def test_a_spectator_of_a_hundred_sees_the_leaders_and_picks_from_them(visitor, connect):
    page, host = await visitor(), await connect("Host")
    invite = await host.create(seed=SEED, countdown=0, players=100, watch=True)
    for number in range(100):
        last = await connect(f"Racer {number}")
        await last.join(invite)
    await accept_invite(page, invite, "Sam")
    await host.start()
    await play_out(last, ["8c+5h"])
    await expect(page.locator(".tile")).to_have_count(10)
    await expect(page.locator(".tile").first).to_contain_text("Racer 99")
    await page.locator(".tile").first.get_by_role("button").click()
    await expect(page.locator(".in-pyramid")).to_have_count(26)
    assert await overflow(page) == [0, 0]
