"""`pyramid-race solve`"""

import argparse
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from pyramid_race.cards import Deck
from pyramid_race.game import Game
from pyramid_race.solver import DEFAULT_BUDGET, Solution, solve
from pyramid_race.text import parse_decks
from pyramid_race_cli import flags
from pyramid_race_cli.files import read_file
from pyramid_race_cli.output import draw_game, print_json

MAX_DECKS_BYTES = 16 << 20  # about 100,000 decks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    deal = flags.add_deal(parser, required=True)
    deal.add_argument("--decks", metavar="FILE", help="one deck a line; - reads standard input")
    parser.add_argument("--shortest", action="store_true", help="look for the fewest moves")
    parser.add_argument(
        "--budget",
        type=flags.seconds,
        default=DEFAULT_BUDGET,
        metavar="SECONDS",
        help=f"the longest search for each deal (default: {DEFAULT_BUDGET:g})",
    )
    flags.add_rules(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules, deal = flags.read_rules(args), flags.read_deal(args)
    decks = [deal.deck] if deal else read_file(args.decks, parse_decks, MAX_DECKS_BYTES)

    def solved(deck: Deck) -> Solution:
        return solve(Game(deck, rules), budget=args.budget, shortest=args.shortest)

    if args.json:
        for solution in map(solved, decks):
            answer = {"winnable": solution.winnable, "moves": solution.moves}
            print_json(answer | {"proven": solution.proven} if args.shortest else answer)
    elif deal:
        print(f"{draw_game(Game(deal.deck, rules))}\n", flush=True)
        solution = solved(deal.deck)
        print(f"Under {rules}: {_verdict(solution, args.shortest)}.")
        if solution.moves:
            print(textwrap.fill(" ".join(solution.moves), 78))
    else:
        _print_verdicts(map(solved, _with_progress(decks)), args.shortest)
    return 0


def _print_verdicts(solutions: Iterable[Solution], shortest: bool) -> None:
    tally: Counter[bool | None] = Counter()
    for number, solution in enumerate(solutions, 1):
        tally[solution.winnable] += 1
        print(f"Deck {number}: {_verdict(solution, shortest)}", flush=True)
    print(f"\n{tally[True]} winnable, {tally[False]} not winnable, {tally[None]} unknown.")
    if tally[True]:
        print("--json gives the winning moves.")


def _verdict(solution: Solution, shortest: bool) -> str:
    if solution.winnable is None:
        return "unknown, because the budget of time or memory ran out"
    if solution.moves is None:
        return "not winnable"
    won = f"winnable in {len(solution.moves)} moves"
    if not shortest:
        return won
    return f"{won}, and no fewer" if solution.proven else f"{won}, perhaps fewer (budget ran out)"


def _with_progress(decks: list[Deck]) -> Iterator[Deck]:
    if not sys.stderr.isatty():
        yield from decks
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # or verdicts meant for a file would go to the screen
    ) as progress:
        yield from progress.track(decks, description="Solving")
