"""Reviews, replays, quick match, the daily deal and identity."""

import re

from pyramid_race.protocol import answers, requests
from pyramid_race_client import Client
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.phrases import card_face
from tests.racing import play
from tests.serving import running_server
from tests.terminal.driving import WIN, race, terminal


async def test_the_review_shows_par_the_losing_move_and_what_would_have_won(server):
    async with terminal(server.url) as screen:
        await screen.start_race(**WIN.options)
        await screen.press(*["space"] * 24)
        await screen.confirmed_moves(24)
        await screen.press("r", "y")
        await screen.shows("You resigned.", "After move 6 (Draw)")
        await screen.click("Review")
        await screen.shows("After move", "Next: Draw", "What would have won", "moves")
        for line in "23":
            await screen.press(line, "end")
            steps = re.search(r"Move (\d+) of (\d+)", screen.text)
            assert steps[1] == steps[2]
            assert screen.text.count("▁") <= 20  # only the piles are left
        await screen.press("left")
        await screen.shows("Next: ")


async def test_the_results_lead_with_the_mistake_and_the_review_marks_its_cards(server):
    async with terminal(server.url) as screen:
        await screen.start_race(seed="fair-2")
        await play(screen.client, (["draw"] * 24 + ["redeal"]) * 2 + ["draw"] * 24)
        await screen.client.resign()
        await screen.shows("passed up.")
        assert screen.find("Move ")[1] == screen.find("You resigned.")[1] + 1
        asked = requests.GetReview(race=screen.client.view.race.id, seat=1)
        mistake = (await screen.client.query(asked, answers.Review)).mistake
        await screen.press("v")
        await screen.shows("A safe move was", f"Move {mistake.number - 1} of 74")
        assert screen.paper_at(f"▏{card_face(mistake.advice.cards[0])}") == palette.PARTNER_CARD


async def test_a_replay_steps_scrubs_and_leads_to_a_race_against_ghosts(server, connect):
    async with terminal(server.url) as screen:
        winner = await connect("Bo")
        await race(screen.client, winner, **WIN.options)
        server.clock.skip(100)
        await play(winner, ["Qd+Ac"])
        server.clock.skip(100)
        await play(winner, WIN.moves[1:])
        await screen.press("r", "y")
        await screen.shows("Bo wins")
        await screen.press("y")
        await screen.shows("Space Pause", "1×")
        assert screen.text.count("Q♦") == 2
        await screen.press("+", "right")
        await screen.shows("Space Play", "2×", " 1:4")
        assert screen.text.count("Q♦") == 1
        await screen.click_quickly(78, 22, 1)
        await screen.shows("Won", "Resigned")
        await screen.press("0")
        await screen.shows("0:00.0 /")
        await screen.press("g")
        await screen.shows("give up your place")
        await screen.press("y")
        await screen.shows("Lobby", "Bo Ghost")


async def test_a_quick_match_is_rated_and_shows_in_the_profile(server, connect):
    other = await connect("Bo")
    async with terminal(server.url) as screen:
        await screen.press("q", "1")
        await screen.shows("Looking for opponents")
        await other.request(requests.Queue())
        await screen.until(lambda: server.clock.skip(1) or screen.client.racing)
        await screen.shows("Rated", "R Resign")
        await other.resign()
        await screen.press("r", "y")
        await screen.shows("Your rating:", "Another match", "M Rematch")
        await screen.press("e")
        await screen.shows("Credit")
        await screen.press("n")
        await screen.shows("Looking for opponents")
        await screen.press("escape")
        await screen.click("Profile")
        await screen.shows("Races 1", "? is provisional", "Beginner Rated", "Resigned")
        await screen.press("enter")
        await screen.shows("Replay · Beginner")


async def test_quick_match_leads_back_to_a_rated_race_that_another_device_dropped(server, connect):
    async with terminal(server.url) as screen:
        phone, other = await connect(token=screen.client.token), await connect("Bo")
        for each in (phone, other):
            await each.request(requests.Queue())
        await screen.until(lambda: server.clock.skip(1) or phone.racing)
        await phone.close()
        await other.wait_until(lambda: not all(each.connected for each in other.view.room.seats))
        await screen.press("q", "1")
        await screen.shows("Your rated race is still on.", "R Resign")


