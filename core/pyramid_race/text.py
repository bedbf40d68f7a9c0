"""Reading cards, decks and moves as people type and save them."""

import codecs
import re
import unicodedata
from collections.abc import Iterable

from pyramid_race.cards import CARDS, DRAW, REDEAL, RESTART, UNDO, VALUES, Card, Deck, Move, pair
from pyramid_race.layout import DECK_SIZE, describe_place

_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss", "\ufe0e\ufe0f\ufeff\u200b")
_SEPARATORS = re.compile(r"""[\s,;"'“”‘’\x1a]+""")
_SPELLINGS = {card.lower(): card for card in CARDS} | {
    "10" + card[1]: card for card in CARDS if card[0] == "T"
}
_PAIRS = {pair(one, other) for one in CARDS for other in CARDS if VALUES[one] + VALUES[other] == 13}
POSSIBLE_MOVES = (DRAW, REDEAL, UNDO, RESTART, *CARDS, *sorted(_PAIRS))
# So that the common case is one look-up and one shared string.
_USUAL_MOVES = {move: move for move in POSSIBLE_MOVES}


class BadText(ValueError):
    """Text that is no card, move, deck or seed. The message names the cause and its place."""


def quote(text: str) -> str:
    """A stranger's text made short and safe for an error message."""
    return repr(text if len(text) <= 24 else text[:24] + "…")


def decode_text(data: bytes) -> str:
    """A file's text: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif 4 * data.count(0) > len(data):  # a stray NUL is a mistake in the text, not UTF-16
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    # A title or comment in an old code page must not spoil the cards below it.
    return data.decode(encoding, errors="replace")


def parse_card(text: str) -> Card:
    """A card in any letter case, with `10` for `T` or a suit symbol. Raises BadText."""
    if card := _card_or_none(text):
        return card
    raise BadText(f"{quote(text)} is not a card")


def parse_move(text: str) -> Move:
    """A move in its standard spelling, legal or not. Raises BadText."""
    if move := _USUAL_MOVES.get(text):
        return move
    if (word := text.strip().lower()) in (DRAW, REDEAL, UNDO, RESTART):
        return _USUAL_MOVES[word]
    match [_card_or_none(part) for part in text.split("+", 2)]:
        case [str(card)]:
            return card
        case [str(one), str(other)]:
            return pair(one, other)
    raise BadText(f"{quote(text)} is not a move (draw, redeal, undo, Kh or Qs+Ah)")


def parse_moves(text: str | bytes) -> list[Move]:
    """The moves in a file. Raises BadText, naming the first that is no move."""
    moves: list[Move] = []
    for line, words in _lines(text):
        for word in words:
            try:
                moves.append(parse_move(word))
            except BadText as error:
                raise BadText(f"move {len(moves) + 1} (line {line}): {error}") from None
    return moves


def parse_deck(text: str | bytes) -> Deck:
    """The deck in a file, which may have a title line. Raises BadText."""
    lines = [words for _, words in _lines(text)]
    words = [word for line in lines for word in line]
    if lines and _is_title(lines[0], words_below=len(words) - len(lines[0])):
        words = words[len(lines[0]) :]
    return check_deck(words)


def parse_decks(text: str | bytes) -> list[Deck]:
    """The decks in a file that holds one a line, below an optional title. Raises BadText."""
    lines = _lines(text)
    if len(lines) > 1 and _is_mostly_words(lines[0][1]):
        del lines[0]
    if not lines:
        raise BadText("there is no deck in it")
    decks = []
    for line, words in lines:
        try:
            decks.append(check_deck(words))
        except BadText as error:
            raise BadText(f"line {line}: {error}") from None
    return decks


def check_deck(words: Iterable[str]) -> Deck:
    """The words as a deck. Raises BadText, naming an unknown, doubled or missing card."""
    places: dict[Card, int] = {}
    doubled = ""
    for place, word in enumerate(words):
        card = _card_or_none(word)
        if card is None:
            raise BadText(
                f"card {place + 1} ({describe_place(place)}): {quote(word)} is not a card"
            )
        if card in places and not doubled:
            first = places[card]
            doubled = (
                f"{card} appears twice, as card {first + 1} ({describe_place(first)}) "
                f"and card {place + 1} ({describe_place(place)})"
            )
        places.setdefault(card, place)
    missing = [card for card in CARDS if card not in places]
    if not places:
        raise BadText(f"there are no cards; a deck has {DECK_SIZE}")
    if missing:
        names = " ".join(missing[:8]) + (" …" if len(missing) > 8 else "")
        cause = doubled or f"the deck ends after {len(places)} of {DECK_SIZE} cards"
        raise BadText(f"{cause}; missing: {names}")
    if doubled:
        raise BadText(doubled)
    return tuple(places)


def _card_or_none(text: str) -> Card | None:
    return _SPELLINGS.get(unicodedata.normalize("NFKC", text).translate(_SYMBOLS).strip().lower())


def _lines(text: str | bytes) -> list[tuple[int, list[str]]]:
    """The words of each line that has any, with its number."""
    if isinstance(text, bytes):
        text = decode_text(text)
    lines = []
    for number, line in enumerate(text.replace("\ufeff", "").splitlines(), 1):
        content = "+".join(part.strip() for part in line.partition("#")[0].split("+"))
        if words := [word for word in _SEPARATORS.split(content) if word]:
            lines.append((number, words))
    return lines


def _is_mostly_words(words: list[str]) -> bool:
    return 2 * sum(_card_or_none(word) is None for word in words) >= len(words)


def _is_title(words: list[str], words_below: int) -> bool:
    if words_below == DECK_SIZE:
        return any(_card_or_none(word) is None for word in words)
    # The deck is bad either way. A first line that brings it to 52 is a mistyped apex.
    return words_below > 0 and words_below + len(words) != DECK_SIZE and _is_mostly_words(words)
