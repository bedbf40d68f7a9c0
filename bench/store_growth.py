"""Whether the store slows as it fills: python bench/store_growth.py [--databases URL URL]

Two stores hold 100 and 100,000 races and as many players, all of them on a leaderboard. One player
is in every race, so their history grows with the store. Both have the same 20 live rooms.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from itertools import count

from store_samples import RACERS, finished_race

from pyramid_race_server.store.database import insert_new
from pyramid_race_server.store.entries import Append
from pyramid_race_server.store.schema import ratings
from pyramid_race_server.store.store import Store, open_store

SMALL = 100
LIVE_ROOMS = 20
REPEATS = 200


def key(kind: str, number: int) -> str:
    """Scattered, as real ids are."""
    return sha256(f"{kind}{number}".encode()).hexdigest()[:20]


def field(number: int, size: int) -> list[str]:
    others = (1 + (number + seat) % (size - 1) for seat in range(RACERS - 1))
    return [key("player", player) for player in (0, *others)]


def fill(location: str, size: int) -> None:
    with closing(open_store(location)) as store:
        ids = [key("player", number) for number in range(size)]
        for player in ids:
            store.players.add(player, "Racer", player.encode(), False, 0)
        # Ten rated races for each would take an hour, and leave the same rows.
        add_rating = insert_new(ratings)
        with store._database.writing() as transaction:
            for player in ids:
                skill = {"mu": int(player[-4:], 16) / 1300, "sigma": 3.0, "races": 10}
                transaction.run(
                    add_rating, player=player, preset="beginner", established=True, **skill
                )
        for start in range(0, size, SMALL):
            races = tuple(
                finished_race(key("race", number), field(number, size), number)
                for number in range(start, start + SMALL)
            )
            store.journal.commit([Append("OLD", 0, 0, [b""], finished=races, closed=True)])
        store.journal.commit([Append(f"R{n}", 0, 0, [bytes(24)] * 200) for n in range(LIVE_ROOMS)])


def start(location: str) -> None:
    with closing(open_store(location)) as store:
        assert len(store.journal.claim(store.journal.live_rooms(), 0)) == LIVE_ROOMS


def tasks(store: Store, size: int) -> dict[str, Callable[[], object]]:
    numbers = count(0, 7919)

    def finish() -> object:
        race = finished_race(key("new", next(numbers)), field(next(numbers), size), size, True)
        return store.journal.commit([Append("NEW", 0, 0, [b""], finished=(race,), closed=True)])

    return {
        "fetch a record": lambda: store.races.record(key("race", next(numbers) % size), 0),
        "find a player": lambda: store.players.find(
            key("player", next(numbers) % size).encode(), 0
        ),
        "history": lambda: store.players.profile(key("player", 0), None, 0),
        "leaderboard": lambda: store.ratings.leaderboard("beginner"),
        "store a rated race": finish,
    }


def compare(name: str, small: Callable[[], object], large: Callable[[], object]) -> None:
    """In turns, so that the machine's moods touch both alike."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(REPEATS):
        for task, taken in zip((small, large), times, strict=True):
            began = time.perf_counter()
            task()
            taken.append(1000 * (time.perf_counter() - began))
    few, many = map(statistics.median, times)
    print(f"{name:24} {few:7.2f} ms {many:7.2f} ms {many / few:6.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--databases", nargs=2, metavar="URL", help="two empty ones, to fill")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small, large = args.databases or (f"{folder}/small.db", f"{folder}/large.db")
        fill(small, SMALL)
        fill(large, args.size)
        print(f"{'median of ' + str(REPEATS):24} {SMALL:10,} {args.size:10,}   ratio")
        compare("open and claim rooms", lambda: start(small), lambda: start(large))
        with closing(open_store(small)) as one, closing(open_store(large)) as other:
            few, many = tasks(one, SMALL), tasks(other, args.size)
            for name in few:
                compare(name, few[name], many[name])


if __name__ == "__main__":
    main()
