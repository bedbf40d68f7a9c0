"""Telling the cards in a deck file from its titles, labels and notes."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.cards import CARDS, RANKS
from pyramid_race.layout import DECK_SIZE
from pyramid_race.text.files import numbered_lines, words_of
from pyramid_race.text.notation import POSSIBLE_MOVES, card_or_none, fold

StockTop: TypeAlias = Literal["first", "last"]

_RANK, _SUIT = "(?:10|[2-9atjqk])", "[cdhs]"
_CARD_RUNS = (re.compile(f"({_RANK}{_SUIT})"), re.compile(f"({_SUIT}{_RANK})"))
_RANK_RUNS = (re.compile(f"({_RANK})"),)
_RANKS = {rank.lower(): rank for rank in RANKS} | {str(n): r for n, r in enumerate(RANKS, 1)}
_LABEL = re.compile(
    r"""\W*(?:(?P<stock>stock)(?:\W+top\ (?P<top>first|last))?
        | (?P<pyramid>pyramid | row\ ?\d))\b[):]*
    | [^:]*:""",
    re.IGNORECASE | re.VERBOSE,
)
_TOPS: dict[str, StockTop] = {"first": "first", "last": "last"}
_KNOWN = frozenset((*CARDS, *RANKS))
_MOVES = frozenset(POSSIBLE_MOVES) - {card for card in CARDS if card[0] != "K"}
_LONG_RUN = 13  # no word of a title spells this many cards by chance


class Line(Struct, frozen=True):
    """`cards` holds cards, bare ranks, and whatever else was written among them."""

    number: int
    cards: list[str]
    is_prose: bool
    begins_stock: bool = False
    in_pyramid: bool = False
    stock_top: StockTop | None = None  # as its label says


def read_lines(text: str) -> list[Line]:
    """All but the seed and the winning moves that `deal` and `solve` print around a deck."""
    lines: list[Line] = []
    cards = moves_at = 0
    for number, written in numbered_lines(text):
        if number == moves_at and _MOVES.issuperset(written.split()):
            moves_at += 1
        elif not written.startswith("Seed: "):
            lines.append(line := _read_labelled(number, written))
            cards += 0 if line.is_prose else len(line.cards)
            if line.is_prose and " moves" in written and cards >= DECK_SIZE:
                moves_at = number + 1
    return lines


def read_line(number: int, words: list[str]) -> Line:
    """It is prose unless most of it is cards."""
    line = _read_runs(number, words, _CARD_RUNS)
    if line.is_prose:
        ranks = _read_runs(number, words, _RANK_RUNS)
        # Numbers look like ranks run together, so only one slip is forgiven.
        if not ranks.is_prose and sum(rank not in _KNOWN for rank in ranks.cards) <= 1:
            return ranks
    return line


def _read_runs(number: int, words: list[str], runs: tuple[re.Pattern[str], ...]) -> Line:
    cards: list[str] = []
    for_cards = against = 0
    for word in words:
        cards += (run := _split(word, runs))
        known = sum(card in _KNOWN for card in run)
        for_cards += known if len(run) >= _LONG_RUN else min(known, 1)
        against += len(run) - known
    return Line(number, cards, is_prose=for_cards <= against)


def _read_labelled(number: int, written: str) -> Line:
    label = _LABEL.match(written)
    if label and read_line(number, words_of(label[0])).is_prose:
        rest = read_line(number, words_of(written[label.end() :]))
        stock, pyramid = bool(label["stock"]), bool(label["pyramid"])
        # A label of the writer's own could also be a title that ends in a card.
        is_label = stock or pyramid or len(rest.cards) >= _LONG_RUN
        if not rest.cards or (is_label and not rest.is_prose):
            top = _TOPS.get(fold(label["top"] or ""))
            return Line(number, rest.cards, rest.is_prose, stock, pyramid, top)
    return read_line(number, words_of(written))


def _split(word: str, runs: tuple[re.Pattern[str], ...]) -> list[str]:
    """The cards that a word spells, one or several run together; or else the word."""
    if word in _KNOWN:
        return [word]
    folded = fold(word)
    if card := _standard(folded):
        return [card]
    # A split has what lies between the cards at its even indices.
    parts = min((run.split(folded) for run in runs), key=lambda parts: len("".join(parts[::2])))
    stray = len("".join(parts[::2]))
    if stray == 0 or (len(parts) // 2 >= _LONG_RUN and 4 * stray < len(folded)):
        return [_standard(part) or part for part in parts if part]
    return [word]


def _standard(folded: str) -> str | None:
    return card_or_none(folded) or card_or_none(folded[1:] + folded[:1]) or _RANKS.get(folded)
