import json
from importlib.resources import files
from random import Random

import pytest
from msgspec.structs import replace

from pyramid_race import coach
from pyramid_race.cards import HIDDEN, VALUES
from pyramid_race.game import Game
from pyramid_race.rules import ALL_RULES, Rules
from pyramid_race.solver.foresight import Foresight
from pyramid_race.solver.puzzle import Puzzle
from pyramid_race.solver.reserve import RESERVE_KEY, Reserve


def reserve_wins(game):
    """The solver's own card counting, which tries every order of removals."""
    puzzle = Puzzle(game)
    return Reserve(puzzle).is_winnable(puzzle.start & RESERVE_KEY)


def can_empty(game):
    return reserve_wins(replace(game, rules=Rules("relaxed")))


@pytest.fixture(scope="module")
def played():
    """Positions of random games under every rule set, each with the move made there."""
    random, positions = Random(1), []
    for number, rules in enumerate(ALL_RULES * 4):
        game = Game.from_seed(f"coach {number}", rules)
        while (moves := game.legal_moves()) and random.random() < (1 if can_empty(game) else 0.8):
            move = random.choice(moves[:-1] or moves)
            positions.append((game, move))
            game = game.play(move)
    return positions


def test_counting_agrees_with_the_solvers_reserve_game(played):
    for game, _ in played:
        assert Foresight(game).has_hope(game) == reserve_wins(game)


def test_exactly_the_unsafe_removals_get_a_warning(played):
    for game, move in played:
        unsafe = move not in ("draw", "redeal") and not can_empty(game.play(move))
        assert bool(coach.warning(game, move)) == unsafe


def test_a_hint_is_a_safe_removal_whenever_there_is_one(played):
    for game, _ in played:
        removals = set(game.legal_moves()) - {"draw", "redeal"}
        safe = {move for move in removals if reserve_wins(game.play(move))}
        advice = coach.hint(game)
        if safe:
            assert advice.move in safe
        elif advice:
            assert advice.move in set(game.legal_moves()) - removals
            assert reserve_wins(game)


def test_advice_does_not_depend_on_unseen_cards(played):
    for game, move in played[::2]:
        seen, unseen = game.deck[: game.seen], game.deck[game.seen :]
        for rest in (unseen[::-1], (HIDDEN,) * len(unseen)):
            other = replace(game, deck=seen + rest)
            assert coach.hint(other) == coach.hint(game)
            assert coach.warning(other, move) == coach.warning(game, move)


def test_the_last_partner_is_named_with_the_card_that_it_strands(played):
    warnings = [(game, coach.warning(game, move)) for game, move in played]
    named = [(game, said) for game, said in warnings if said and said.reason == "last_partner"]
    assert named
    for game, said in named:
        used, stranded = said.cards
        assert used in said.move.split("+")
        assert stranded in game.play(said.move).pyramid
        assert VALUES[used] + VALUES[stranded] == 13


def test_no_hint_once_the_seen_stock_holds_no_safe_pair():
    for number in range(200):
        game = Game.from_seed(f"futile {number}", Rules(redeals=3))
        while advice := coach.hint(game):
            game = game.play(advice.move)
        if game.legal_moves() and reserve_wins(game):
            break
    assert game.legal_moves()
    assert game.seen == 52
    while moves := game.legal_moves():
        assert not any(reserve_wins(game.play(move)) for move in set(moves) - {"draw", "redeal"})
        if moves[-1] not in ("draw", "redeal"):
            break
        game = game.play(moves[-1])


def test_past_its_bound_the_coach_accuses_nobody(played, monkeypatch):
    monkeypatch.setattr(coach, "_POSITIONS", 0)
    for game, move in played[::3]:
        if coach.warning(game, move):
            assert not can_empty(game.play(move))
        if advice := coach.hint(game):
            assert advice.move in game.legal_moves()


@pytest.mark.parametrize("language", ["en", "tr"])
def test_each_reason_has_a_message_that_its_cards_fill(played, language):
    path = files("pyramid_race_client") / "locales" / language / "shared.coach.json"
    messages = json.loads(path.read_text("utf-8"))
    given = []
    for game, move in played:
        mistake = coach.explain_mistake(game, game.legal_moves()[-1])
        given += filter(None, [coach.hint(game), coach.warning(game, move), mistake and mistake[0]])
    for advice in given:
        names = dict(zip(("first", "second", "rest"), advice.cards, strict=False))
        messages[f"advice.{advice.reason}"].format(**names)
    assert {f"advice.{advice.reason}" for advice in given} | {"advice.none"} == {
        key for key in messages if key.startswith("advice.")
    }
