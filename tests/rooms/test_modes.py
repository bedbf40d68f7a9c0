import pytest

from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.requests import Rematch
from pyramid_race.protocol.updates import Ratings
from pyramid_race.rules import Rules
from pyramid_race_server.rooms import factories, schedule, views
from tests.rooms.harness import BASE_URL, DEAL, denied


@pytest.fixture
def match(open_room):
    return lambda *people, bots=(): open_room(
        factories.quick_match("beginner", {name: name for name in people}, bots)
    )


def test_a_quick_match_is_rated_guarded_and_listed_once_all_have_come(match):
    table = match("Ada", "Bo")
    table.join("Ada")
    assert (table.state.phase, views.listed(table.room)) == ("lobby", None)
    table.join("Bo")
    assert (table.race.rated, table.state.host) == (True, None)
    options = views.listed(table.room).options
    assert (options.spectate, options.credit, options.finish_window) == ("guarded", True, 60)


def test_who_is_five_seconds_late_is_left_behind_and_a_lone_racer_is_unrated(match):
    table = match("Ada", "Bo")
    table.join("Ada", "Stranger")
    table.wait(4999)
    assert table.state.phase == "lobby"
    table.wait(1)
    assert (list(table.race.seats), table.race.rated) == (["Ada"], False)


def test_a_match_with_a_program_in_it_is_unrated(match):
    table = match("Ada", bots=("easy",))
    table.join(*table.state.seats.values())
    assert (table.race.rated, views.listed(table.room)) == (False, None)
    table.leave("Ada", table.state.seats[2])
    assert table.finished[0].players == {1: "Ada"}


def test_a_rematch_turns_a_quick_match_into_an_unrated_private_lobby(match):
    table = match("Ada", "Bo")
    table.join("Ada", "Bo")
    table.resign("Ada", "Bo")
    assert table.finished[0].record.rated
    table.ask("Bo", Rematch(table.race.id))
    table.start()
    assert (table.view.kind, table.race.rated, views.listed(table.room)) == ("lobby", False, None)


def test_a_daily_try_is_one_race_alone_that_gives_nothing_away(open_room):
    table = open_room(factories.daily_try("Ada", "Ada", "2026-01-02", DEAL, "5a" * 16, Rules()))
    with denied(Code.NO_SUCH_ROOM):
        table.join("Bo", watch=True)
    table.join("Ada")
    table.resign("Ada")
    with denied(Code.DAILY_DONE):
        table.ask("Ada", Rematch(table.race.id))
    assert views.reveal(table.room, table.race) is None
    assert views.results(table.room, table.race, BASE_URL).record is None
    record = table.finished[0].record
    assert (record.credit, record.rated) == (True, False)
    assert (record.daily, record.salt, record.deck) == ("2026-01-02", "5a" * 16, DEAL.deck)


def test_a_quick_match_to_which_nobody_comes_is_never_raced(match):
    table = match("Ada", "Bo")
    table.wait(10_000)
    assert table.race is None
    assert schedule.is_deserted(table.room)


def test_a_rematch_does_not_show_the_last_races_rating_changes(match):
    table = match("Ada", "Bo")
    table.join("Ada", "Bo")
    table.resign("Ada", "Bo")
    table.room.ratings = Ratings(race=table.race.id, changes=[])
    table.ask("Bo", Rematch(table.race.id))
    table.start()
    assert table.room.ratings is None
