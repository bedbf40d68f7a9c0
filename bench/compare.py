"""This server, Colyseus and a bare relay under the same loads: python bench/compare.py

Each round gives every server a turn, in a new process. A ratio is taken within its round. Shown
is the median of the rounds, and in brackets the least and the most.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import asdict

from measuring import Measurement, measure
from reporting import markdown, spread
from servers import BARE, COLYSEUS, CONTENDERS, HERE, LEAN, OURS, pin_load, running

from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_client.load.driver import Shape

LOADS = {
    "race": Shape(1000, 4),
    "crowd": Shape(1, 8, spectators=2000, pace=0.5),
    "idle": Shape(2500, 4, pace=0),
    "few": Shape(100, 4),
    "tens": Shape(100, 10),
    "hundreds": Shape(10, 100),
    "brief-hundreds": Shape(10, 100, brief=True),
    "thousand": Shape(1, 1000, brief=True),
}
# The other loads compare this server with itself.
RIVALS = {"race": (COLYSEUS, LEAN, BARE), "crowd": (COLYSEUS, BARE), "idle": (COLYSEUS, BARE)}
SCALING = (
    ("race", "few"),
    ("hundreds", "tens"),
    ("thousand", "hundreds"),
    ("thousand", "brief-hundreds"),
)
FIGURES = {
    "cpu_us_a_move": "CPU a move, µs",
    "core_percent": "Share of the core, %",
    "p50_ms": "Move to answer, median, ms",
    "p99_ms": "Move to answer, 99th percentile, ms",
    "commit_ms": "One commit, mean, ms",
    "spectator_max_ms": "Spectator furthest behind, ms",
    "kib_a_connection": "Memory a connection, KiB",
    "total_mib": "Memory in all, MiB",
    "moves_a_second": "Moves a second",
    "races": "Races finished",
    "errors": "Errors",
    "load_core_percent": "Load generator's share of its core, %",
}
WITH_RATIOS = ("cpu_us_a_move", "kib_a_connection")

Rounds = dict[str, list[Measurement]]  # by server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--loads", nargs="+", choices=LOADS, default=list(LOADS), help="(default: all)")
    add("--servers", nargs="+", choices=CONTENDERS, default=CONTENDERS, help="(default: all)")
    add("--rounds", type=int, default=3, help="(default: 3)")
    add("--seconds", type=float, default=8, help="of each measurement (default: 8)")
    add("--node", default="node", help="Node 22 or later (default: the one on PATH)")
    args = parser.parse_args()
    if {COLYSEUS, LEAN} & set(args.servers):
        check_colyseus(args.node)
    pin_load()
    results = run_at_capacity(run_rounds(args))
    for load, rounds in results.items():
        print(f"\n{describe(LOADS[load])}\n\n{table(rounds)}")
    for large, small in SCALING:
        if OURS in results.get(large, ()) and OURS in results.get(small, ()):
            ratio = ratios(results[large][OURS], results[small][OURS], "cpu_us_a_move")
            print(
                f"\nCPU a move, {describe(LOADS[large])} against {describe(LOADS[small])}: {ratio}"
            )


def check_colyseus(node: str) -> None:
    version = (
        subprocess.check_output([node, "--version"], text=True) if shutil.which(node) else "v0"
    )
    if int(version[1:].partition(".")[0]) < 22:
        sys.exit("Colyseus needs Node 22 or later: put it on PATH, or name it with --node")
    if not (HERE / "colyseus/node_modules").exists():
        sys.exit(f"install Colyseus first: npm ci --prefix {HERE / 'colyseus'}")


async def run_rounds(args: argparse.Namespace) -> dict[str, Rounds]:
    results: defaultdict[str, Rounds] = defaultdict(dict)
    for number in range(args.rounds):
        for load in args.loads:
            names = [name for name in (OURS, *RIVALS.get(load, ())) if name in args.servers]
            for name in reversed(names) if number % 2 else names:
                async with running(name, node=args.node) as server:
                    found = await measure(server, LOADS[load], args.seconds)
                results[load].setdefault(name, []).append(found)
                figures = {key: round(value, 2) for key, value in asdict(found).items()}
                print(json.dumps({"load": load, "server": name, **figures}), file=sys.stderr)
    return results


def describe(shape: Shape) -> str:
    rooms = f"{shape.rooms:,} room{'s' * (shape.rooms > 1)} of {shape.players}"
    crowd = f" with {shape.spectators:,} spectators" if shape.spectators else ""
    return rooms + crowd + ", brief" * shape.brief + ("" if shape.pace else ", idle")


def table(rounds: Rounds) -> str:
    lines = []
    for figure, label in FIGURES.items():
        columns = [[getattr(each, figure) for each in found] for found in rounds.values()]
        if figure == "errors":
            lines.append([label, *(str(sum(column)) for column in columns)])
        elif any(map(any, columns)):
            lines.append([label, *(spread(column) if any(column) else "" for column in columns)])
            if figure in WITH_RATIOS and OURS in rounds and len(rounds) > 1:
                against = [ratios(rounds[OURS], found, figure) for found in rounds.values()]
                lines.append([f"{OURS} against it", "", *against[1:]])
    return markdown(["", *rounds], lines)


def ratios(these: list[Measurement], those: list[Measurement], figure: str) -> str:
    pairs = zip(these, those, strict=True)
    return spread([getattr(one, figure) / getattr(other, figure) for one, other in pairs], "×")


if __name__ == "__main__":
    main()
