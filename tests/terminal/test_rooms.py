"""Lobby, results and spectating."""

import asyncio

import pytest
from rich.cells import cell_len
from textual import events

from pyramid_race.protocol import requests
from pyramid_race.protocol.invites import spell_code
from pyramid_race_client import Client
from pyramid_race_client.terminal.language import languages
from pyramid_race_client.terminal.pages.options import _NAMES
from tests.ports import free_port
from tests.racing import play
from tests.serving import running_server
from tests.terminal.driving import WIN, deck, race, terminal

STRANGE = ["İıŞş Çağrı", "你好世界 😀", "שלום עולם", "<script>x</script>", "[bold]x[/]", "{name}"]


async def test_one_key_in_a_new_lobby_starts_an_easy_first_race_against_bots(server):
    async with terminal(server.url) as screen:
        await screen.press("n")
        await screen.shows("Press Enter to race bots", "/r/", "--lan or --public-url")
        await screen.client.configure(countdown=0)
        await screen.press("enter", "enter")
        await screen.shows("R Resign", "Beginner · Easy")
        view = screen.client.view
        await screen.shows(*(f"{racer.name} Bot" for racer in view.race.racers[1:]))
        assert [seat.level for seat in view.room.seats] == [None, "easy", "easy", "easy"]
        assert (view.race.options.retry, view.race.options.finish_window) == (True, 60)


async def test_the_host_adds_and_removes_a_bot(server):
    async with terminal(server.url) as screen:
        await screen.click("New room")
        await screen.click("Add a bot")
        await screen.click("Perfect")
        await screen.shows("2/8")
        assert screen.client.view.room.seats[1].level == "perfect"
        await screen.press("p", "down", "k", "escape")
        await screen.shows("1/8")


async def test_the_host_changes_options_and_hears_the_verdict_on_a_deal(server):
    async with terminal(server.url) as screen:
        await screen.client.create()
        await screen.press("m", "right")
        await screen.shows("Classic", "All cards", "Waste pairs")
        await screen.press("left")
        await screen.shows("Beginner")
        await screen.click("Time limit")
        await screen.answer("9999")
        await screen.shows("1 to 3600 seconds")
        await screen.press("ctrl+u", *"90", "enter")
        await screen.shows("90 seconds")
        await screen.press("end", "up", "up", "up", "enter")
        await screen.answer(WIN.seed)
        await screen.shows("This deal can be won.")
        await screen.press("down", "enter")
        await screen.answer("Ah Ah")
        await screen.shows("A♥ appears twice")
        await screen.press("ctrl+u")
        screen.app.post_message(events.Paste("\n".join(deck("Ac Ad Ah As 2c 2d 2h"))))
        await screen.press("enter")
        await screen.until(lambda: screen.client.view.room.chosen_deal == "deck")
        await screen.press("escape", "m", "end", "up", "up", "enter")
        assert screen.app.line.value == " ".join(deck("Ac Ad Ah As 2c 2d 2h"))


@pytest.mark.parametrize("language", languages())
async def test_every_option_can_be_stepped_both_ways(server, language):
    async with terminal(server.url, language=language) as screen:
        await screen.client.create()
        await screen.press("m")
        assert screen.app.words("option.winnable") not in screen.text
        for name in _NAMES:
            for key in ("right", "left") * (name not in ("title", "seed", "deck")):
                before = screen.client.view.room
                await screen.press(key)
                await screen.until(lambda before=before: screen.client.view.room != before)
            await screen.press("down")
            assert "…" not in screen.text


async def test_a_guest_gets_ready_and_cannot_change_options(server, connect):
    host = await connect("Bo")
    invite = await host.create(players=2, countdown=0, seed="giza")
    async with terminal(server.url) as screen:
        await screen.client.join(invite)
        await screen.shows("The host chose the seed")
        await screen.press("m", "right")
        await screen.shows("Only the host can change these.")
        await screen.press("escape", "r")
        await screen.shows("Not ready")
        await host.ready()
        await screen.shows("R Resign")


