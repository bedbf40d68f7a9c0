import pytest

from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import (
    AddBot,
    Configure,
    Kick,
    Moderate,
    Rematch,
    ReplaceName,
    Stand,
    Start,
    Stop,
)
from tests.games import LOSS
from tests.rooms.harness import DEAL, denied

BETWEEN_RACES = [Configure(Changes()), Start(), AddBot(), Kick("Bo")]


@pytest.mark.parametrize("wish", [*BETWEEN_RACES, Stop(""), Moderate(), ReplaceName("Ada", "A")])
def test_a_guest_may_not_do_what_is_the_hosts(lobby, wish):
    with denied(Code.NOT_HOST):
        lobby("Ada", "Bo").ask("Bo", wish)


@pytest.mark.parametrize("wish", BETWEEN_RACES)
def test_some_commands_must_wait_for_the_end_of_the_race(race, wish):
    with denied(Code.WRONG_PHASE):
        race("Ada", "Bo").ask("Ada", wish)


def test_a_change_of_options_clears_every_ready_but_a_bots(lobby):
    table = lobby("Ada", "Bo")
    table.ask("Ada", AddBot())
    table.ready("Ada", "Bo")
    table.ask("Ada", Configure(Changes(undo=True)))
    assert [member.ready for member in table.view.seats] == [False, False, True]


def test_with_fewer_seats_bots_make_way_and_then_the_last_to_come(lobby):
    table = lobby("Ada")
    table.ask("Ada", AddBot())
    table.join("Bo", "Cy")
    table.ask("Ada", Configure(Changes(players=2)))
    assert list(table.state.members) == ["Ada", "Bo", "Cy"]
    assert (table.seated, list(table.state.waiting)) == (["Ada", "Bo"], ["Cy"])


@pytest.mark.parametrize("bad", [{"players": 0}, {"seed": " "}, {"deck": "Ac Ac"}])
def test_a_bad_option_changes_nothing(lobby, bad):
    with denied(Code.BAD_OPTION):
        lobby("Ada").ask("Ada", Configure(Changes(undo=True, **bad)))


def test_a_chosen_seed_lasts_until_the_host_clears_it(lobby):
    table = lobby("Ada", seed="giza")
    table.ask("Ada", Configure(Changes(undo=True)))
    assert table.view.chosen_deal == "seed"
    table.ask("Ada", Configure(Changes(seed=None)))
    assert table.view.chosen_deal is None


def test_a_race_needs_a_racer(lobby):
    table = lobby("Ada")
    table.ask("Ada", Stand())
    with denied(Code.NO_RACERS):
        table.start()


def test_bots_have_names_and_need_a_seat(lobby):
    table = lobby("Ada", players=3)
    table.ask("Ada", AddBot())
    table.ask("Ada", AddBot())
    assert table.seated == ["Ada", "Oasis", "Obelisk"]
    with denied(Code.NO_SEAT_FREE):
        table.ask("Ada", AddBot())


def test_a_watcher_can_be_kicked_during_a_race_and_for_good(race):
    table = race("Ada")
    table.join("Bo")
    table.ask("Ada", Kick("Bo"))
    table.restart()
    with denied(Code.KICKED):
        table.join("Bo")


@pytest.mark.parametrize("wish", [Kick("Ada"), Kick("Nobody"), ReplaceName("Nobody", "N")])
def test_a_command_must_name_somebody_else_who_is_here(lobby, wish):
    with denied(Code.NO_SUCH_PLAYER):
        lobby("Ada").ask("Ada", wish)


def test_a_replaced_name_stays_when_its_owner_comes_back(lobby):
    table = lobby("Ada", "Rude")
    table.ask("Ada", ReplaceName("Rude", " Guest "))
    table.leave("Rude")
    table.join("Rude")
    assert table.seated == ["Ada", "Guest"]


def test_a_stopped_race_keeps_the_standings_reached(race):
    table = race("Ada", "Bo")
    table.play("Bo", "Qd+Ac")
    table.stop()
    assert (table.race.ending, table.statuses) == ("stopped", ["timeout", "timeout"])
    assert list(table.standings) == ["Bo", "Ada"]
    with denied(Code.WRONG_PHASE):
        table.stop()


def test_a_rematch_is_for_a_racer_to_ask_once_the_race_is_over(race):
    table = race("Ada", "Bo")
    table.join("Cy", watch=True)
    rematch = Rematch(table.race.id)
    with denied(Code.WRONG_PHASE):
        table.ask("Bo", rematch)
    table.stop()
    with denied(Code.NOT_SEATED):
        table.ask("Cy", rematch)
    with denied(Code.WRONG_RACE):
        table.ask("Bo", Rematch("another"))
    with denied(Code.NOT_HOST):
        table.ask("Bo", Rematch(table.race.id, same_deal=True))
    table.ask("Bo", rematch)
    assert (table.state.phase, table.seated) == ("lobby", ["Ada", "Bo"])


def test_a_deck_serves_one_race_unless_the_host_asks_for_it_again(race):
    table = race("Ada", deck=" ".join(LOSS.deck))
    table.stop()
    table.ask("Ada", Rematch(table.race.id, same_deal=True))
    table.start()
    assert (list(table.race.deal.deck), table.race.chosen_deal) == (LOSS.deck, "repeat")
    table.stop()
    table.start()
    assert (table.race.deal, table.race.chosen_deal) == (DEAL, None)


def test_a_late_stop_for_the_last_race_does_not_end_this_one(race):
    table = race("Ada")
    last = table.race.id
    table.stop()
    table.start()
    with denied(Code.WRONG_RACE):
        table.ask("Ada", Stop(last))


def test_a_race_stopped_in_its_countdown_is_dealt_so_that_its_results_can_be_shown(lobby):
    table = lobby("Ada")
    table.ask("Ada", Start())
    table.stop()
    assert (table.race.dealt, table.race.time_ms, table.standings["Ada"].score) == (True, 0, 0)


def test_with_winnable_off_the_deal_is_a_plain_shuffle(lobby):
    table = lobby("Ada")
    table.ask("Ada", Configure(Changes(winnable=False)))
    table.start()
    assert table.race.deal != DEAL
