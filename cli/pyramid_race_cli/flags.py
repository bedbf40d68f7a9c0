"""The groups of flags that several commands share."""

import argparse
import math
from typing import Any, get_args

from pyramid_race.deals import Deal, clean_seed, shuffle
from pyramid_race.protocol.invites import base_url, parse_invite
from pyramid_race.protocol.options import Changes, Options, Spectate, change_options
from pyramid_race.rules import CHOICES, Rules
from pyramid_race.scoring import RankBy
from pyramid_race.text import parse_deck
from pyramid_race_cli.failures import Unusable
from pyramid_race_cli.files import read_file

_RULE_HELP = {
    "goal": "relaxed: clear the pyramid (default); strict: all 52 cards",
    "turn": "cards that one draw turns (default: 1)",
    "stock": "closed: only the waste's top plays; pair: it may pair with the card under it; "
    "open: the stock's top plays too (default: closed, or pair under strict)",
    "redeals": "times that the waste may become the stock again (default: 2)",
}


def seconds(text: str) -> int | float:
    try:
        amount = float(text)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
    return int(amount) if amount.is_integer() and amount < 2**53 else amount


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_rules(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rules")
    for name, choices in CHOICES.items():
        group.add_argument(
            f"--{name}",
            type=type(choices[0]),
            choices=choices,
            default=argparse.SUPPRESS,
            help=_RULE_HELP[name],
        )


def read_rules(args: argparse.Namespace) -> Rules:
    return Rules(**{name: getattr(args, name) for name in CHOICES if name in args})


def add_deal(parser: argparse.ArgumentParser, *, required: bool) -> "argparse._ActionsContainer":
    """Returns the group, for a command with a third way to name deals."""
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--seed", metavar="TEXT", help="the deal that this text stands for")
    group.add_argument("--deck", metavar="FILE", help="52 cards; - reads standard input")
    return group


def read_deal(args: argparse.Namespace) -> Deal | None:
    if args.seed is not None:
        seed = clean_seed(args.seed)
        return Deal(shuffle(seed), seed)
    if args.deck == "-" == getattr(args, "moves", None):
        raise Unusable("the deck and the moves cannot both come from standard input")
    return None if args.deck is None else Deal(read_file(args.deck, parse_deck))


def add_lobby(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_deal(parser, required=False)
    group = parser.add_argument_group("a new lobby", argument_default=argparse.SUPPRESS)
    switch = argparse.BooleanOptionalAction
    add = group.add_argument
    add("--players", type=int, metavar="N", help="seats, 1 to 100 (default: 8)")
    add("--time-limit", type=seconds, metavar="SECONDS", help="for each race (default: 300)")
    add("--countdown", type=seconds, metavar="SECONDS", help="before the start (default: 3)")
    add(
        "--finish-window",
        type=lambda text: None if text == "off" else seconds(text),
        metavar="SECONDS",
        help="what the others get once a person has won, or off (default)",
    )
    add("--rank-by", choices=get_args(RankBy), help="what decides equal cards (default: time)")
    add("--undo", action=switch, help="let racers take moves back (default: no)")
    add("--spectate", choices=get_args(Spectate), help="which cards spectators see (default: open)")
    add("--winnable", action=switch, help="deal only what is proven winnable (default: yes)")
    add("--rounds", type=int, metavar="N", help="races in a series, 1 to 20 (default: 1)")
    add("--credit", action=switch, help="credit racers for network delay (default: no)")
    add("--public", action=switch, help="list the lobby for anyone to join (default: no)")


def read_lobby(args: argparse.Namespace, deal: Deal | None) -> dict[str, Any]:
    """The lobby options that were given, as `Client.create` takes them. Raises Denied."""
    given = {name: getattr(args, name) for name in Options.__struct_fields__ if name in args}
    if deal:
        given |= {"seed": deal.seed} if deal.seed else {"deck": " ".join(deal.deck)}
    change_options(Options(), Changes(**given))
    return given


def add_invite(parser: argparse.ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "invite",
        nargs=None if required else "?",
        metavar="INVITE",
        help="a link, http://HOST:PORT/r/CODE, or a bare CODE with --server",
    )
    parser.add_argument("--server", metavar="URL", help="the server's address")


def read_invite(args: argparse.Namespace) -> tuple[str | None, str | None]:
    """The server's base URL and the room's code, as far as they were given."""
    if args.invite is not None:
        return parse_invite(args.invite, args.server)
    return (None if args.server is None else base_url(args.server)), None
