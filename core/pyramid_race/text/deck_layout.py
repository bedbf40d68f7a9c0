"""Which of a file's 52 cards are the pyramid, and which the stock."""

from itertools import accumulate, chain, pairwise

from pyramid_race.layout import DECK_SIZE, PYRAMID_SIZE, ROW_PLACES, ROWS
from pyramid_race.text.deck_lines import Line
from pyramid_race.text.notation import BadText

STOCK_SIZE = DECK_SIZE - PYRAMID_SIZE
_ROW_LENGTHS = [len(row) for row in ROW_PLACES]
_ROW_ENDS = frozenset(accumulate(_ROW_LENGTHS))
_MOST_LINES_OF_A_LAYOUT = 10  # among more, some look like rows by chance
_TWO_COLUMNS = [2] * STOCK_SIZE + [1] * (PYRAMID_SIZE - STOCK_SIZE)


def pyramid_and_stock(dealt: list[Line], lines: list[Line]) -> tuple[list[str], list[str]]:
    """By the lengths of the lines `dealt`, or else by the labels among all `lines`."""
    cards = [card for line in dealt for card in line.cards]
    lengths = [length for line in dealt for length in line.groups or (len(line.cards),)]
    rows = [cards[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
    for first in (0, len(rows) - ROWS):
        pyramid, stock = rows[first:][:ROWS], rows[:first] + rows[first:][ROWS:]
        if lengths[first:][:ROWS] in (_ROW_LENGTHS, _ROW_LENGTHS[::-1]):
            return list(chain(*sorted(pyramid, key=len))), list(chain(*stock))
    start = _pyramid_start(dealt, lines, lengths)
    if start is None or not _is_apex_first(lengths, start, lines):
        raise BadText(
            f"the layout is unclear: its lines have {', '.join(map(str, lengths))} cards; "
            f"write the pyramid's rows of 1 to {ROWS} cards, and then the stock of {STOCK_SIZE}"
        )
    end = start + PYRAMID_SIZE
    return cards[start:end], cards[:start] + cards[end:]


def _pyramid_start(dealt: list[Line], lines: list[Line], lengths: list[int]) -> int | None:
    """How many cards come before it. Lines may be broken anywhere, if that hints at nothing."""

    def cards_above(heading: Line) -> int:
        return sum(len(line.cards) for line in dealt if line.number < heading.number)

    label = next((line for line in lines if line.begins_stock), None)
    if label and cards_above(label) == PYRAMID_SIZE:
        return 0
    pyramid_at = next((cards_above(line) for line in lines if line.in_pyramid), None)
    stock_is_first = label and label is dealt[0] and lengths[0] == STOCK_SIZE
    if stock_is_first or pyramid_at == STOCK_SIZE or lengths[-1] == PYRAMID_SIZE:
        return STOCK_SIZE
    gaps = {cards_above(b) for a, b in pairwise(dealt) if b.number > a.number + 1}
    if label or gaps == {STOCK_SIZE} or lengths == _TWO_COLUMNS or _stock_stands_apart(lengths):
        return None
    return 0


def _stock_stands_apart(lengths: list[int]) -> bool:
    """Whether 24 cards before the last line look like a block of their own."""
    if all(abs(length - STOCK_SIZE) <= 3 for length in lengths[:-1]):
        return False  # wrapped at about that width
    ends = list(accumulate(lengths))
    if STOCK_SIZE in ends and PYRAMID_SIZE not in ends:
        *full, short = lengths[: ends.index(STOCK_SIZE) + 1]
        if set(full) == {lengths[len(full) + 1]} and short < full[0] - 1:
            return True  # the wrapping begins anew after them
    return STOCK_SIZE in lengths[:-1]


def _is_apex_first(lengths: list[int], start: int, lines: list[Line]) -> bool:
    """False for lines that grow or shrink as rows do, and yet do not end where rows would."""
    if any(line.backwards == "pyramid" for line in lines):
        return False
    steps = [after - before for before, after in pairwise(lengths)]
    like_rows = any(steps[at : at + 3] in ([1] * 3, [-1] * 3) for at in range(len(steps)))
    like_rows |= set(lengths) >= set(_ROW_LENGTHS)
    if not like_rows or sum(length > 1 for length in lengths) > _MOST_LINES_OF_A_LAYOUT:
        return True
    ends = {end - start for end in accumulate(lengths) if 0 < end - start <= PYRAMID_SIZE}
    return PYRAMID_SIZE in ends and ends <= _ROW_ENDS
