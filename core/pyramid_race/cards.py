"""Cards and moves. Both are plain text, exactly as they travel and are stored."""

from typing import TypeAlias

Card: TypeAlias = str
"""A rank and a suit, such as ``"Qs"``."""

Deck: TypeAlias = tuple[Card, ...]
"""52 cards: the pyramid from its apex, row by row, then the stock from its top."""

Move: TypeAlias = str
"""``draw``, ``redeal``, ``undo``, ``restart``, a king (``Kh``) or a pair (``Qs+Ah``)."""

RANKS = "A23456789TJQK"
SUITS = "cdhs"
SUIT_SYMBOLS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
CARDS: Deck = tuple(rank + suit for rank in RANKS for suit in SUITS)

HIDDEN: Card = "??"
"""Stands for a card that the viewer has not seen."""

VALUES: dict[Card, int] = {card: RANKS.index(card[0]) + 1 for card in CARDS} | {HIDDEN: 0}

DRAW: Move = "draw"
REDEAL: Move = "redeal"
UNDO: Move = "undo"
RESTART: Move = "restart"


def value(card: Card) -> int:
    """What a card counts: 1 for an ace up to 13 for a king, and 0 for a hidden card."""
    return VALUES[card]


def pair(one: Card, other: Card) -> Move:
    """The move that removes two cards, written higher card first."""
    return f"{one}+{other}" if VALUES[one] >= VALUES[other] else f"{other}+{one}"
