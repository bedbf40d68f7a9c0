from contextlib import closing

import pytest

from pyramid_race.deals import Deal, commitment, shuffle
from pyramid_race.rules import PRESETS
from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store import daily
from pyramid_race_server.store.entries import Append, DailyDeal, Sealed, Try
from pyramid_race_server.store.store import open_store
from tests.store.samples import (
    DAY,
    MIDNIGHT,
    NOW,
    RULES,
    SALT,
    SEED,
    TODAY,
    WIN,
    add_players,
    finish,
    record_of,
)

DEAL = DailyDeal(Deal(shuffle(SEED), SEED), SALT, RULES)
TOMORROW = MIDNIGHT + DAY


def play(store, player, pace_ms=250, moves=WIN):
    add_players(store, player)
    store.daily.begin_try(TODAY, player, f"room of {player}")
    record = record_of((player, moves, pace_ms), daily=TODAY)
    finish(store, FinishedRace(record, {1: player}, None, NOW))
    return record


def summary(store, player, now=NOW):
    return store.daily.summary(TODAY, player, PRESETS["hard"], now)


def place_in_history(store, player):
    (past,) = store.players.profile(player, None, NOW).history
    return past.place, past.racers


def test_a_day_without_a_deal_is_empty(store):
    day = summary(store, "ann")
    assert store.daily.deal(TODAY) is None
    assert (day.rules, day.commitment, day.tried) == (PRESETS["hard"], None, "no")
    assert (day.closes_in_ms, day.entrants, day.table, day.yours) == (43_200_000, 0, [], None)


def test_the_first_deal_and_the_first_try_hold_across_a_restart(location):
    with closing(open_store(location)) as store:
        assert store.daily.offer_deal(TODAY, DEAL) == DEAL
        assert store.daily.begin_try(TODAY, "ann", "FIRST") == Try("FIRST", False)
    with closing(open_store(location)) as store:
        assert store.daily.offer_deal(TODAY, DailyDeal(Deal(shuffle("x")), "", RULES)) == DEAL
        assert store.daily.begin_try(TODAY, "ann", "SECOND") == Try("FIRST", False)
        assert store.daily.begin_try("2027-01-16", "ann", "NEXT") == Try("NEXT", False)
        day = summary(store, "ann")
    assert (day.tried, day.rules) == ("racing", RULES)
    assert day.commitment == commitment(SALT, DEAL.deal.deck)


def test_only_the_first_result_counts(store):
    first = play(store, "ann", 500)
    play(store, "ann", 250)
    assert store.daily.begin_try(TODAY, "ann", "AGAIN") == Try("room of ann", True)
    day = summary(store, "ann", TOMORROW)
    assert (day.tried, day.entrants, day.yours.race) == ("done", 1, first.id)


@pytest.mark.parametrize("ending", ["result", "closed", "expired"])
def test_all_stays_sealed_until_the_day_and_its_last_try_are_over(store, ending):
    store.daily.offer_deal(TODAY, DEAL)
    record = play(store, "ann")

    def is_sealed(now):
        day = summary(store, "ann", now)
        sealed = store.players.profile("ann", None, now).history[0].sealed
        if sealed:
            assert (day.reveal, day.table[0].race, day.yours.race) == (None, None, None)
            with pytest.raises(Sealed):
                store.races.record(record.id, now)
        else:
            assert (day.reveal.deck, day.table[0].race) == (record.deck, record.id)
            assert store.races.record(record.id, now) == record
        return sealed

    assert is_sealed(TOMORROW - 0.001)
    assert not is_sealed(TOMORROW)
    store.daily.begin_try(TODAY, "owl", "LATE")
    store.journal.commit([Append("LATE", 0, 0, [b"x"])])
    assert is_sealed(TOMORROW + 200)
    if ending == "result":
        play(store, "owl", 900)
    else:
        how = {"closed": True} if ending == "closed" else {"sleep_until": TOMORROW + 200}
        store.journal.commit([Append("LATE", 0, 1, [], **how)])
    assert not is_sealed(TOMORROW + 200)


def test_the_table_shares_places_and_shows_your_line_however_far_down(store):
    paces = {"ann": 210, "bob": 250, "cem": 250} | {f"p{n}": 300 + n for n in range(99)}
    for player, pace_ms in paces.items():
        play(store, player, pace_ms)
    play(store, "last", 1, WIN[:5])
    day = summary(store, "last")
    top = [(line.place, line.player.name) for line in day.table[:4]]
    assert top == [(1, "ann"), (2, "bob"), (2, "cem"), (4, "p0")]
    assert (len(day.table), day.entrants, day.yours.place) == (daily.TABLE_LINES, 103, 103)
    assert summary(store, "p98").yours.place == 102
    assert [place_in_history(store, player) for player in ("cem", "p98")] == [(2, 103), (102, 103)]


def test_a_try_beyond_human_speed_is_spent_and_stays_off_the_table(store):
    play(store, "program", 20)
    play(store, "ann")
    own, anns = summary(store, "program"), summary(store, "ann")
    assert (own.tried, own.too_fast, own.yours, anns.too_fast) == ("done", True, None, False)
    assert ([line.player.id for line in anns.table], anns.entrants) == (["ann"], 1)
    assert [place_in_history(store, player) for player in ("ann", "program")] == [(1, 1), (2, 2)]


def test_a_streak_lasts_until_a_whole_day_is_missed(store):
    for day in ("2026-12-29", "2026-12-31", "2027-01-01", "2027-01-14", TODAY):
        store.daily.begin_try(day, "ann", day)
    days = ("2026-12-28", "2026-12-31", "2027-01-01", "2027-01-02", "2027-01-03", TODAY)
    streaks = [store.daily.summary(day, "ann", RULES, NOW).streak for day in days]
    assert streaks == [0, 1, 2, 2, 0, 2]
    assert [store.players.profile("ann", None, NOW + n * DAY).streak for n in (1, 2)] == [2, 0]


def test_the_table_drops_the_banned_the_deleted_and_links_to_records_that_are_gone(store):
    for player in ("ann", "bob", "cem"):
        play(store, player)
    store.players.ban("ann", True)
    store.players.forget("bob")
    store.upkeep(NOW + 9 * DAY, 7)
    table = summary(store, "cem", NOW + 9 * DAY).table
    assert [(line.player.id, line.race) for line in table] == [("cem", None)]
    assert summary(store, "cem").entrants == 1
