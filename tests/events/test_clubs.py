from typing import get_args, get_type_hints

import pytest

from pyramid_race.protocol import requests
from pyramid_race.protocol.clubs import ChangeClub, GetClub, GetHosted, KeepClub
from pyramid_race.protocol.invites import invite_url
from pyramid_race_client import Client
from pyramid_race_server.store.entries import StoreUnavailable
from tests.events.events import (
    change,
    get_csv,
    get_json,
    host_club,
    host_event,
    play_round,
    points,
)
from tests.racing import denied
from tests.serving import SkippingClock, fetch, running_server

YEAR = 365 * 86_400


@pytest.fixture
async def server():
    async with running_server(private=True) as running:
        yield running
        assert running.services.metrics.room_failures == 0


@pytest.fixture
async def people(connect):
    return [await connect(name) for name in ("Owner", "Ada", "Bob")]


async def test_the_table_follows_events_strikes_merges_and_seasons(server, connect, people):
    owner, ada, bob = people
    invite = await host_event(owner, ada, bob)
    first = await play_round(owner, ada, bob)
    club = await owner.request(KeepClub("Salı Kulübü"))
    assert await points(server.url, club) == [("Ada", 2), ("Bob", 1)]
    assert (await get_json(f"{first.report}.json"))["club"] == club.id

    await bob.leave()
    phone = await connect("Bob's phone")
    await phone.join(invite)
    await play_round(owner, phone, ada)
    await change(owner, club, "merge", member=3, into=2)
    assert await points(server.url, club) == [("Ada", 3), ("Bob", 3)]
    await change(owner, club, "strike", report=first.race)
    assert [
        (row["place"], row["name"], row["points"], row["event_1"], row["event_2"])
        for row in await get_csv(f"{server.url}/clubs/{club.id}.csv")
    ] == [("1", "Bob", "2", "", "2"), ("2", "Ada", "1", "", "1")]
    await change(owner, club, "restore", report=first.race)
    await change(owner, club, "separate", member=3)
    season_1 = [("Ada", 3), ("Bob's phone", 2), ("Bob", 1)]

    for _ in range(2):
        await change(owner, club, "new_season")
    assert await points(server.url, club) == await points(server.url, club, "?season=2") == []
    assert await points(server.url, club, "?season=1") == season_1
    for season in ("0", "3", "x", "-1", "9" * 5000):
        assert (await fetch(f"{server.url}/clubs/{club.id}.csv?season={season}")).status == 404
    assert [(one.id, one.role) for one in (await ada.request(GetHosted())).clubs] == [
        (club.id, "guest")
    ]


async def test_only_the_owner_can_change_a_club(server, people):
    owner, co_host, guest = people
    await host_event(owner, co_host, guest)
    with denied("not_host"):
        await guest.request(KeepClub("Mine"))
    with denied("bad_title"):
        await owner.request(KeepClub(" "))
    club = await owner.request(KeepClub("Ours"))
    with denied("forbidden"):
        await owner.request(KeepClub("Again"))
    results = await play_round(owner, co_host, guest)
    club = await change(owner, club, "add_host", member=1)
    fields = {"name": "Taken", "player": guest.welcome.player.id, "report": results.race}
    table = await get_json(f"{server.url}/clubs/{club.id}.json")

    for action in get_args(get_type_hints(ChangeClub)["action"]):
        for other in (co_host, guest):
            with denied("not_owner"):
                await change(other, club, action, member=1, into=2, **fields)
    assert await get_json(f"{server.url}/clubs/{club.id}.json") == table
    seen = [await one.request(GetClub(club.id)) for one in people]
    assert [(one.role, one.code, one.hosts) for one in seen] == [
        ("owner", club.code, club.hosts),
        ("co_host", club.code, club.hosts),
        ("guest", None, []),
    ]


