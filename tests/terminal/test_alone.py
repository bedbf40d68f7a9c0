"""Practice, trying again, and races against bots."""

import pytest

from pyramid_race import coach
from pyramid_race.cards import HIDDEN
from pyramid_race.game import Game
from pyramid_race.rules import Rules
from pyramid_race.text import parse_deck
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.move_input import is_dead_end
from pyramid_race_client.terminal.phrases import card_face
from pyramid_race_client.terminal.session import lobby_options
from tests.racing import play
from tests.terminal.driving import WIN, terminal

# The four jacks and three threes in the bottom row wait for twos and tens that lie above them.
BLOCKED = parse_deck("""
    2c 2d 2h 2s Tc Td Th Ts Kc Kd Kh Ks Qc Qd Qh Qs 9c 9d 9h 9s 8c Jc Jd Jh Js 3c 3d 3h
    3s Ac Ad Ah As 4c 4d 4h 4s 5c 5d 5h 5s 6c 6d 6h 6s 7c 7d 7h 7s 8d 8h 8s
""")


def test_a_dead_end_needs_the_whole_stock_seen_and_no_pair_in_any_pass():
    assert is_dead_end(Game.from_deck(BLOCKED))
    assert not is_dead_end(Game((*BLOCKED[:-1], HIDDEN)))
    waste_pairs = Game.from_deck(BLOCKED, Rules(stock="pair", redeals=1))  # 6s lies beside 7c
    assert not is_dead_end(waste_pairs.play_all(["draw"] * 24))
    assert is_dead_end(waste_pairs.play_all(["draw"] * 24 + ["redeal"] + ["draw"] * 19))


@pytest.mark.parametrize(
    ("given", "options"),
    [
        ({}, {"retry": True, "finish_window": 60}),
        ({"retry": False, "finish_window": None}, {"retry": False, "finish_window": None}),
        ({"public": True}, {"public": True}),
    ],
)
def test_a_private_lobby_has_retry_and_a_finish_window_unless_flags_say_otherwise(given, options):
    assert lobby_options(**given) == options


async def test_a_dead_end_offers_to_try_again_or_finish_and_nobody_waits_for_bots(server):
    async with terminal(server.url) as screen:
        await screen.client.create(countdown=0, retry=True, deck=BLOCKED)
        await screen.press("enter")
        await screen.shows("R Resign")
        await screen.press("space", "g")
        await screen.shows("Start this deal again?")
        await screen.press("y", *["space"] * 23)
        assert (await screen.confirmed_moves(25))[:2] == ["draw", "restart"]
        assert "No more pairs" not in screen.text
        await screen.press("space")
        await screen.shows("No more pairs can be made.", "G tries again. R finishes.")
        await screen.press("g")
        await screen.shows("Stock 24")
        await screen.press("r")
        await screen.shows("Results", "could not be won", "N Race again")
        first = screen.client.view.race.id
        assert screen.client.view.results.ending == "finished"
        await screen.press("n")
        await screen.shows("R Resign")
        assert screen.client.view.race.id != first


async def test_a_winner_skips_the_bots_and_then_meets_stronger_ones(server):
    async with terminal(server.url) as screen:
        await screen.client.create(countdown=0, **WIN.options)
        await screen.press("enter")
        await screen.shows("R Resign")
        await play(screen.client, WIN.moves)
        await screen.shows("You cleared it!", "N shows the results")
        await screen.press("n")
        await screen.shows("You win!")
        await screen.press("x")
        await screen.click("Race bots")
        await screen.shows("Beginner · Fair")
        levels = [seat.level for seat in screen.client.view.room.seats]
        assert levels == [None, "medium", "easy", "hard"]


async def test_a_difficulty_that_was_asked_for_holds_in_a_first_race(server):
    async with terminal(server.url, chosen={"deals": "no_guess"}) as screen:
        await screen.client.create(countdown=0)
        await screen.press("enter")
        await screen.shows("Beginner · Fair", "R Resign")


async def test_bots_from_the_queue_are_not_waited_for_and_race_again(server):
    async with terminal(server.url) as screen:
        await screen.press("q", "2")
        await screen.click("B Race bots")
        await screen.until(lambda: server.clock.skip(1) or screen.client.racing)
        await screen.press("r", "y")
        await screen.click("Race again")
        await screen.hides("Results")
        assert screen.client.view.room.phase in ("lobby", "countdown")
        assert screen.client.view.room.options.goal == "strict"


async def test_practice_marks_a_hint_on_the_cards(server):
    async with terminal(server.url) as screen:
        await screen.press("t")
        await screen.shows("Practice", "H Hint", "U Undo")
        client = screen.client
        while not (advice := await client.hint()).cards:
            await client.play(advice.move)
        await screen.press("h")
        face = f"▏{card_face(advice.cards[0])}"
        await screen.until(lambda: screen.paper_at(face) == palette.PARTNER_CARD)
        assert card_face(advice.cards[0]) in "".join(screen.text.split("\n")[-4:-1])
        while client.racing:
            await client.play((await client.hint()).move)
        await screen.shows("You cleared it!", "Race again")


async def test_an_unsafe_pair_is_pointed_out_on_the_cards_and_can_be_taken_back(server):
    cards = Game.from_seed(WIN.seed).deck
    unsafe, before = _first_unsafe_removal(cards)
    async with terminal(server.url) as screen:
        await screen.start_race(deck=cards, hints=True, undo=True)
        await play(screen.client, [*before, unsafe.move])
        await screen.shows("U takes a move back.", card_face(unsafe.cards[0]))
        assert screen.paper_at(f"▏{card_face(unsafe.cards[-1])}") == palette.FAULTY_CARD
        await screen.press("u")
        await screen.hides("U takes a move back.")


def _first_unsafe_removal(cards):
    """The coach's warning on the first one that careful play meets, and the moves before it."""
    game, moves = Game.from_deck(cards), []
    while True:
        for move in game.legal_moves():
            if warning := coach.warning(game, move):
                return warning, moves
        moves.append(coach.hint(game).move)
        game = game.play(moves[-1])


async def test_a_personal_best_is_announced_and_listed(server):
    async with terminal(server.url) as screen:
        await screen.start_race()
        while screen.client.racing:
            server.clock.skip(1)
            await screen.client.play(coach.hint(screen.client.game).move)
        await screen.shows("Your best time under these rules!")
        await screen.press("x")
        await screen.click("Profile")
        await screen.shows("Personal bests: Beginner ")
