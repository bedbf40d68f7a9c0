"""`pyramid-race deal`"""

import argparse
import textwrap
from random import SystemRandom
from typing import get_args

from pyramid_race.deals import Deal, DealKind, clean_seed, random_deal, shuffle
from pyramid_race.game import Game
from pyramid_race.rules import Rules
from pyramid_race_cli import flags
from pyramid_race_cli.failures import Failure, Unusable
from pyramid_race_cli.output import draw_game, print_json

SEED_BUDGET_SECONDS = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="TEXT", help="the deal that this text stands for")
    parser.add_argument(
        "--winnable", action="store_true", help="a deal that can be won, with moves that win it"
    )
    parser.add_argument(
        "--deals",
        choices=get_args(DealKind),
        metavar="KIND",
        help="a fresh deal of this kind, with moves that win it: easy, no_guess (Fair), tricky, "
        "winnable or any",
    )
    parser.add_argument("--count", type=_count, default=1, metavar="N", help="this many deals")
    flags.add_rules(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules = flags.read_rules(args)
    if args.seed is not None and (args.deals or args.count > 1):
        raise Unusable(
            "a seed stands for one deal, so it cannot go with --deals or --count; "
            "solve --grade says whether that deal needs a guess"
        )
    for number in range(args.count):
        deal, moves = _find(args, rules)
        if args.json:
            answer = {"seed": deal.seed, "deck": deal.deck}
            if args.deals:
                print_json(answer | {"moves": moves, "deals": deal.kind})
            else:
                print_json(answer | ({"moves": moves} if moves else {}))
            continue
        if number:
            print()
        print(f"Seed: {deal.seed!r}" if deal.seed else "A constructed deck, with no seed")
        if deal.kind:
            missed = args.deals not in (deal.kind, "any")
            print(f"Kind: {deal.kind}" + missed * f", as no {args.deals} deal was found")
        print(f"\n{draw_game(Game(deal.deck, rules))}")
        if moves:
            line = textwrap.fill(" ".join(moves), 78)
            print(f"\nWon under {rules} in {len(moves)} moves:\n{line}")
    return 0


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 up")
    return int(text)


def _find(args: argparse.Namespace, rules: Rules) -> tuple[Deal, list[str] | None]:
    if args.seed is not None:
        seed = clean_seed(args.seed)
        deal = Deal(shuffle(seed), seed)
        return deal, _winning_moves(deal, rules) if args.winnable else None
    if args.deals:
        from pyramid_race.dealing import find_deal
        from pyramid_race.solver import solve

        kind: DealKind = "winnable" if args.winnable and args.deals == "any" else args.deals
        deal = find_deal(rules, kind, SystemRandom())
        return deal, solve(Game(deal.deck, rules), budget=SEED_BUDGET_SECONDS).moves
    if args.winnable:
        from pyramid_race.winnable import winnable_deal

        return winnable_deal(rules, SystemRandom())
    return random_deal(SystemRandom()), None


def _winning_moves(deal: Deal, rules: Rules) -> list[str]:
    from pyramid_race.solver import solve

    solution = solve(Game(deal.deck, rules), budget=SEED_BUDGET_SECONDS)
    if solution.moves is None:
        verdict = "cannot be won" if solution.winnable is False else "could not be decided in time"
        raise Failure(f"that seed's deal {verdict} under {rules}; leave out --seed to get another")
    return solution.moves
