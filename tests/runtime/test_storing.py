"""Nobody hears of an event before it is stored, whatever the store does."""

import pytest

from pyramid_race.protocol.answers import Error, Ok
from pyramid_race.protocol.errors import Code
from pyramid_race.protocol.requests import AddBot, Ready, ReplaceName, Say, Start
from pyramid_race.protocol.updates import Clock, Moved, Ratings, Refused, Removed, Results, Room
from pyramid_race_server.rooms import commands, factories
from tests.rooms.harness import denied
from tests.runtime.harness import CODE


async def test_moves_are_answered_in_order_and_only_once_stored(fake):
    [ada] = await fake.race("Ada")
    fake.store.stuck = True
    ada.play("draw", wait=100)
    ada.play("draw", first=2, wait=100)
    assert ada.all(Moved) == []
    fake.store.stuck = False
    while len(ada.all(Moved)) < 2 and fake.timeline.now < 5000:
        fake.wait(1)
        assert len(ada.all(Moved)) <= len(fake.store.state().race.racers[1].log)
    assert [moved.seq for moved in ada.all(Moved)] == [1, 2]


async def test_a_refusal_does_not_overtake_an_answer_that_waits_for_the_store(fake):
    [ada] = await fake.race("Ada")
    fake.store.stuck = True
    ada.play("draw", wait=100)
    ada.play("Kh", first=2, wait=100)
    fake.store.stuck = False
    fake.wait(300)
    assert [type(answer) for answer in ada.all(Moved | Refused)] == [Moved, Refused]


@pytest.mark.parametrize("trouble", ["away", "stuck"])
async def test_the_race_stands_still_while_the_store_is_down_and_loses_no_move(fake, trouble):
    [ada] = await fake.race("Ada")
    setattr(fake.store, trouble, True)
    ada.play("draw", wait=30_000)
    ada.play("draw", first=2)
    assert (ada.last(Clock).wait_ms, ada.last(Refused).code) == (None, Code.UNAVAILABLE)
    assert not fake.manager.ready
    with denied(Code.UNAVAILABLE):
        await fake.join("Bo")
    with denied(Code.UNAVAILABLE):
        await fake.open(code="OTHER")
    setattr(fake.store, trouble, False)
    fake.wait(1000)
    ada.play("draw", first=2)
    assert [moved.seq for moved in ada.all(Moved)] == [1, 2]
    assert fake.store.state().race.time_ms < 3000


async def test_an_outage_does_not_count_as_a_racers_absence(fake):
    ada, bo = await fake.race("Ada", "Bo")
    fake.store.away = True
    ada.play("draw")
    ada.drop()
    bo.drop()
    fake.wait(100_000)
    fake.store.away = False
    fake.wait(50_000)
    assert fake.store.records == []
    fake.wait(11_000)
    assert [record.ending for record in fake.store.records] == ["abandoned"]


async def test_rooms_share_a_commit_and_one_that_cannot_be_stored_fails_alone(fake):
    [ada], [bo] = await fake.lobby("Ada"), await fake.lobby("Bo", code="OTHER")

    def both_ask(ref):
        for each in (ada, bo):
            fake.manager.dispatch(each.code, each, Ready(ref=ref))
        fake.wait(300)

    both_ask(1)
    assert {append.room for append in fake.store.commits[-1]} == {CODE, "OTHER"}
    fake.store.faulty, fake.expected_failures = {CODE}, 1
    both_ask(2)
    assert (ada.last(Ok).ref, ada.last(Removed).reason) == (1, "failed")
    assert (bo.last(Ok).ref, bo.all(Removed)) == (2, [])


async def test_a_room_claimed_elsewhere_confirms_nothing_and_sends_its_people_on(fake):
    ada, bo = await fake.lobby("Ada", "Bo")
    fake.store.claim([CODE], 0)
    bo.ask(Ready(ref=1), wait=0)
    ada.ask(AddBot(ref=2), wait=0)
    ada.ask(Say("hello", ref=3))
    assert (ada.redirected, bo.redirected, ada.all(Ok), bo.all(Ok)) == ([CODE], [CODE], [], [])
    assert bo.last(Error).retry_ms
    # Sent again, these might show twice.
    assert [(error.ref, error.retry_ms) for error in ada.all(Error)] == [(2, None), (3, None)]


