"""A racer's table, by keys and mouse."""

import time

from pyramid_race.protocol import requests
from pyramid_race_client import Client
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.phrases import card_face
from tests.racing import play
from tests.terminal.driving import WIN, Relay, deck, race, terminal

OPENING = deck("8s 5d Kh Qs 2c 2d 2h", stock="Ac Js 4c", above="9c 9d 9h")
DEAD_END = deck("2c 2d 2h 2s 3c 3d 3h", stock="3s 4c 4d 4h 4s 5c 5d 5h 5s 6c 6d 6h 6s Ac Ad Ah As")


async def test_a_race_by_keys(server):
    async with terminal(server.url) as screen:
        await screen.start_race(deck=OPENING)
        assert screen.paper_at("8♠") == palette.FREE_CARD != screen.paper_at("9♣")
        await screen.pilot.press("8")
        await screen.shows("8♠ goes with 5.")
        assert screen.paper_at("8♠") == palette.PICKED_CARD
        await screen.pilot.press("5", "K", "space", "1", "q", "d", "j", "enter")
        assert await screen.confirmed_moves(6) == ["8s+5d", "Kh", "draw", "Qs+Ac", "draw", "Js+2c"]
        await screen.shows("Foundation 7", "Stock 22")
        assert screen.paper_at("9♣") == palette.FREE_CARD


async def test_a_whole_game_by_mouse_ends_in_the_results(server):
    async with terminal(server.url, size=(120, 36)) as screen:
        await screen.start_race(**WIN.options)
        for move in WIN.moves:
            if move == "draw":
                x, y = screen.find("Stock")
                await screen.click_quickly(x + 2, y + 2, 1)
                continue
            for card in move.split("+"):
                await screen.shows(f"▏{card_face(card)}")
                await screen.press("f5")  # any key ends a double click
                await screen.click_quickly(*screen.find(f"▏{card_face(card)}"), 1)
        await screen.shows("You cleared it!", "Verified", "Race again")
        await screen.press("e")
        await screen.shows("Penalty", "Figures are taken when a racer reached their most cards")
        assert screen.client.view.results.standings[0].moves == WIN.end["moves"]


async def test_the_whole_waste_can_be_read_in_a_low_window_too(server):
    async with terminal(server.url, size=(80, 20)) as screen:
        await screen.start_race(deck=deck("2c 2d 2h 2s 3c 3d 3h", stock="Ac Th Ts 5c"))
        await screen.press(*["space"] * 4)
        await screen.shows("Stock 20", "Waste 5 10 10 A")


async def test_a_refused_move_says_why(server):
    async with terminal(server.url) as screen:
        await screen.start_race(deck=OPENING)
        await screen.click("9♣")
        await screen.shows("That card is still covered.")
        assert screen.paper_at("9♣") == palette.FAULTY_CARD
        await screen.click("8♠")
        await screen.click("Q♠")
        await screen.shows("8♠ + Q♠ makes 20, not 13. 8♠ goes with 5.")
        assert screen.client.game.moves == 0


async def test_moves_show_at_once_and_no_key_is_lost_while_a_card_is_on_its_way(server):
    async with Relay(server.url) as relay, terminal(relay.url) as screen:
        await screen.start_race(deck=OPENING)
        relay.flowing.clear()
        await screen.press("k", "space", "a", "q", "space", "2", "j", "8", "5")
        await screen.shows("Foundation 1", "Stock 23")
        assert screen.client.game.moves == 2
        relay.flowing.set()
        moves = await screen.confirmed_moves(6)
        assert [move[::3] for move in moves] == ["K", "dw", "QA", "dw", "J2", "85"]


async def test_double_and_triple_clicks_play_one_move(server):
    kings = deck("Kh Kd 8s 5d 2c 2d 2h", above="Ks")
    async with terminal(server.url) as screen:
        await screen.start_race(deck=kings)
        await screen.click("K♦")
        x, y = screen.find("K♥")
        await screen.click_quickly(x + 4, y, 3)  # where the king below it is uncovered
        await screen.click_quickly(*screen.find("8♠"), 2)
        assert screen.paper_at("8♠") == palette.PICKED_CARD
        await screen.click_quickly(*screen.find("5♦"), 3)
        assert await screen.confirmed_moves(3) == ["Kd", "Kh", "8s+5d"]


async def test_quick_clicks_never_spend_a_redeal_and_the_stock_ends_up_spent(server):
    async with terminal(server.url) as screen:
        await screen.start_race(deck=OPENING, redeals=1)
        await screen.shows("1 redeal left")
        x, y = screen.find("Stock")
        await screen.click_quickly(x + 2, y + 2, 26)
        await screen.shows("Stock 0", "↻ 1", "Space Redeal")
        assert await screen.confirmed_moves(24) == ["draw"] * 24
        await screen.press(*["space"] * 25)
        await screen.shows("No redeals left", "✕")
        assert "↻" not in screen.text
        await screen.press("space")
        await screen.shows("No redeals are left.")


async def test_an_open_stock_is_picked_by_a_click_and_drawn_by_its_button(server):
    async with terminal(server.url) as screen:
        await screen.start_race(deck=OPENING, stock="open")
        await screen.click("A♣")
        await screen.click("Q♠")
        await screen.click("Draw ▸")
        assert await screen.confirmed_moves(2) == ["Qs+Ac", "draw"]


