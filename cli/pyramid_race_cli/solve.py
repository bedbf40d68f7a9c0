"""`pyramid-race solve`"""

import argparse
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import NamedTuple

from pyramid_race.cards import Deck
from pyramid_race.game import Game
from pyramid_race.solver import DEFAULT_BUDGET, Solution, needs_no_guess, solve
from pyramid_race_cli import flags
from pyramid_race_cli.output import draw_game, print_json

_GRADES = {
    True: "it needs no guess",
    False: "careful play can lose it",
    None: "the budget ran out before it was graded",
}


class _Answer(NamedTuple):
    solution: Solution
    no_guess: bool | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    deal = flags.add_deal(parser, required=True)
    deal.add_argument("--decks", metavar="FILE", help="one deck a line; - reads standard input")
    parser.add_argument("--shortest", action="store_true", help="look for the fewest moves")
    parser.add_argument("--grade", action="store_true", help="say whether it needs no guess")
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
    decks = [deal.deck] if deal else flags.read_decks(args)

    def solved(deck: Deck) -> _Answer:
        game, began = Game(deck, rules), monotonic()
        solution = solve(game, budget=args.budget, shortest=args.shortest)
        if not args.grade or solution.winnable is False:
            return _Answer(solution, False)
        # A search for the shortest win may use all of the budget, and a proof needs little.
        budget = max(args.budget - (monotonic() - began), args.budget / 10)
        return _Answer(solution, needs_no_guess(game, budget=budget))

    if args.json:
        for solution, no_guess in map(solved, decks):
            answer: dict[str, object] = {"winnable": solution.winnable, "moves": solution.moves}
            if args.shortest:
                answer["proven"] = solution.proven
            if args.grade:
                answer["no_guess"] = no_guess
            print_json(answer)
    elif deal:
        print(f"{draw_game(Game(deal.deck, rules))}\n", flush=True)
        found = solved(deal.deck)
        print(f"Under {rules}: {_describe(found, args)}.")
        if found.solution.moves:
            print(textwrap.fill(" ".join(found.solution.moves), 78))
    else:
        _print_verdicts(map(solved, _with_progress(decks)), args)
    return 0


def _print_verdicts(answers: Iterable[_Answer], args: argparse.Namespace) -> None:
    tally: Counter[bool | None] = Counter()
    fair = 0
    for number, answer in enumerate(answers, 1):
        tally[answer.solution.winnable] += 1
        fair += bool(answer.no_guess)
        print(f"Deck {number}: {_describe(answer, args)}", flush=True)
    print(f"\n{tally[True]} winnable, {tally[False]} not winnable, {tally[None]} unknown.")
    if args.grade:
        print(f"{fair} can be won with no guess.")
    if tally[True]:
        print("--json gives the winning moves.")


def _describe(answer: _Answer, args: argparse.Namespace) -> str:
    verdict = _verdict(answer.solution, args.shortest)
    if args.grade and answer.solution.winnable:
        return f"{verdict}; {_GRADES[answer.no_guess]}"
    return verdict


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
