"""No room, client or freeze harms the others."""

from contextlib import suppress

import pytest

from pyramid_race.protocol.answers import Error, Ok
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.requests import AddBot, Move, Pause, Ready, Say, SetTeam, Start, Stop
from pyramid_race.protocol.updates import Clock, Moved, Race, Refused, Removed, Results, Room
from pyramid_race_server.runtime.notices import Forgotten, Renamed
from pyramid_race_server.runtime.room_journal import RoomJournal
from pyramid_race_server.runtime.runner import RoomRunner
from tests.games import WIN
from tests.rooms.harness import denied
from tests.runtime.harness import CODE


@pytest.mark.parametrize("step", ["take_append", "confirm"])
async def test_an_exception_at_any_step_of_a_commit_ends_one_room(fake, monkeypatch, step):
    [ada], [bo] = await fake.lobby("Ada"), await fake.lobby("Bo", code="OTHER")
    faulty, works = fake.manager.rooms[CODE].journal, getattr(RoomJournal, step)

    def fail(journal, *arguments):
        if journal is faulty:
            raise RuntimeError
        return works(journal, *arguments)

    monkeypatch.setattr(RoomJournal, step, fail)
    fake.expected_failures = 1
    for ref in (1, 2):
        ada.ask(Ready(ref=ref), wait=0)
        bo.ask(Ready(ref=ref))
    assert (ada.all(Ok), ada.last(Removed).reason, bo.last(Ok).ref) == ([], "failed", 2)
    assert (await fake.join("Ada")).last(Room).host == "Ada"


async def test_a_room_that_fails_before_its_first_commit_leaves_nothing_stored(fake, monkeypatch):
    monkeypatch.setattr(RoomJournal, "record", None)
    fake.expected_failures = 1
    with denied(Code.INTERNAL):
        await fake.open("Ada", code=None)
    assert fake.store.rooms == {}


async def test_nobody_is_told_to_try_again_at_a_room_that_cannot_be_stored(fake):
    await fake.lobby("Ada")
    fake.store.faulty, fake.expected_failures = {CODE}, 1
    with pytest.raises(Denied) as refusal:
        await fake.join("Bo")
    assert (refusal.value.code, refusal.value.retry_ms) == (Code.INTERNAL, None)


async def test_one_who_joins_their_own_room_again_is_told_if_that_fails_it(fake, monkeypatch):
    [ada] = await fake.lobby("Ada")
    monkeypatch.setattr(RoomRunner, "_settle", None)
    fake.expected_failures = 1
    with suppress(Denied):
        await fake.run(fake.manager.enter(CODE, ada, watch=False, resume=False))
    assert ada.last(Removed).reason == "failed"


@pytest.mark.parametrize("step", ["_settle", "_plan"])
async def test_a_request_gets_one_answer_if_its_room_fails_before_or_after_it(
    fake, monkeypatch, step
):
    [ada] = await fake.lobby("Ada")
    monkeypatch.setattr(RoomRunner, step, None)
    fake.expected_failures = 1
    ada.ask(Stop("no such race", ref=1))
    assert [error.ref for error in ada.all(Error)] == [1]


@pytest.mark.parametrize("repeated", [False, True])
async def test_a_winning_move_gets_one_answer_if_its_room_fails_after_it(
    fake, monkeypatch, repeated
):
    ada, _ = await fake.race("Ada", "Bo")
    ada.play(*WIN.moves[: None if repeated else -1])
    monkeypatch.setattr(RoomRunner, "_settle", None)
    fake.expected_failures = 1
    ada.ask(Move(ada.last(Race).id, len(WIN.moves), WIN.moves[-1], ref=1))
    answers = [type(each) for each in ada.all(Moved | Refused) if each.ref == 1]
    assert answers == [Moved if repeated else Refused]


def start_and_stop(host, times, wait):
    for _ in range(times):
        host.ask(Start(), wait=wait)
        if host.last(Room).phase == "racing":
            host.ask(Stop(host.last(Race).id), wait=10)


@pytest.mark.parametrize(("bots", "most"), [(0, 65), (99, 15)])
async def test_races_in_a_loop_are_slowed_by_their_cost_and_for_that_player_alone(fake, bots, most):
    await fake.open("Ada", players=100)
    ada = await fake.join("Ada", address="school")
    for _ in range(bots):
        ada.ask(AddBot(), wait=0)
    start_and_stop(ada, 300, wait=10)
    assert most / 2 < len(fake.store.records) <= most
    assert ada.last(Error).code == "too_fast"
    await fake.open("Bo", "OTHER")
    bo = await fake.join("Bo", "OTHER", address="school")
    bo.ask(Start())
    assert bo.last(Room).phase == "racing"
    fake.wait(ada.last(Error).retry_ms)
    ada.ask(Start())
    assert ada.last(Room).phase == "racing"


async def test_rounds_that_start_by_themselves_wait_until_the_host_can_pay(fake):
    fake.boot(work_per_minute=60)
    ada, bo = await fake.race("Ada", "Bo", rounds=3)
    work, now_ms = fake.services.limits.work, fake.services.clock.now_ms
    for exhausted, next_round in (("Bo", 2), ("Ada", 2)):
        bo.resign()
        ada.resign()
        bo.ask(Ready())
        work.count(None, now_ms(), exhausted, 1000)
        fake.wait(16_000)
        assert ada.last(Race).round == next_round
    fake.wait(35_000)
    assert ada.last(Race).round == 3


async def test_a_series_that_is_stopped_while_all_are_ready_shows_its_table(fake):
    [ada] = await fake.race("Ada", players=1, rounds=2, **WIN.options)
    ada.resign()
    for request in (Pause(), Ready(), Stop(ada.last(Race).id)):
        ada.ask(request)
    assert (ada.last(Room).phase, ada.all(Removed)) == ("results", [])


