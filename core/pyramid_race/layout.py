"""Where a deck's cards lie. A *place* is an index into the deck; a set of places is a bit mask."""

ROWS = 7
PYRAMID_SIZE = 28
DECK_SIZE = 52

PYRAMID_MASK = (1 << PYRAMID_SIZE) - 1
DECK_MASK = (1 << DECK_SIZE) - 1

ROW_PLACES = tuple(range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2) for row in range(ROWS))

COVERS = tuple(
    (0b11 << (place + row + 1)) & PYRAMID_MASK
    for row, places in enumerate(ROW_PLACES)
    for place in places
)
"""For each pyramid place, the two places that cover it; none in the bottom row."""


def describe_place(place: int) -> str:
    """A place in words, counted from 1 as people do."""
    for row, places in enumerate(ROW_PLACES, 1):
        if place in places:
            return f"pyramid row {row}, card {place - places.start + 1}"
    return f"stock card {place - PYRAMID_SIZE + 1}" if place < DECK_SIZE else "past the stock"
