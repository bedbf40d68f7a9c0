import json
from random import Random

import pytest
from msgspec.structs import replace

from pyramid_race import ALL_RULES, HIDDEN, Game, Rules, Status
from pyramid_race.solver import Solution, solve
from tests.needs import ROOT, need_published_decks
from tests.solver.endgames import edges, fewest_moves, narrow_endgame, random_endgame

UNKNOWN = Solution(None, None, proven=False)


def wins(game, moves):
    return game.play_all(moves).status == Status.WON


def check_against_exhaustive_search(game):
    fewest = fewest_moves(game)
    verdict, best = solve(game), solve(game, shortest=True)
    assert verdict.proven and best.proven
    assert verdict.winnable == best.winnable == (fewest is not None), game
    if verdict.winnable:
        assert wins(game, verdict.moves) and wins(game, best.moves)
        assert len(best.moves) == fewest, game
    return verdict.winnable


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_agrees_with_exhaustive_search(rules):
    random = Random(str(rules))
    games = [random_endgame(rules, random) for _ in range(80)]
    games += [narrow_endgame(rules, random) for _ in range(20)]
    assert set(map(check_against_exhaustive_search, games)) == {True, False}


# Each of these matters in only about one random endgame in a thousand.
FINE_POINTS = {
    "a state met again earlier is searched again": (
        Rules("relaxed", 1, "closed", 1),
        "Ac 5d 4d Ah 3c 7d Td",
        "9c Ts Ad",
        "Tc 8d 4c Qd Qc 6d Qh 3d 3s 9d Kc",
    ),
    "a later moment does not stand in for an earlier one": (
        Rules("relaxed", 1, "pair", 2),
        "5h Qd Jc Jh Qh Td Qc",
        "3h 8d",
        "2c 3d 8h 5d 2h Ac Ad Th Ah",
    ),
    "a king is paid for once": (
        Rules("relaxed", 1, "pair", 1),
        "2d 9d 6s Ah Qc As 5h",
        "Jc 5s 7h",
        "Qh Kc 8s 8h Jd Kd 6h 7s 4d Ac 2c Qs",
    ),
    "a redeal meets the kings again": (
        Rules("relaxed", 1, "closed", 1),
        "Jh Jd 6s 7h 2c 7c 6d",
        "Js",
        "7d Jc 2s Kc Kd 6h 7s 2d 2h 6c",
    ),
}


@pytest.mark.parametrize("point", FINE_POINTS)
def test_agrees_with_exhaustive_search_on_a_fine_point(point):
    rules, *cards = FINE_POINTS[point]
    assert check_against_exhaustive_search(edges(rules, *map(str.split, cards)))


def test_positions_on_the_way_to_a_recorded_win_are_winnable():
    games = map(json.loads, (ROOT / "tests/data/games.jsonl").read_text().splitlines())
    won = [game for game in games if game["end"]["status"] == "won"]
    assert len(won) == len(ALL_RULES)
    for recorded in won:
        start = Game.from_deck(recorded["deck"].split(), Rules(**recorded["rules"]))
        moves = recorded["moves"].split()
        for played in range(len(moves) // 3, len(moves) + 1, 4):
            game = start.play_all(moves[:played])
            assert wins(game, solve(game).moves)


@pytest.fixture(scope="module")
def published():
    rules = Rules("relaxed", 1, "open", 2)
    entries = map(json.loads, need_published_decks().read_text().splitlines())
    return [(Game.from_deck(entry["deck"].split(), rules), entry) for entry in entries]


def test_verdicts_on_the_published_decks(published):
    assert len(published) == 1000
    for game, entry in published:
        solution = solve(game)
        assert solution.winnable == entry["winnable"], entry["n"]
        assert not solution.winnable or wins(game, solution.moves)


def test_shortest_wins_on_a_slice_of_the_published_decks(published):
    for game, entry in published[:30]:
        solution = solve(game, shortest=True, budget=120)
        assert solution.proven
        assert (solution.moves and len(solution.moves)) == entry["shortest"], entry["n"]


def test_a_won_game_needs_no_moves():
    game = Game.from_seed("nile")
    won = game.play_all(solve(game).moves)
    assert solve(won) == solve(won, shortest=True) == Solution(True, [], proven=True)


@pytest.mark.parametrize("limit", [{"budget": 0}, {"positions": 5}])
@pytest.mark.parametrize("shortest", [False, True])
def test_a_spent_budget_is_unknown(limit, shortest):
    game = Game.from_seed("nile")
    assert solve(game).winnable
    assert solve(game, shortest=shortest, **limit) == UNKNOWN


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_no_budget_turns_a_win_into_a_loss(rules):
    random = Random(str(rules))
    for _ in range(20):
        game = random_endgame(rules, random)
        full = solve(game, shortest=True)
        for positions in (1, 2, 4, 8, 16, 64):
            cut = solve(game, shortest=True, positions=positions)
            assert cut.winnable in (None, full.winnable)
            if cut.proven:
                assert len(cut.moves or ()) == len(full.moves or ())


def test_a_line_that_is_not_proven_shortest_still_wins():
    game = Game.from_seed("nile")
    solution = solve(game, shortest=True, positions=1000)
    assert solution.winnable and not solution.proven
    assert wins(game, solution.moves)


def test_hidden_cards_are_an_error():
    game = Game.from_seed("nile")
    with pytest.raises(ValueError, match="hidden"):
        solve(replace(game, deck=(*game.deck[:-1], HIDDEN)))
