"""How connections enter and leave a room, and how a room enters and leaves memory."""

import asyncio

import pytest
from msgspec import msgpack

from pyramid_race.protocol.answers import Error
from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import AddBot, Configure, Ready, Say, Start, Stop
from pyramid_race.protocol.updates import Chat, Clock, OwnGame, Race, Removed, Results, Room
from pyramid_race_server.rooms import factories
from pyramid_race_server.runtime.connection import Identity
from pyramid_race_server.runtime.notices import Banned, Forgotten, Notice, Renamed
from tests.rooms.harness import denied
from tests.runtime.harness import CODE


def seated(connection):
    return [member.name for member in connection.last(Room).seats]


async def test_a_second_tab_replaces_the_first_which_then_has_no_say(fake):
    [first] = await fake.lobby("Ada")
    second = await fake.join("Ada", instance="second")
    first.ask(Ready())
    first.drop()
    assert (first.last(Removed).reason, first.last(Error).code) == ("replaced", Code.NOT_IN_ROOM)
    assert [(seat.connected, seat.ready) for seat in second.last(Room).seats] == [(True, False)]


async def test_a_tab_that_merely_reconnects_does_not_push_out_another(fake):
    [first] = await fake.lobby("Ada")
    second = await fake.join("Ada", instance="second", resume=True)
    assert (first.all(Removed), second.last(Removed).reason) == ([], "replaced")


async def test_a_late_join_over_a_tabs_old_link_does_not_push_out_its_new_one(fake):
    await fake.open()
    new = await fake.join("Ada", instance="tab", since=2.0)
    old = await fake.join("Ada", instance="tab", since=1.0)
    assert (new.all(Removed), old.last(Removed).reason) == ([], "replaced")


async def test_an_empty_lobby_sleeps_for_a_day_and_is_woken_once_for_all(fake):
    [ada] = await fake.lobby("Ada", players=3, public=True)
    ada.ask(AddBot())
    assert fake.listed[CODE] and fake.plans == []
    await fake.run(fake.manager.leave(CODE, ada))
    assert fake.store.rooms[CODE].sleep_until == 24 * 3600
    assert (await fake.manager.inspect(), fake.listed[CODE]) == ([], None)
    await fake.run(asyncio.gather(*(fake.manager.check(CODE, name) for name in ("Bo", "Cy"))))
    assert fake.store.rooms[CODE].epoch == 1
    bo = await fake.join("Bo")
    assert (seated(bo), bo.last(Room).options.players) == (["Bo"], 3)


async def test_a_lobby_that_nobody_uses_is_emptied(fake):
    fake.boot(idle_room_seconds=100)
    [ada] = await fake.lobby("Ada")
    fake.wait(90_000)
    ada.ask(Ready())
    fake.wait(99_000)
    assert ada.all(Removed) == []
    fake.wait(1000)
    assert ada.last(Removed).reason == "closed"


async def test_a_race_goes_on_under_the_next_server_from_where_it_was_drained(fake):
    ada, _ = await fake.race("Ada", "Bo")
    ada.play("draw", wait=5000)
    await fake.run(fake.manager.drain())
    stopped_at = ada.last(Clock).time_ms
    with denied(Code.DRAINING):
        await fake.open(code="OTHER")
    await fake.manager.close()
    fake.wait(60_000)
    fake.boot()
    await fake.run(fake.manager.start())
    assert len(await fake.manager.inspect()) == 1
    ada = await fake.join("Ada")
    assert (ada.last(OwnGame).moves, seated(ada)) == (["draw"], ["Ada", "Bo"])
    assert ada.last(Clock).time_ms == stopped_at >= 5000


async def test_a_room_closed_by_the_operator_is_gone_but_its_race_has_a_result(fake):
    [ada] = await fake.race("Ada")
    await fake.run(fake.manager.close_room(CODE))
    assert [type(message) for message in ada.all(Results | Removed)] == [Results, Removed]
    assert [record.ending for record in fake.store.records] == ["stopped"]
    with denied(Code.NO_SUCH_ROOM):
        await fake.join("Ada")
    ada.ask(Ready())
    assert ada.last(Error).code == Code.NOT_IN_ROOM


async def test_a_full_server_neither_opens_nor_wakes_a_room(fake):
    fake.boot(max_rooms=1)
    await fake.open(code="ASLEEP")
    fake.wait(11_000)
    await fake.open()
    with denied(Code.SERVER_FULL):
        await fake.open(code="OTHER")
    with denied(Code.SERVER_FULL):
        await fake.join("Ada", "ASLEEP")


async def test_a_new_name_is_shown_in_the_room_and_the_race(fake):
    ada, _ = await fake.race("Ada", "Bo")
    await fake.manager.publish(Renamed("Bo", "Bob"))
    fake.wait(300)
    assert seated(ada) == [racer.name for racer in ada.last(Race).racers] == ["Ada", "Bob"]
    assert fake.notices == [Renamed("Bo", "Bob")]


