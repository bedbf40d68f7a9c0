"""The screen says what happened, and loses nothing that someone did."""

import re

import pytest

from pyramid_race import coach
from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.invites import spell_code
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import done_text, shown_status
from tests.racing import play
from tests.terminal.driving import WIN, Relay, deck, race, terminal

KINGS = deck("Kh Kd 2d 2h 2s 3c 3d")
DAY_SECONDS = 86_400


@pytest.mark.parametrize(
    ("ending", "status", "sentence"),
    [
        ("time_limit", "timeout", "Time is up."),
        ("finish_window", "timeout", "The time after the first win ran out."),
        ("stopped", "unfinished", "The host ended the race."),
        ("abandoned", "disconnected", "You were offline for a minute, so the race ended."),
        (None, "unfinished", "The race is over."),
    ],
)
def test_a_game_cut_short_is_worded_by_the_races_ending(ending, status, sentence):
    assert shown_status("timeout", ending) == status
    assert done_text(Words("en"), "timeout", ending) == sentence


async def test_a_stopped_race_names_its_ending_and_the_moves_that_came_too_late(server, connect):
    host = await connect("Bo")
    async with Relay(server.url) as relay, terminal(relay.url) as screen:
        await race(host, screen.client, deck=KINGS)
        await screen.shows("R Resign")
        relay.flowing.clear()
        relay.cut()
        await screen.shows("ends after a minute")
        await screen.press("k")
        await host.request(requests.Stop(race=host.view.race.id))
        relay.flowing.set()
        await screen.shows("The host ended the race.", "Unfinished", "do not count:", "K♥.")
        assert not re.search("Time is up|Out of time|0:00", screen.text)


async def test_live_standings_part_equal_scores_by_time(server, connect):
    bo, cy = await connect("Bo"), await connect("Cy")
    async with terminal(server.url) as screen:
        await race(bo, cy, screen.client, deck=KINGS, time_limit=3600)
        await play(cy, ["Kh"])
        server.clock.skip(0.01)
        await play(bo, ["Kh"])
        await screen.shows("1 Cy", "2 Bo", "3 Ada")


async def test_a_ghost_is_marked_wherever_it_is_named(server):
    async with terminal(server.url) as screen:
        await screen.start_race(**WIN.options)
        await play(screen.client, WIN.moves)
        first = (await screen.client.wait_for_results()).race
        await screen.start_race(ghosts=first)
        await screen.shows("Ada Ghost")
        await screen.press("r", "y")
        await screen.shows("Ada (Ghost) wins", "Ada Ghost")
        await screen.press("up", "v")
        await screen.shows("Review · Ada (Ghost)")
        await screen.press("escape", "n")
        await screen.shows("R Resign", "Ada Ghost")


async def test_a_match_of_two_who_met_too_often_says_why_it_is_unrated(server, connect):
    bo = await connect("Bo")
    async with terminal(server.url) as screen:
        for _ in range(4):
            for client in (screen.client, bo):
                await client.request(requests.Queue())
            await screen.until(lambda: server.clock.skip(1) or (screen.client.racing and bo.racing))
            await bo.resign()
            await screen.client.resign()
            await screen.shows("Results")
        await screen.shows("· Unrated", "raced each other too often today")
        await screen.press("m")
        await screen.shows("Lobby ·", "Bo")


async def test_a_daily_try_beyond_human_speed_is_told_so(server):
    async with terminal(server.url) as screen:
        await screen.client.request(requests.PlayDaily())
        await screen.until(lambda: server.clock.skip(1) or screen.client.racing)
        while screen.client.racing:
            await screen.client.play(coach.hint(screen.client.game).move)
        await screen.shows("Results", "faster than a person")
        await screen.press("n")
        await screen.shows("Closes in", "faster than a person")


async def test_midnight_spends_no_try_and_a_try_leads_to_its_own_day(server):
    async with terminal(server.url) as screen:
        client = screen.client
        await screen.press("d")
        await screen.shows("Begin your one try")
        server.clock.skip(DAY_SECONDS)
        await screen.press("enter")
        await screen.shows("That day is over.")
        assert not client.in_room
        for _ in range(2):
            await screen.click("Begin your one try")
            await screen.until(lambda: server.clock.skip(1) or client.racing)
            day = client.view.race.daily
            await screen.press("r", "y")
            await screen.shows("The day's table")
            today = await client.query(requests.GetDaily(), answers.Daily)
            server.clock.skip(today.closes_in_ms / 1000 + 1)
            await screen.press("n")
            await screen.shows(f"{day} · Beginner", "place 1 of 1")
            await screen.press("s", "right")
        assert "2 days in a row" in screen.app.clipboard


async def test_after_midnight_the_way_back_leads_to_the_try_under_way(server, connect):
    async with terminal(server.url) as screen:
        today = await screen.client.query(requests.GetDaily(), answers.Daily)
        server.clock.skip(today.closes_in_ms / 1000 - 30 + DAY_SECONDS)
        phone = await connect(token=screen.client.token, sync=True)
        await phone.request(requests.PlayDaily())
        await screen.until(lambda: server.clock.skip(1) or phone.racing)
        under_way = phone.view.race
        await screen.press("d")
        await screen.shows("Return to your try")
        await screen.until(lambda: screen.app.session.room_elsewhere)
        server.clock.skip(40)
        await screen.press("enter")
        await screen.shows("R Resign", under_way.daily)
        assert screen.client.view.race.id == under_way.id


