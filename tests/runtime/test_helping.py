"""What keeps a racer from being stuck or idle: restarts, hints, and bots that need no waiting."""

from random import Random

from pyramid_race import Game, coach
from pyramid_race.protocol.answers import Error, Hint
from pyramid_race.protocol.options import Changes
from pyramid_race.protocol.requests import AddBot, GetHint, Ready, Start, Stop
from pyramid_race.protocol.updates import Moved, OwnGame, Progress, Race, Results
from pyramid_race.verify import verify
from pyramid_race_server.rooms import factories
from tests.games import LOSS, WIN
from tests.runtime.harness import CODE


async def retry_race(fake):
    await fake.open("Ada", retry=True, **LOSS.options)
    new, old = await fake.join("Ada", restart=True), await fake.join("Bo")
    new.ask(Start())
    new.play(*LOSS.moves)
    return new, old


async def test_a_dead_end_ends_the_game_only_for_a_client_that_cannot_restart(fake):
    new, old = await retry_race(fake)
    old.play(*LOSS.moves)
    assert (new.last(Moved).status, old.last(Moved).status) == ("racing", "stuck")
    new.play("restart", first=len(LOSS.moves) + 1)
    assert old.last(Progress).racers[0].cleared == 0
    fake.boot()
    await fake.run(fake.manager.start())
    new = await fake.join("Ada", restart=True)
    assert new.last(OwnGame).moves == [*LOSS.moves, "restart"]
    new.resign()
    assert [line.cleared for line in new.last(Results).standings] == [LOSS.end["cleared"]] * 2
    assert verify(fake.store.records[0]) == []


async def test_a_dead_end_is_the_end_for_one_who_comes_back_with_an_older_client(fake):
    await retry_race(fake)
    assert (await fake.join("Ada")).last(OwnGame).status == "stuck"


def hasty_line(game):
    """One that makes an unsafe removal."""
    random = Random(0)
    while True:
        position, moves = game, []
        while legal := position.legal_moves():
            moves.append(random.choice(legal))
            if coach.warning(position, moves[-1]):
                return moves
            position = position.play(moves[-1])


async def test_the_coach_speaks_only_in_a_room_with_hints(fake):
    for code, hints in (("PLAIN", False), ("COACHED", True)):
        [ada] = await fake.race("Ada", code=code, hints=hints, **WIN.options)
        ada.ask(GetHint(ada.last(Race).id))
        ada.play(*hasty_line(Game.from_deck(WIN.deck)))
        assert any(moved.warning for moved in ada.all(Moved)) == hints
        if hints:
            assert ada.last(Hint).advice.move in Game.from_deck(WIN.deck).legal_moves()
        else:
            assert ada.last(Error).code == "hints_off"


async def race_two_bots(fake):
    [ada] = await fake.lobby("Ada")
    ada.ask(AddBot())
    ada.ask(AddBot("hard"))
    assert (fake.plans, fake.services.bots.count) == ([], 0), "an idle bot costs nothing"
    ada.ask(Start())
    assert (fake.plans, fake.services.bots.count) == (["medium", "hard"], 2)
    return ada


async def test_bots_are_played_out_at_once_with_the_times_they_would_have_had(fake):
    ada = await race_two_bots(fake)
    ada.ask(Stop(ada.last(Race).id, play_out=True))
    assert ada.last(Error).code == "wrong_phase"
    ada.resign()
    ada.ask(Stop(ada.last(Race).id, play_out=True))
    results = ada.last(Results)
    assert [line.status for line in results.standings] == ["won", "won", "resigned"]
    assert (results.ending, results.standings[0].time_ms // 1000) == ("finished", len(WIN.moves))
    assert (verify(fake.store.records[0]), fake.services.bots.count) == ([], 0)


async def test_bots_go_on_after_a_restart_and_hold_no_room_that_everyone_has_left(fake):
    await race_two_bots(fake)
    fake.wait(10_000)
    fake.boot()
    await fake.run(fake.manager.start())
    await fake.run(fake.manager.leave(CODE, await fake.join("Ada")))
    fake.wait(300)
    [record] = fake.store.records
    assert [racer.status for racer in record.racers] == ["left", "won", "won"]
    assert (verify(record), fake.manager.rooms) == ([], {})


async def test_a_ghosts_moves_stay_in_its_record_and_are_read_again_after_a_restart(fake):
    await fake.open("Ada", retry=True, **WIN.options)
    ada = await fake.join("Ada", restart=True)
    ada.ask(Start())
    ada.play(*["draw", "restart"] * 200, *WIN.moves)
    spec = factories.ghost_race("Bo", Changes(countdown=0), fake.store.records[0], {1: "Ada"})
    await fake.run(fake.manager.open(spec, "GHOST"))
    await fake.join("Bo", "GHOST")
    assert sum(map(len, fake.store.rooms["GHOST"].events)) < 2000
    fake.boot()
    await fake.run(fake.manager.start())
    bo = await fake.join("Bo", "GHOST")
    bo.ask(Ready(), wait=2000)
    bo.resign()
    assert [line.status for line in bo.last(Results).standings] == ["won", "resigned"]


async def test_a_freeze_that_is_noticed_as_a_bots_plan_arrives_fails_no_room(fake):
    [ada] = await fake.lobby("Ada")
    ada.ask(AddBot())
    ada.ask(Start(), wait=0)
    clock = fake.services.clock
    running = clock.real_ms = clock.now_ms
    fake.manager.freeze_watch.beat()
    clock.now_ms = clock.real_ms = lambda: running() + 60_000
    fake.wait(1000)
    assert fake.manager.rooms[CODE].life == "running"
