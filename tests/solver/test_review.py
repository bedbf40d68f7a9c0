from random import Random

import pytest

from pyramid_race import PRESETS, Game, Rules, Status
from pyramid_race.dealing import find_deal
from pyramid_race.move_log import TimedMove
from pyramid_race.record import RECORD_VERSION, Record, RecordedRacer
from pyramid_race.review import excerpt, review
from pyramid_race.solver import needs_no_guess, solve
from pyramid_race.winnable import winnable_deal

NILE = Game.from_seed("nile", undo=True)
PLENTY = 120


def record_of(game, *lines):
    racers = [
        RecordedRacer(
            seat=seat,
            name="",
            status="won" if game.play_all(moves).status == Status.WON else "resigned",
            moves=[TimedMove(move, 0, 0) for move in moves],
        )
        for seat, moves in enumerate(lines)
    ]
    return Record(
        version=RECORD_VERSION,
        id="race",
        finished_at="2026-01-01T00:00:00Z",
        rules=game.rules,
        time_limit=300,
        finish_window=None,
        rank_by="time",
        undo=game.undo,
        credit=False,
        chosen_deal=None,
        rated=False,
        daily=None,
        deck=game.deck,
        seed=None,
        salt="",
        commitment="",
        ending="finished",
        duration_ms=0,
        racers=racers,
        standings=[],
    )


def careless_line(game, random):
    moves = []
    while legal := game.legal_moves():
        moves.append(random.choice(legal))
        game = game.play(moves[-1])
    return moves


def wins(game, moves):
    return game.play_all(moves).status == Status.WON


def test_a_winner_is_shown_par():
    moves = solve(NILE).moves
    found = review(record_of(NILE, moves), 0, PLENTY)
    assert (found.outcome, found.winnable, found.moves) == ("won", True, moves)
    assert found.par_proven and wins(NILE, found.line)
    assert found.par == len(found.line) == len(solve(NILE, shortest=True).moves)
    assert found.turning_point is None and found.finish is None


@pytest.mark.parametrize("preset", PRESETS)
def test_the_turning_point_is_the_move_that_lost_the_deal(preset):
    random = Random(preset)
    game = Game(winnable_deal(PRESETS[preset], random)[0].deck, PRESETS[preset])
    moves = careless_line(game, random)
    found = review(record_of(game, moves), 0, PLENTY)
    assert found.outcome == "lost"
    point = found.turning_point
    before = game.play_all(moves[: point.number - 1])
    assert point.move == moves[point.number - 1] != point.line[0]
    assert wins(before, point.line)
    assert solve(before.play(point.move)).winnable is False


@pytest.mark.parametrize("played", [0, 12])
def test_a_racer_who_stopped_early_is_shown_the_finish(played):
    moves = solve(NILE).moves[:played]
    found = review(record_of(NILE, moves), 0, PLENTY)
    assert found.outcome == "alive"
    assert wins(NILE, moves + found.finish)


def test_a_mistake_that_was_taken_back_is_no_turning_point():
    losing = careless_line(NILE, Random(0))
    first = review(record_of(NILE, losing), 0, PLENTY).turning_point
    repented = [*losing[: first.number], "undo"]
    assert review(record_of(NILE, repented), 0, PLENTY).outcome == "alive"

    again = repented + losing[first.number - 1 :]
    second = review(record_of(NILE, again), 0, PLENTY).turning_point
    assert (second.number, second.move) == (first.number + 2, first.move)
    assert wins(NILE, again[: second.number - 1] + second.line)


def test_nobody_is_blamed_for_an_unwinnable_deal():
    game = Game.from_seed("nile", Rules("strict", 3, "closed", 0))
    found = review(record_of(game, ["draw"]), 0, PLENTY)
    assert (found.outcome, found.winnable, found.par) == ("unwinnable", False, None)
    assert not found.par_proven


def test_a_spent_budget_is_reported_as_unknown():
    found = review(record_of(NILE, ["draw"]), 0, budget=0)
    assert (found.outcome, found.winnable, found.line) == ("unknown", None, None)


def test_par_is_never_worse_than_a_win_that_was_played():
    line = solve(NILE).moves
    found = review(record_of(NILE, ["draw"], ["draw", "undo", *line]), 0, budget=0)
    assert (found.winnable, found.line, found.par_proven) == (True, line, False)


def test_an_empty_seat_has_no_review():
    with pytest.raises(LookupError, match="no seat 3"):
        review(record_of(NILE, []), 3, PLENTY)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_lost_fair_deal_has_a_mistake_that_no_budget_cuts_short(preset):
    random, reasons = Random(preset), set()
    game = Game(find_deal(PRESETS[preset], "tricky", random).deck, PRESETS[preset])
    for careless in [0, 0.2, 0.9] * 8:
        moves, end = [], game
        while legal := end.legal_moves():
            moves.append(
                random.choice(legal if random.random() < careless else legal[:-1] or legal)
            )
            end = end.play(moves[-1])
        mistake = review(record_of(game, moves), 0, budget=0).mistake
        assert (mistake is None) == (end.status == Status.WON)
        if mistake:
            before = game.play_all(moves[: mistake.number - 1])
            assert mistake.advice.move == moves[mistake.number - 1]
            assert needs_no_guess(before) and needs_no_guess(before.play(mistake.better))
            later = range(mistake.number, len(moves) + 1)
            assert not any(needs_no_guess(game.play_all(moves[:count])) for count in later)
            assert set(mistake.advice.cards).isdisjoint(before.foundation)
            reasons.add(mistake.advice.reason)
    assert reasons & {"last_partner", "too_few_partners"}
    assert reasons & {"passed_pair", "passed_king"}
    assert "already_lost" not in reasons


def test_stopping_where_no_guess_is_needed_is_no_mistake():
    found = review(record_of(Game.from_seed("n0"), []), 0, PLENTY, par_budget=0)
    assert (found.outcome, found.mistake) == ("alive", None)


def test_the_attempt_that_gave_the_standing_is_reviewed():
    game = Game.from_seed("n0", retry=True)
    best = careless_line(game, Random(0))
    alone = review(record_of(game, best), 0, PLENTY, par_budget=0)
    moves = ["draw", "restart", *best, "restart", "draw"]
    assert alone.mistake and alone.moves == best
    assert review(record_of(game, moves), 0, PLENTY, par_budget=0) == alone


def test_an_excerpt_holds_the_racer_and_the_briefest_win():
    line = solve(NILE).moves
    whole = record_of(NILE, ["draw", "undo", *line], ["draw"], line, [])
    part = excerpt(whole, 1)
    assert [racer.seat for racer in part.racers] == [1, 2]
    assert review(part, 1, budget=0) == review(whole, 1, budget=0)