async def test_mute_replace_a_name_lock_chat_off_and_kick(server, connect):
    guest = await connect("Rude")
    async with terminal(server.url) as screen:
        await guest.join(await screen.client.create())
        await guest.say("boo")
        await screen.shows("Rude: boo", "2/8")
        await screen.press("p", "down", "m")
        await screen.shows("Muted")
        await screen.press("n", *"Nice", "enter", "escape")
        await screen.shows("Nice", "Racers")
        assert "boo" not in screen.text
        await screen.press("m", "end", "enter", "up", "enter", "escape")
        await guest.wait_until(lambda: guest.view.room.locked and not guest.view.room.chat)
        await screen.shows("Locked")
        await screen.hides("C Chat")
        await screen.press("p", "down", "k", "y")
        await guest.wait_until(lambda: guest.removed)


async def test_someone_kicked_is_told_and_has_a_way_on(server, connect):
    host = await connect("Bo")
    async with terminal(server.url) as screen:
        await screen.client.join(await host.create())
        await screen.press("p")
        await host.request(requests.Kick(player=screen.client.welcome.player.id))
        await screen.shows("The host removed you")
        await screen.click("Home")
        await screen.shows("New room")


async def test_strange_names_and_chat_are_text_and_the_layout_holds(server, connect):
    guests = [await connect(name) for name in [*STRANGE, "\x1b[2Jx"]]
    async with terminal(server.url, size=(80, 24)) as screen:

        def holds():
            assert {cell_len(line) for line in screen.text.split("\n")} == {80}
            assert "\x1b" not in screen.text

        invite = await screen.client.create(countdown=0)
        for guest in guests:
            await guest.join(invite)
        await screen.shows(*STRANGE, "␛[2Jx")
        holds()
        for guest in guests:
            await guest.say(f"<{guest.welcome.player.name}>")
        await screen.press("h")
        await screen.shows(*(f"<{name}>" for name in STRANGE))
        holds()
        await screen.press("escape", "s")
        await screen.shows("R Resign", "[bold]x[/]", "你好世界 😀")
        holds()
        await screen.press("f", "y")
        await screen.shows("Results", *STRANGE)
        holds()


async def test_equal_names_are_told_apart(server, connect):
    twin = await connect("Ada")
    async with terminal(server.url) as screen:
        await twin.join(await screen.client.create())
        await screen.shows(f"Ada #{twin.welcome.player.tag}")


async def test_a_sloppy_code_opens_and_an_unknown_one_can_be_corrected(server, connect):
    host = await connect("Bo")
    await host.create()
    async with terminal(server.url) as screen:
        await screen.press("j")
        await screen.answer("ffff ffff")
        await screen.shows("No room has that code.")
        await screen.press("ctrl+u")
        await screen.answer(f" {spell_code(host.view.room.code).lower().replace('-', ' ')} ")
        await screen.shows("Lobby", "Bo")


async def test_a_full_or_finished_room_offers_the_next_seat(server, connect):
    host = await connect("Bo")
    invite = await host.create(players=1, countdown=0)
    async with terminal(server.url) as screen:
        await screen.client.join(invite)
        await screen.shows("The next free seat is yours.")
        await screen.press("x")
        await screen.shows("New room")
        await host.start()
        await host.wait_for_start()
        await host.resign()
        await host.wait_for_results()
        await screen.client.join(invite)
        await screen.shows("Results", "The next free seat is yours.", "X Leave")


async def test_results_stay_after_another_racers_rematch_until_the_user_moves_on(server, connect):
    host = await connect("Bo")
    async with terminal(server.url) as screen:
        await race(host, screen.client, **WIN.options)
        await play(host, WIN.moves)
        await screen.press("r", "y")
        await screen.shows("Bo wins", "Place 2 of 2.")
        await screen.press(*"adjqktuw1234567890", "space", "enter", "escape", "tab")
        await host.rematch()
        await screen.shows("Bo wins", "The lobby is open")
        await screen.press("n")
        await screen.shows("Racers", "Ready")
        await screen.press("v")
        await screen.shows("Bo wins")
        await host.start()
        await screen.shows("R Resign")


async def test_a_series_shows_its_totals_and_its_winner(server):
    async with terminal(server.url) as screen:
        await screen.start_race(rounds=2, deck=deck("Kh 2c 2d 2h 2s 3c 3d"))
        await screen.shows("Round 1 of 2")
        await screen.press("k", "r", "y")
        await screen.shows("Series totals", "Next round in")
        await screen.press("n")
        await screen.shows("Round 2 of 2", "R Resign")
        await screen.press("r", "y")
        await screen.shows("Ada wins the series", "Race again")


