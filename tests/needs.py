"""What a test may lack on a user's machine, but never in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def lacking(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def need_program(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return lacking(f"{names[0]} is not installed")


def need_published_decks():
    """Mitchell Chung's solved decks, which are not part of this repository."""
    default = ROOT.parent / "shared/data/published-decks.jsonl"
    path = Path(os.environ.get("PUBLISHED_DECKS", default))
    if not path.exists():
        lacking("the published decks are not here; set PUBLISHED_DECKS to their file")
    return path
