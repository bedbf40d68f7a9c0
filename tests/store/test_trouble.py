"""The store when its database is full, away, frozen or contested."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from random import Random

import psycopg
import pytest
from msgspec.structs import replace

from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store import journal, postgres, sqlite_journal
from pyramid_race_server.store.entries import Append, StoreRefused, StoreUnavailable
from pyramid_race_server.store.store import open_store
from tests.store.samples import DAY, NOW, WIN, add_players, finish, race_of, record_of, sql


@pytest.mark.parametrize("fold_after", [3, 1000])
def test_a_full_sqlite_refuses_commits_and_takes_them_later(tmp_path, monkeypatch, fold_after):
    monkeypatch.setattr(sqlite_journal, "FOLD_AFTER_COMMITS", fold_after)
    events = [bytes([number]) * 3000 for number in range(40)]
    failures = 0
    with closing(open_store(str(tmp_path / "db"))) as store:
        connection = store._database.writer.connection
        for number, event in enumerate(events):
            appends = [Append(code, 0, number, [event]) for code in "AB"]
            connection.execute("PRAGMA max_page_count = 1")  # that is, its present size
            try:
                store.journal.commit(appends)
            except StoreUnavailable as error:
                assert "full" in str(error)
                failures += 1
                connection.execute("PRAGMA max_page_count = 100000")
                assert not store.journal.commit(appends).stale
    assert failures > 10
    with closing(open_store(str(tmp_path / "db"))) as store:
        assert [room.events for room in store.journal.claim(["A", "B"], NOW)] == [events, events]


def test_a_player_is_still_found_when_nothing_can_be_written(tmp_path):
    with closing(open_store(str(tmp_path / "db"))) as store:
        add_players(store, "ann")
        store._database.writer.connection.execute("PRAGMA query_only = ON")
        assert store.players.find(b"ann", NOW + DAY).id == "ann"


def test_a_commit_that_fails_half_way_stores_nothing(store, monkeypatch):
    store.journal.commit([Append("A", 0, 0, [b"a"]), Append("B", 0, 0, [b"b"])])
    appends = [Append("A", 0, 1, [b"lost"]), Append("B", 0, 1, [b"x"], finished=(race_of("a"),))]
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):
        broken.setattr(journal, "store_result", lambda *_: 1 / 0)
        store.journal.commit(appends)
    assert [room.events for room in store.journal.claim(["A", "B"], NOW)] == [[b"a"], [b"b"]]


@pytest.mark.parametrize("fault", ["no value", "too long", "too large a number"])
def test_a_write_that_can_never_succeed_is_not_taken_for_an_outage(store, location, fault):
    add_players(store, "ann")
    race = race_of("ann")
    (standing,) = race.record.standings
    changes = {
        "no value": {"finished_at": None},
        "too long": {"id": Random(0).randbytes(10_000).hex()},  # for an index of PostgreSQL's
        "too large a number": {"standings": [replace(standing, score=2**63)]},
    }[fault]
    if "://" not in location:
        store._database.writer.connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 10_000)
    with pytest.raises((sqlite3.Error, psycopg.Error, OverflowError)):
        finish(store, replace(race, record=replace(race.record, **changes)))
    finish(store, race)
    assert store.players.profile("ann", None, NOW).races == 1


def test_a_nul_is_stored_as_its_symbol_and_an_id_with_one_matches_nothing(store):
    add_players(store, "ann")
    record = record_of(("A\0nn", WIN, 300))
    finish(store, FinishedRace(record, {1: "ann"}, None, NOW))
    assert store.races.record(record.id, NOW).racers[0].name == "A␀nn"
    assert store.players.names(["ann\0x"]) == {}


def test_sqlites_log_is_trimmed_by_size(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_journal, "FOLD_AFTER_BYTES", 100_000)
    with closing(open_store(str(tmp_path / "db"))) as store:
        for number in range(50):
            store.journal.commit([Append("A", 0, number, [bytes([number]) * 30_000], restart=True)])
        (logged,) = sql(tmp_path / "db", "SELECT total(length(appends)) FROM commit_log")[0]
        assert logged < 130_000
        assert store.journal.claim(["A"], NOW)[0].events == [bytes([49]) * 30_000]


@pytest.mark.parametrize("encoding", ["LATIN1", "WIN1252", "SQL_ASCII"])
def test_a_postgres_database_that_is_not_utf8_is_refused_and_untouched(postgres, encoding):
    url = postgres.new_database(encoding)
    with pytest.raises(StoreRefused, match=f"encoding {encoding}.*--encoding=UTF8"):
        open_store(url)
    assert sql(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == [(0,)]
    postgres.drop_database(url)


def test_calls_fail_while_postgres_is_away_or_frozen_and_work_after(own_postgres, monkeypatch):
    url = own_postgres.new_database() + "?connect_timeout=2"
    move = [Append("A", 0, 1, [b"move"])]
    with closing(open_store(url)) as store:
        store.claim_server(False)
        store.journal.commit([Append("A", 0, 0, [b"a"])])
        own_postgres.stop()
        for call in (store.ping, store.journal.live_rooms, lambda: store.journal.commit(move)):
            with pytest.raises(StoreUnavailable, match="refused"):
                call()
        with pytest.raises(StoreRefused, match="refused"):
            open_store(url)
        own_postgres.start()
        store.ping()
        with closing(open_store(url)) as other, pytest.raises(StoreRefused, match="another"):
            other.claim_server(False)
        with own_postgres.frozen(), monkeypatch.context() as hurry:
            hurry.setattr(postgres._Connection, "patience_seconds", 0.3)
            with pytest.raises(StoreUnavailable):
                store.journal.commit(move)
        assert not store.journal.commit(move).stale
        assert store.journal.claim(["A"], NOW)[0].events == [b"a", b"move"]


def test_an_owner_frozen_in_a_commit_neither_blocks_a_claim_nor_writes(postgres_url, monkeypatch):
    frozen, thawed = threading.Event(), threading.Event()

    def freeze(*_):
        frozen.set()
        thawed.wait()

    with (
        closing(open_store(postgres_url)) as old,
        closing(open_store(postgres_url)) as new,
        ThreadPoolExecutor() as pool,
    ):
        old.journal.commit([Append("A", 0, 0, [b"a"])])
        monkeypatch.setattr(journal, "store_result", freeze)
        appends = [Append("A", 0, 1, [b"late"], finished=(race_of("ann"),))]
        committing = pool.submit(old.journal.commit, appends)
        frozen.wait()
        try:
            assert new.journal.claim(["A"], NOW)[0].events == [b"a"]
        finally:
            thawed.set()
        with pytest.raises(StoreUnavailable):
            committing.result()
        assert old.journal.commit(appends).stale == {"A"}


def test_a_claim_sees_exactly_what_the_old_owner_was_told_is_stored(postgres_url):
    def write_until_stale(store, code, started):
        for number in count(1):
            if store.journal.commit([Append(code, 0, number, [b"move"])]).stale:
                return number
            started.set()
        raise AssertionError

    with (
        closing(open_store(postgres_url)) as old,
        closing(open_store(postgres_url)) as new,
        ThreadPoolExecutor() as pool,
    ):
        for code in map(str, range(30)):
            old.journal.commit([Append(code, 0, 0, [b"start"])])
            writing = pool.submit(write_until_stale, old, code, started := threading.Event())
            started.wait(30)
            (room,) = new.journal.claim([code], NOW)
            assert room.next == len(room.events) == writing.result()


def test_results_from_many_threads_are_each_counted_once(store, location):
    add_players(store, "ann", "bob")
    races = [race_of(*order, rated=True) for order in [("ann", "bob"), ("bob", "ann")] * 6]

    def finish_twice(race):
        with suppress(StoreUnavailable):
            finish(store, race)
        return finish(store, race)

    with ThreadPoolExecutor(4) as pool:
        changes = list(pool.map(finish_twice, races))
    assert sum(map(bool, changes)) == 3
    assert sql(location, "SELECT races, wins, firsts FROM players") == [(12, 12, 6)] * 2
