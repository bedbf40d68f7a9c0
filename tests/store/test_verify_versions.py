"""Records of races with restarts, ghosts and crowds, and which of them version 1 can hold."""

import msgspec
import pytest
from msgspec.structs import replace

from pyramid_race import Game, Run
from pyramid_race.record import RecordedRacer, version_for
from pyramid_race.scoring import Entry, rank
from pyramid_race.verify import read_record, verify
from tests.cli.running import run
from tests.games import LOSS, WIN
from tests.store.samples import record_of

DEAD_END = LOSS.moves


def race(*games, deck=LOSS.deck, **changes):
    """Each game is (moves, status), and a ghost's has a third item."""
    racers, entries = [], []
    for seat, (moves, status, *ghost) in enumerate(games, 1):
        played = Run(Game.from_deck(deck, retry=True))
        for number, move in enumerate(moves):
            played.play(move, number + seat)
        name, ghost = f"Racer {seat}", bool(ghost)
        log = list(played.log)
        racers.append(RecordedRacer(seat=seat, name=name, status=status, ghost=ghost, moves=log))
        entries.append(Entry(seat, name, status, played.best, ghost=ghost))
    return replace(
        record_of(("", [], 0), deck=deck, rules=LOSS.rules),
        version=version_for(racers, retry=changes.get("retry", False)),
        racers=racers,
        standings=rank(entries, "time", 300_000),
        **{"duration_ms": 5000} | changes,
    )


TIME_UP = {"ending": "time_limit", "duration_ms": 300_000}
VERSION_1 = {
    "a hundred racers": race(*[(["draw"], "left")] * 100),
    "a retry room where nobody went on": race((DEAD_END, "stuck"), retry=True, hints=True),
    "time is up for all": race(([], "timeout"), ([], "timeout", "ghost"), **TIME_UP),
}
VERSION_2 = {
    "a thousand racers": race(*[(["draw"], "left")] * 1000),
    "a restart": race((["draw", "restart", *WIN.moves], "won"), deck=WIN.deck, retry=True),
    "a resignation at a dead end": race((DEAD_END, "resigned"), retry=True),
    "time is up at a dead end": race((DEAD_END, "timeout"), retry=True, **TIME_UP),
    "a ghost that had run out of time": race((DEAD_END, "stuck"), (["draw"], "timeout", "ghost")),
}


@pytest.mark.parametrize("name", VERSION_1 | VERSION_2)
def test_the_record_verifies_under_the_lowest_version_that_holds_it(name):
    record = read_record(msgspec.json.encode((VERSION_1 | VERSION_2)[name]))
    assert (verify(record), record.version) == ([], 1 if name in VERSION_1 else 2)


async def test_the_release_verifies_version_1_and_asks_for_an_upgrade_otherwise(released):
    async def verified(record):
        return await run("verify", "-", stdin=msgspec.json.encode(record), command=released.command)

    for record in VERSION_1.values():
        assert (await verified(record)).status == 0
    assert (await verified(VERSION_2["a restart"])).fails(2, "upgrade")


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        (race((["draw", "restart"], "left")), "move 2: restart is illegal"),
        (race((DEAD_END, "resigned")), "the moves leave the game stuck"),
        (race(([*DEAD_END, "restart"], "stuck"), retry=True), "the game could go on"),
        (race((DEAD_END, "won"), retry=True), "it is won, but"),
        (race(([], "left"), retry=True, rated=True), "cannot be rated"),
        (race(([], "left"), hints=True, rated=True), "cannot be rated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_options_do_not_allow_is_a_problem(record, problem):
    assert problem in verify(record)[0]


async def test_a_restart_is_replayed():
    replayed = await run("replay", "-", stdin=msgspec.json.encode(VERSION_2["a restart"]))
    assert replayed.status == 0, replayed.err
    assert "restart" in replayed.out
