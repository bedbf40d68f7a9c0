import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyramid_race import ALL_RULES, Game, IllegalMove, Rules, deck_from_seed
from pyramid_race.cards import CARDS, VALUES, pair
from tests.games import GAMES
from tests.needs import need_published_decks

EVERY_MOVE = [
    *("draw", "redeal", *CARDS),
    *{pair(one, other) for one in CARDS for other in CARDS if VALUES[one] + VALUES[other] == 13},
]


@pytest.mark.parametrize("recorded", GAMES, ids=repr)
def test_a_recorded_game_replays_to_its_end(recorded):
    game = Game.from_deck(recorded.deck, recorded.rules)
    if recorded.seed:
        assert deck_from_seed(recorded.seed) == game.deck
    for move, count in zip(recorded.moves, recorded.legal_counts, strict=True):
        assert move in game.legal_moves()
        assert len(game.legal_moves()) == count
        game = game.play(move)
    assert {figure: getattr(game, figure) for figure in recorded.end} == recorded.end


def test_the_recorded_games_cover_every_rule_set():
    missing = set(ALL_RULES) - {recorded.rules for recorded in GAMES}
    assert not missing, "tests/data/games.jsonl holds the solver and web/game/game.js to the rules"


def test_every_published_win_replays():
    wins = [deck for deck in map(json.loads, need_published_decks().open()) if deck["winnable"]]
    assert len(wins) == 679
    for win in wins:
        game = Game.from_deck(win["deck"].split(), Rules(stock="open")).play_all(
            win["moves"].split()
        )
        assert (game.status, game.moves) == ("won", win["shortest"])


def wander(rules, seed, random):
    game = Game.from_seed(str(seed), rules, undo=True)
    for _ in range(random.randrange(150)):
        yield game
        choices = game.legal_moves() * 3 + ["undo"] * (game._previous is not None)
        if game.status == "won":
            return
        game = game.play(random.choice(choices))


wanderings = given(
    st.sampled_from(ALL_RULES), st.integers(0, 10**9), st.randoms(use_true_random=True)
)


@wanderings
def test_no_card_is_lost_or_doubled(rules, seed, random):
    for game in wander(rules, seed, random):
        in_pyramid = [card for card in game.pyramid if card]
        assert sorted([*in_pyramid, *game.stock, *game.waste, *game.foundation]) == sorted(CARDS)
        assert (game.penalty, game.stock_left) == (len(in_pyramid), len(game.stock + game.waste))
        assert set(game.waste + game.foundation) <= set(game.deck[: game.seen])


@wanderings
def test_exactly_the_legal_moves_play_and_a_refused_one_changes_nothing(rules, seed, random):
    for game in list(wander(rules, seed, random))[::25]:
        before, accepted = (str(game), repr(game)), set()
        for move in EVERY_MOVE:
            try:
                game.play(move)
            except IllegalMove:
                continue
            accepted.add(move)
        assert accepted == set(game.legal_moves())
        assert (str(game), repr(game)) == before
