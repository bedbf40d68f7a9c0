"""`pyramid-race check`"""

import argparse

from pyramid_race.game import Game
from pyramid_race.refusals import IllegalMove, Refusal
from pyramid_race.text import parse_moves
from pyramid_race_cli import flags
from pyramid_race_cli.failures import Failure
from pyramid_race_cli.files import read_file
from pyramid_race_cli.output import draw_game, print_json

_HINTS = {Refusal.UNDO_OFF: " (--undo allows it)", Refusal.RETRY_OFF: " (--retry allows it)"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_deal(parser, required=True)
    parser.add_argument("--moves", required=True, metavar="FILE", help="- reads standard input")
    parser.add_argument("--undo", action="store_true", help="allow undo among the moves")
    parser.add_argument("--retry", action="store_true", help="allow restart among the moves")
    flags.add_rules(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    deal = flags.read_deal(args)
    assert deal
    game = Game(deal.deck, flags.read_rules(args), args.undo, retry=args.retry)
    for number, move in enumerate(read_file(args.moves, parse_moves), 1):
        try:
            game = game.play(move)
        except IllegalMove as illegal:
            hint = _HINTS.get(illegal.reason, "")
            raise Failure(f"move {number}, {move}, is illegal: {illegal}{hint}") from None
    if args.json:
        figures = ("status", "cleared", "penalty", "stock_left", "moves")
        print_json({name: getattr(game, name) for name in figures} | {"legal": game.legal_moves()})
        return 0
    print(f"{draw_game(game)}\n")
    print(
        f"{game.status.capitalize()}. Moves: {game.moves}, cleared: {game.cleared}, "
        f"penalty: {game.penalty}, stock + waste: {game.stock_left}, "
        f"redeals left: {game.redeals_left}"
    )
    if legal := game.legal_moves():
        print(f"Legal now: {' '.join(legal)}")
    return 0
