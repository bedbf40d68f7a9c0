from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import AddBot, Configure, Ready, Stand, Start
from pyramid_race_server.rooms import factories, schedule


def test_a_race_starts_when_every_seat_is_taken_and_ready(lobby):
    table = lobby("Ada", players=2)
    table.ready("Ada")
    table.join("Bo")
    table.ask("Ada", Ready(on=False))
    table.ready("Bo")
    assert table.state.phase == "lobby"
    table.ready("Ada")
    table.wait(2999)
    assert table.state.phase == "countdown"
    table.wait(1)
    assert table.state.phase == "racing"


def test_a_race_waits_for_someone_who_is_ready_but_dropped(lobby):
    table = lobby("Ada", "Bo", players=2)
    table.ready("Bo")
    table.drop("Bo")
    table.ready("Ada")
    assert table.state.phase == "lobby"
    table.join("Bo")
    assert table.state.phase == "countdown"


def test_a_table_of_bots_races_once(lobby):
    table = lobby("Ada", players=1)
    table.ask("Ada", Stand())
    table.ask("Ada", AddBot())
    table.stop()
    assert (table.state.phase, len(table.finished)) == ("results", 1)


def test_a_start_waits_for_a_deal_that_is_winnable_under_the_present_rules(lobby):
    table = lobby("Ada")
    table.solver_answers = False
    table.ask("Ada", Configure(Changes(turn=3)))
    table.ask("Ada", Start())
    assert table.state.phase == "lobby"
    table.solver_answers = True
    table.settle()
    assert table.state.phase == "countdown"


def test_a_change_of_options_calls_off_a_start_that_waits_for_its_deal(lobby):
    table = lobby("Ada")
    table.solver_answers = False
    table.ask("Ada", Configure(Changes(turn=3)))
    table.ask("Ada", Start())
    table.ask("Ada", Configure(Changes(turn=1)))
    assert table.state.phase == "lobby"


def test_a_new_room_waits_ten_seconds_for_its_creator(open_room):
    table = open_room(factories.lobby("Ada", Changes()))
    table.wait(9999)
    assert not schedule.is_deserted(table.room)
    table.wait(1)
    assert schedule.is_deserted(table.room)
