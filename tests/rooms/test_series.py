from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import Configure, Rematch, ReplaceName, Stand
from pyramid_race_server.rooms import views
from tests.rooms.harness import DEAL, denied


def play_round(table, *scorers, gap=0):
    """Each scorer clears two cards, `gap` after the one before."""
    table.start()
    for player in scorers:
        table.wait(gap)
        table.play(player, "Qd+Ac")
    table.stop()


def test_the_next_round_starts_after_fifteen_seconds_or_when_all_are_ready(lobby):
    table = lobby("Ada", "Bo", rounds=3, seed="giza")
    play_round(table)
    table.wait(14_999)
    assert table.view.next_round_ms == 1
    table.wait(1)
    assert (table.race.round, table.race.deal.seed) == (2, "giza/2")
    table.stop()
    table.ready("Ada", "Bo")
    assert (table.race.round, table.race.deal.seed) == (3, "giza/3")


def test_scores_add_up_also_for_those_who_come_late_or_leave(lobby):
    table = lobby("Ada", "Bo", rounds=2)
    play_round(table, "Ada", "Bo")
    assert table.view.series.winner is None
    table.leave("Bo")
    table.join("Cy")
    play_round(table, "Ada")
    assert [(t.place, t.name, t.score, t.scores) for t in table.view.series.totals] == [
        (1, "Ada", 5998, [2999, 2999]),
        (2, "Bo", 2999, [2999, None]),
        (3, "Cy", 0, [None, 0]),
    ]
    assert table.view.series.winner == "Ada"


def test_a_tie_goes_to_the_lower_total_time(lobby):
    table = lobby("Ada", "Bo", rounds=2, rank_by="moves")
    play_round(table, "Bo", "Ada", gap=2000)
    play_round(table, "Ada", "Bo", gap=500)
    totals = [(total.name, total.score, total.time_ms) for total in table.view.series.totals]
    assert totals == [("Bo", 5996, 3000), ("Ada", 5996, 4500)]


def test_a_tie_in_time_too_goes_to_the_later_round(lobby):
    table = lobby("Ada", "Bo", rounds=2)
    play_round(table, "Ada")
    play_round(table, "Bo")
    assert table.view.series.winner == "Bo"


def test_between_rounds_the_host_can_end_a_series_but_not_change_it(lobby):
    table = lobby("Ada", rounds=3)
    play_round(table)
    for wish in (Configure(Changes()), Rematch(table.race.id)):
        with denied(Code.WRONG_PHASE):
            table.ask("Ada", wish)
    table.stop()
    table.wait(20_000)
    assert (table.state.phase, table.view.series.winner) == ("results", "Ada")
    table.start()
    assert (table.race.round, table.view.series.totals) == (1, [])


def test_an_abandoned_round_ends_the_series(race):
    table = race("Ada", rounds=3)
    table.drop("Ada")
    table.wait(80_000)
    assert (table.race.round, table.view.series.winner) == (1, "Ada")


def test_a_series_ends_when_a_round_is_due_and_nobody_is_seated(lobby):
    table = lobby("Ada", rounds=3)
    play_round(table)
    table.ask("Ada", Stand())
    table.wait(15_000)
    assert table.view.series.winner == "Ada"


def test_the_host_can_replace_a_name_that_is_left_only_in_the_totals(lobby):
    table = lobby("Ada", "Rude", rounds=2)
    play_round(table)
    table.leave("Rude")
    play_round(table)
    table.ask("Ada", ReplaceName("Rude", "Guest"))
    assert [total.name for total in table.view.series.totals] == ["Ada", "Guest"]


def test_a_hosts_seed_is_shown_only_after_the_last_round_and_then_deals_no_more(lobby):
    table = lobby("Ada", "Bo", rounds=2, seed="giza")
    play_round(table)
    assert (views.reveal(table.room, table.race).seed, table.finished[0].record.seed) == (
        None,
        None,
    )
    play_round(table)
    assert views.reveal(table.room, table.race).seed == table.finished[1].record.seed == "giza/2"
    table.start()
    assert (table.race.chosen_deal, table.race.deal) == (None, DEAL)


def test_a_seed_is_shown_and_dropped_when_the_host_ends_its_series_early(lobby):
    table = lobby("Ada", rounds=3, seed="giza")
    play_round(table)
    table.stop()
    assert (views.reveal(table.room, table.race).seed, table.view.chosen_deal) == ("giza", None)
