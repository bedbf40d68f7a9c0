import pytest

from pyramid_race import Game, Run, score
from pyramid_race.scoring import Entry, Figures, rank

LIMIT_MS = 300_000


def figures(cleared=10, stock_left=7, moves=40, time_ms=100_000):
    return Figures(cleared, 28 - cleared, stock_left, moves, time_ms, 0)


@pytest.mark.parametrize(("rank_by", "bonus"), [("time", 666), ("moves", 959), ("stock", 280)])
def test_the_bonus_follows_rank_by(rank_by, bonus):
    assert score(figures(), rank_by, LIMIT_MS) == 10_000 + bonus
    assert score(figures(cleared=0), rank_by, LIMIT_MS) == 0


@pytest.mark.parametrize("rank_by", ["time", "moves", "stock"])
def test_one_more_card_beats_any_bonus(rank_by):
    best, worst = figures(10, 24, 0, 0), figures(11, 0, 2000, LIMIT_MS)
    assert score(worst, rank_by, LIMIT_MS) == 11_000 > score(best, rank_by, LIMIT_MS)


def test_equal_scores_go_by_time_and_equal_times_share_a_place():
    times = {1: 900, 2: 500, 3: 500, 4: 700}
    entries = [Entry(seat, "", "stuck", figures(time_ms=time)) for seat, time in times.items()]
    places = [(line.seat, line.place) for line in rank(entries, "moves", LIMIT_MS)]
    assert places == [(2, 1), (3, 1), (4, 3), (1, 4)]


def test_a_standing_is_taken_when_the_best_was_first_reached():
    run = Run(Game.from_seed("giza", undo=True))
    for time_ms, move in enumerate(["draw", "Ks", "undo", "Kd", "draw"], 1):
        run.play(move, 1000 * time_ms)
    assert run.best == Figures(
        cleared=1, penalty=27, stock_left=24, moves=2, time_ms=2000, credit_ms=0
    )


def test_credit_is_for_the_deal_and_each_new_card_and_never_more_than_the_wait():
    run, credits = Run(Game.from_seed("giza", undo=True)), []
    script = [
        ("Ks", 1000),
        ("draw", 2000),
        ("draw", 2080),
        ("undo", 3000),
        ("draw", 4000),
        ("Kd", 5000),
    ]
    for move, time_ms in script:
        credits.append(run.credit_for(time_ms, round_trip_ms=200))
        run.play(move, time_ms, credits[-1])
    assert credits == [200, 0, 80, 200, 0, 0]
    assert (run.best.time_ms, run.best.credit_ms) == (5000 - 480, 480)
    assert Run(Game.from_seed("giza")).credit_for(9000, round_trip_ms=4000) == 250
