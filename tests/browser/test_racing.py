"""Playing: by mouse, touch and keyboard, alone and against others."""

import asyncio

import pytest
from playwright.async_api import expect

from pyramid_race.game import Game
from pyramid_race.rules import Rules
from tests.browser.clicking import (
    REDEAL_PAUSE_MS,
    SEED,
    accept_invite,
    button,
    card,
    play_moves,
    wait_for_table,
    winning_moves,
)
from tests.browser.pages import (
    PHONE,
    confirm,
    expect_moves,
    overflow,
    play_out,
    server_has,
    start_race,
)

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def centre(locator):
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def test_a_laptop_a_phone_and_a_program_race_to_a_win_while_a_third_browser_watches(
    visitor, connect
):
    laptop, phone, spectator = await visitor(), await visitor(**PHONE), await visitor()
    program = await connect("Program")
    invite = await program.create(seed=SEED, players=3, countdown=1)
    await accept_invite(laptop, invite, "Ada")
    await accept_invite(phone, invite, "Işıl")
    await accept_invite(spectator, invite, "Sam")
    await expect(spectator.locator(".next-step")).to_contain_text("The next free seat is yours")
    await button(laptop, "I'm ready").click()
    await button(phone, "I'm ready").tap()
    await program.ready()

    moves = winning_moves()
    await wait_for_table(phone)
    assert await overflow(phone) == [0, 0]
    for target in await phone.locator(".playable, button.stock, .actions button").all():
        box = await target.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360 and box["y"] + box["height"] <= 640
    await asyncio.gather(play_moves(laptop, moves), play_moves(phone, moves[:-1], touch=True))

    await expect(laptop.locator("main.watch h1")).to_have_text("You cleared it!")
    await expect(phone.locator(".rival").first).to_contain_text("Ada")
    await expect(spectator.locator(".tile", has_text="Işıl").locator(".in-pyramid")).to_have_count(
        1
    )
    await spectator.get_by_role("radio", name="Leader").check()
    await expect(spectator.get_by_role("group", name="Işıl")).to_be_visible()
    await play_moves(phone, moves[-1:], touch=True)
    await play_out(program, moves)

    results = await program.wait_for_results()
    assert [(line.name, line.status, line.moves) for line in results.standings] == [
        (name, "won", len(moves)) for name in ("Ada", "Işıl", "Program")
    ]
    for page in (laptop, phone, spectator):
        await expect(page.locator(".standings tbody th")).to_have_text(["Ada", "Işıl", "Program"])
        await expect(page.locator(".proof.ok")).to_be_visible()
    await button(spectator, "Details").click()
    await expect(spectator.locator(".plot .line")).to_have_count(3)


async def test_the_keyboard_alone_joins_and_wins(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await accept_invite(
        page, await host.create(seed=SEED, countdown=0, players=1, watch=True), "Ada"
    )

    async def press_until(key, selector):
        for _ in range(30):
            if await page.locator(f"{selector}:focus").count():
                return await page.keyboard.press("Enter")
            await page.keyboard.press(key)
        pytest.fail(f"{key} never reaches {selector}")

    await press_until("Tab", ".next-step button")
    game = Game.from_seed(SEED)
    for number, move in enumerate(winning_moves()):
        await wait_for_table(page)
        await expect_moves(page, number)
        if move == "redeal":
            await page.wait_for_timeout(REDEAL_PAUSE_MS)
        if move in ("draw", "redeal"):
            await page.keyboard.press("d")
        for name in move.split("+") if move not in ("draw", "redeal") else ():
            alike = [free for free in game.free_cards() if free[0] == name[0]]
            if number % 2 and len(alike) == 1:
                await page.keyboard.press(name[0].replace("T", "0").lower())
            else:
                await press_until("ArrowRight", f"[data-card='{name}']")
        game = game.play(move)
    assert (await host.wait_for_results()).standings[0].status == "won"


async def test_a_card_is_dragged_onto_its_partner_and_springs_back_from_another(visitor, connect):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host)
    await card(page, "8c").drag_to(card(page, "3d"))
    await expect(page.locator(".prompt")).to_have_text("8 + 3 is 11. An 8 needs a 5.")
    await card(page, "8c").drag_to(card(page, "5h"))
    await expect(page.locator(".in-foundation")).to_have_count(2)
    await server_has(host, 2, 2)


