"""A finished race of typical size, for the store's benchmarks."""

from functools import cache
from random import Random

from msgspec.structs import replace

from pyramid_race.deals import commitment, shuffle
from pyramid_race.game import Game
from pyramid_race.record import RECORD_VERSION, Record, RecordedRacer
from pyramid_race.rules import Rules
from pyramid_race.scoring import Entry, Run, rank
from pyramid_race_server.rooms.outcome import FinishedRace

RACERS = 4


def finished_race(race: str, players: list[str], now: float, rated: bool = False) -> FinishedRace:
    record = replace(sample_record(), id=race, rated=rated)
    return FinishedRace(record, dict(enumerate(players, 1)), "beginner" if rated else None, now)


@cache
def sample_record() -> Record:
    """Four racers who play at random until they are stuck, in some 80 moves each."""
    random, deck = Random(1), shuffle("giza")
    racers, entries = [], []
    for seat in range(1, RACERS + 1):
        run = Run(Game(deck))
        while legal := run.game.legal_moves():
            run.play(random.choice(legal[:2]), 1000 * len(run.log) + random.randrange(1000))
        racers.append(
            RecordedRacer(seat=seat, name=f"R{seat}", status="stuck", moves=list(run.log))
        )
        entries.append(Entry(seat, f"R{seat}", "stuck", run.best))
    return Record(
        version=RECORD_VERSION,
        id="",
        finished_at="2026-01-01T00:00:00Z",
        rules=Rules(),
        time_limit=300,
        finish_window=None,
        rank_by="time",
        undo=False,
        credit=False,
        chosen_deal=None,
        rated=False,
        daily=None,
        deck=deck,
        seed="giza",
        salt="0" * 32,
        commitment=commitment("0" * 32, deck),
        ending="finished",
        duration_ms=max(racer.moves[-1].time_ms for racer in racers),
        racers=racers,
        standings=rank(entries, "time", 300_000),
    )
