"""Reading a file of one deck or of several, in whatever layout its lines show."""

from collections import Counter

from msgspec import Struct

from pyramid_race.cards import CARDS, RANKS, SUITS, Deck
from pyramid_race.layout import DECK_SIZE, PYRAMID_SIZE, describe_place
from pyramid_race.text.deck_layout import STOCK_SIZE, pyramid_and_stock
from pyramid_race.text.deck_lines import Line, read_line, read_lines
from pyramid_race.text.deck_lines import StockTop as StockTop
from pyramid_race.text.files import as_text, json_lists
from pyramid_race.text.notation import BadText, check_deck, quote

_RANKS = frozenset(RANKS)
_MOST_CARDS_IN_A_TITLE = 4


class WrittenDeck(Struct, frozen=True):
    """If the file has `ranks_only`, the cards of each rank were given their suits in order."""

    deck: Deck
    ranks_only: bool = False


def parse_deck(text: str | bytes, *, stock_top: StockTop = "first") -> Deck:
    """The deck in a file. `stock_top` says where the stock's top card is listed. Raises BadText."""
    return read_deck(text, stock_top).deck


def parse_decks(text: str | bytes, *, stock_top: StockTop = "first") -> list[Deck]:
    """The decks in a file. Raises BadText."""
    return [written.deck for written in read_decks(text, stock_top)]


def read_deck(text: str | bytes, stock_top: StockTop = "first") -> WrittenDeck:
    lines = _lines_of(text)
    cards = sum(len(line.cards) for line in lines if not line.is_prose)
    if cards > DECK_SIZE and cards % DECK_SIZE == 0:
        raise BadText(f"it holds the cards of {cards // DECK_SIZE} decks, not of one")
    return _deck_of(lines, stock_top)


def read_decks(text: str | bytes, stock_top: StockTop = "first") -> list[WrittenDeck]:
    """The decks are one a line, or each over several lines."""
    groups: list[list[Line]] = []
    lines = _lines_of(text)
    one_a_line = any(len(line.cards) > PYRAMID_SIZE and not line.is_prose for line in lines)
    cards = DECK_SIZE
    for line in lines:
        if one_a_line and line.is_prose and not groups:
            continue  # a title; further down, prose is a spoilt deck, and answers must not shift
        if one_a_line or cards >= DECK_SIZE:
            groups.append([])
            cards = 0
        groups[-1].append(line)
        cards += 0 if line.is_prose else len(line.cards)
    if not one_a_line and cards == 0:
        groups.pop()  # notes below the last deck
    if not groups:
        raise BadText("there is no deck in it")
    decks = []
    for group in groups:
        try:
            decks.append(_deck_of(group, stock_top))
        except BadText as error:
            raise BadText(f"line {group[0].number}: {error}") from None
    return decks


def _lines_of(content: str | bytes) -> list[Line]:
    text = as_text(content)
    if (decks := json_lists(text, "deck")) is not None:
        return [read_line(number, words) for number, words in enumerate(decks, 1)]
    return [
        line
        for line in read_lines(text)
        if line.cards or line.begins_stock or line.in_pyramid or line.backwards
    ]


def _deck_of(lines: list[Line], stock_top: StockTop) -> WrittenDeck:
    dealt = _card_lines(lines)
    cards = [card for line in dealt for card in line.cards]
    if len(cards) == DECK_SIZE:
        pyramid, stock = pyramid_and_stock(dealt, lines)
        cards = pyramid + (stock[::-1] if _is_top_last(lines, stock_top) else stock)
    elif len(dealt) > 1:
        _refuse_stray_words(dealt)
    if _mostly_ranks(cards):
        return WrittenDeck(_give_suits(cards), ranks_only=True)
    return WrittenDeck(check_deck(cards))


def _is_top_last(lines: list[Line], stock_top: StockTop) -> bool:
    label = next((line for line in lines if line.begins_stock), None)
    if label and label.stock_top == "first" and stock_top == "last":
        raise BadText(f"line {label.number} says that the stock's top is first, not last")
    if stock_top == "last" or (label and label.stock_top):
        return "last" in (stock_top, label and label.stock_top)
    if note := next((line for line in lines if line.backwards == "stock"), None):
        raise BadText(
            f"line {note.number} seems to say that the stock is listed from its bottom; "
            "label it 'Stock, top last:' or 'Stock, top first:'"
        )
    return False


def _refuse_stray_words(lines: list[Line]) -> None:
    """By line, since a card's place is not known while the count is wrong."""
    for line in lines:
        for word in line.cards:
            if word not in _RANKS and word not in CARDS:
                raise BadText(f"{quote(word)} on line {line.number} is not a card")


def _card_lines(lines: list[Line]) -> list[Line]:
    """The first reading that gives 52 cards. The later ones are there to name a mistyped card."""
    lines = [line for line in lines if line.cards]
    dealt = [line for line in lines if not line.is_prose]
    readings = [dealt, lines, lines[1:] if lines and lines[0].is_prose else lines]
    if dealt[1:] and _is_title(dealt[0], below=dealt[-1]):
        readings.insert(1, dealt[1:])
    whole = (each for each in readings if sum(len(line.cards) for line in each) == DECK_SIZE)
    return next(whole, dealt or lines)


def _is_title(line: Line, below: Line) -> bool:
    """For a line that is mostly cards, such as `As Kh led`, or `7` above cards with suits."""
    spelling = _RANKS if _mostly_ranks(below.cards) else CARDS
    cards = sum(card in spelling for card in line.cards)
    return cards <= _MOST_CARDS_IN_A_TITLE and cards < len(line.cards) < STOCK_SIZE


def _mostly_ranks(cards: list[str]) -> bool:
    return 2 * sum(card in _RANKS for card in cards) > len(cards)


def _give_suits(ranks: list[str]) -> Deck:
    seen: Counter[str] = Counter()
    cards = []
    for place, rank in enumerate(ranks):
        where = f"card {place + 1} ({describe_place(place)})"
        if rank not in _RANKS:
            raise BadText(f"{where}: {quote(rank)} is not a bare rank, as the other cards are")
        if seen[rank] == len(SUITS):
            raise BadText(f"{where} is a fifth {rank}{_missing(ranks)}")
        cards.append(rank + SUITS[seen[rank]])
        seen[rank] += 1
    if len(cards) < DECK_SIZE:
        raise BadText(f"the deck ends after {len(cards)} of {DECK_SIZE} cards{_missing(ranks)}")
    return tuple(cards)


def _missing(ranks: list[str]) -> str:
    missing = sorted((Counter(RANKS * len(SUITS)) - Counter(ranks)).elements(), key=RANKS.index)
    return f"; missing: {' '.join(missing[:8])}{' …' * (len(missing) > 8)}" if missing else ""
