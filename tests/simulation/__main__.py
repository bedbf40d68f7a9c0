"""Runs simulated races until enough are over or a promise is broken. See docs/simulation.md."""

import argparse
import sys
import time
from collections import Counter
from itertools import count

from tests.simulation.timeline import Violation
from tests.simulation.world import World

REPORT_EVERY = 1000


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument(
        "--races", type=int, default=0, help="go on until so many are over (default: one seed)"
    )
    parser.add_argument("--trace", action="store_true", help="print every frame, event and fault")
    options = parser.parse_args(arguments)
    seen, races, steps, began = Counter(), 0, 0, time.process_time()
    for seed in count(options.seed):
        try:
            world = World(seed, tracing=options.trace).run()
        except Violation as violation:
            print(f"seed {seed} broke a promise, {violation}", file=sys.stderr)
            print(f"see it again: {parser.prog} --seed {seed} --trace", file=sys.stderr)
            return 1
        seen += world.seen
        races, steps = races + world.races, steps + world.timeline.steps
        summary = (
            f"seeds {options.seed} to {seed}: {races:,} races, "
            f"{seen['race: with a whole game']:,} with a whole game, {steps:,} steps, "
            f"no violation, {time.process_time() - began:.0f} s of CPU"
        )
        if races >= options.races:
            break
        if races % REPORT_EVERY < world.races:
            print(summary, flush=True)
    rule_sets = [name for name in seen if name.startswith("rules: ")]
    for name in sorted(seen.keys() - rule_sets):
        print(f"{seen[name]:12,}  {name}")
    print(f"{len(rule_sets):12}  rule sets\n{summary}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
