"""Reports and club tables in both databases, without a server."""

from contextlib import closing

import pytest

from pyramid_race.protocol.clubs import ChangeClub
from pyramid_race_server.store import clubs, seasons
from pyramid_race_server.store.backups import back_up
from pyramid_race_server.store.paging import PAGE
from pyramid_race_server.store.store import open_store
from tests.events.events import round_of
from tests.racing import denied
from tests.store.samples import DAY, NOW, add_players, finish, sql


def keep_club(store):
    add_players(store, "owner", "ada", "bob", "cem")
    store.clubs.keep("club", "Club", "ROOM", "owner", None, NOW)


@pytest.fixture
def club(store):
    keep_club(store)


def change(store, action, **fields):
    return store.clubs.change(ChangeClub("club", action, **fields), "owner")


def points(store, season=None):
    return [(one.name, one.points) for one in store.clubs.table("club", season).standings]


def test_a_series_counts_once_in_its_first_season_however_often_it_is_stored(store, club):
    first = round_of("ada", "bob")
    second = round_of("bob", "cem", "ada", after=first)
    finish(store, first)
    change(store, "new_season")
    for race in (second, second, first):
        finish(store, race)
    assert points(store, 1) == [("bob", 3), ("cem", 2), ("ada", 1)]
    assert points(store, 2) == []


def test_a_struck_series_stays_struck_in_later_rounds(store, club):
    finish(store, first := round_of("ada", "bob"))
    change(store, "strike", report=first.report.id)
    finish(store, round_of("ada", "bob", after=first))
    assert points(store) == []


def test_bots_and_ghosts_are_in_the_report_but_not_in_the_table(store, club):
    race = round_of("ada", "easy-bot", "cem-ghost", "bob")
    del race.players[2]  # as for the server's own bots
    finish(store, race)
    names = [line.name for line in store.reports.get(race.report.id).standings]
    assert names == ["ada", "easy-bot", "cem-ghost", "bob"]
    assert points(store) == [("ada", 2), ("bob", 1)]


def test_nothing_is_left_of_a_player_deleted_between_rounds(store, club, location):
    finish(store, first := round_of("ada", "bob"))
    store.players.forget("ada")
    finish(store, round_of("ada", "bob", after=first))
    assert [line.name for line in store.reports.get(first.report.id).standings] == ["", "bob"]
    assert points(store) == [("bob", 1)]
    for table in ("reports", "report_names", "club_members", "club_events"):
        assert "ada" not in repr(sql(location, f"SELECT * FROM {table}"))


def test_a_deleted_players_entry_keeps_its_points_without_name_or_tag(store, club):
    finish(store, round_of("ada", "bob"))
    store.players.forget("ada")
    table = store.clubs.table("club", None)
    assert [(one.name, one.tag, one.points) for one in table.standings] == [
        ("", "", 2),
        ("bob", "bob", 1),
    ]


def test_keep_days_takes_replays_and_reports_but_not_points(store, club, location):
    finish(store, first := round_of("ada", "bob"))
    finish(store, second := round_of("ada", "bob", after=first, now=NOW + DAY))
    store.upkeep(NOW + 7.5 * DAY, keep_days=7)
    assert store.reports.get(first.report.id).races == [None, second.record.id]
    store.upkeep(NOW + 9 * DAY, keep_days=7)
    assert store.reports.get(first.report.id) is None
    assert sql(location, "SELECT * FROM report_names") == []
    assert not store.clubs.table("club", None).events[0].has_report
    assert points(store) == [("ada", 2), ("bob", 1)]


def test_a_host_who_only_watches_is_kept_and_pages_through_their_events(store):
    add_players(store, "owner", "ada")
    events = [round_of("ada", now=NOW + number) for number in range(PAGE + 1)]
    for race in events:
        finish(store, race)
    store.upkeep(NOW + 1000 * DAY, None)
    page, more = store.reports.hosted("owner", None)
    rest, end = store.reports.hosted("owner", more)
    assert [one.id for one in page + rest] == [race.report.id for race in reversed(events)]
    assert end is None


def test_members_events_and_seasons_are_limited(store, club, monkeypatch):
    for limit in ("MAX_MEMBERS", "MAX_SEASONS", "MAX_SEASON_EVENTS"):
        monkeypatch.setattr(seasons, limit, 2)
    for _ in range(5):
        finish(store, last := round_of("ada", "bob", "cem"))
    assert points(store, 1) == points(store, 2) == [("ada", 6), ("bob", 4)]
    assert store.reports.get(last.report.id).club is None
    with denied("too_many"):
        change(store, "new_season")


def test_clubs_and_co_hosts_are_limited(store, club, monkeypatch):
    for limit, most in {"MAX_CLUBS": 2, "MAX_CLUBS_OWNED": 1, "MAX_CO_HOSTS": 1}.items():
        monkeypatch.setattr(clubs, limit, most)
    change(store, "add_host", player="ada")
    with denied("too_many"):
        change(store, "add_host", player="bob")
    with denied("too_many"):
        store.clubs.keep("second", "Club", "ROOM2", "owner", None, NOW)
    store.clubs.keep("second", "Club", "ROOM2", "ada", None, NOW)
    with denied("too_many"):
        store.clubs.keep("third", "Club", "ROOM3", "bob", None, NOW)
    assert store.clubs.of_rooms(["ROOM", "ROOM3"]) == {
        "ROOM": clubs.ClubRoles("club", ("owner", "ada"))
    }


@pytest.mark.parametrize(
    ("code", "action", "fields"),
    [
        ("no_such_player", "merge", {"member": 1, "into": 2**31}),
        ("no_such_player", "add_host", {"player": "nobody\0"}),
        ("no_such_race", "strike", {"report": "another club's"}),
        ("invalid", "remove_host", {"player": "owner"}),
        ("bad_title", "rename", {"name": "x" * 61}),
    ],
)
def test_a_bad_change_is_refused_by_its_cause(store, club, code, action, fields):
    finish(store, round_of("ada"))
    with denied(code):
        change(store, action, **fields)


def test_a_backup_has_reports_and_clubs(tmp_path):
    with closing(open_store(str(tmp_path / "store.db"))) as store:
        keep_club(store)
        finish(store, race := round_of("ada", "bob"))
        back_up(str(tmp_path / "store.db"), tmp_path / "copy.db")
        with closing(open_store(str(tmp_path / "copy.db"))) as copy:
            assert copy.reports.get(race.report.id).standings[0].name == "ada"
            assert points(copy) == [("ada", 2), ("bob", 1)]
