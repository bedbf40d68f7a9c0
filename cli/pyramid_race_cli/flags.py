"""The groups of flags that several commands share."""

import argparse
import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from pyramid_race import text as readers
from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, clean_seed, shuffle
from pyramid_race.declared import Option
from pyramid_race.protocol.invites import base_url, parse_invite
from pyramid_race.protocol.options import OPTIONS, Changes, Options, change_options
from pyramid_race.rules import CHOICES, Rules
from pyramid_race_cli.failures import Unusable
from pyramid_race_cli.files import read_file

MAX_DECKS_BYTES = 16 << 20  # about 100,000 decks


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


def _add_option(
    group: "argparse._ActionsContainer", name: str, default_text: str | None = None
) -> None:
    """The flag for a rule or lobby option. It is absent from the arguments unless it is given."""
    option = OPTIONS[name]
    details: dict[str, Any]
    match option.kind:
        case "switch":
            details = {"action": argparse.BooleanOptionalAction}
        case "choice":
            details = {"type": type(option.default), "choices": option.choices}
        case "count":
            details = {"type": int, "metavar": "N"}
        case "seconds":
            details = {"type": seconds, "metavar": "SECONDS"}
    if option.can_be_off:
        details["type"] = _or_off(details["type"])
    flag = f"--{name.replace('_', '-')}"
    group.add_argument(flag, default=argparse.SUPPRESS, help=_help(option, default_text), **details)


def _or_off(parse: Callable[[str], object]) -> Callable[[str], object]:
    def number(text: str) -> object:
        return None if text == "off" else parse(text)

    return number


def _help(option: Option, default_text: str | None) -> str:
    text, default = option.help, option.default
    if option.range:
        text += f", {option.range[0]} to {option.range[1]}"
    if option.can_be_off:
        text += ", or off"
    if option.kind == "switch":
        default = "yes" if default else "no"
    shown = default_text or option.default_text or ("off" if default is None else default)
    return f"{text} (default: {shown})"


def add_rules(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rules")
    for name in CHOICES:
        _add_option(group, name)


def read_rules(args: argparse.Namespace) -> Rules:
    return Rules(**{name: getattr(args, name) for name in CHOICES if name in args})


def add_deal(parser: argparse.ArgumentParser, *, required: bool) -> "argparse._ActionsContainer":
    """Returns the group, for a command with a third way to name deals."""
    parser.add_argument(
        "--stock-top",
        choices=get_args(readers.StockTop),
        default="first",
        help="where a deck file lists the stock's top card (default: first)",
    )
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--seed", metavar="TEXT", help="the deal that this text stands for")
    group.add_argument("--deck", metavar="FILE", help="52 cards; - reads standard input")
    return group


def read_deal(args: argparse.Namespace) -> Deal | None:
    if args.seed is not None:
        if args.stock_top != "first":
            raise Unusable("--stock-top is for a deck file, not for a seed")
        seed = clean_seed(args.seed)
        return Deal(shuffle(seed), seed)
    if args.deck == "-" == getattr(args, "moves", None):
        raise Unusable("the deck and the moves cannot both come from standard input")
    if args.deck is None:
        return None
    written = read_file(args.deck, partial(readers.read_deck, stock_top=args.stock_top))
    _note_suits(args, [written])
    return Deal(written.deck)


def read_decks(args: argparse.Namespace) -> list[Deck]:
    """Those in the file that `--decks` names."""
    read = partial(readers.read_decks, stock_top=args.stock_top)
    decks = read_file(args.decks, read, MAX_DECKS_BYTES)
    _note_suits(args, decks)
    return [written.deck for written in decks]


def _note_suits(args: argparse.Namespace, decks: list[readers.WrittenDeck]) -> None:
    if any(written.ranks_only for written in decks):
        print(
            "The file has ranks only, so each rank's suits are given in order: c, d, h, s.",
            file=sys.stderr if getattr(args, "json", False) else sys.stdout,
        )


def add_lobby(parser: argparse.ArgumentParser, **default_texts: str) -> None:
    """`default_texts` are for the help of a command that has defaults of its own."""
    add_rules(parser)
    add_deal(parser, required=False)
    group = parser.add_argument_group("a new lobby")
    for name in OPTIONS:
        if name not in CHOICES:
            _add_option(group, name, default_texts.get(name))


def read_lobby(args: argparse.Namespace, deal: Deal | None) -> dict[str, Any]:
    """The lobby options that were given, as `Client.create` takes them. Raises Denied."""
    given = {name: getattr(args, name) for name in OPTIONS if name in args}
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