async def test_alone_in_the_queue_bots_are_offered(server):
    async with terminal(server.url) as screen:
        await screen.press("q", "4")
        await screen.shows("Hard", "Nobody else is online.", "Press B to race bots")
        await screen.press("b")
        await screen.until(lambda: screen.text.count(" Bot ") == 3)
        assert screen.client.view.room.options.retry


async def test_public_rooms_are_listed_as_they_change(server, connect):
    hidden, host = await connect("Hidden"), await connect("Bo")
    await hidden.create()
    async with terminal(server.url) as screen:
        await screen.press("r")
        await screen.shows("No room is public")
        await host.create(public=True)
        await screen.shows("Bo", "1/8")
        assert "Hidden" not in screen.text
        await screen.press("enter")
        await screen.shows("Racers", "2/8")


async def test_the_daily_deal_has_one_try_and_a_result_to_share(server):
    async with terminal(server.url) as screen:
        await screen.press("d")
        await screen.click("Begin your one try")
        await screen.until(lambda: server.clock.skip(1) or screen.client.racing)
        await screen.press("r", "y")
        await screen.shows("revealed when the day is over")
        assert "Review" not in screen.text
        await screen.press("n")
        await screen.shows("place 1 of 1", "Closes in")
        assert "Begin your" not in screen.text
        await screen.press("s")
        assert re.fullmatch(r"Pyramid Race [-\d]+: no cards cleared, .*", screen.app.clipboard)
        await screen.press("left")
        await screen.shows("No tries", "The deal of that day")
        assert "today" not in screen.text


async def test_leaderboards_list_each_presets_leaders(server, monkeypatch):
    async with terminal(server.url) as screen:
        await screen.press("l")
        await screen.shows("Nobody has an established rating")

        async def query(request, _):  # an established rating takes days of races
            player = answers.Player("abcd1234", request.preset, "abcd")
            leader = answers.Leader(place=1, player=player, rating=1712, races=40)
            return answers.Leaderboard(preset=request.preset, leaders=[leader])

        monkeypatch.setattr(screen.client, "query", query)
        await screen.click("One pass")
        await screen.shows("one_pass #abcd", "1712")


async def test_a_private_server_offers_no_public_features():
    async with running_server(private=True) as server, terminal(server.url) as screen:
        await screen.shows("New room", "Profile")
        assert not re.search("Quick|Public|Daily|Leaderboards", screen.text)


async def test_a_renamed_player_is_the_same_player_next_time(server):
    async with terminal(server.url) as screen:
        await screen.press("p", "n", "ctrl+u", "enter")
        await screen.shows("A name needs 1 to 32")
        await screen.answer("Işık")
        await screen.shows("Işık #")
        player = screen.client.welcome.player
    async with terminal(server.url, None) as screen:
        assert screen.client.welcome.player == player


async def test_a_link_code_carries_a_player_out_and_in(server, connect):
    phone, other = await connect("Phone"), await connect("Other")
    async with terminal(server.url) as screen:
        await screen.press("p", "l")
        await screen.shows("is your link code")
        await phone.request(requests.Adopt(code=re.search(r"(\S+) is your", screen.text)[1]))
        assert phone.welcome.player == screen.client.welcome.player
        link = await other.query(requests.GetLinkCode(), answers.LinkCode)
        await screen.shows("The link code has been used")
        assert "is your link code" not in screen.text
        await screen.press("c")
        await screen.answer(link.code.lower())
        await screen.shows("Other #")
    async with terminal(server.url, None) as screen:
        assert screen.client.welcome.player == other.welcome.player


async def test_not_you_makes_a_new_player_and_keeps_the_old(server):
    async with terminal(server.url) as screen:
        ada = screen.client.welcome.player
        await screen.click("Not you? New player")
        await screen.answer("Bo")
        await screen.shows("Bo #")
        assert screen.client.welcome.player.id != ada.id
        await screen.press("u")
        await screen.answer("Ada")
        await screen.shows(f"Ada #{ada.tag}")


async def test_deleting_a_player_forgets_the_token_on_both_sides(server, home):
    async with terminal(server.url) as screen:
        ada, token = screen.client.welcome.player, screen.client.token
        await screen.press("p", "d", "y")
        await screen.shows("This player was deleted.")
        assert not list(home.rglob("*.json"))
        await screen.press("n")
        await screen.answer("Bo")
        await screen.shows("Bo #", "New room")
    async with Client(server.url, token=token) as stranger:
        assert stranger.welcome.player.id != ada.id