async def test_the_banned_and_the_deleted_leave_and_the_deleted_take_their_chat(fake):
    _, bo, _ = await fake.lobby("Ada", "Bo", "Cy")
    bo.ask(Say("hello"))
    await fake.manager.publish(Forgotten("Bo"))
    await fake.manager.publish(Banned("Cy"))
    di = await fake.join("Di")
    assert (seated(di), di.all(Chat)) == (["Ada", "Di"], [])


async def test_earlier_chat_bears_its_authors_new_name(fake):
    [ada] = await fake.lobby("Ada")
    ada.ask(Say("hello"))
    await fake.manager.publish(Renamed("Ada", "Adele"))
    assert (await fake.join("Bo")).last(Chat).name == "Adele"


def test_each_notice_keeps_its_kind_on_the_way_to_another_node():
    notices = [Renamed("Ada", "Adele"), Forgotten("Ada"), Banned("Ada")]
    assert msgpack.decode(msgpack.encode(notices), type=list[Notice]) == notices


async def test_a_room_searches_for_one_deal_at_a_time_however_often_its_rules_change(fake):
    [ada] = await fake.lobby("Ada")
    for redeals in (0, 1, 3):
        ada.ask(Configure(Changes(redeals=redeals)), wait=0)
        assert len(fake.pending) == 1
    assert fake.searches[-1].redeals == 3


async def test_a_check_for_members_only_hides_the_room_from_others(fake):
    await fake.lobby("Ada")
    await fake.manager.check(CODE, "Ada", members_only=True)
    with denied(Code.NO_SUCH_ROOM):
        await fake.manager.check(CODE, "Bo", members_only=True)


async def test_a_room_counts_against_its_opener_until_it_sleeps(fake):
    fake.boot(max_rooms_per_address=1)
    ada = Identity("Ada", "Ada", address="an address")
    await fake.run(fake.manager.open(factories.lobby("Ada", Changes()), opener=ada))
    with denied(Code.TOO_MANY):
        fake.services.limits.take_new_room("an address", 0, "Ada")
    fake.wait(11_000)
    fake.services.limits.take_new_room("an address", 0, "Ada")


async def test_an_overloaded_server_opens_no_room_but_honours_an_invite(fake):
    await fake.open()
    fake.wait(11_000)
    fake.manager.overloaded = True
    with denied(Code.SERVER_FULL):
        await fake.open(code="OTHER")
    assert seated(await fake.join("Ada")) == ["Ada"]


async def test_a_deadline_that_has_passed_comes_before_a_request(fake):
    [ada] = await fake.race("Ada", time_limit=1)
    fake.timeline.now += 2000  # no timer has rung yet
    ada.resign()
    assert ada.last(Results).ending == "time_limit"


async def test_a_newcomer_who_has_made_a_request_keeps_their_seat_if_they_drop(fake):
    ada, bo = await fake.lobby("Ada", "Bo")
    bo.ask(Ready())
    bo.drop()
    assert [seat.connected for seat in ada.last(Room).seats] == [True, False]


async def test_a_room_is_not_idle_while_it_races(fake):
    fake.boot(idle_room_seconds=100)
    [ada] = await fake.race("Ada")
    fake.wait(200_000)
    assert ada.all(Removed) == []


async def test_a_woken_lobby_shows_nothing_of_its_last_race(fake):
    [ada] = await fake.race("Ada")
    await fake.run(fake.manager.leave(CODE, ada))
    bo = await fake.join("Bo")
    assert (bo.last(Room).phase, bo.all(Race | Results)) == ("lobby", [])


async def test_a_replaced_tab_hears_nothing_of_what_its_successors_arrival_sets_off(fake):
    [first] = await fake.race("Ada", time_limit=1)
    fake.timeline.now += 2000  # no timer has rung yet
    second = await fake.join("Ada", instance="second")
    assert second.all(Results)
    assert isinstance(first.received[-1], Removed)


@pytest.mark.parametrize("format", ["points", "knockout"])
async def test_an_event_outlasts_a_break_in_which_everyone_drops(fake, format):
    people = await fake.race("Ada", "Bo", start_by="host", rounds=2, format=format)
    people[0].ask(Stop(people[0].last(Race).id))
    for each in people:
        each.drop()
    fake.wait(180_000)
    assert fake.manager.rooms == {}
    ada, _ = await fake.join("Ada"), await fake.join("Bo")
    ada.ask(Start())
    assert (ada.last(Race).round, [racer.out for racer in ada.last(Race).racers]) == (
        2,
        [False] * 2,
    )


@pytest.mark.parametrize(("taken_over", "wait_ms"), [(False, 3000), (True, 1000)])
async def test_a_race_resumes_sooner_after_a_takeover_than_a_restart(fake, taken_over, wait_ms):
    await fake.race("Ada", countdown=10)
    fake.wait(11_000)
    fake.boot()
    if not taken_over:
        await fake.run(fake.manager.start())
    assert (await fake.join("Ada")).last(Clock).wait_ms == wait_ms
