"""Printing for scripts and for people."""

import os
import sys
from collections.abc import Iterable

import msgspec

from pyramid_race.cards import SUIT_SYMBOLS, Card
from pyramid_race.game import Game
from pyramid_race.layout import ROW_PLACES


def print_json(value: object) -> None:
    """One line, in UTF-8 whatever the console's encoding, flushed at once."""
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def draw_game(game: Game) -> str:
    """The pyramid, stock and waste, all face up."""
    pyramid = game.pyramid
    lines = [
        "  " * (len(ROW_PLACES) - len(row)) + "  ".join(_face(pyramid[place]) for place in row)
        for row in ROW_PLACES
    ]
    lines += ["", f"Stock, top first: {_faces(game.stock)}"]
    if game.moves:
        lines.append(f"Waste, top first: {_faces(reversed(game.waste))}")
    return "\n".join(lines)


def _faces(cards: Iterable[Card]) -> str:
    return " ".join(map(_face, cards)) or "empty"


def _face(card: Card | None) -> str:
    if card is None:
        return " ."
    if not sys.stdout.encoding.lower().startswith("utf"):
        return card
    face = card[0] + SUIT_SYMBOLS[card[1]]
    coloured = card[1] in "dh" and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[31m{face}\x1b[0m" if coloured else face
