"""`pyramid-race deal`"""

import argparse
import textwrap
from random import SystemRandom

from pyramid_race.deals import Deal, clean_seed, random_deal, shuffle
from pyramid_race.game import Game
from pyramid_race.rules import Rules
from pyramid_race_cli import flags
from pyramid_race_cli.failures import Failure
from pyramid_race_cli.output import draw_game, print_json

SEED_BUDGET_SECONDS = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="TEXT", help="the deal that this text stands for")
    parser.add_argument(
        "--winnable", action="store_true", help="a deal that can be won, with moves that win it"
    )
    flags.add_rules(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules, moves = flags.read_rules(args), None
    if args.seed is not None:
        seed = clean_seed(args.seed)
        deal = Deal(shuffle(seed), seed)
        if args.winnable:
            moves = _winning_moves(deal, rules)
    elif args.winnable:
        from pyramid_race.winnable import winnable_deal

        deal, moves = winnable_deal(rules, SystemRandom())
    else:
        deal = random_deal(SystemRandom())
    if args.json:
        print_json({"seed": deal.seed, "deck": deal.deck} | ({"moves": moves} if moves else {}))
        return 0
    print(f"Seed: {deal.seed!r}" if deal.seed else "A constructed deck, with no seed")
    print(f"\n{draw_game(Game(deal.deck, rules))}")
    if moves:
        print(f"\nWon under {rules} in {len(moves)} moves:\n{textwrap.fill(' '.join(moves), 78)}")
    return 0


def _winning_moves(deal: Deal, rules: Rules) -> list[str]:
    from pyramid_race.solver import solve

    solution = solve(Game(deal.deck, rules), budget=SEED_BUDGET_SECONDS)
    if solution.moves is None:
        verdict = "cannot be won" if solution.winnable is False else "could not be decided in time"
        raise Failure(f"that seed's deal {verdict} under {rules}; leave out --seed to get another")
    return solution.moves