async def test_a_spectator_sees_all_boards_and_follows_one_racer_or_the_leader(server, connect):
    bo, cy = await connect("Bo"), await connect("Cy")
    invite = await race(bo, cy, deck=deck("8s 5d Kh 2c 2d 2h 2s", "Qh"))
    async with terminal(server.url, spectator=True) as screen:
        await screen.client.join(invite, watch=True)
        await screen.until(lambda: screen.text.count("K♥") == 2)
        await play(cy, ["Kh", "draw"])
        await screen.press("l")
        await screen.shows("Following the leader: Cy", "Queen", "Stock 23")
        await play(bo, ["8s+5d"])
        await screen.shows("Following the leader: Bo", "Stock 24")
        await screen.click("Cy")
        await screen.shows("Following Cy")
        await screen.press("enter")
        await screen.shows("Enter Follow")


@pytest.mark.parametrize(("spectate", "pyramid_shows"), [("guarded", True), ("off", False)])
async def test_a_spectator_sees_no_more_than_allowed(server, connect, spectate, pyramid_shows):
    bo, cy = await connect("Bo"), await connect("Cy")
    invite = await race(bo, cy, deck=deck("8s 5d Kh 2c 2d 2h 2s", "Qh"), spectate=spectate)
    await play(bo, ["draw", "Kh"])
    async with terminal(server.url, spectator=True) as screen:
        await screen.client.join(invite, watch=True)
        for key, shown in (("home", "Enter Follow"), ("l", "leader: Bo")):
            await screen.press(key)
            await screen.shows(shown)
            assert "Q♥" not in screen.text
            assert ("8♠" in screen.text) == pyramid_shows


async def test_a_hundred_racers_fit_80_by_24(server, connect):
    crowd = await asyncio.gather(*(connect(f"Racer {number:02}") for number in range(99)))
    async with terminal(server.url, "Last") as screen:
        invite = await crowd[0].create(players=100, countdown=0, deck=deck("Kh 2c 2d 2h 2s 3c 3d"))
        await asyncio.gather(*(client.join(invite) for client in crowd[1:]))
        await screen.client.join(invite)
        await screen.shows("100/100", " more", "Ready", "Last")
        await crowd[0].start()
        await asyncio.gather(*(client.wait_for_start() for client in crowd))
        await asyncio.gather(*(client.play("Kh") for client in crowd))
        await screen.shows("100 Last", "100 of 100", "K♥")
        await screen.press("r", "y")
        await screen.shows("You resigned.")
        await screen.press("b", "end")
        await screen.shows("100 Last", "↑↓ +")
        await crowd[0].request(requests.Stop(race=crowd[0].view.race.id))
        await screen.shows("Place 100 of 100.", "100 ", "Last", "Verified")


async def test_an_invite_for_other_machines_has_a_qr_code_and_no_warning():
    port = free_port()
    async with (
        running_server(port=port, public_url="https://race.example"),
        terminal(f"http://127.0.0.1:{port}") as screen,
    ):
        invite = await screen.client.create()
        await screen.press("i")
        await screen.shows(invite, "▀" * 29)
        assert "only" not in screen.text
        assert screen.app.clipboard == invite


async def test_whoever_runs_the_server_is_asked_before_closing_it_on_guests(server):
    async with terminal(server.url, hosting=True) as screen, Client(server.url) as guest:
        await guest.join(await screen.client.create())
        await screen.shows("2/8", "play --lan")
        await screen.press("ctrl+q")
        await screen.shows("This window runs the server")


@pytest.mark.parametrize("size", [(1, 1), (20, 6), (49, 15), (64, 20), (250, 70)])
async def test_any_size_of_window_is_survived(server, connect, size):
    other = await connect("Bo")
    async with terminal(server.url) as screen:
        await screen.pilot.resize_terminal(*size)

        async def visit(*pages):
            for key in pages:
                await screen.press(key)
                await screen.press("escape")

        await visit(*"qrdlp?j")
        await other.join(await screen.client.create(countdown=0, **WIN.options))
        await other.say("hello " * 40)
        await visit(*"mpibh")
        await screen.press("s")
        await screen.client.wait_for_start()
        await screen.press("q", "a", "r", "y")
        await screen.until(lambda: not screen.client.racing)
        await screen.press("b")
        await screen.press("l")
        await other.resign()
        await screen.client.wait_for_results()
        await screen.settle()
        await screen.pilot.resize_terminal(80, 24)
        await screen.shows("You win!")
