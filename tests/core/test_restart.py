import pytest

from pyramid_race import Game, IllegalMove, Rules, Run
from tests.games import LOSS, WIN

START = Game.from_seed("giza", undo=True, retry=True)


def refusal(game, move):
    with pytest.raises(IllegalMove) as illegal:
        game.play(move)
    return illegal.value.reason


def test_a_restart_is_one_move_back_to_the_deal_and_cards_stay_seen():
    played = START.play_all(["Ks", *["draw"] * 24, "redeal", "draw"])
    again = played.play("RESTART")
    for figure in ("pyramid", "stock", "waste", "foundation", "redeals_left", "cleared"):
        assert getattr(again, figure) == getattr(START, figure) != getattr(played, figure)
    assert (again.moves, again.seen) == (played.moves + 1, 52)


def test_it_needs_the_option_and_a_move_and_an_unfinished_game():
    assert refusal(Game.from_seed("giza").play("draw"), "restart") == "retry_off"
    assert refusal(START, "restart") == "nothing_to_restart"
    assert START.play_all(["draw", "restart", "restart"]).moves == 3
    won = Game.from_deck(WIN.deck, retry=True).play_all(WIN.moves)
    assert refusal(won, "restart") == "game_over"


def test_it_cannot_be_undone_though_later_moves_can():
    again = START.play_all(["Ks", "restart"])
    assert refusal(again, "undo") == "nothing_to_undo"
    assert again.play_all(["Kd", "undo"]).pyramid == START.pyramid


def test_it_leads_out_of_a_dead_end_but_is_never_listed():
    stuck = Game.from_deck(LOSS.deck, Rules(), retry=True).play_all(LOSS.moves)
    assert (stuck.status, stuck.legal_moves()) == ("stuck", [])
    assert stuck.play("restart").status == "playing"


def test_the_standing_is_that_of_the_most_cards_ever_cleared():
    run = Run(START)
    for second, move in enumerate(["Ks", "Kd", "restart", "Kd", "Ks"], 1):
        run.play(move, 1000 * second)
    assert (run.best.cleared, run.best.moves, run.best.time_ms) == (2, 2, 2000)
