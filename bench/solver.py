"""Times the solver against its targets, in CPU time on one core. Exits with 1 if one is missed.

    python bench/solver.py verdicts PUBLISHED_DECKS
    python bench/solver.py shortest PUBLISHED_DECKS
    python bench/solver.py winnable

docs/solver.md describes the file of decks, and holds the figures.
"""

import argparse
import json
import resource
import sys
from collections.abc import Callable
from functools import partial
from math import ceil
from pathlib import Path
from random import Random
from statistics import mean, median
from time import process_time
from typing import TypeVar

from pyramid_race import ALL_RULES, Game, Rules
from pyramid_race.solver import solve
from pyramid_race.winnable import winnable_deal

PUBLISHED_RULES = Rules("relaxed", 1, "open", 2)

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


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the solver against its targets.")
    works = parser.add_subparsers(dest="work", required=True)
    for name in ("verdicts", "shortest"):
        works.add_parser(name).add_argument("decks", type=Path)
    works.add_parser("winnable").add_argument("--deals", type=int, default=100)
    args = parser.parse_args()
    if args.work == "winnable":
        met = winnable(args.deals)
    else:
        met = published(args.decks, shortest=args.work == "shortest")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
