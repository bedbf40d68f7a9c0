import pytest

from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import Configure
from pyramid_race_server.rooms import factories
from tests.rooms.harness import DEAL


@pytest.fixture
def table(race, open_room):
    """Cy against two ghosts: Ada's wins at 5 seconds, and Bo's makes one move at 2."""
    first = race("Ada", "Bo", credit=True, time_limit=100)
    first.wait(2000)
    first.play("Bo", "Qd+Ac", round_trip=50)
    first.wait(3000)
    first.win("Ada")
    first.stop()
    [finished] = first.finished
    table = open_room(factories.ghost_race("Cy", Changes(), finished.record, finished.players))
    table.join("Cy")
    return table


def test_ghosts_replay_their_moves_on_time_and_keep_their_own_endings(table):
    table.start()
    table.wait(1999)
    assert table.statuses == ["racing", "racing", "racing"]
    table.wait(3000)
    assert table.statuses == ["racing", "racing", "racing"]
    table.wait(1)
    assert table.statuses == ["won", "racing", "racing"]
    table.resign("Cy")  # nobody waits for a ghost whose time is only running out
    assert (table.statuses, table.race.ending) == (["won", "timeout", "resigned"], "finished")
    assert [line.time_ms for line in table.standings.values()] == [5000, 1950, 0]
    assert table.finished[0].players == {1: "Ada", 2: "Bo", 3: "Cy"}


def test_ghosts_stay_for_another_race_on_the_recorded_deal_and_terms(table):
    for _ in range(2):
        table.start()
        assert (table.race.deal, table.race.chosen_deal) == (DEAL, "repeat")
        assert table.race.options.time_limit == 100
        table.stop()
        table.wait(200_000)
    assert table.seated == ["Ada", "Bo", "Cy"]


@pytest.mark.parametrize("change", [{"turn": 3}, {"undo": True}, {"credit": False}, {"seed": "x"}])
def test_ghosts_go_when_their_moves_would_no_longer_fit(table, change):
    table.ask("Cy", Configure(Changes(**change)))
    assert table.seated == ["Cy"]


def test_a_ghosts_win_starts_no_finish_window(table):
    table.ask("Cy", Configure(Changes(finish_window=1)))
    table.start()
    table.wait(20_000)
    assert table.statuses == ["won", "racing", "racing"]


def test_ghosts_do_not_count_as_absent_after_a_restart(table):
    table.restart()
    table.join("Cy")
    table.wait(200_000)
    assert table.seated == ["Ada", "Bo", "Cy"]


def test_the_best_sixteen_of_a_crowd_become_ghosts_and_are_ranked_as_they_were(race, open_room):
    crowd = [f"Racer {number}" for number in range(20)]
    first = race(*crowd, players=20, rank_by="moves")
    first.play(crowd[-1], "Qd+Ac")
    first.stop()
    [finished] = first.finished
    table = open_room(factories.ghost_race("Cy", Changes(), finished.record, finished.players))
    assert table.seated == [crowd[-1], *crowd[:15]]
    assert table.view.options.rank_by == "moves"