async def test_the_waste_pairs_and_an_open_stock_plays_and_undo_takes_back(visitor, connect):
    page, host = await visitor(**PHONE), await connect("Host")
    await start_race(page, host, stock="open", undo=True)
    await play_moves(page, ["Th+3d"], touch=True)
    await server_has(host, 2, 1)
    await button(page, "Undo").tap()
    await expect(page.locator(".in-stock")).to_have_attribute("data-card", "Th")
    await server_has(host, 2, 0)

    deck = list(Game.from_seed(SEED).deck)
    place = deck.index("3c")
    deck[29], deck[place] = deck[place], deck[29]
    page = await visitor(**PHONE)
    await start_race(page, host, seed=None, deck=deck, goal="strict")
    await play_moves(page, ["draw", "draw", "Th+3c"], touch=True)
    await server_has(host, 2, 2)


async def test_double_and_triple_clicks_lose_no_card_and_double_no_move(visitor, connect):
    page, host = await visitor(reduced_motion="no-preference"), await connect("Host")
    await start_race(page, host)
    spot = await centre(card(page, "5h"))
    await card(page, "8c").dblclick()
    await page.mouse.click(*spot, click_count=3)
    await page.mouse.click(*spot)  # the card is flying away, or has gone
    await page.locator("button.stock").click()
    await wait_for_table(page)
    await expect_moves(page, 2)
    await expect(page.locator(".in-waste")).to_have_attribute("data-card", "Th")
    await expect(page.locator(".in-pyramid")).to_have_count(26)
    await page.reload()
    await expect_moves(page, 2)


async def test_the_stock_counts_its_redeals_and_then_looks_spent(visitor, connect):
    page, host = await visitor(), await connect("Host")
    rules = Rules(turn=3, redeals=1)
    await start_race(page, host, turn=rules.turn, redeals=rules.redeals)
    await expect(page.locator(".pile-name.at-stock")).to_have_text("1 redeal left")
    await play_moves(page, ["draw"] * 8 + ["redeal"] + ["draw"] * 8)
    await expect(page.locator(".pile-name.at-stock")).to_have_text("No redeals left")
    await expect(page.locator("button.stock.spent")).to_be_disabled()


async def test_a_racer_with_no_move_is_told_at_once(visitor, connect):
    page, host = await visitor(), await connect("Host")
    game, moves = Game.from_seed(SEED, Rules(turn=3, redeals=0)), []
    while legal := game.legal_moves():
        moves.append(legal[-1])
        game = game.play(legal[-1])
    await start_race(page, host, turn=3, redeals=0)
    await play_moves(page, moves)
    await expect(page.locator("main")).to_contain_text("No moves are left.")


@pytest.mark.parametrize("server", [{"max_moves": 1}], indirect=True)
async def test_a_refused_removal_is_rolled_back(visitor, connect, proxy):
    page, host = await visitor(), await connect("Host")
    await start_race(page, host, through=proxy.url)
    await play_moves(page, ["draw"])
    await wait_for_table(page)
    proxy.freeze()
    await play_moves(page, ["8c+5h"])
    await expect(page.locator(".in-pyramid")).to_have_count(26)
    proxy.thaw()
    await expect(page.locator(".toast")).to_contain_text("move limit")
    await expect(page.locator(".in-pyramid")).to_have_count(28)


async def test_bots_are_raced_in_one_press_and_nobody_waits_for_them(visitor, server):
    page = await visitor()
    await page.goto(server.url)
    await page.locator(".choices summary").click()
    await page.get_by_role("radio", name="Classic").check()
    await page.get_by_role("button", name="Race bots").click()
    await expect(page.locator(".countdown")).to_be_visible()
    server.clock.skip(3)
    await wait_for_table(page)
    await expect(page.locator(".rival .badge")).to_have_text(["Bot"] * 3)
    await expect(page.locator(".rival.yours .goal")).to_have_text("/52")
    await confirm(page, "Resign")
    await expect(page.locator(".tile .table")).to_have_count(4)
    await button(page, "Race again").click()
    await expect(page.locator(".countdown")).to_be_visible()
    server.clock.skip(3)
    await wait_for_table(page)
    await confirm(page, "Resign")
    await button(page, "See the results").click()
    await expect(page.locator("main.results")).to_be_visible()
