"""Telling the cards in a deck file from its titles, labels and notes."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pyramid_race.cards import CARDS, RANKS
from pyramid_race.layout import DECK_SIZE
from pyramid_race.text.files import numbered_lines, words_of
from pyramid_race.text.notation import POSSIBLE_MOVES, card_or_none, fold

StockTop: TypeAlias = Literal["first", "last"]
Part: TypeAlias = Literal["pyramid", "stock"]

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
_BACKWARDS = re.compile(
    r"\brevers|\bbottom\W+(?:\w+\W+)?(?:first|top|up)\b|\btop\W+(?:\w+\W+){0,2}last\b"
)
_PARTS: dict[str, Part] = {
    **dict.fromkeys(("stock", "talon", "pile"), "stock"),
    **dict.fromkeys(("pyramid", "tableau", "row", "rows"), "pyramid"),
}
_DIVIDER = re.compile("[|;]")
_PUNCTUATION = re.compile(r"[^\w+]")  # a plus sign makes a move
_CARD_LIKE = re.compile(f"{_RANK}[a-z]|[\U0001f0a1-\U0001f0de]")  # foreign suits, card pictures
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
    backwards: Part | None = None  # what it seems to say is listed so, in words of its own
    groups: tuple[int, ...] = ()  # their lengths, where bars or semicolons divide its cards


def read_lines(text: str) -> list[Line]:
    """All but the seed and the winning moves that `deal` and `solve` print around a deck."""
    lines: list[Line] = []
    cards = moves_at = 0
    for number, written in numbered_lines(text):
        if number == moves_at and _MOVES.issuperset(written.split()):
            moves_at += 1
            continue
        line = _read_labelled(number, written)
        if written.startswith("Seed: ") and len(line.cards) < DECK_SIZE:
            continue
        lines.append(replace(line, backwards=None if line.stock_top else _backwards(written)))
        cards += 0 if line.is_prose else len(line.cards)
        if line.is_prose and " moves" in written and cards >= DECK_SIZE:
            moves_at = number + 1
    return lines


def read_line(number: int, words: list[str]) -> Line:
    """It is prose unless most of it is cards, or looks like them."""
    line = _read_runs(number, words, _CARD_RUNS)
    if not line.is_prose:
        return line
    ranks = _read_runs(number, words, _RANK_RUNS)
    # Numbers look like ranks run together, so only one slip is forgiven.
    if not ranks.is_prose and sum(rank not in _KNOWN for rank in ranks.cards) <= 1:
        return ranks
    # Such as `2d-3h-7h` or `2 d 3 h 7 h`.
    joined = _split(_PUNCTUATION.sub("", fold("".join(words))), _CARD_RUNS)
    if len(_KNOWN.intersection(joined)) >= _LONG_RUN:
        return Line(number, joined, is_prose=False)
    card_like = sum(bool(_CARD_LIKE.fullmatch(fold(word))) for word in words)
    return replace(line, is_prose=card_like < _LONG_RUN or 2 * card_like <= len(words))


def _backwards(written: str) -> Part | None:
    if not _BACKWARDS.search(folded := fold(written)):
        return None
    return next((_PARTS[word] for word in re.findall("[a-z]+", folded) if word in _PARTS), None)


def _read_groups(number: int, written: str) -> Line:
    line, parts = read_line(number, words_of(written)), _DIVIDER.split(written)
    if 1 < len(parts) < len(line.cards):
        groups = tuple(filter(None, (len(read_line(number, words_of(p)).cards) for p in parts)))
        if sum(groups) == len(line.cards):
            return replace(line, groups=groups)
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
        rest = _read_groups(number, written[label.end() :])
        stock, pyramid = bool(label["stock"]), bool(label["pyramid"])
        # A label of the writer's own could also be a title that ends in a card.
        is_label = stock or pyramid or len(rest.cards) >= _LONG_RUN
        if not rest.cards or (is_label and not rest.is_prose):
            top = _TOPS.get(fold(label["top"] or ""))
            return replace(rest, begins_stock=stock, in_pyramid=pyramid, stock_top=top)
    return _read_groups(number, written)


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
