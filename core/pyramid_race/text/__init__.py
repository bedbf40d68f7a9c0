"""Reading cards, decks and moves as people type and save them."""

from pyramid_race.text.decks import (
    StockTop,
    WrittenDeck,
    parse_deck,
    parse_decks,
    read_deck,
    read_decks,
)
from pyramid_race.text.files import decode_text
from pyramid_race.text.moves import parse_moves
from pyramid_race.text.notation import (
    POSSIBLE_MOVES,
    BadText,
    check_deck,
    parse_card,
    parse_move,
    quote,
)

__all__ = [
    "POSSIBLE_MOVES",
    "BadText",
    "StockTop",
    "WrittenDeck",
    "check_deck",
    "decode_text",
    "parse_card",
    "parse_deck",
    "parse_decks",
    "parse_move",
    "parse_moves",
    "quote",
    "read_deck",
    "read_decks",
]
