"""Excerpts of long lists, the table behind them, and screens."""

import pytest

from pyramid_race.protocol import updates
from pyramid_race.protocol.answers import Error, Ok, Table
from pyramid_race.protocol.codec import MSGPACK
from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.requests import (
    Follow,
    GetTable,
    Kick,
    Moderate,
    Ready,
    Rematch,
    Say,
    Start,
    Stop,
)
from pyramid_race.protocol.updates import Headcount, Race, Removed, Results, Room, Watchers
from pyramid_race_client.sdk.view import View
from pyramid_race_server.runtime.notices import Renamed
from tests.games import WIN
from tests.rooms.harness import denied
from tests.runtime.harness import CODE


def view_of(connection):
    view = View(lambda: 0)
    for message in connection.received:
        view.apply(message)
    return view


def live(connection):
    return [(line.place, racer.name) for racer, line in view_of(connection).live_standings()]


async def crowd(fake, count, **options):
    """Every other racer is `brief`."""
    await fake.open("0", players=1000, **WIN.options | options)
    return [await fake.join(str(number), brief=number % 2 == 1) for number in range(count)]


async def crowd_race(fake, count=120, **options):
    """The racers clear two cards each, from the last to the first."""
    racers = await crowd(fake, count, **options)
    racers[0].ask(Start())
    for racer in reversed(racers):
        racer.play(WIN.moves[0], wait=5)
    fake.wait(2000)
    return racers


async def test_up_to_a_hundred_only_a_brief_client_gets_excerpts(fake):
    whole, brief, *_ = await crowd_race(fake, 100)
    whole.ask(Stop(whole.last(Race).id))
    for connection, length in ((whole, 100), (brief, 9)):
        view = view_of(connection)
        lists = (view.race.racers, view.progress, view.results.standings)
        assert [len(each) for each in lists] == [length] * 3
    assert (len(whole.last(Room).seats), whole.all(Headcount)) == (100, [])
    assert (len(brief.last(Room).seats), brief.last(Headcount).seated) == (8, 100)


async def test_above_a_hundred_everyone_sees_the_leaders_and_their_neighbours(fake):
    racers = await crowd_race(fake)
    for number in (50, 51):
        near = range(120 - number - 2, 120 - number + 3)
        expected = [(place, str(120 - place)) for place in (1, 2, 3, 4, 5, *near)]
        assert live(racers[number]) == expected
        assert (racers[number].last(Race).count, view_of(racers[number]).still_racing) == (120, 120)
        assert str(number) in [member.name for member in racers[number].last(Room).seats]
    assert len(racers[51].all(Race)) == 1 < len(racers[50].all(Race))
    assert live(await fake.join("50")) == live(racers[50])


async def test_an_excerpt_shows_a_racer_no_cards_until_their_game_is_over(fake):
    racers = await crowd_race(fake)
    racers[51].ask(Follow("3"))
    assert not any(line.board for each in racers[51].all(updates.Progress) for line in each.racers)
    racers[51].resign()
    fake.wait(2000)
    assert all(line.board for line in view_of(racers[51]).progress.values())


async def test_a_spectator_finds_a_name_and_follows_it(fake):
    await crowd_race(fake)
    await fake.run(fake.manager.publish(Renamed("7", "Işık")))
    watcher = await fake.join("Watcher", watch=True, brief=True)
    assert [place for place, _ in live(watcher)] == list(range(1, 11))
    watcher.ask(GetTable(name="ISIK"))
    assert [(row.place, row.player) for row in watcher.last(Table).rows] == [(113, "7")]
    watcher.ask(Follow("7"))
    assert (113, "Işık") in live(watcher)
    watcher.ask(GetTable(start=100, count=100))
    assert [row.place for row in watcher.last(Table).rows] == list(range(101, 121))


async def test_results_and_a_series_table_hold_ones_own_line(fake):
    racers = await crowd_race(fake, rounds=2, format="knockout")
    racers[0].ask(Stop(racers[0].last(Race).id))
    results = racers[50].last(Results)
    assert [line.place for line in results.standings] == [1, 2, 3, 4, 5, 68, 69, 70, 71, 72]
    assert (results.series.count, results.series.still_in) == (120, 11)
    assert results.series == racers[50].last(Room).series
    assert [total.place for total in results.series.totals if total.player == "50"] == [70]
    assert (await fake.join("50")).last(Results) == results


