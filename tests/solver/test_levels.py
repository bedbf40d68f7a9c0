from random import Random
from statistics import mean
from typing import get_args

import pytest
from msgspec.structs import replace

from pyramid_race import ALL_RULES, HIDDEN, PRESETS, Game, Rules, Status
from pyramid_race.protocol.options import Level
from pyramid_race.solver import solve
from pyramid_race.winnable import winnable_deal
from pyramid_race_client.bots.levels import make_strategy

LEVELS = get_args(Level)


def as_racer_sees(game):
    return replace(game, deck=game.deck[: game.seen] + (HIDDEN,) * (52 - game.seen))


def play_out(strategy, game):
    while move := strategy.choose(as_racer_sees(game)):
        game = game.play(move)
    return game


def winnable_games(rules, count):
    random = Random(str(rules))
    return [Game(winnable_deal(rules, random)[0].deck, rules) for _ in range(count)]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_every_level_plays_legal_moves_to_the_end(rules):
    game = Game.from_seed(str(rules), rules, undo=True)
    for level in LEVELS:
        assert play_out(make_strategy(level, Random(0)), game).status != Status.PLAYING


@pytest.mark.parametrize("preset", ["beginner", "classic"])
def test_each_level_wins_more_than_the_one_below(preset):
    games = winnable_games(PRESETS[preset], 80)
    won = [
        sum(
            play_out(make_strategy(level, Random(n)), game).status == Status.WON
            for n, game in enumerate(games)
        )
        for level in LEVELS
    ]
    assert won == sorted(set(won))


def test_each_level_is_quicker_than_the_one_below_but_human():
    def pace(level):
        strategy = make_strategy(level, Random(0))
        return mean(strategy.pause(move) for move in ["draw", "Qs+Ah"] * 100)

    paces = [pace(level) for level in LEVELS]
    assert paces == sorted(set(paces), reverse=True)
    assert paces[-1] > 0.5 and paces[0] < 3


def test_only_on_an_easy_deal_is_the_easy_bot_slower_than_a_newcomer():
    def pace(level, kind):
        strategy = make_strategy(level, Random(0), kind=kind)
        return mean(strategy.pause("Qs+Ah") for _ in range(100))

    assert pace("easy", "no_guess") < 4 < 5 < pace("easy", "easy")
    assert pace("medium", "easy") == pace("medium", "no_guess")


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_only_perfect_uses_the_order_of_the_stock(level):
    for n, game in enumerate(winnable_games(Rules(), 10)):
        honest, tempted = (
            make_strategy(level, Random(n)),
            make_strategy(level, Random(n), game.deck),
        )
        while move := honest.choose(as_racer_sees(game) if level == "hard" else forget_stock(game)):
            assert tempted.choose(game) == move
            game = game.play(move)


def forget_stock(game):
    face_down = game.stock_places
    return replace(
        game, deck=tuple(HIDDEN if p in face_down else c for p, c in enumerate(game.deck))
    )


def test_perfect_wins_whatever_is_still_winnable_after_one_pass():
    for n, game in enumerate(winnable_games(Rules(), 30)):
        strategy = make_strategy("perfect", Random(n))
        while game.seen < 51 and game.status == Status.PLAYING:
            game = game.play(strategy.choose(as_racer_sees(game)))
        assert (play_out(strategy, game).status == Status.WON) == solve(game).winnable


def test_under_strict_perfect_learns_the_stock_before_it_pairs_cards():
    game = Game.from_seed("nile", PRESETS["classic"])
    strategy = make_strategy("perfect", Random(0))
    while game.seen < 51:
        game = game.play(strategy.choose(as_racer_sees(game)))
    assert game.stock_left == 24
    assert all(card.startswith("K") for card in game.foundation)


@pytest.mark.parametrize("preset", PRESETS)
def test_perfect_wins_outright_when_told_the_deck(preset):
    for game in winnable_games(PRESETS[preset], 2):
        assert play_out(make_strategy("perfect", Random(0), game.deck), game).status == Status.WON


def test_perfect_ignores_a_deck_that_was_not_dealt():
    game = Game.from_seed("nile")
    untold = play_out(make_strategy("perfect", Random(0)), game)
    assert play_out(make_strategy("perfect", Random(0), game.deck[::-1]), game) == untold


def test_perfect_drops_its_plan_when_the_stock_turns_out_different():
    game = Game.from_seed("nile")
    told = game.deck[:30] + game.deck[30:][::-1]
    assert play_out(make_strategy("perfect", Random(0), told), game).status != Status.PLAYING
