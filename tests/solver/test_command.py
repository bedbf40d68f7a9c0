import json

import pytest

from pyramid_race import Game, Status, deck_from_seed
from pyramid_race_cli.main import main

WINNABLE, LOST = (" ".join(deck_from_seed(seed)) for seed in ("nile", "giza"))


@pytest.fixture
def solve(capsys):
    def run(*flags):
        status = main(["solve", *map(str, flags)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def decks(tmp_path):
    path = tmp_path / "decks.txt"
    path.write_text(f"{WINNABLE}\n\n{LOST}\n")
    return path


def test_json_answers_each_deck_in_order(solve, decks):
    status, out, err = solve("--decks", decks, "--json")
    won, lost = map(json.loads, out.splitlines())
    assert (status, err) == (0, "")
    assert won.keys() == {"winnable", "moves"} and won["winnable"] is True
    assert Game.from_seed("nile").play_all(won["moves"]).status == Status.WON
    assert lost == {"winnable": False, "moves": None}


def test_shortest_says_whether_it_is_proven(solve):
    answer = json.loads(solve("--seed", "nile", "--shortest", "--json")[1])
    assert (len(answer["moves"]), answer["proven"]) == (53, True)


def test_the_rules_are_obeyed(solve):
    assert "relaxed-1-closed-0: not winnable" in solve("--seed", "nile", "--redeals", 0)[1]


def test_people_get_the_moves_of_one_deal_and_a_tally_of_many(solve, decks):
    moves = solve("--seed", "nile")[1].split("moves.")[1].split()
    assert Game.from_seed("nile").play_all(moves).status == Status.WON
    out = solve("--decks", decks)[1]
    assert "Deck 2: not winnable" in out
    assert "1 winnable, 1 not winnable, 0 unknown" in out


def test_a_spent_budget_is_unknown(solve):
    status, out, _ = solve("--seed", "nile", "--budget", 0, "--shortest", "--json")
    assert (status, json.loads(out)) == (0, {"winnable": None, "moves": None, "proven": False})
    out = solve("--seed", "nile", "--budget", 0)[1]
    assert "unknown" in out and "not winnable" not in out


@pytest.mark.parametrize("flag", ["--deck", "--decks"])
@pytest.mark.parametrize(
    ("typed", "cause"), [("Qx", "'Qx' is not a card"), ("Ac", "Ac appears twice"), ("", "Qc")]
)
def test_a_mistyped_deck_is_an_input_error(solve, tmp_path, flag, typed, cause):
    path = tmp_path / "deck.txt"
    path.write_text(LOST.replace("Qc", typed))
    status, out, err = solve(flag, path, "--json")
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize("budget", ["-1", "nan", "soon"])
def test_a_budget_is_a_number_of_seconds(solve, budget):
    status, _, err = solve("--seed", "nile", f"--budget={budget}")
    assert status == 2 and "not a number of seconds" in err
