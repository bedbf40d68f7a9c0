"""A host's event: who starts it, teams, the knockout, and its final table."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import (
    AddBot,
    AddSeats,
    Configure,
    Kick,
    MakeHost,
    Moderate,
    Pause,
    Rematch,
    SetTeam,
    ShuffleTeams,
    Start,
)
from pyramid_race_server.rooms import factories, views
from pyramid_race_server.rooms.club_roles import ClubRoles
from pyramid_race_server.rooms.lists import Lists
from tests.games import WIN
from tests.rooms.harness import BASE_URL, Table, denied


def host_event(open_room, *racers, **options):
    options = {"start_by": "host", "players": 1000, "countdown": 0} | options
    table = open_room(factories.lobby("Host", Changes(**options)))
    table.join("Host", watch=True)
    table.join(*racers)
    return table


@pytest.fixture
def event(open_room):
    return lambda *racers, **options: host_event(open_room, *racers, **options)


def play_round(table, *scorers):
    """Each scorer clears two cards, a second after the one before."""
    table.start()
    for player in scorers:
        table.wait(1000)
        table.play(player, WIN.moves[0])
    table.stop()


def order(table):
    return [total.player for total in table.view.series.totals]


def teams(table):
    return {member.player: member.team for member in table.view.seats}


def test_only_the_host_starts_a_race_or_a_round(event):
    table = event("Ada", players=2, rounds=2)
    table.ready("Ada")
    table.ask("Host", AddBot())
    assert table.state.phase == "lobby"
    play_round(table)
    table.ready("Ada")
    table.wait(600_000)
    assert (table.race.round, table.view.next_round_ms) == (1, None)
    table.start()
    assert table.race.round == 2


def test_a_latecomer_is_seated_for_the_next_round(event):
    table = event("Ada", rounds=2)
    table.start()
    table.join("Bo")
    table.stop()
    play_round(table, "Bo")
    assert [total.scores for total in table.view.series.totals] == [[None, 2995], [0, 0]]


def test_a_paused_series_waits_even_for_those_who_are_ready(lobby):
    table = lobby("Ada", "Bo", rounds=2)
    with denied(Code.WRONG_PHASE):
        table.ask("Ada", Pause())
    play_round(table)
    table.ask("Ada", Pause())
    table.ready("Ada")
    table.wait(60_000)
    assert (table.race.round, table.view.paused, table.view.next_round_ms) == (1, True, None)
    table.ask("Ada", Pause(on=False))
    assert table.view.next_round_ms == 15_000


def test_those_who_wait_know_their_place_and_the_host_seats_them_in_one_request(lobby):
    table = lobby("Ada", "Bo", "Cy", "Di", players=2)
    table.ready("Ada")
    assert [views.you(table.room, name).place_in_line for name in ("Bo", "Cy", "Di")] == [
        None,
        1,
        2,
    ]
    assert views.watchers(table.room).waiting == 2
    table.ask("Ada", AddSeats())
    assert (table.seated, table.view.options.players) == (["Ada", "Bo", "Cy", "Di"], 4)
    assert table.view.seats[0].ready


def test_newcomers_go_to_the_smallest_team_and_the_host_can_move_them(event):
    table = event("A", "B", "C", teams=2)
    table.ask("Host", SetTeam("B", 1))
    table.join("D", "E")
    assert teams(table) == {"A": 1, "B": 1, "C": 1, "D": 2, "E": 2}
    table.ask("Host", Configure(Changes(teams=3)))
    assert views.headcount(table.room).teams == (2, 2, 1)
    before = teams(table)
    table.ask("Host", ShuffleTeams())
    assert teams(table) != before and views.headcount(table.room).teams == (2, 2, 1)
    with denied(Code.BAD_OPTION):
        table.ask("Host", SetTeam("A", 4))
    with denied(Code.BAD_OPTION):
        table.ask("Host", Configure(Changes(format="knockout")))
    table.start()
    with denied(Code.WRONG_PHASE):
        table.ask("Host", ShuffleTeams())


def test_a_team_scores_the_mean_of_those_who_raced_and_keeps_whoever_comes_back(event):
    table = event("A", "B", "C", teams=2, rounds=2)
    play_round(table, "A", "B")
    table.leave("A", "B")
    table.join("D", "A")
    assert teams(table) == {"C": 1, "D": 2, "A": 1}
    play_round(table, "C")
    totals = [(team.team, team.place, team.scores) for team in table.view.series.teams]
    assert totals == [(1, 1, [2995 // 2, 2995 // 2]), (2, 2, [2992, 0])]


def test_a_move_between_rounds_holds_on_return_but_leaves_the_last_table_as_it_was(event):
    table = event("A", "B", teams=2, rounds=2)
    play_round(table, "A")
    table.ask("Host", SetTeam("A", 2))
    table.leave("A")
    table.join("A")
    assert teams(table) == {"A": 2, "B": 2}
    assert [total.team for total in table.view.series.totals] == [1, 2]


@pytest.mark.parametrize(
    ("racers", "still_in"), [(2, [2, 2, 1]), (7, [4, 2, 1]), (100, [22, 5, 1])]
)
def test_a_knockout_loses_the_same_share_each_round_even_if_all_tie(event, racers, still_in):
    table = event(*map(str, range(racers)), format="knockout", rounds=3)
    for expected in still_in:
        play_round(table)
        assert (table.race.advancing, table.view.series.still_in) == (expected, expected)
        assert len(table.race.racers) == racers, "those who are out race on"
    assert table.view.series.winner == "0", "the seat parts those who are equal in all else"


def test_a_knockout_orders_by_how_long_one_stayed_in_and_then_by_total(event):
    table = event("A", "B", "C", "D", format="knockout", rounds=2)
    play_round(table, "A", "B", "D")
    table.join("Late")
    play_round(table, "Late", "C", "D", "B")
    assert order(table) == ["B", "A", "D", "C", "Late"]
    assert [total.out_after for total in table.view.series.totals] == [None, 2, 1, 1, 0]


def test_a_tie_at_the_cut_goes_to_the_higher_total(event):
    table = event("A", "B", "C", format="knockout", rounds=2)
    play_round(table, "B", "A")
    play_round(table)
    assert table.view.series.winner == "B"


@settings(max_examples=30)
@given(st.data(), st.sampled_from([2, 7, 100]), st.integers(1, 4))
def test_a_knockout_ends_with_one_winner_whoever_ties_or_leaves(data, racers, rounds):
    names = [str(number) for number in range(racers)]
    table = host_event(Table, *names, format="knockout", rounds=rounds)
    for number in range(rounds):
        table.start()
        for player in data.draw(st.sets(st.sampled_from(table.seated), max_size=8)):
            table.play(player, WIN.moves[0])
        table.stop()
        table.leave(*data.draw(st.sets(st.sampled_from(table.seated))))
        table.join(f"late {number}")
    series = table.view.series
    assert [total.player for total in series.totals if total.out_after is None] == [series.winner]
    assert series.winner in names
    table.check()


def test_no_guest_takes_an_events_final_table_away(event):
    table = event("Ada", rounds=2, title="Friday")
    play_round(table)
    first = table.race.id
    play_round(table)
    table.ask("Ada", Rematch(table.race.id))
    table.ready("Ada")
    assert (table.view.phase, table.view.showing_results) == ("results", True)
    report = table.finished[-1].report
    assert (report.id, report.races, report.title) == (first, [first, table.race.id], "Friday")
    table.ask("Host", Rematch(table.race.id))
    assert (table.view.phase, table.view.showing_results) == ("lobby", False)


def test_a_series_table_outlasts_a_guests_rematch_until_the_watching_host_moves_on(event):
    table = event("Ada", start_by="ready", players=1, rounds=2)
    play_round(table, "Ada")
    play_round(table)
    final, last = table.view.series, table.race.id
    table.ask("Ada", Rematch(last))
    table.ready("Ada")
    results = Lists(table.room, BASE_URL).results
    assert (table.view.phase, table.view.showing_results, results.series) == ("lobby", True, final)
    assert results.report == f"{BASE_URL}/reports/{table.finished[0].record.id}"
    table.ask("Host", Rematch(last))
    assert table.race.id != last


def test_a_host_who_hands_the_role_over_does_not_get_it_back(lobby):
    table = lobby("Ada", "Bo")
    table.ask("Ada", AddBot())
    with denied(Code.NO_SUCH_PLAYER):
        table.ask("Ada", MakeHost(table.view.seats[2].player))
    table.ask("Ada", MakeHost("Bo"))
    table.drop("Ada")
    table.join("Ada")
    assert table.view.host == "Bo"


def test_only_a_clubs_own_hosts_run_its_room(lobby):
    table = lobby("Ada", "Bo")
    table.room.club = ClubRoles("club", ("Ada", "Cy"))
    table.ask("Ada", Moderate(locked=True))
    with denied(Code.FORBIDDEN):
        table.ask("Ada", MakeHost("Bo"))
    table.leave("Ada")
    assert table.view.host is None
    table.join("Cy", "Ada")
    with denied(Code.FORBIDDEN):
        table.ask("Ada", Kick("Cy"))
    table.room.club = ClubRoles("club", ("Cy",))
    table.settle()
    assert table.view.host == "Cy"


@pytest.mark.parametrize("start_by", ["ready", "host"])
def test_one_dropped_phone_does_not_end_a_series(event, start_by):
    table = event("Ada", "Bo", rounds=2, start_by=start_by)
    table.wait(5000)
    table.start()
    table.drop("Bo")
    table.resign("Ada")
    table.wait(60_000)
    assert (table.race.ending, table.view.series.winner) == ("abandoned", None)


def test_a_phone_that_sleeps_through_a_pause_stays_in_the_knockout(event):
    table = event("A", "B", "C", "D", format="knockout", rounds=2)
    play_round(table, "A", "B")
    table.drop("A", "D")
    table.wait(600_000)
    assert table.seated == ["A", "B", "C"]


def test_a_knockouts_leader_keeps_the_seat_for_which_a_latecomer_waits(event):
    table = event("A", "B", format="knockout", rounds=2, players=2)
    table.start()
    table.wait(5000)
    table.win("A")
    table.drop("A")
    table.join("Late")
    table.wait(150_000)
    table.stop()
    assert table.seated == ["A", "B"]


def test_a_round_stopped_in_its_countdown_knocks_nobody_out(event):
    table = event(*"ABCDEFGH", format="knockout", rounds=3, countdown=3)
    table.ask("Host", Start())
    table.stop()
    assert table.view.series.still_in == 8


def test_a_stand_in_takes_neither_the_event_nor_its_report_from_its_host(event):
    table = event("Ada", "Bo", rounds=2)
    play_round(table)
    table.wait(5000)
    table.drop("Host")
    table.wait(120_000)
    table.ask("Ada", MakeHost("Bo"))
    play_round(table)
    table.join("Host", watch=True)
    assert (table.finished[-1].report.host, table.view.host) == ("Host", "Host")