async def test_only_a_co_host_takes_over_when_the_owner_leaves(people):
    owner, guest, co_host = people
    club = await host_club(owner, guest, co_host)
    await change(owner, club, "add_host", player=co_host.welcome.player.id)
    await owner.leave()
    await guest.wait_until(lambda: guest.view.room.host == co_host.welcome.player.id)
    await change(owner, club, "remove_host", player=co_host.welcome.player.id)
    await guest.wait_until(lambda: guest.view.room.host != co_host.welcome.player.id)
    assert guest.view.room.host != guest.welcome.player.id


async def test_a_room_learns_of_a_change_whose_answer_the_store_lost(server, people, monkeypatch):
    owner, guest, _ = people
    club = await host_club(owner, guest)
    clubs = server.services.store.clubs
    really_change = clubs.change

    def lose_the_answer(*arguments):
        really_change(*arguments)
        raise StoreUnavailable("the answer was lost")

    monkeypatch.setattr(clubs, "change", lose_the_answer)
    with denied("no_such_club"):  # at the client's second try
        await change(owner, club, "delete")
    await guest.wait_until(lambda: guest.removed)


async def test_a_replaced_link_is_dead_and_the_new_one_never_expires(server, connect, people):
    owner, ada, _ = people
    old = await host_club(owner, ada, title="Tuesdays", rounds=4, teams=3)
    options = ada.view.room.options
    new = await change(owner, old, "replace_link")
    await ada.wait_until(lambda: ada.removed)
    with denied("no_such_room"):
        await ada.join(invite_url(server.url, old.code))
    for suffix in ("", ".json", ".csv"):
        assert new.code.encode() not in (await fetch(f"{server.url}/clubs/{old.id}{suffix}")).body

    store = server.services.store
    server.clock.skip(3600)
    await ada.request(requests.Ping())
    await store.call(store.blocking.upkeep, server.clock.wall() + 10 * YEAR, None)
    assert (await owner.request(GetClub(old.id))).role == "owner"
    visitor = await connect("Visitor")
    await visitor.join(invite_url(server.url, new.code))
    room = visitor.view.room
    assert (room.club, room.title, room.options) == (old.id, "Tuesdays", options)
    assert room.host != visitor.welcome.player.id


async def test_a_club_outlasts_an_idle_lobby_and_years_of_sleep(tmp_path):
    database = str(tmp_path / "store.db")
    async with running_server(database=database, idle_room_seconds=30) as first:
        async with Client(first.url, name="Owner") as owner:
            club = await host_club(owner, rounds=4)
            first.clock.skip(31)
            await owner.wait_until(lambda: owner.removed)
        later = SkippingClock(wall=first.clock.wall() + 10 * YEAR)
    async with (
        running_server(later, database=database) as second,
        Client(second.url, token=owner.token) as back,
    ):
        store = second.services.store
        await store.call(store.blocking.upkeep, later.wall(), 1)
        await back.join(club.code)
        room = back.view.room
        assert (room.club, room.host, room.options.rounds) == (club.id, club.hosts[0].id, 4)


async def test_a_deleted_club_takes_its_room_and_table_but_leaves_reports(server, people):
    owner, ada, bob = people
    club = await host_club(owner, ada, bob)
    results = await play_round(owner, ada, bob)
    await change(owner, club, "delete")
    await ada.wait_until(lambda: ada.removed)
    with denied("no_such_club"):
        await owner.request(GetClub(club.id))
    assert (await fetch(f"{server.url}/clubs/{club.id}.json")).status == 404
    assert (await get_json(f"{results.report}.json"))["club"] is None


async def test_a_deleted_owners_club_passes_to_the_first_co_host_or_ends(server, people):
    owner, ada, bob = people
    club = await host_club(owner, ada, bob)
    await play_round(owner, ada, bob)
    await change(owner, club, "add_host", member=1)
    await owner.request(requests.Forget())
    assert (await change(ada, club, "rename", name="Ada's")).role == "owner"
    await ada.request(requests.Forget())
    await bob.wait_until(lambda: bob.view.room.club is None)
    assert (await fetch(f"{server.url}/clubs/{club.id}.json")).status == 404
