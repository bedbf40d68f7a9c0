"""How long storing one large race holds up every room: python bench/store_large_race.py

Every racer is a player who wins and sets a personal best, which is the most that a race writes.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import closing
from random import Random

from msgspec.structs import replace
from store_samples import sample_record

from pyramid_race.move_log import TimedMove
from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store.entries import Append
from pyramid_race_server.store.store import open_store

REPEATS = 9


def large_race(number: int, players: list[str], moves: int) -> FinishedRace:
    """Each later race is won faster."""
    record, random = sample_record(), Random(number)
    racers, standings = [], []
    for seat in range(1, len(players) + 1):
        racer = random.choice(record.racers)
        log = [TimedMove(m.move, m.time_ms + random.randrange(500)) for m in racer.moves[:moves]]
        racers.append(replace(racer, seat=seat, moves=log))
        won = {"status": "won", "time_ms": 100_000 + seat - number}
        standings.append(replace(record.standings[0], seat=seat, place=seat, **won))
    record = replace(record, id=f"race{number}", racers=racers, standings=standings)
    return FinishedRace(record, dict(enumerate(players, 1)), None, number)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--racers", type=int, default=1000)
    parser.add_argument("--moves", type=int, default=50, help="of each racer")
    parser.add_argument("--database", metavar="URL", help="an empty one; SQLite if not given")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_store(args.database or f"{folder}/store.db")) as store,
    ):
        players = [f"{Random(number).getrandbits(48):012x}" for number in range(args.racers)]
        for player in players:
            store.players.add(player, "Racer", player.encode(), False, 0)
        waits, costs = [], []
        for number in range(REPEATS):
            race = large_race(number, players, args.moves)
            began, cpu = time.perf_counter(), time.thread_time()
            store.journal.commit([Append("A", 0, 0, [b""], finished=(race,), closed=True)])
            waits.append(1000 * (time.perf_counter() - began))
            costs.append(1000 * (time.thread_time() - cpu))
    print(
        f"commit: median {statistics.median(waits):.0f} ms, {min(waits):.0f} to {max(waits):.0f}; "
        f"this process's CPU: median {statistics.median(costs):.0f} ms"
    )


if __name__ == "__main__":
    main()
