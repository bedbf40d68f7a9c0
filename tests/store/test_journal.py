from contextlib import closing
from random import Random

import pytest

from pyramid_race_server.store import sqlite_journal
from pyramid_race_server.store.entries import Append, StoredRoom
from pyramid_race_server.store.store import open_store
from tests.store.samples import NOW, add_players, race_of, sql


def commit(store, *appends):
    return store.journal.commit(list(appends)).stale


def events_of(store, code):
    (room,) = store.journal.claim([code], NOW)
    return room.events


def test_rooms_come_back_with_their_events_after_reopening(location):
    with closing(open_store(location)) as store:
        commit(store, Append("A", 0, 0, [b"a0"]), Append("B", 0, 0, [b"b0", b"\0\xff"]))
        commit(store, Append("A", 0, 1, [b"a1", b""]))
    with closing(open_store(location)) as store:
        assert store.journal.live_rooms() == ["A", "B"]
        assert store.journal.claim(["A", "B", "C", "\0"], NOW) == [
            StoredRoom("A", 1, 3, [b"a0", b"a1", b""]),
            StoredRoom("B", 1, 2, [b"b0", b"\0\xff"]),
        ]


def test_a_taken_code_is_stale(store):
    commit(store, Append("A", 0, 0, [b"mine"]))
    assert commit(store, Append("A", 0, 0, [b"theirs", b"too"], closed=True)) == {"A"}
    assert events_of(store, "A") == [b"mine"]


def test_a_stale_owner_fails_alone_and_stores_no_result(store):
    commit(store, Append("A", 0, 0, [b"a"]), Append("B", 0, 0, [b"b"]))
    store.journal.claim(["A"], NOW)
    race = race_of("ann")
    late = Append("A", 0, 1, [b"late"], finished=(race,))
    assert commit(store, late, Append("B", 0, 1, [b"b1"])) == {"A"}
    assert commit(store, Append("A", 1, 1, [b"new"])) == set()
    assert commit(store, Append("A", 0, 2, [b"late"])) == {"A"}
    assert commit(store, Append("A", 0, 2, [], closed=True)) == {"A"}
    assert events_of(store, "A") == [b"a", b"new"]
    assert events_of(store, "B") == [b"b", b"b1"]
    assert store.races.record(race.record.id, NOW) is None


def test_a_stale_owner_of_a_room_that_is_gone_stores_no_result(store):
    race = race_of("ann")
    assert commit(store, Append("A", 3, 9, [b"end"], finished=(race,), closed=True)) == {"A"}
    assert store.races.record(race.record.id, NOW) is None


def test_an_append_that_leaves_a_gap_is_stale(store):
    commit(store, Append("A", 0, 0, [b"a"]))
    assert commit(store, Append("A", 0, 2, [b"c"])) == {"A"}
    assert events_of(store, "A") == [b"a"]


@pytest.mark.parametrize("ending", [{}, {"restart": True}, {"sleep_until": 2e9}, {"closed": True}])
def test_a_repeated_commit_rates_once_and_gives_the_same_receipt(store, ending):
    add_players(store, "ann", "bob")
    commit(store, Append("A", 0, 0, [b"a"]))
    race = race_of("ann", "bob", rated=True)
    appends = [Append("A", 0, 1, [b"end"], finished=(race,), **ending), Append("B", 0, 0, [b"b"])]
    receipt = store.journal.commit(appends)
    assert (receipt.stale, len(receipt.ratings[race.record.id])) == (set(), 2)
    assert store.journal.commit(appends) == receipt
    profile = store.players.profile("ann", None, NOW)
    assert (profile.races, profile.ratings[0].races, len(profile.history)) == (1, 1, 1)


def test_a_sleeping_room_can_be_claimed_until_it_expires(store, location):
    commit(store, *(Append(code, 0, 0, [b"x"], sleep_until=NOW + 10) for code in "AB"))
    assert store.journal.live_rooms() == []
    assert events_of(store, "A") == [b"x"]
    assert store.journal.claim(["B"], NOW + 10) == []
    store.upkeep(NOW + 10, None)
    assert store.journal.live_rooms() == ["A"]
    assert sql(location, "SELECT code FROM rooms") == [("A",)]
    assert sql(location, "SELECT count(*) FROM room_events") == [(1,)]


def test_a_closed_room_leaves_nothing(store, location):
    commit(store, Append("A", 0, 0, [b"a"]))
    commit(store, Append("A", 0, 1, [b"b"]))
    commit(store, Append("A", 0, 2, [], closed=True))
    store.upkeep(NOW, None)
    for table in ("rooms", "room_events", "commit_log"):
        assert sql(location, f"SELECT count(*) FROM {table}") == [(0,)]


def test_the_log_stays_short_however_many_commits_there_are(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_journal, "FOLD_AFTER_COMMITS", 20)
    with closing(open_store(str(tmp_path / "db"))) as store:
        for number in range(500):
            commit(store, Append("A", 0, number, [b"move"]))
        assert sql(tmp_path / "db", "SELECT count(*) FROM commit_log")[0][0] <= 20
        assert events_of(store, "A") == [b"move"] * 500


class ModelRoom:
    def __init__(self):
        self.epoch, self.next, self.events, self.asleep = 0, 0, [], False


def random_append(random, code, model):
    room = model.setdefault(code, ModelRoom())
    events = [random.randbytes(8) for _ in range(random.choice([1, 1, 1, 3]))]
    kind = random.choices(["plain", "restart", "sleep", "close"], [20, 2, 1, 1])[0]
    if kind in ("sleep", "close") and room.next and random.random() < 0.5:
        events = []
    append = Append(
        code,
        room.epoch,
        room.next,
        events,
        restart=kind == "restart",
        sleep_until=NOW + 1 if kind == "sleep" else None,
        closed=kind == "close",
    )
    room.events = events if append.restart else room.events + events
    room.next, room.asleep = room.next + len(events), kind == "sleep"
    if append.closed:
        del model[code]
    return append


def claim_and_compare(store, model, codes):
    claimed = {room.code: room for room in store.journal.claim(codes, NOW)}
    assert claimed.keys() == model.keys() & codes
    for code, stored in claimed.items():
        room = model[code]
        room.epoch, room.asleep = room.epoch + 1, False
        assert stored == StoredRoom(code, room.epoch, room.next, room.events)


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_appends_repeats_claims_and_reopenings_matches_a_model(
    location, seed, monkeypatch
):
    monkeypatch.setattr(sqlite_journal, "FOLD_AFTER_COMMITS", 9)
    monkeypatch.setattr(sqlite_journal, "ROOMS_A_STEP", 1)
    random, model, codes = Random(seed), {}, list("ABCDEF")
    for _ in range(4 if "://" in location else 40):
        with closing(open_store(location)) as store:
            for _ in range(random.randrange(60)):
                chosen = random.sample(codes, random.randrange(4))
                appends = [random_append(random, code, model) for code in chosen]
                for _ in range(random.choice([1] * 9 + [2])):
                    assert commit(store, *appends) == set()
                if random.random() < 0.1:
                    claim_and_compare(store, model, random.sample(codes, 2))
                if random.random() < 0.02:
                    store.upkeep(NOW, None)
            live = {code for code, room in model.items() if not room.asleep}
            assert set(store.journal.live_rooms()) == live
    with closing(open_store(location)) as store:
        claim_and_compare(store, model, codes)
