"""Times the solver against its targets, in CPU time on one core. Exits with 1 if one is missed.

    python bench/solver.py verdicts PUBLISHED_DECKS
    python bench/solver.py shortest PUBLISHED_DECKS
    python bench/solver.py winnable
    python bench/solver.py kinds
    python bench/solver.py rush
    python bench/solver.py store > core/pyramid_race/stored_deals.txt

docs/solver.md describes the file of decks, and holds the figures.
"""

import argparse
import asyncio
import json
import resource
import sys
from collections.abc import Callable
from functools import partial
from itertools import islice
from math import ceil
from pathlib import Path
from random import Random
from statistics import mean, median
from time import monotonic, process_time
from typing import TypeVar

from pyramid_race import ALL_RULES, PRESETS, Game, Rules
from pyramid_race.dealing import find_deal
from pyramid_race.deals import Deal, DealKind, DealOrder
from pyramid_race.rules import Preset
from pyramid_race.solver import solve
from pyramid_race.winnable import winnable_deal
from pyramid_race_server.settings import Settings
from pyramid_race_server.solving.solver import Solver
from pyramid_race_server.solving.worker import Requester
from pyramid_race_server.tasks import Tasks

PUBLISHED_RULES = Rules("relaxed", 1, "open", 2)
STORED: list[tuple[Preset, DealKind, int]] = [
    ("beginner", "easy", 48),
    ("classic", "easy", 12),
    ("one_pass", "easy", 8),
    ("one_pass", "no_guess", 16),
    ("one_pass", "tricky", 16),
    ("hard", "easy", 8),
    ("hard", "no_guess", 16),
    ("hard", "tricky", 16),
]

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    began = process_time()
    return work(), process_time() - began


def percentile(seconds: list[float], percent: int) -> float:
    return sorted(seconds)[ceil(len(seconds) * percent / 100) - 1]


def peak_mebibytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def within(name: str, figure: float, target: float) -> bool:
    met = figure <= target
    print(f"{name}: {figure:.3g} (at most {target:g}){'' if met else ' MISSED'}")
    return met


def published(path: Path, *, shortest: bool) -> list[bool]:
    seconds, wrong, unsettled = [], 0, 0
    for entry in map(json.loads, path.read_text().splitlines()):
        game = Game.from_deck(entry["deck"].split(), PUBLISHED_RULES)
        solution, took = timed(partial(solve, game, shortest=shortest, budget=600))
        seconds.append(took)
        if not solution.proven:
            unsettled += 1
        elif shortest:
            wrong += (solution.moves and len(solution.moves)) != entry["shortest"]
        else:
            wrong += solution.winnable != entry["winnable"]
    print(f"{len(seconds)} decks, {unsettled} not proven")
    print(f"median {median(seconds):.3g} s, worst {max(seconds):.3g} s")
    met = [within("wrong", wrong, 0), within("peak MiB", peak_mebibytes(), 500)]
    met.append(within("mean s", mean(seconds), 0.75 if shortest else 0.14))
    if shortest:
        late = unsettled + sum(took > 10 for took in seconds)
        return [*met, within("% not proven in 10 s", 100 * late / len(seconds), 5)]
    return [*met, within("unknown", unsettled, 0), within("worst s", max(seconds), 15)]


def winnable(deals: int) -> list[bool]:
    met = []
    for rules in ALL_RULES:
        default = rules == Rules()
        work = partial(winnable_deal, rules, Random(str(rules)))
        runs = [timed(work) for _ in range(10 * deals if default else deals)]
        seconds = [took for _, took in runs]
        constructed = mean(deal.seed is None for (deal, _), _ in runs)
        name = f"{rules}: {constructed:.0%} constructed, mean {1000 * mean(seconds):.1f} ms, p99 ms"
        met.append(within(name, 1000 * percentile(seconds, 99), 50 if default else 1000))
    return met


def kinds(deals: int) -> list[bool]:
    """Which kind each rule set gets when it asks for Fair, and how soon."""
    met = []
    for rules in ALL_RULES:
        work = partial(find_deal, rules, "no_guess", Random(str(rules)))
        preset = rules in PRESETS.values()
        runs = [timed(work) for _ in range(20 * deals if preset else deals)]
        fair = mean(deal.kind == "no_guess" for deal, _ in runs)
        name = f"{rules}: {fair:.0%} fair, worst {max(took for _, took in runs):.2f} s, mean ms"
        target = 10 if rules == Rules() else 300 if preset else 3000
        met.append(within(name, 1000 * mean(took for _, took in runs), target))
    return met


async def rush(rooms: int) -> None:
    """How long the last of many rooms waits for its deal, by the wall clock."""
    tasks = Tasks()
    solver = Solver(Settings(), tasks)

    async def order_all(name: str, order: DealOrder) -> None:
        began = monotonic()
        deals: asyncio.Queue[Deal] = asyncio.Queue()
        for host in range(rooms):
            solver.find_deal(order, Requester(str(host)), deals.put_nowait)
        for _ in range(rooms):
            await deals.get()
        print(f"{name}: {1000 * (monotonic() - began):.0f} ms")

    await order_all("Fair, on a server that has just started", DealOrder(Rules()))
    await asyncio.sleep(10)
    await order_all("Fair, from stock", DealOrder(Rules()))
    await order_all("Easy, for practice", DealOrder(Rules(), "easy", reusable=True))
    await order_all("Fair under Hard, fresh", DealOrder(PRESETS["hard"]))
    await tasks.cancel_all()
    await solver.close()


def store() -> None:
    for preset, kind, count in STORED:
        rules, random = PRESETS[preset], Random(f"{preset} {kind}")
        found = iter(partial(find_deal, rules, kind, random), None)
        for deal in islice((deal for deal in found if deal.kind == kind), count):
            print(rules, kind, *deal.deck)


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the solver against its targets.")
    works = parser.add_subparsers(dest="work", required=True)
    for name in ("verdicts", "shortest"):
        works.add_parser(name).add_argument("decks", type=Path)
    works.add_parser("winnable").add_argument("--deals", type=int, default=100)
    works.add_parser("kinds").add_argument("--deals", type=int, default=5)
    works.add_parser("rush").add_argument("--rooms", type=int, default=100)
    works.add_parser("store")
    args = parser.parse_args()
    if args.work == "rush":
        asyncio.run(rush(args.rooms))
        return 0
    if args.work == "store":
        store()
        return 0
    if args.work in ("winnable", "kinds"):
        met = (winnable if args.work == "winnable" else kinds)(args.deals)
    else:
        met = published(args.decks, shortest=args.work == "shortest")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
