"""Reading a file of moves, in the game's notation or in words."""

import re

from pyramid_race.cards import REDEAL, VALUES, Card, Move
from pyramid_race.text.files import as_text, json_lists, numbered_lines, words_of
from pyramid_race.text.notation import BadText, card_or_none, fold, parse_move

_NUMBERING = re.compile(r"^\d+[.):](?!\S)")
_AND = re.compile(r"(?<=\s)(?:and|with|&)(?=\s)", re.IGNORECASE)
_REMOVE = ("remove", "pair", "match")
_REDEAL = ("recycle", "re-deal")


def parse_moves(text: str | bytes) -> list[Move]:
    """The moves in a file. Raises BadText, naming the first that is no move."""
    text = as_text(text)
    match json_lists(text, "moves"):
        case None:
            lines = [(number, _in_notation(line)) for number, line in numbered_lines(text)]
        case [words]:
            lines = [(1, words)]
        case games:
            raise BadText(f"it holds the moves of {len(games)} games, not of one")
    moves: list[Move] = []
    for number, words in lines:
        for word in words:
            try:
                moves.append(parse_move("+".join(_card(part) or part for part in word.split("+"))))
            except BadText as error:
                raise BadText(f"move {len(moves) + 1} (line {number}): {error}") from None
    return moves


def _in_notation(line: str) -> list[str]:
    """`3. Remove Jc and 2c.` becomes `Jc+2c`. What is not understood is left as it is."""
    words = words_of(_AND.sub("+", _NUMBERING.sub("", line).removesuffix(".")))
    moves: list[str] = []
    awaits_partner = False
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        card = _card(word)
        if card and awaits_partner:
            moves[-1] += f"+{word}"
        elif not (fold(word) in _REMOVE and after):
            moves.append(REDEAL if fold(word) in _REDEAL else word)
        awaits_partner = fold(before) in _REMOVE and card is not None and VALUES[card] != 13
    return moves


def _card(word: str) -> Card | None:
    """With its suit last or first."""
    word = fold(word)
    return card_or_none(word) or card_or_none(word[1:] + word[:1])
