"""One card, at any of several sizes."""

from textual.geometry import Region

from pyramid_race.cards import HIDDEN, SUIT_SYMBOLS, Card, value
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import card_face, rank_face

# Five rows of pips for each number, as on a printed card: at the sides, in the middle, or both.
_PIPS = {
    2: "m   m",
    3: "m m m",
    4: "s   s",
    5: "s m s",
    6: "s s s",
    7: "sms s",
    8: "smsms",
    9: "ssmss",
    10: "sb bs",
}
_PIP_COLUMNS = {" ": (), "m": (0,), "s": (-1, 1), "b": (-1, 0, 1)}
_COVERED = (palette.COVERED_CARD, palette.DEEP_CARD)
# For those who cannot tell the colours apart, or have none.
_SIGNS = {palette.PICKED_CARD: "●", palette.PARTNER_CARD: "○", palette.FAULTY_CARD: "✕"}
_COURT = {"J": "♞", "Q": "♛", "K": "♚"}


def paint_card(canvas: Canvas, words: Words, area: Region, card: Card, paper: str) -> None:
    """A covered card shows its corner alone, which leaves the eye to the free ones."""
    if card == HIDDEN:
        if paper in _COVERED and area.height > 1:
            _paint_blank(canvas, area, palette.COVERED_BACK)
        else:
            paint_back(canvas, area)
        return
    ink = _ink(card, paper)
    face = card_face(card)
    if area.height == 1:
        fitted = face if len(face) <= area.width else rank_face(card)
        canvas.write(area.x, area.y, fitted.rjust(area.width), ink, paper)
        return
    _paint_blank(canvas, area, paper)
    canvas.write(area.x + 1, area.y, face, ink)
    if (sign := _SIGNS.get(paper)) and len(face) < area.width - 2:
        canvas.write(area.right - 2, area.y, sign, palette.BLACK_SUIT)
    if paper not in _COVERED:
        canvas.write_right(area.right - 1, area.bottom - 1, face, ink)
        _paint_middle(canvas, words, area, card, ink)


def paint_sliver(canvas: Canvas, area: Region, card: Card, paper: str) -> None:
    """A card in a fan, of which only the left edge will show."""
    if card == HIDDEN:
        paint_back(canvas, area)
        return
    _paint_blank(canvas, area, paper)
    canvas.write(area.x + 1, area.y, rank_face(card), _ink(card, paper))
    canvas.write(area.x + 1, area.y + 1, SUIT_SYMBOLS[card[1]], _ink(card, paper))


def paint_back(canvas: Canvas, area: Region) -> None:
    if area.height == 1:
        canvas.write(area.x, area.y, "░" * area.width, palette.CARD_BACK_PATTERN, palette.CARD_BACK)
        return
    _paint_blank(canvas, area, palette.CARD_BACK)
    canvas.frame(area, palette.CARD_BACK_PATTERN)
    for y in area.line_range[1:-1]:
        weave = ("◆·" * area.width)[(y - area.y) % 2 :][: area.width - 2]
        canvas.write(area.x + 1, y, weave, palette.CARD_BACK_PATTERN)


def paint_space(canvas: Canvas, area: Region, sign: str = "", ink: str = palette.FELT_LINE) -> None:
    """Where a pile would lie."""
    if area.height > 1:
        canvas.frame(area, ink)
    canvas.write_centred(area, area.y + area.height // 2, sign or "·" * (area.height == 1), ink)


def _ink(card: Card, paper: str) -> str:
    if paper in _COVERED:
        return palette.COVERED_RED_SUIT if card[1] in "dh" else palette.BLACK_SUIT
    return f"bold {palette.RED_SUIT if card[1] in 'dh' else palette.BLACK_SUIT}"


def _paint_blank(canvas: Canvas, area: Region, paper: str) -> None:
    canvas.write(area.x, area.y - 1, "▁" * area.width, palette.CARD_EDGE)
    sides = f"▏{' ' * (area.width - 2)}▕"
    for y in area.line_range:
        canvas.write(area.x, y, sides, palette.CARD_EDGE, paper)


def _paint_middle(canvas: Canvas, words: Words, area: Region, card: Card, ink: str) -> None:
    x, y = area.x + area.width // 2, area.y + area.height // 2
    suit = SUIT_SYMBOLS[card[1]]
    roomy = area.height >= 7
    if area.height < 5:
        return
    if card[0] in _COURT or card[0] == "A":
        if roomy:
            canvas.write(x, y - 1, _COURT.get(card[0], suit), ink)
        canvas.write_centred(area, y + roomy, words(f"rank.{card[0]}"), ink.removeprefix("bold "))
    elif roomy:
        for row, kind in enumerate(_PIPS[value(card)], y - 2):
            for column in _PIP_COLUMNS[kind]:
                canvas.write(x + column * (area.width // 4), row, suit, ink)
    else:
        canvas.write(x, y, suit, ink)
