"""Reading the files that people name, and finding the folder for what we keep."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pyramid_race.text import BadText
from pyramid_race_cli.failures import Unusable

MAX_TEXT_BYTES = 1 << 20

_Content = TypeVar("_Content")


def read_file(
    name: str, parse: Callable[[bytes], _Content], limit: int = MAX_TEXT_BYTES
) -> _Content:
    """A file's content, or standard input's for `-`. Raises Unusable, naming the file."""
    label = "standard input" if name == "-" else name
    try:
        with open(_standard_input() if name == "-" else name, "rb", closefd=name != "-") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise Unusable(f"cannot read {label}: {error.strerror}") from None
    if len(data) > limit:
        raise Unusable(f"{label} is larger than {limit >> 20} MiB")
    try:
        return parse(data)
    except BadText as error:
        raise Unusable(f"{label}: {error}") from None


def _standard_input() -> int:
    if sys.stdin is None:
        raise Unusable("cannot read standard input: it is closed")
    return sys.stdin.fileno()


def data_folder() -> Path:
    """Where the default database and saved identities lie."""
    if chosen := os.environ.get("PYRAMID_RACE_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("pyramid-race", appauthor=False)


def default_database() -> str:
    return os.environ.get("PYRAMID_RACE_DATABASE") or str(data_folder() / "pyramid-race.db")
