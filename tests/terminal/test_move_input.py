import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pyramid_race import ALL_RULES, HIDDEN, Game, Rules
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.move_input import MoveInput
from tests.games import GAMES
from tests.terminal.driving import deck

WORDS = Words("en")


class Racer:
    """Input to a game whose cards become known only with `answer`, unless `prompt`."""

    def __init__(self, game, prompt=True):
        self.game, self.prompt = game, prompt
        self.known = game.seen
        self.moves, self.explained = [], []
        self.input = MoveInput(WORDS, self.visible, self.play, self.explained.append)

    def visible(self):
        known = self.game.seen if self.prompt else self.known
        return replace(self.game, deck=self.game.deck[:known] + (HIDDEN,) * (52 - known))

    def play(self, move):
        self.game = self.game.play(move)
        self.moves.append(move)

    def answer(self):
        self.known = self.game.seen
        self.input.catch_up()

    def type(self, keys):
        move_input = self.input
        others = {" ": move_input.draw, "\n": move_input.take_pair, "\t": move_input.next_partner}
        others |= {"w": move_input.pick_waste, "u": move_input.undo}
        for key in keys:
            others[key]() if key in others else move_input.type_rank(key)
        return self.moves


def racer(bottom, stock="", above="", rules=None):
    return Racer(Game.from_deck(deck(bottom, stock, above), rules or Rules()))


def test_two_ranks_make_a_pair_in_either_order_and_a_king_takes_one_press():
    assert racer("8s 5d Kh Qs Ac 2c 2d").type("58KAQ") == ["8s+5d", "Kh", "Qs+Ac"]


def test_enter_takes_the_partner():
    assert racer("8s 5d 2c 2d 2h 2s 3c").type("8\n") == ["8s+5d"]


def test_the_same_rank_again_picks_the_next_such_card_and_tab_the_next_partner():
    bottom = "8s 8h 5d 5c 2c 2d 2h"
    assert racer(bottom).type("885") == ["8h+5d"]
    assert racer(bottom).type("8\t5") == ["8s+5c"]


def test_a_rank_picks_the_card_that_frees_another_and_the_pyramid_before_the_waste():
    assert racer("8s 2c 2d 5d 8h Kh 2h").type("K85") == ["Kh", "8h+5d"]
    assert racer("8s 5d 2c 2d 2h 2s 3c", "8h").type(" 85") == ["draw", "8s+5d"]
    assert racer("8s 5d 2c 2d 2h 2s 3c", "8h").type(" w5") == ["draw", "8h+5d"]


@pytest.mark.parametrize("keys", ["85", "58"])
def test_the_two_top_waste_cards_pair_although_the_pyramid_has_one_of_their_ranks(keys):
    player = racer("8s 2c 2d 2h 2s 3c 3d", "5h 8h", rules=Rules(stock="pair"))
    assert player.type(f"  {keys}") == ["draw", "draw", "8h+5h"]


def test_a_mistake_is_explained_and_plays_nothing():
    player = racer("8s 4d 2c 2d 2h 2s 3c", above="9c")
    assert player.type("849u") == []
    player.input.click("9c")
    assert player.explained == [
        "8♠ + 4♦ makes 12, not 13. 8♠ goes with 5.",
        "No 9 is free.",
        "Undo is off in this race.",
        "That card is still covered.",
    ]


@pytest.mark.parametrize("recorded", GAMES, ids=repr)
def test_every_move_of_every_test_game_can_be_typed(recorded):
    player = Racer(recorded.after(0))
    move_input = player.input
    for move in recorded.moves:
        first, _, second = move.partition("+")
        if move in ("draw", "redeal"):
            player.type(" ")
        elif not second:
            # Kings are all taken in the end, so keys give no choice of them.
            move_input.click(first)
        else:
            for _ in range(4):
                player.type(first[0] * (move_input.picked != first))
            for _ in range(4):
                player.type("\t" * (move_input.partners()[0] != second))
            player.type(second[0])
    assert player.moves == recorded.moves


@given(
    st.sampled_from(ALL_RULES),
    st.integers(0, 50),
    st.lists(
        st.sampled_from([*"    KKwu\t", "Q\n", "J2", "3T", "94", "58", "7\n", None]), max_size=80
    ),
)
def test_keys_typed_while_cards_are_on_their_way_play_as_if_there_were_no_delay(rules, seed, keys):
    game = Game.from_seed(str(seed), rules, undo=True)
    near, far = Racer(game), Racer(game, prompt=False)
    for typed in keys:
        if typed is None:
            far.answer()
        else:
            near.type(typed)
            far.type(typed)
    for _ in range(2 * len(keys)):
        far.answer()
    assert (far.moves, far.explained, far.input.picked) == (
        near.moves,
        near.explained,
        near.input.picked,
    )
