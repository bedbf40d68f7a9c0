"""The spelling of one card or move, and the check that cards make a deck."""

import unicodedata
from collections.abc import Iterable

from pyramid_race.cards import CARDS, DRAW, REDEAL, RESTART, UNDO, VALUES, Card, Deck, Move, pair
from pyramid_race.layout import DECK_SIZE, describe_place

_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss", "\ufe0e\ufe0f\ufeff\u200b")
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


def parse_card(text: str) -> Card:
    """A card in any letter case, with `10` for `T` or a suit symbol. Raises BadText."""
    if card := card_or_none(text):
        return card
    raise BadText(f"{quote(text)} is not a card")


def parse_move(text: str) -> Move:
    """A move in its standard spelling, legal or not. Raises BadText."""
    if move := _USUAL_MOVES.get(text):
        return move
    if (word := text.strip().lower()) in (DRAW, REDEAL, UNDO, RESTART):
        return _USUAL_MOVES[word]
    match [card_or_none(part) for part in text.split("+", 2)]:
        case [str(card)]:
            return card
        case [str(one), str(other)]:
            return pair(one, other)
    raise BadText(f"{quote(text)} is not a move (draw, redeal, undo, restart, Kh or Qs+Ah)")


def check_deck(words: Iterable[str]) -> Deck:
    """The words as a deck. Raises BadText, naming an unknown, doubled or missing card."""
    places: dict[Card, int] = {}
    doubled = ""
    for place, word in enumerate(words):
        card = card_or_none(word)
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


def card_or_none(text: str) -> Card | None:
    return _SPELLINGS.get(fold(text))


def fold(text: str) -> str:
    """In lower case, with letters for suit symbols and for full-width forms."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SYMBOLS)
    return text.strip().lower()
