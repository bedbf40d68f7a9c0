"""What the journal costs a move: python bench/store_commits.py [--database URL]

Rooms of four make 4,000 moves a second, committed every 4 ms, in real time, since a thread that
has slept finds cold caches. Each race ends, is stored, and restarts its room. Two yardsticks
share the disk: the obvious design, a row for each move, and the floor, a bare insert a commit.
"""

import argparse
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from random import Random

from store_samples import RACERS, finished_race, sample_record

from pyramid_race_server.store import Append, open_store

MOVES_A_COMMIT = 16
COMMIT_SECONDS = 0.004
MOVE_BYTES = 24
STATE_BYTES = 1000
PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"


def players_of(room: int) -> list[str]:
    return [f"player-{room}-{seat}" for seat in range(RACERS)]


def workload(rooms: int, commits: int) -> Iterator[list[Append]]:
    random = Random(1)
    moves_a_race = sum(len(racer.moves) for racer in sample_record().racers)
    stored = [1] * rooms
    left = [random.randrange(moves_a_race) for _ in range(rooms)]
    for _ in range(commits):
        appends = []
        for room in random.sample(range(rooms), MOVES_A_COMMIT):
            code, first = f"ROOM{room}", stored[room]
            if left[room] > 0:
                append = Append(code, 0, first, [random.randbytes(MOVE_BYTES)])
            elif left[room] == 0:
                race = finished_race(random.randbytes(12).hex(), players_of(room), 0)
                append = Append(code, 0, first, [random.randbytes(MOVE_BYTES)], finished=(race,))
            else:
                append = Append(code, 0, first, [random.randbytes(STATE_BYTES)], restart=True)
                left[room] = moves_a_race
            appends.append(append)
            stored[room] += 1
            left[room] -= 1
        yield appends


def measure(commit: Callable[[list[Append]], object], rooms: int, commits: int) -> list[float]:
    """CPU µs a move, then a commit's ms at the median and the 99th percentile."""
    cpu, waits = 0.0, []
    due = time.perf_counter()
    for appends in workload(rooms, commits):
        due += COMMIT_SECONDS
        time.sleep(max(0, due - time.perf_counter()))
        began, began_cpu = time.perf_counter(), time.thread_time()
        commit(appends)
        cpu += time.thread_time() - began_cpu
        waits.append(1000 * (time.perf_counter() - began))
    percentiles = statistics.quantiles(waits, n=100)
    return [1e6 * cpu / commits / MOVES_A_COMMIT, percentiles[49], percentiles[98]]


def measure_store(location: str, durable: bool, rooms: int, commits: int) -> list[float]:
    with closing(open_store(location, durable=durable)) as store:
        for room in range(rooms):
            for player in players_of(room):
                store.players.add(player, "Racer", player.encode(), False, 0)
        created = store.journal.commit([Append(f"ROOM{n}", 0, 0, [b""]) for n in range(rooms)])
        if created.stale:
            raise SystemExit("the database must be empty")
        return measure(store.journal.commit, rooms, commits)


def measure_row_a_move(path: str, rooms: int, commits: int) -> list[float]:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            f"{PRAGMAS}"
            "CREATE TABLE events (room, number, event, PRIMARY KEY (room, number)) WITHOUT ROWID"
        )

        def commit(appends: list[Append]) -> None:
            rows = [(append.room, append.first, append.events[0]) for append in appends]
            with database:
                database.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)

        return measure(commit, rooms, commits)


def measure_floor(path: str, rooms: int, commits: int) -> list[float]:
    row = [bytes(MOVES_A_COMMIT * MOVE_BYTES)]
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(f"{PRAGMAS} CREATE TABLE log (events)")
        return measure(
            lambda _: database.execute("INSERT INTO log VALUES (?)", row), rooms, commits
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=35, help="for each line (default: 35)")
    parser.add_argument("--database", metavar="URL", help="also an empty PostgreSQL database")
    args = parser.parse_args()
    load = (args.rooms, round(args.seconds / COMMIT_SECONDS))
    with tempfile.TemporaryDirectory() as folder:
        lines = {
            "a row a move": measure_row_a_move(f"{folder}/rows.db", *load),
            "an insert a commit": measure_floor(f"{folder}/floor.db", *load),
            "SQLite": measure_store(f"{folder}/quick.db", False, *load),
            "SQLite, durable": measure_store(f"{folder}/durable.db", True, *load),
        }
    if args.database:
        lines["PostgreSQL (client)"] = measure_store(args.database, False, *load)
    print(f"{'':20} CPU a move   ratio   commit p50   commit p99")
    for name, (cpu, median, worst) in lines.items():
        ratio = cpu / lines["a row a move"][0]
        print(f"{name:20} {cpu:7.1f} µs {ratio:6.2f}× {median:9.2f} ms {worst:9.2f} ms")


if __name__ == "__main__":
    main()
