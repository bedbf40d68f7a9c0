"""What the commands that fill the terminal share."""

import argparse
import asyncio
import os
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from pyramid_race.record import Record
from pyramid_race_cli.failures import Failure, Unusable
from pyramid_race_cli.records import load_record
from pyramid_race_client.terminal.language import Words, detect_language, languages

if TYPE_CHECKING:
    from pyramid_race_client.terminal.shell import Shell


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=languages(), help="the language (default: by locale)")


def read_words(args: argparse.Namespace) -> Words:
    return Words(args.lang or detect_language())


def take_terminal() -> bool:
    """Whether there is a screen and a keyboard. After piped input, keys come from the tty."""
    if not (sys.stdout.isatty() and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        return False
    if not os.isatty(0):
        with suppress(OSError), open("/dev/tty", "rb") as keyboard:
            os.dup2(keyboard.fileno(), 0)
    return os.isatty(0)


async def show(shell: "Shell") -> int:
    """Runs until the user quits. Told to end, it gives the terminal back, and keeps the seat."""
    with suppress(NotImplementedError):  # Windows has no such signal
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, shell.exit)
    await shell.run_async()
    return shell.return_code or 0


def fetch_record(url: str) -> Record:
    """Raises LookupError, as the terminal client expects."""
    try:
        return load_record(url)
    except (Failure, Unusable) as error:
        raise LookupError(str(error)) from None