async def test_a_room_that_was_claimed_elsewhere_is_closed_all_the_same(fake):
    await fake.lobby("Ada")
    fake.store.claim([CODE], 0)
    await fake.run(fake.manager.close_room(CODE))
    assert fake.store.rooms == {}


async def test_a_fault_ends_the_room_and_its_invite_brings_back_what_was_stored(fake, monkeypatch):
    def half_done(room, player, request, now):
        carry_out(room, player, request, now)
        raise RuntimeError

    carry_out, fake.expected_failures = commands.carry_out, 1
    [ada] = await fake.lobby("Ada")
    monkeypatch.setattr(commands, "carry_out", half_done)
    ada.ask(Ready())
    assert ada.last(Removed).reason == "failed"
    await fake.join("Ada")
    assert not fake.store.state().members["Ada"].ready


async def test_a_rated_race_is_stored_once_and_its_ratings_follow_the_results(fake):
    spec = factories.quick_match("beginner", {"Ada": "Ada", "Bo": "Bo"})
    await fake.run(fake.manager.open(spec, CODE))
    ada, bo = await fake.join("Ada"), await fake.join("Bo")
    ada.resign()
    bo.resign()
    assert [type(message) for message in ada.all(Results | Ratings)] == [Results, Ratings]
    bo = await fake.join("Bo")
    assert bo.all(Ratings) == ada.all(Ratings)
    for each in (ada, bo):
        await fake.run(fake.manager.leave(CODE, each))
    assert (len(fake.store.records), fake.store.rooms) == (1, {})


async def test_a_long_lived_lobby_does_not_grow_in_the_store(fake):
    [ada] = await fake.lobby("Ada")
    for _ in range(1200):
        ada.ask(Ready(), wait=10)
    assert len(fake.store.rooms[CODE].events) <= 1000
    assert fake.store.state().members["Ada"].ready


async def test_a_busy_server_keeps_the_gap_between_commits(fake):
    fake.boot(commit_gap_ms=20)
    [ada] = await fake.lobby("Ada")
    fake.store.commits.clear()
    for _ in range(100):
        ada.ask(Ready(), wait=1)
    assert 2 <= len(fake.store.commits) <= 6


async def test_a_draining_room_stays_still_when_the_store_comes_back(fake):
    [ada] = await fake.race("Ada")
    fake.store.away = True
    ada.play("draw")
    fake.timeline.after(100, setattr, fake.store, "away", False)
    await fake.run(fake.manager.drain())
    ada.play("draw", first=2)
    assert ada.last(Refused).code == Code.UNAVAILABLE


async def test_a_replaced_name_outlasts_a_race_that_its_owner_missed(fake):
    ada, rude = await fake.lobby("Ada", "Rude")
    ada.ask(ReplaceName("Rude", "Guest"))
    await fake.run(fake.manager.leave(CODE, rude))
    ada.ask(Start())
    ada.resign()
    await fake.join("Rude")
    assert [member.name for member in ada.last(Room).seats] == ["Ada", "Guest"]


async def test_a_move_is_stored_with_the_credit_for_its_connections_round_trip(fake):
    [ada] = await fake.race("Ada", credit=True)
    ada.round_trip_ms = 70
    ada.play("draw")
    assert fake.store.state().race.racers[1].log[0].credit_ms == 70


async def test_a_lost_room_does_not_show_later_what_it_failed_to_store(fake):
    ada, bo = await fake.lobby("Ada", "Bo")
    fake.store.claim([CODE], 0)
    bo.received.clear()
    ada.ask(Ready(on=False), wait=0)
    ada.ask(Ready())
    assert bo.received == []
