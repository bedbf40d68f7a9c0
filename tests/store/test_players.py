import pytest
from msgspec.structs import replace

from pyramid_race.protocol.answers import Best
from pyramid_race.protocol.errors import Denied
from pyramid_race.rules import PRESETS
from pyramid_race.verify import verify
from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store import devices
from pyramid_race_server.store import store as store_module
from pyramid_race_server.store.entries import Account
from pyramid_race_server.store.schema import metadata
from tests.store.samples import DAY, NOW, TODAY, WIN, add_players, finish, race_of, record_of, sql


@pytest.mark.parametrize("name", ["İpek ş", "李雷 🃏", "'); DROP TABLE players;--", "%(id)s :x"])
def test_a_name_comes_back_as_it_was_given(store, name):
    add_players(store, "ann")
    store.players.rename("ann", name)
    assert store.players.find(b"ann", NOW) == Account("ann", name, False, [], b"ann")
    assert store.players.names(["ann", name]) == {"ann": name}


@pytest.mark.parametrize("unknown", ["", "bob", "a\0b", "%"])
def test_an_unknown_id_finds_nothing(store, unknown):
    add_players(store, "ann")
    assert store.players.find(unknown.encode(), NOW) is None
    assert store.players.names([unknown]) == store.players.names([]) == {}
    assert not store.players.ban(unknown, True)
    assert store.players.mute(unknown, "ann", True) == []
    assert store.players.profile(unknown, None, NOW).player.name == ""
    assert store.races.record(unknown, NOW) is None
    assert store.races.players(unknown) == {}


def test_a_ban_is_kept_and_can_be_lifted(store):
    add_players(store, "ann")
    assert store.players.ban("ann", True)
    store.upkeep(NOW + 1000 * DAY, None)
    assert store.players.find(b"ann", NOW).banned is True
    assert store.players.ban("ann", False)
    assert store.players.find(b"ann", NOW).banned is False


def test_the_mute_list_has_a_limit(store):
    add_players(store, "ann")
    others = [f"p{number:03}" for number in range(200)]
    for other in [*others, others[0]]:
        store.players.mute("ann", other, True)
    with pytest.raises(Denied) as denied:
        store.players.mute("ann", "one more", True)
    assert denied.value.code == "too_many"
    assert store.players.find(b"ann", NOW).muted == others
    assert store.players.mute("ann", others[0], False) == others[1:]


def test_a_link_code_works_once_in_time_and_keeps_the_old_token(store):
    add_players(store, "ann")
    store.players.add_link_code("ann", b"replaced", NOW + 60)
    store.players.add_link_code("ann", b"code", NOW + 60)
    assert store.players.adopt(b"replaced", b"phone", NOW) is None
    assert store.players.adopt(b"code", b"phone", NOW + 60) is None
    assert store.players.adopt(b"code", b"phone", NOW).id == "ann"
    assert store.players.adopt(b"code", b"thief", NOW) is None
    found = [store.players.find(token, NOW) for token in (b"ann", b"phone", b"thief")]
    assert [account and account.id for account in found] == ["ann", "ann", None]


def test_past_the_limit_of_devices_the_oldest_token_goes(store):
    add_players(store, "ann")
    for device in range(1, devices.MAX_DEVICES + 1):
        assert store.players.find(b"ann", NOW)
        store.players.add_link_code("ann", b"code", NOW + 100)
        store.players.adopt(b"code", bytes([device]), NOW + device)
    assert store.players.find(b"ann", NOW) is None
    assert store.players.find(b"\1", NOW)


def test_forgetting_leaves_no_trace_and_records_still_verify(store, location):
    add_players(store, "annabel", "bob")
    store.players.mute("annabel", "bob", True)
    store.players.mute("bob", "annabel", True)
    store.players.add_link_code("annabel", b"code", NOW + 60)
    store.daily.begin_try(TODAY, "annabel", "ROOM")
    races = [race_of("annabel", "bob", rated=True), race_of("annabel-ghost", "bob")]
    for race in races:
        finish(store, race)
    store.players.forget("annabel")
    races.append(race_of("annabel", "bob", rated=True))  # it was under way
    assert finish(store, races[-1]) == []
    for race in races:
        record = store.races.record(race.record.id, NOW)
        assert [racer.name for racer in record.racers] == ["", "bob"]
        assert verify(record) == []
        assert store.races.players(race.record.id) == {2: "bob"}
    for table in metadata.tables:
        assert "annabel" not in repr(sql(location, f"SELECT * FROM {table}"))
    assert store.players.profile("bob", None, NOW).races == 3


def test_a_record_comes_back_whole_with_the_names_it_was_raced_under(store):
    add_players(store, "ann", "bob")
    record = record_of(("Ann", WIN, 500), ("easy-bot", WIN[:9], 900), ("bob-ghost", WIN, 700))
    finish(store, FinishedRace(record, {1: "ann", 3: "bob"}, None, NOW))
    store.players.rename("ann", "Anne")
    assert store.races.record(record.id, NOW) == record
    assert store.races.players(record.id) == {1: "ann", 3: "bob"}
    ghosted = store.players.profile("bob", None, NOW)
    assert (ghosted.races, ghosted.history) == (0, [])