async def test_a_stuck_racer_is_told_before_the_server_answers(server, connect):
    async with Relay(server.url) as relay, terminal(relay.url) as screen:
        await race(screen.client, await connect("Bo"), deck=DEAD_END, redeals=0, undo=True)
        last = DEAD_END[-1]
        await screen.press(*["space"] * 24)
        await screen.confirmed_moves(24)
        while pairs := screen.client.game.legal_moves():
            last = pairs[0]
            if not screen.client.game.play(last).legal_moves():
                relay.flowing.clear()
            await screen.press(*last[::3])
        assert not relay.flowing.is_set()
        await screen.shows("No moves are left.", "U takes a move back")
        relay.flowing.set()
        await screen.press("u")
        await screen.hides("No moves are left.")


async def test_a_stuck_racer_can_watch_the_others(server, connect):
    async with terminal(server.url) as screen:
        other = await connect("Bo")
        await race(screen.client, other, deck=deck("2c 2d 2h 2s 3c 3d 3h", "Kh"), redeals=0)
        await screen.press(*["space"] * 24)
        await screen.confirmed_moves(24)
        while pairs := screen.client.game.legal_moves():
            await screen.press(*pairs[0][::3])
        await screen.shows("No moves are left.", "The others are still racing")
        await play(other, ["draw"])
        await screen.press("b")
        await screen.shows("Follow", "Stuck", "K♥")


async def test_the_older_window_says_where_the_game_went_and_does_not_fight(server):
    async with terminal(server.url) as screen:
        await screen.start_race(deck=OPENING)
        invite = screen.client.view.room.invite
        async with Client(server.url, token=screen.client.token) as newer:
            await newer.join(invite)
            await screen.shows("in another tab or window", "Play here instead")
            assert await newer.play("Kh")
            await screen.client.request(requests.Ping())
            assert newer.in_room
            await screen.press("b")
            await screen.shows("Foundation 1")


async def test_a_wrong_device_clock_changes_neither_countdown_nor_timer(server, monkeypatch):
    async with terminal(server.url) as screen:
        await screen.client.create(countdown=50, time_limit=1800)
        await screen.press("s")
        await screen.shows("██", "30:00")
        now = server.clock.wall()
        monkeypatch.setattr(server.clock, "wall", lambda: now)
        monkeypatch.setattr(time, "time", lambda real=time.time: real() + 3600)
        assert 20 < screen.app.pages[0].seconds_to_go() <= 50
        server.clock.skip(50)
        await screen.shows("R Resign", " 29:5")


async def test_a_dropped_link_is_shown_and_keys_typed_meanwhile_count(server):
    async with Relay(server.url) as relay, terminal(relay.url) as screen:
        await screen.start_race(deck=OPENING)
        relay.flowing.clear()
        relay.cut()
        await screen.shows("Reconnecting")
        await screen.press("k", "space", "q", "a")
        relay.flowing.set()
        await screen.hides("Reconnecting")
        assert await screen.confirmed_moves(3) == ["Kh", "draw", "Qs+Ac"]


async def test_quitting_in_mid_race_asks_first_and_then_leaves(server, connect):
    other = await connect("Bo")
    async with terminal(server.url) as screen:
        await race(other, screen.client)
        await screen.press("ctrl+q")
        await screen.shows("Quit in mid-race?")
        await screen.press("enter")
        await screen.hides("Quit in mid-race?")
        assert screen.client.racing
        await screen.press("ctrl+c", "y")
        await other.wait_until(lambda: other.view.progress[2].status == "left")


async def test_the_deal_closes_help(server, connect):
    async with terminal(server.url) as screen:
        host = await connect("Bo")
        await screen.client.join(await host.create(countdown=60, deck=OPENING))
        await host.start()
        await screen.shows("██")
        await screen.press("?")
        await screen.shows("How to play", "add up to 13", "Only the top of the waste")
        server.clock.skip(60)
        await screen.shows("R Resign")


async def test_a_chat_line_outlasts_a_races_start_and_end_and_plays_no_move(server, connect):
    async with terminal(server.url) as screen:
        host = await connect("Bo")
        await screen.client.join(await host.create(countdown=0, deck=OPENING))
        await screen.press("c", *"good lu")
        await host.start()
        await screen.shows("K♥", "You are racing. Esc keeps this for later.")
        await screen.press(*"ck 85 and", "escape", "k", "c", *" tha")
        await host.request(requests.Stop(race=host.view.race.id))
        await screen.shows("Results")
        await screen.press(*"nks", "enter")
        await host.wait_until(lambda: host.view.chat)
        assert host.view.chat[0].text == "good luck 85 and thanks"
        assert await screen.confirmed_moves(1) == ["Kh"]


async def test_keys_of_another_script_play_by_their_place_on_the_keyboard(server):
    async with terminal(server.url) as screen:
        await screen.start_race(deck=OPENING)
        await screen.press("л", "٨", "٥", "δ")
        assert await screen.confirmed_moves(3) == ["Kh", "8s+5d", "draw"]


async def test_a_refused_chat_line_is_kept_and_does_not_take_the_keys(server):
    async with terminal(server.url) as screen:
        await screen.start_race(deck=OPENING)
        await screen.press("c")
        await screen.answer("x" * 301)
        await screen.shows("1 to 300")
        await screen.press("k", "c")
        assert await screen.confirmed_moves(1) == ["Kh"]
        assert screen.app.line.value == "x" * 301


async def test_turkish_names_the_court_cards(server):
    async with terminal(server.url, language="tr") as screen:
        await race(screen.client, deck=deck("Ac Jd Qh Ks 2c 3c 4c"))
        await screen.shows(" As ", "Vale", "Kız", "Papaz", "2 çevirme kaldı", "Boşluk Kart çek")
