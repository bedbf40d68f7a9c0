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
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from random import Random

from store_samples import RACERS, finished_race, sample_record

from pyramid_race_server.store.entries import Append
from pyramid_race_server.store.store import open_store

MOVES_A_COMMIT = 16
COMMIT_SECONDS = 0.004
COMMITS_A_TURN = 250
MOVE_BYTES = 24
STATE_BYTES = 1000
PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"

Commit = Callable[[list[Append]], object]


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


class Contender:
    def __init__(self, commit: Commit, rooms: int, commits: int) -> None:
        self._commit = commit
        self._work = workload(rooms, commits)
        self._cpu = 0.0
        self.waits_ms: list[float] = []

    @property
    def cpu_us_a_move(self) -> float:
        return 1e6 * self._cpu / len(self.waits_ms) / MOVES_A_COMMIT

    def take_turn(self) -> None:
        due = time.perf_counter()
        for appends in islice(self._work, COMMITS_A_TURN):
            due += COMMIT_SECONDS
            time.sleep(max(0, due - time.perf_counter()))
            began, began_cpu = time.perf_counter(), time.thread_time()
            self._commit(appends)
            self._cpu += time.thread_time() - began_cpu
            self.waits_ms.append(1000 * (time.perf_counter() - began))


@contextmanager
def the_store(location: str, rooms: int, *, durable: bool = False) -> Iterator[Commit]:
    with closing(open_store(location, durable=durable)) as store:
        for room in range(rooms):
            for player in players_of(room):
                store.players.add(player, "Racer", player.encode(), False, 0)
        created = store.journal.commit([Append(f"ROOM{n}", 0, 0, [b""]) for n in range(rooms)])
        if created.stale:
            raise SystemExit("the database must be empty")
        yield store.journal.commit


@contextmanager
def a_row_a_move(path: str) -> Iterator[Commit]:
    def commit(appends: list[Append]) -> None:
        rows = [(append.room, append.first, append.events[0]) for append in appends]
        with database:
            database.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)

    with closing(sqlite3.connect(path)) as database:
        table = "events (room, number, event, PRIMARY KEY (room, number)) WITHOUT ROWID"
        database.executescript(f"{PRAGMAS} CREATE TABLE {table}")
        yield commit


@contextmanager
def an_insert_a_commit(path: str) -> Iterator[Commit]:
    row = [bytes(MOVES_A_COMMIT * MOVE_BYTES)]
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(f"{PRAGMAS} CREATE TABLE log (events)")
        yield lambda _: database.execute("INSERT INTO log VALUES (?)", row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=35, help="for each line (default: 35)")
    parser.add_argument("--database", metavar="URL", help="also an empty PostgreSQL database")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        designs = {
            "a row a move": a_row_a_move(f"{folder}/rows.db"),
            "an insert a commit": an_insert_a_commit(f"{folder}/floor.db"),
            "SQLite": the_store(f"{folder}/quick.db", args.rooms),
            "SQLite, durable": the_store(f"{folder}/durable.db", args.rooms, durable=True),
        }
        if args.database:
            designs["PostgreSQL (client)"] = the_store(args.database, args.rooms)
        contenders = {
            name: Contender(stack.enter_context(design), args.rooms, args.seconds * COMMITS_A_TURN)
            for name, design in designs.items()
        }
        for _ in range(args.seconds):  # a second each, so that the machine's moods touch all alike
            for contender in contenders.values():
                contender.take_turn()
    print(f"{'':20} CPU a move   ratio   commit p50   commit p99")
    for name, contender in contenders.items():
        cpu, waits = contender.cpu_us_a_move, statistics.quantiles(contender.waits_ms, n=100)
        ratio = cpu / contenders["a row a move"].cpu_us_a_move
        print(f"{name:20} {cpu:7.1f} µs {ratio:6.2f}× {waits[49]:9.2f} ms {waits[98]:9.2f} ms")


if __name__ == "__main__":
    main()
