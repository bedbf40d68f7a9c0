from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.requests import AddBot, Moderate, Ready, Sit, Stand
from pyramid_race_server.rooms import schedule
from tests.rooms.harness import denied


def test_a_newcomer_takes_the_lowest_free_seat(lobby):
    table = lobby("Ada", "Bo", "Cy")
    table.leave("Bo")
    table.join("Di")
    assert table.state.seats == {1: "Ada", 2: "Di", 3: "Cy"}


def test_a_free_seat_goes_to_the_first_who_waits_and_is_connected(lobby):
    table = lobby("Ada", "Bo", players=2)
    table.join("Watcher", watch=True)
    table.join("Cy", "Di", "Ed")
    table.wait(2000)
    table.drop("Cy")
    table.ask("Bo", Stand())
    assert table.seated == ["Ada", "Di"]
    assert list(table.state.waiting) == ["Cy", "Ed"]


def test_a_watcher_must_sit_down_to_be_ready(lobby):
    table = lobby("Ada")
    table.join("Bo", watch=True)
    with denied(Code.NOT_SEATED):
        table.ready("Bo")
    table.ask("Bo", Sit())
    table.ready("Bo")
    assert [member.ready for member in table.view.seats] == [False, True]


def test_seats_stay_as_they_are_until_the_race_is_over(race):
    table = race("Ada")
    table.join("Bo")
    for request in (Stand(), Ready()):
        with denied(Code.WRONG_PHASE):
            table.ask("Ada", request)
    assert table.seated == ["Ada"]
    table.stop()
    assert table.seated == ["Ada", "Bo"]


def test_a_dropped_person_keeps_their_seat_for_two_minutes(lobby):
    table = lobby("Ada", "Bo")
    table.wait(2000)
    table.drop("Bo")
    table.wait(119_999)
    assert table.seated == ["Ada", "Bo"]
    table.wait(1)
    assert table.seated == ["Ada"]


def test_a_join_that_drops_at_once_holds_no_seat_but_the_hosts(lobby):
    table = lobby("Ada", "Bo")
    table.wait(1999)
    table.drop("Ada", "Bo")
    assert table.seated == ["Ada"]


def test_a_dropped_host_keeps_the_role_for_two_minutes_and_the_game_to_its_end(race):
    table = race("Ada", "Bo", "Cy")
    table.drop("Cy", "Ada")
    table.wait(119_999)
    assert table.state.host == "Ada"
    table.wait(1)
    assert table.state.host == "Bo"
    assert table.statuses == ["racing"] * 3


def test_the_role_passes_to_the_person_present_longest_and_back_to_the_creator(lobby):
    table = lobby("Ada")
    table.join("Program", bot=True)
    table.join("Away", "Bo", "Cy")
    table.wait(2000)
    table.drop("Away")
    table.leave("Ada")
    assert table.state.host == "Bo"
    table.join("Ada")
    assert table.state.host == "Ada"


def test_a_locked_room_lets_in_only_those_who_were_there(lobby):
    table = lobby("Ada", "Bo")
    table.ask("Ada", Moderate(locked=True))
    table.leave("Bo")
    table.ask("Ada", Moderate(chat=False))
    with denied(Code.LOCKED):
        table.join("Cy")
    table.join("Bo")
    table.ask("Ada", Moderate(locked=False))
    table.join("Cy")
    assert (table.seated, table.view.chat) == (["Ada", "Bo", "Cy"], False)


def test_the_creator_enters_a_room_that_was_locked_while_they_were_out(lobby):
    table = lobby("Ada", "Bo")
    table.leave("Ada")
    table.ask("Bo", Moderate(locked=True))
    table.join("Ada")
    assert table.state.host == "Ada"


def test_a_full_room_still_takes_its_own_members_back(lobby):
    table = lobby("Ada", "Bo")
    with denied(Code.ROOM_FULL):
        table.join("Cy", max_members=2)
    table.join("Bo", max_members=2)


def test_bots_alone_leave_a_room_deserted(lobby):
    table = lobby("Ada")
    table.ask("Ada", AddBot())
    assert not schedule.is_deserted(table.room)
    table.leave("Ada")
    assert schedule.is_deserted(table.room)


def test_who_stands_up_and_sits_down_again_is_not_ready(lobby):
    table = lobby("Ada")
    for request in (Ready(), Stand(), Sit()):
        table.ask("Ada", request)
    assert not table.view.seats[0].ready


def test_a_newcomer_who_drops_at_once_keeps_a_game_that_has_begun(race):
    table = race("Ada", "Bo", countdown=0)
    table.drop("Bo")
    assert table.statuses == ["racing", "racing"]