async def test_the_table_shows_a_knockouts_cut_and_outlasts_a_rematch(fake):
    host, guest, *_ = await crowd_race(fake, rounds=2, format="knockout")
    host.ask(Stop(host.last(Race).id))
    host.ask(Start())
    fake.wait(2000)

    def table(**query):
        guest.ask(GetTable(count=100, start=20, **query))
        return guest.last(Table).rows

    assert {(row.out, row.place_in) for row in table()} == {(True, None), (False, 1)}
    host.ask(Stop(host.last(Race).id))
    final = table()
    assert [row.place for row in final] == list(range(21, 121))
    guest.ask(Rematch(host.last(Race).id), wait=2000)
    assert guest.last(Room).phase == "lobby"
    assert table(results=True) == final
    assert {row.total for row in table()} == {None}


async def test_a_rename_or_a_ready_is_sent_only_to_those_who_would_see_it(fake):
    racers = await crowd_race(fake)
    racers[0].ask(Stop(racers[0].last(Race).id), wait=2000)
    for racer in racers:
        racer.received.clear()
    await fake.run(fake.manager.publish(Renamed("50", "Zed")))
    racers[80].ask(Ready(), wait=3000)
    assert "Zed" in [line.name for line in racers[51].last(Results).standings]
    assert racers[30].received == [Headcount(seated=120, ready=1)]


async def test_what_a_racer_is_sent_does_not_grow_with_the_room(fake):
    sizes = []
    for count in (110, 330):
        fake.store.rooms.clear()
        fake.boot()
        racers = await crowd(fake, count)
        racers[51].received.clear()
        racers[0].ask(Start())
        for racer in racers:
            racer.play(WIN.moves[0], wait=0)
        racers[0].ask(Stop(racers[0].last(Race).id), wait=2000)
        sizes.append(sum(len(MSGPACK.encode(message)) for message in racers[51].received))
    assert sizes[1] < 1.1 * sizes[0]


async def test_a_screen_is_nobody_and_leaves_its_players_seat_alone(fake):
    ada, bo = await fake.lobby("Ada", "Bo")
    screen = await fake.join("Ada", screen=True, instance="wall")
    assert (ada.all(Removed), bo.last(Watchers).count, bo.last(Watchers).screens) == ([], 0, 1)
    screen.ask(Say("hello"))
    assert screen.last(Error).code == "forbidden"
    ada.ask(Start())
    assert all(line.board for line in view_of(screen).progress.values())
    for racer in (ada, bo):
        await fake.run(fake.manager.leave(CODE, racer))
    fake.wait(600_000)
    assert (screen.last(Room).host, screen.last(Room).phase) == (None, "results")
    screen.drop()
    assert fake.manager.rooms == {}


@pytest.mark.parametrize(
    ("request_", "code"), [(Moderate(locked=True), Code.LOCKED), (Kick("Bo"), Code.KICKED)]
)
async def test_only_the_host_opens_a_screen_where_others_are_shut_out(fake, request_, code):
    ada, _ = await fake.lobby("Ada", "Bo")
    earlier = await fake.join("Bo", screen=True)
    ada.ask(request_)
    assert bool(earlier.all(Removed)) == (code == Code.KICKED)
    with denied(code):
        await fake.join("Bo", screen=True, instance="another")
    assert (await fake.join("Ada", screen=True)).last(Room).code == CODE


async def test_other_rooms_are_answered_before_a_large_races_results_are_sent(fake):
    racers, [ada] = await crowd_race(fake), await fake.lobby("Ada", code="OTHER")
    fake.manager.dispatch(CODE, racers[0], Stop(racers[0].last(Race).id))
    fake.manager.dispatch("OTHER", ada, Ready(ref=1))
    while not ada.all(Ok):
        fake.wait(1)
    assert racers[1].all(Results) == []
    fake.wait(1)
    assert racers[1].all(Results)
