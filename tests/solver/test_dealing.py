import json
from functools import cache
from math import inf
from pathlib import Path
from random import Random

import pytest

from pyramid_race import ALL_RULES, PRESETS, Game, Rules, Status, dealing, deck_from_seed
from pyramid_race.dealing import find_deal
from pyramid_race.solver import needs_no_guess, solve
from pyramid_race.solver.budget import Budget
from pyramid_race.solver.habits import Habits
from pyramid_race.stored_deals import stored_deal, stored_decks
from pyramid_race_cli.main import main
from pyramid_race_client.bots.levels import make_strategy
from tests.solver.test_coach import can_empty
from tests.solver.test_levels import play_out

GRADED = [
    json.loads(line)
    for line in Path(__file__).with_name("no-guess-decks.jsonl").read_text().splitlines()
]


def choices(game, *, careful):
    """The moves of a careful or hasty line, worked out on the game itself."""
    moves = game.legal_moves()
    turns = [move for move in moves if move in ("draw", "redeal")]
    removals = [move for move in moves if move not in turns]
    return [move for move in removals if not careful or can_empty(game.play(move))] or turns


def random_line_wins(game, random, *, careful):
    while moves := choices(game, careful=careful):
        game = game.play(random.choice(moves))
    return game.status == Status.WON


def habits_of(game):
    return Habits(game, Budget(inf, 10**6))


def test_grading_agrees_with_an_independent_implementation(capsys):
    assert len(GRADED) == 128
    for entry in GRADED:
        flags = [f"--{name}={value}" for name, value in entry["rules"].items()]
        assert main(["solve", "--seed", entry["seed"], "--grade", "--json", *flags]) == 0
        assert json.loads(capsys.readouterr().out)["no_guess"] is entry["no_guess"]


def test_a_spent_budget_grades_nothing():
    assert needs_no_guess(Game.from_seed("n0"), positions=5) is None


@pytest.mark.parametrize("rules", ALL_RULES[::5], ids=str)
def test_the_hasty_chance_is_that_of_the_game_itself(rules):
    deck = find_deal(rules, "winnable", Random(1)).deck
    game = Game(deck, rules)
    game = game.play_all(solve(game).moves[:-22])

    @cache
    def chance(*position):
        here = Game(deck, rules, False, *position)
        after = [here.play(move) for move in choices(here, careful=False)]
        if not after:
            return here.status == Status.WON
        return sum(chance(to.gone, to.cursor, to.redeals_used) for to in after) / len(after)

    expected = chance(game.gone, game.cursor, game.redeals_used)
    assert habits_of(game).hasty_chance() == pytest.approx(expected)
    assert (habits_of(game).hasty_loss() == 0) == (expected == 1)


@pytest.mark.parametrize("kind", ["no_guess", "tricky"])
@pytest.mark.parametrize("preset", PRESETS)
def test_random_careful_lines_and_the_strong_bots_win(preset, kind):
    rules, random = PRESETS[preset], Random(preset)
    for _ in range(3):
        deal = find_deal(rules, kind, random)
        game = Game.from_deck(deal.deck, rules)
        assert deal.kind == kind
        assert deal.seed is None or deck_from_seed(deal.seed) == deal.deck
        assert all(random_line_wins(game, random, careful=True) for _ in range(4))
        for level in ("hard", "perfect"):
            assert play_out(make_strategy(level, random, kind=kind), game).status == Status.WON


def test_haste_seldom_wins_a_tricky_deal():
    random = Random(0)
    games = [Game(find_deal(Rules(), "tricky", random).deck) for _ in range(50)] * 4
    assert sum(random_line_wins(game, random, careful=False) for game in games) <= 40


def test_an_easy_deal_is_won_in_haste_and_forgives_overlooked_pairs():
    random = Random(0)
    games = [Game(find_deal(Rules(), "easy", random).deck) for _ in range(5)] * 40
    assert all(random_line_wins(game, random, careful=False) for game in games[:50])
    ends = [play_out(make_strategy("easy", random), game) for game in games]
    assert sum(end.status == Status.WON for end in ends) >= 140


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_every_rule_set_gets_a_deal_that_is_what_it_says(rules, monkeypatch):
    monkeypatch.setattr(dealing, "_DECKS_A_KIND", 100)
    deal = find_deal(rules, "tricky", Random(str(rules)))
    game = Game.from_deck(deal.deck, rules)
    if deal.kind == "winnable":
        assert rules not in PRESETS.values()
        assert solve(game).winnable
    else:
        assert random_line_wins(game, Random(0), careful=True)


@pytest.mark.parametrize("kind", ["easy", "tricky"])
def test_the_next_weaker_kind_is_dealt_when_the_budget_is_spent(kind, monkeypatch):
    monkeypatch.setattr(dealing, "_DECKS_A_KIND", 0)
    assert find_deal(Rules(), kind, Random(0)).kind == "no_guess"
    assert find_deal(Rules(redeals=3), kind, Random(0)).kind == "winnable"


def test_stored_decks_are_of_their_kind_in_every_guise():
    random, by_name = Random(0), {str(rules): rules for rules in PRESETS.values()}
    for (name, kind), decks in stored_decks().items():
        rules = by_name[name]
        dealt = [stored_deal(rules, kind, random) for _ in range(10)]
        assert {(deal.kind, deal.seed) for deal in dealt} == {(kind, None)}
        assert len({*decks, *(deal.deck for deal in dealt)}) == len(decks) + 10
        every = [habits_of(Game.from_deck(deck, rules)) for deck in decks]
        every += [habits_of(Game.from_deck(deal.deck, rules)) for deal in dealt]
        assert not any(habits.careful_loss() for habits in every)
        if kind == "tricky":
            assert all(habits.hasty_chance() <= 0.2 + 1e-9 for habits in every)
        if kind == "easy":
            assert not any(habits.hasty_loss() for habits in every)
            lost = [habits.overlooking_loss(0.75, random) > 0 for habits in every * 20]
            assert sum(lost) <= 0.3 * len(lost)


def test_the_command_deals_a_line_a_deal(capsys):
    assert main(["deal", "--deals", "tricky", "--count", "3", "--json"]) == 0
    deals = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len({deal["seed"] for deal in deals}) == 3
    for deal in deals:
        assert deal["deals"] == "tricky"
        assert Game.from_deck(deal["deck"]).play_all(deal["moves"]).status == Status.WON
    assert main(["deal", "--deals", "easy", "--seed", "nile"]) == 2
    assert "solve --grade" in capsys.readouterr().err
