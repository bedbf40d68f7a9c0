import pytest

from pyramid_race import ALL_RULES, HIDDEN, BadText, Game, IllegalMove, Rules
from tests.core.positions import legal, position


def refusal(game, move):
    with pytest.raises(IllegalMove) as caught:
        game.play(move)
    return caught.value.reason


def test_there_are_48_rule_sets_and_strict_pairs_by_default():
    assert len(set(ALL_RULES)) == 48
    assert (Rules().stock, Rules(goal="strict").stock) == ("closed", "pair")
    assert Rules(goal="strict", stock="closed").stock == "closed"


def test_an_unknown_option_is_named():
    with pytest.raises(ValueError, match="turn is one of 1, 3, not 2"):
        Rules(turn=2)


def test_the_last_waste_card_plays_when_the_stock_is_empty():
    game = position(
        """
          Ah
        5c  Kd
        waste: 8s
        """,
        redeals=0,
    )
    assert legal(game) == {"8s+5c", "Kd"}
    assert game.play("8s+5c").waste == ()


@pytest.mark.parametrize(
    ("piles", "redeals", "move", "reason"),
    [
        ("waste: 2c", 1, "draw", "stock_empty"),
        ("waste:", 1, "redeal", "waste_empty"),
        ("waste: 2c\nstock: 3c", 1, "redeal", "stock_not_empty"),
        ("waste: 2c", 0, "redeal", "no_redeals"),
    ],
)
def test_draws_and_redeals_are_refused_with_their_reason(piles, redeals, move, reason):
    assert refusal(position(f"Kh\n{piles}", redeals=redeals), move) == reason


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("8s+5c", "covered"),  # one of its two covers is left
        ("8d+5c", "covered"),  # by its own partner
        ("Kd", "covered"),
        ("8d+8d", "same_card"),
        ("8d+5h", "gone"),
        ("Ks", "gone"),
        ("8d+5s", "buried"),
        ("8d+5d", "in_stock"),
        ("8s+8d", "not_13"),
        ("8d", "not_king"),
    ],
)
def test_each_refused_removal_has_its_own_reason(move, reason):
    game = position("""
            Kd
          5c  2h
        8d   .   .
        waste: 5s 8s
        stock: 5d
    """)
    assert refusal(game, move) == reason


@pytest.mark.parametrize("left", ["2c", "2c 3c", "2c 3c 4c"])
def test_turn_three_draws_what_is_left(left):
    game = position(f"Ah\nstock: {left}", turn=3).play("draw")
    assert (game.waste, game.stock) == (tuple(left.split()), ())
    assert left.split()[-1] in game.free_cards()


def test_the_last_legal_move_wins():
    game = position("Ah\nwaste: Qs", redeals=0).play("Qs+Ah")
    assert (game.status, game.legal_moves()) == ("won", [])


def test_an_empty_pyramid_wins_only_under_relaxed():
    drawing = "Kh\nstock: 2c"
    won = position(drawing).play("Kh")
    assert (won.status, won.legal_moves(), refusal(won, "draw")) == ("won", [], "game_over")
    assert position(drawing, goal="strict").play("Kh").status == "playing"


@pytest.mark.parametrize(
    ("drawing", "rules", "only"),
    [
        ("Ah\nwaste: Ks", {"redeals": 0}, "Ks"),
        ("Ah\nwaste: 6c 7d", {"redeals": 0, "stock": "pair"}, "7d+6c"),
        ("Ah\nwaste: 2c", {"redeals": 1}, "redeal"),
    ],
)
def test_one_move_left_is_not_stuck(drawing, rules, only):
    game = position(drawing, **rules)
    assert (game.status, legal(game)) == ("playing", {only})


def test_nothing_left_is_stuck():
    assert position("Ah\nwaste: 6c 7d", redeals=0).status == "stuck"


def test_the_card_under_the_waste_top_pairs_with_that_top_alone():
    game = position("7h\nwaste: Kc 6c 7d", stock="pair", redeals=0)
    assert legal(game) == {"7d+6c"}
    assert refusal(game, "7h+6c") == "buried"
    assert refusal(position("7h\nwaste: Kc 2d", stock="pair"), "Kc") == "buried"


def test_an_open_stock_plays_its_top():
    assert legal(position("7h\nwaste: 7d\nstock: 6c 6d", stock="open")) == {
        "7h+6c",
        "7d+6c",
        "draw",
    }


def test_a_redeal_puts_the_first_card_drawn_on_top_and_draws_nothing():
    game = position("Ah\nwaste: 2c 3c 4c").play("redeal")
    assert (game.stock, game.waste, game.redeals_left) == (("2c", "3c", "4c"), (), 1)


@pytest.mark.parametrize("moves", [["8s+5c"], ["draw"], ["draw", "redeal"]])
def test_one_undo_restores_the_whole_move(moves):
    drawing = "Ah\n5c Kd\nwaste: 8s\nstock: 2c 3c"
    before = position(drawing, undo=True, turn=3).play_all(moves[:-1])
    after = before.play(moves[-1]).play("undo")
    for part in ("pyramid", "stock", "waste", "foundation", "redeals_left", "cleared"):
        assert getattr(after, part) == getattr(before, part)
    assert after.moves == before.moves + 2
    assert "undo" not in legal(after)


def test_undo_goes_back_to_the_start_and_never_undoes_an_undo():
    start = Game.from_seed("giza", undo=True)
    assert refusal(start, "undo") == "nothing_to_undo"
    game = start.play_all(["Ks", "draw", "undo", "undo"])
    assert (game.pyramid, game.waste, game.seen) == (start.pyramid, (), 29)
    assert refusal(game, "undo") == "nothing_to_undo"
    assert refusal(Game.from_seed("giza").play("draw"), "undo") == "undo_off"


def test_a_refused_move_leaves_no_trace():
    game = Game.from_seed("giza")
    refusal(game, "Kc")
    assert game.play("Ks") == Game.from_seed("giza").play("Ks")


def test_text_that_is_no_move_is_another_error_than_an_illegal_move():
    with pytest.raises(BadText, match="'jump' is not a move"):
        Game.from_seed("giza").play("jump")


def test_a_hidden_card_is_never_free():
    deck = Game.from_seed("giza").deck[:28] + (HIDDEN,) * 24
    game = Game(deck, Rules(stock="pair")).play_all(["draw", "draw"])
    assert legal(game) == {"Kd", "Ks", "draw"}
    assert refusal(game, "Jh+2s") == "in_stock"