async def test_those_who_wait_see_their_place_in_line_and_who_hears_them(server, connect):
    host, first = await connect("Bo"), await connect("Cy")
    invite = await race(host, players=1)
    await first.join(invite)
    async with terminal(server.url) as screen:
        await screen.client.join(invite)
        await screen.shows("number 2 in line")
        await first.leave()
        await screen.shows("The next free seat is yours.")
        await screen.press("c")
        await screen.shows("Spectators see this now, and racers when their game is over")


async def test_a_rename_under_the_hosts_alias_says_why_the_room_shows_another(server, connect):
    host = await connect("Bo")
    async with terminal(server.url) as screen:
        await screen.client.join(await host.create())
        you = screen.client.welcome.player.id
        await host.request(requests.ReplaceName(player=you, name="Seat 2"))
        await screen.press("p", "down", "n")
        await screen.answer("m")
        await screen.shows("Adam #", "you are shown as Seat 2, which the host chose.")


async def test_leaving_a_seat_asks_and_is_sent_once_the_link_is_back(server, connect):
    host = await connect("Bo")
    async with Relay(server.url) as relay, terminal(relay.url) as screen:
        await screen.client.join(await host.create())
        await screen.press("x")
        await screen.shows("give up your place")
        relay.flowing.clear()
        relay.cut()
        await screen.shows("Reconnecting")
        await screen.press("y")
        relay.flowing.set()
        await screen.shows("New room")
        await host.wait_until(lambda: len(host.view.room.seats) == 1)
        assert "You still have a place" not in screen.text


async def test_another_devices_name_mutes_room_and_queue_follow_at_once(server, connect):
    rude = await connect("Rude")
    async with terminal(server.url) as screen:
        phone = await connect(token=screen.client.token, sync=True)
        await screen.press("q", "1")
        await screen.shows("1 other person is online.")
        await phone.request(requests.Queue())
        await screen.shows("New room", "waiting for a match in another window")
        await phone.request(requests.Rename(name="Eda"))
        await race(phone, rude, deck=KINGS)
        await screen.shows("Eda #", "You still have a place in a room.")
        await screen.press("b")
        await screen.shows("perhaps in a race")
        await screen.press("enter", "g")
        await screen.shows("R Resign")
        await rude.say("boo")
        await screen.shows("Rude: boo")
        await phone.request(requests.Mute(player=rude.welcome.player.id))
        await screen.hides("boo")


async def test_a_player_deleted_elsewhere_is_announced_and_nothing_is_kept(server, connect, home):
    async with terminal(server.url, "Gone") as screen:
        token = screen.client.token
    await (await connect(token=token)).request(requests.Forget())
    async with terminal(server.url, None) as screen:
        await screen.shows("no longer has the player Gone")
        assert screen.client.welcome.player.name != "Gone"
    saved = "".join(path.read_text() for path in home.rglob("*.json"))
    assert saved and "Gone" not in saved and token not in saved


async def test_a_recovery_key_brings_a_player_back_and_names_what_it_replaces(server):
    async with terminal(server.url, "Bo") as screen:
        await screen.press("p", "k")
        await screen.shows("is your recovery key")
        key, bo = re.search(r"(\S+) is your", screen.text)[1], screen.client.welcome.player
        await screen.press("2")
        assert screen.app.clipboard == key and key in screen.text
        await screen.press("escape", "k")
        await screen.shows("Make a new recovery key?")
    async with terminal(server.url) as screen:
        await screen.start_race()
        await screen.press("r", "y")
        await screen.click("Leave")
        await screen.click("Profile")
        await screen.press("c")
        await screen.answer(key)
        await screen.shows("will lose Ada, with 1 race.")
        await screen.press("y")
        await screen.shows(f"Bo #{bo.tag}")


@pytest.mark.parametrize("pasted", ["Come! {link} see you", "Invite code: {code}", "{wide}"])
async def test_a_pasted_invite_opens_its_room(server, connect, pasted):
    host = await connect("Bo")
    link, code = await host.create(), spell_code(host.view.room.code)
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
    async with terminal(server.url) as screen:
        await screen.press("j")
        await screen.answer(pasted.format(link=link, code=code, wide=wide))
        await screen.shows(f"Lobby · {code}")


async def test_a_public_room_can_be_joined_at_its_results(server, connect):
    host = await connect("Bo")
    await race(host, public=True)
    await host.resign()
    async with terminal(server.url) as screen:
        await screen.press("r")
        await screen.shows("Results", "Enter Join")
        await screen.press("enter")
        await screen.shows("Rematch")
        assert screen.client.view.you.seat == 2


async def test_a_bad_deck_is_explained_in_turkish(server):
    async with terminal(server.url, language="tr") as screen:
        await screen.client.create()
        await screen.press("m", "end", "up", "up", "enter")
        for text, said in (("Ah Zz", "2. kart: “Zz” bir kart değil."), ("Ah", "Eksik kartlar: ")):
            await screen.press("ctrl+u")
            await screen.answer(text)
            await screen.shows(said)