async def with_bots(fake, code, bots, **options):
    [host] = await fake.lobby(f"Host of {code}", code=code, **{"players": bots + 1} | options)
    for _ in range(bots):
        host.ask(AddBot(), wait=0)
    return host


async def test_large_fields_of_bots_leave_room_for_small_ones_and_wait_for_each_other(fake):
    fake.boot(max_bots=40)
    first = await with_bots(fake, "FIRST", 20, countdown=10, rounds=2)
    second, small = await with_bots(fake, "SECOND", 20), await with_bots(fake, "SMALL", 3)
    for host in (first, second, small):
        host.ask(Start())
    assert (second.last(Error).code, small.last(Room).phase) == ("too_many_bots", "racing")
    second.ask(Ready())
    assert [error.code for error in second.all(Error)] == ["too_many_bots"] * 2
    first.ask(Stop(first.last(Race).id))
    second.ask(Start())
    first.ask(Ready())
    assert (first.last(Race).round, second.last(Room).phase) == (1, "racing")
    second.ask(Stop(second.last(Race).id), wait=2000)
    assert first.last(Race).round == 2


async def test_a_stopped_race_drops_the_plan_of_its_bot(fake):
    host = await with_bots(fake, CODE, 3)
    host.ask(Start(), wait=0)
    assert fake.pending
    host.ask(Stop(fake.manager.rooms[CODE].room.state.race.id), wait=0)
    assert not fake.pending


async def test_a_lobby_is_judged_only_while_someone_is_there(fake):
    await fake.open("Ada", seed="nile")
    assert not fake.pending
    ada = await fake.join("Ada")
    assert fake.pending
    ada.drop()
    assert not fake.pending


async def test_a_hundred_at_one_address_rematch_bots_as_fast_as_the_countdown_allows(fake):
    pupils = []
    for number in range(100):
        await fake.open(f"P{number}", f"R{number}", players=4, countdown=3)
        pupils.append(await fake.join(f"P{number}", f"R{number}", address="school"))
        for _ in range(3):
            pupils[-1].ask(AddBot(), wait=0)
    for _ in range(12):
        for pupil in pupils:
            pupil.ask(Ready(), wait=0)
        fake.wait(3500)
        for pupil in pupils:
            pupil.ask(Stop(pupil.last(Race).id), wait=0)
        fake.wait(10)
    assert (len(fake.store.records), dict(fake.services.metrics.refusals)) == (1200, {})


@pytest.mark.parametrize("noticed_by", ["its timer", "a move", "the heartbeat"])
async def test_a_freeze_is_charged_to_no_racer(fake, noticed_by):
    [ada] = await fake.race("Ada", time_limit=45, countdown=1, **WIN.options)
    fake.wait(5700)
    clock, runner = fake.services.clock, fake.manager.rooms[CODE]
    running = clock.real_ms = clock.now_ms
    fake.manager.freeze_watch.beat()
    clock.real_ms = lambda: running() + 60_000
    if noticed_by == "the heartbeat":  # a sleeping laptop's monotonic clock stands still
        fake.manager.freeze_watch.beat()
    else:
        clock.now_ms = clock.real_ms
        ada.play(WIN.moves[0], wait=0) if noticed_by == "a move" else runner.advance()
    fake.wait(10)
    assert ada.all(Results) == ada.all(Moved) == []
    assert (ada.last(Clock).time_ms, ada.last(Clock).wait_ms) == (5000, 1000)


async def test_a_private_server_takes_the_badge_off_a_lobby_that_was_public(fake):
    await fake.lobby("Ada", public=True)
    fake.boot(private=True)
    await fake.run(fake.manager.start())
    assert not (await fake.join("Ada")).last(Room).options.public


async def test_a_host_sorts_a_crowd_into_teams_and_meets_no_limit(fake):
    await fake.open("0", players=100, teams=2)
    people = [await fake.join(str(number), brief=True) for number in range(400)]
    for number in range(100):
        people[0].ask(SetTeam(str(number), 1), wait=100)
    people[0].ask(Start())
    assert (people[0].all(Error), people[0].last(Room).phase) == ([], "racing")
    for each in people:
        each.ask(Say("hello"), wait=0)
    assert fake.services.metrics.refusals == {"too_fast": 400 - 50_000 // 400}


async def test_a_rename_is_charged_also_to_one_who_has_left_the_room(fake):
    people = await fake.race(*map(str, range(40)), players=40)
    people[0].ask(Stop(people[0].last(Race).id))
    await fake.run(fake.manager.leave(CODE, people[1]))
    for number in range(600):
        fake.manager.rooms[CODE].rename("1", f"Name {number}")
    with denied(Code.TOO_FAST):
        fake.services.limits.work.check("elsewhere", fake.services.clock.now_ms(), "1")


async def test_a_room_learns_what_changed_while_it_was_being_loaded(fake, monkeypatch):
    await fake.race("Ada", "Bo", "Cy")
    fake.boot()
    call = fake.store.call

    async def answer_late(query, *arguments):
        answer = await call(query, *arguments)
        if query is fake.store.clubs.of_rooms:
            for notice in (Renamed("Bo", "Bob"), Forgotten("Cy")):
                await fake.manager.publish(notice)
        return answer

    monkeypatch.setattr(fake.store, "call", answer_late)
    await fake.run(fake.manager.start())
    racers = (await fake.join("Ada")).last(Race).racers
    assert [racer.name for racer in racers] == ["Ada", "Bob", ""]