def test_figures_count_wins_firsts_and_the_best_time(store):
    add_players(store, "ann", "bob")
    for games in (
        [("ann", WIN, 300)],
        [("ann", WIN, 200), ("bob", WIN, 100)],
        [("ann", WIN[:9], 10), ("bob", [], 10)],
        [("ann", [], 10), ("bob", [], 10)],
    ):
        seats = {seat: game[0] for seat, game in enumerate(games, 1)}
        finish(store, FinishedRace(record_of(*games), seats, None, NOW))
    profile = store.players.profile("ann", None, NOW)
    assert (profile.races, profile.wins, profile.firsts) == (4, 2, 1)
    assert profile.best_time_ms == 200 * len(WIN)
    second = profile.history[2]
    assert (second.racers, second.place, second.status, second.cleared) == (2, 2, "won", 28)


def test_a_personal_best_is_the_fastest_unaided_win_under_each_rule_set(store, location):
    def win(pace_ms, moves=WIN, **changes):
        record = replace(record_of(("ann", moves, pace_ms)), **changes)
        finish(store, FinishedRace(record, {1: "ann"}, None, NOW))
        return Best(rules=record.rules, time_ms=pace_ms * len(moves), race=record.id)

    add_players(store, "ann")
    win(900)
    best, under_hard = win(500), win(700, rules=PRESETS["hard"])
    win(600)
    win(300, WIN[:20])
    win(20)
    for help in ({"undo": True}, {"hints": True}, {"chosen_deal": "repeat"}):
        win(300, **help)
    assert store.players.profile("ann", None, NOW).bests == (best, under_hard)
    store.players.forget("ann")
    assert sql(location, "SELECT * FROM bests") == []


def test_a_recovery_key_keeps_a_player_who_never_raced(store):
    add_players(store, "ann")
    store.players.set_recovery_key("ann", b"key")
    store.upkeep(NOW + 1000 * DAY, None)
    assert store.players.adopt(b"key", b"token", NOW + 1000 * DAY).id == "ann"


def test_a_browser_that_keeps_no_token_pushes_out_no_other_device(store, location):
    add_players(store, "ann")
    store.players.set_recovery_key("ann", b"key")
    store.players.adopt(b"key", b"phone", NOW)
    store.players.tie_cookie("ann", b"phone", [b"cookie"], NOW)
    for visit in range(1, 60):
        assert store.players.find_by_cookie([b"cookie"], bytes([visit]), NOW + visit).id == "ann"
    store.players.adopt(b"key", b"tablet", NOW + 60)
    assert store.players.find(b"ann", NOW).id == store.players.find(bytes([59]), NOW).id == "ann"
    assert sql(location, "SELECT count(*) FROM tokens") == [(3 + 1 + 8,)]


@pytest.mark.parametrize("races", [0, 20, 45])
def test_history_pages_through_every_race_once_newest_first(store, races):
    add_players(store, "ann")
    raced = [race_of("ann", now=NOW + number // 3 / 7) for number in range(races)]
    for race in raced:
        finish(store, race)
    pages = [store.players.profile("ann", None, NOW)]
    while pages[-1].more:
        pages.append(store.players.profile("ann", pages[-1].more, NOW))
    assert len(pages) == max(1, -(-races // 20))
    listed = [past.race for page in pages for past in page.history]
    assert listed == [race.record.id for race in reversed(raced)]


@pytest.mark.parametrize("before", ["", "yesterday", "nan/x", "1e999/x", "5"])
def test_a_made_up_page_is_refused(store, before):
    with pytest.raises(Denied, match="earlier profile"):
        store.players.profile("ann", before, NOW)


def test_upkeep_deletes_only_identities_that_never_raced_and_stayed_away(store):
    everyone = ["idle", "returns", "raced", "idle-bot", "raced-bot"]
    add_players(store, *everyone)
    finish(store, race_of("raced", "raced-bot"))

    def left_after(days):
        store.upkeep(NOW + days * DAY, None)
        return set(store.players.names(everyone))

    assert left_after(1) == set(everyone)
    assert left_after(1.1) == left_after(90) == set(everyone) - {"idle-bot"}
    store.players.find(b"returns", NOW + 90 * DAY)
    assert left_after(90.1) == left_after(180) == {"returns", "raced", "raced-bot"}
    assert left_after(180.1) == {"raced", "raced-bot"}


def test_upkeep_deletes_old_records_only_when_told_and_keeps_figures(store, location, monkeypatch):
    monkeypatch.setattr(store_module, "UPKEEP_BATCH", 2)
    add_players(store, "ann", "bob")
    store.players.add_link_code("ann", b"code", NOW - 1)
    races = [race_of("ann", "bob", rated=True, now=NOW - age * DAY) for age in (35, 33, 31, 29)]
    for race in races:
        finish(store, race)
    store.upkeep(NOW, None)
    assert len(store.players.profile("ann", None, NOW).history) == 4
    store.upkeep(NOW, 30)
    assert [store.races.record(race.record.id, NOW) for race in races[:3]] == [None] * 3
    profile = store.players.profile("ann", None, NOW)
    assert [past.race for past in profile.history] == [races[3].record.id]
    assert (profile.races, profile.ratings[0].races) == (4, 4)
    for table, rows in (("seats", 2), ("meetings", 0), ("link_codes", 0)):
        assert sql(location, f"SELECT count(*) FROM {table}") == [(rows,)]
