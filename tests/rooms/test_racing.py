import pytest

from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.requests import AddBot, Rematch, Resign, Start, Stop
from pyramid_race.refusals import IllegalMove
from tests.games import LOSS
from tests.rooms.harness import denied


def test_a_move_during_the_countdown_is_told_how_long_to_wait(lobby):
    table = lobby("Ada")
    table.ask("Ada", Start())
    table.wait(1000)
    with denied(Code.PAUSED) as refusal:
        table.play("Ada", "draw")
    assert refusal.value.retry_ms == 2000


def test_a_move_counts_once_however_often_it_is_sent(race):
    table = race("Ada")
    table.play("Ada", "Qd+Ac", "Ac+Qd", seq=1)
    assert len(table.race.seats["Ada"].log) == 1
    for seq in (1, 3):
        with denied(Code.OUT_OF_ORDER):
            table.play("Ada", "draw", seq=seq)


def test_moves_are_refused_if_illegal_too_many_or_not_a_racers(race):
    table = race("Ada")
    table.join("Bo")
    with pytest.raises(IllegalMove):
        table.play("Ada", "Kh")
    table.play("Ada", "draw", "draw", limit=2)
    with denied(Code.TOO_MANY_MOVES):
        table.play("Ada", "draw", limit=2)
    with denied(Code.NOT_RACING):
        table.play("Bo", "draw")


def test_a_race_ends_when_nobody_is_racing(race):
    table = race("Ada", "Bo", "Cy")
    table.win("Ada")
    table.leave("Bo")
    with denied(Code.NOT_RACING):
        table.resign("Ada")
    with denied(Code.WRONG_RACE):
        table.ask("Cy", Resign("another"))
    table.resign("Cy")
    assert (table.race.ending, table.statuses) == ("finished", ["won", "left", "resigned"])
    with denied(Code.NOT_RACING):
        table.play("Cy", "draw")


@pytest.mark.parametrize(("undo", "status"), [(False, "stuck"), (True, "racing")])
def test_a_dead_end_is_final_unless_undo_is_on(race, undo, status):
    table = race("Ada", seed=LOSS.seed, undo=undo)
    table.play("Ada", *LOSS.moves)
    assert table.statuses == [status]


def test_the_last_millisecond_of_the_time_limit_counts(race):
    table = race("Ada", time_limit=10)
    table.wait(10_000)
    table.play("Ada", "Qd+Ac")
    table.now += 1  # the room's timer is late
    with denied(Code.NOT_RACING):
        table.play("Ada", "draw")
    table.wait(0)
    assert (table.race.ending, table.race.time_ms) == ("time_limit", 10_000)
    assert table.standings["Ada"].score == 2000


def test_the_first_person_to_win_starts_the_finish_window(lobby):
    table = lobby("Ada", "Bo", "Cy", finish_window=10)
    table.join("Program", bot=True)
    table.start()
    for winner in ("Program", "Ada", "Bo"):
        table.wait(4000)
        table.win(winner)
    table.wait(60_000)
    assert (table.race.ending, table.race.time_ms) == ("finish_window", 18_000)


def test_the_finish_window_does_not_extend_the_time_limit(race):
    table = race("Ada", "Bo", finish_window=60, time_limit=10)
    table.win("Ada")
    table.wait(10_001)
    assert table.race.ending == "time_limit"


def test_a_race_is_abandoned_a_minute_after_the_last_racer_dropped(race):
    table = race("Ada", "Bo", "Cy")
    table.resign("Cy")
    table.drop("Ada")
    table.wait(30_000)
    table.drop("Bo")
    table.wait(59_999)
    assert table.race.ending is None
    table.wait(1)
    assert table.race.ending == "abandoned"


def test_after_a_restart_the_clock_goes_on_a_countdown_after_everyone_is_back(race):
    table = race("Ada", "Bo")
    table.wait(5000)
    table.restart()
    table.join("Ada")
    table.wait(4000)
    with denied(Code.PAUSED):
        table.play("Ada", "Qd+Ac")
    table.join("Bo")
    table.wait(3000 + 500)
    table.play("Ada", "Qd+Ac")
    table.stop()
    assert table.standings["Ada"].time_ms == 5500


def test_after_a_restart_a_race_waits_ten_seconds_for_the_missing(race):
    table = race("Ada", "Bo")
    table.restart()
    table.join("Ada")
    table.wait(10_000 + 3000 + 500)
    table.stop()
    assert table.race.time_ms == 500


def credits_for(table, *round_trips):
    for round_trip in round_trips:
        table.wait(1000)
        table.play("Ada", "draw", round_trip=round_trip)
    return [timed.credit_ms for timed in table.race.seats["Ada"].log]


def test_credit_comes_from_the_lowest_round_trip_measured(race):
    assert credits_for(race("Ada", credit=True), 0, 900, 80, 200, 0, 30) == [0, 250, 80, 80, 80, 30]


def test_there_is_no_credit_unless_the_lobby_asks_for_it(race):
    assert credits_for(race("Ada"), 80) == [0]


def test_credit_lowers_the_time_of_a_standing(race):
    table = race("Ada", "Bo", credit=True)
    table.wait(1000)
    table.play("Ada", "Qd+Ac", round_trip=10)
    table.play("Bo", "Qd+Ac", round_trip=100)
    table.stop()
    assert [(s.name, s.time_ms) for s in table.standings.values()] == [("Bo", 900), ("Ada", 990)]


def test_who_leaves_and_comes_back_has_their_round_trip_measured_afresh(race):
    table = race("Ada", credit=True)
    credits_for(table, 10)
    table.leave("Ada")
    table.join("Ada")
    table.start()
    assert credits_for(table, 200) == [200]


def test_after_a_crash_the_clock_goes_on_from_the_last_move(race):
    table = race("Ada")
    table.wait(5000)
    table.play("Ada", "draw")
    table.wait(2000)
    table.restart(crash=True)
    assert table.room.clock.read(table.now) == 5000


def test_a_rematch_is_to_be_asked_for_again_while_bots_are_played_out(lobby):
    table = lobby("Ada")
    table.ask("Ada", AddBot())
    table.start()
    table.resign("Ada")
    table.ask("Ada", Stop(table.race.id, play_out=True))  # the bot has no plan yet
    with denied(Code.WRONG_PHASE) as refusal:
        table.ask("Ada", Rematch(table.race.id))
    assert refusal.value.retry_ms
