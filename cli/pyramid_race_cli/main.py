"""Picks the subcommand, and turns what goes wrong into a plain line and an exit status."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import printable
from pyramid_race.text import BadText
from pyramid_race_cli.failures import Failure, Unusable

# Each is a module with `add_arguments(parser)` and `run(args) -> int`. Only the chosen one is
# imported, which keeps the small commands quick.
COMMANDS = {
    "play": "race in the terminal",
    "serve": "run a server",
    "watch": "watch a room",
    "bot": "have a program play a race",
    "deal": "show a deal",
    "check": "play moves offline and show where they lead",
    "solve": "find out whether a deal can be won, and how",
    "replay": "step through a finished race",
    "verify": "recompute a finished race from its record",
    "bench": "load your own server with races",
    "admin": "list and close rooms, and ban players",
    "backup": "copy a server's database, also while it runs",
    "restore": "put a backup in place",
}
_UNUSABLE_CODES = (Code.BAD_NAME, Code.BAD_OPTION, Code.INVALID)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Unusable(f"{message} (see {self.prog} --help)")


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or pipe in a code page that lacks most names' letters.
            redirected = sys.platform == "win32" and not stream.isatty()
            # A console may lack the suit symbols.
            stream.reconfigure(encoding="utf-8" if redirected else None, errors="replace")
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has had enough, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (Unusable, BadText) as error:
        return _complain(error, 2)
    except Denied as error:
        return _complain(error, 2 if error.code in _UNUSABLE_CODES else 1)
    except (Failure, OSError) as error:
        return _complain(error, 1)


def _run(argv: list[str]) -> int:
    parser = _Parser(prog="pyramid-race", description="Race friends at Pyramid Solitaire.")
    parser.add_argument("--version", action="store_true", help="show the version")
    choices = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = choices.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if argv[:1] == [name]:
            module = import_module(f"pyramid_race_cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    if args.version:
        print(f"pyramid-race {import_module('importlib.metadata').version('pyramid-race')}")
    elif args.command is None:
        parser.print_help()
    else:
        return int(args.run(args))
    return 0


def _complain(error: Exception, status: int) -> int:
    print(f"pyramid-race: {printable(str(error))}", file=sys.stderr)
    return status
