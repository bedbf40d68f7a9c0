"""How each racer is doing, while the race runs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual.geometry import Region

from pyramid_race.layout import DECK_SIZE, PYRAMID_SIZE, ROW_PLACES, ROWS
from pyramid_race.record import Ending
from pyramid_race.rules import Rules
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.table import Position
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import place_text, shown_status

_OUTLINE_HEIGHT = 4
_NEIGHBOURS = 2  # on each side
_SIGNS = {"racing": "", "won": "★", "disconnected": "…"}


class RacerEntry(NamedTuple):
    """One racer at one moment. `status` is as `shown_status` gives it."""

    seat: int
    place: int
    name: Label
    status: str
    cleared: int
    goal: int
    position: Callable[[], Position]  # of a thousand racers, only a few are drawn


def goal_of(rules: Rules) -> int:
    return DECK_SIZE if rules.goal == "strict" else PYRAMID_SIZE


def status_ink(status: str) -> str:
    return {"racing": palette.MUTED, "won": palette.GOOD}.get(status, palette.BAD)


def status_label(words: Words, status: str, ending: Ending | None = None) -> Label:
    return Label(words(f"status.{shown_status(status, ending)}"), status_ink(status))


def paint_standings(
    canvas: Canvas,
    words: Words,
    area: Region,
    entries: Sequence[RacerEntry],
    focus: int | None,
    on_entry: Callable[[int], object] | None = None,
    count: int = 0,
) -> None:
    """In as much detail as fits. In a crowd: the leaders, and those around seat `focus`.

    `count` is the number of racers, where `entries` are only some of them.
    """
    count, shown, height = max(count, len(entries)), entries, area.height
    if count > min(height, len(entries)):
        height -= 1
        at = next((at for at, entry in enumerate(entries) if entry.seat == focus), None)
        shown = [entries[index] for index in _excerpt(len(entries), at or 0, height)]
        if at is None:
            footer = words("more", count=words.number(count - len(shown)))
        else:
            footer = place_text(words, entries[at].place, count)
        canvas.write_right(area.right, area.bottom - 1, footer, palette.ACCENT)
    depth = next((d for d in (1 + _OUTLINE_HEIGHT, 2) if d * len(shown) <= height), 1)
    indent = len(str(count)) + 1
    for number, entry in enumerate(shown):
        row = Region(area.x, area.y + number * depth, area.width, depth)
        ink = palette.GOLD if entry.seat == focus else palette.FELT_TEXT
        canvas.write_right(row.x + indent - 1, row.y, str(entry.place), palette.MUTED)
        end = canvas.write_right(row.right, row.y, str(entry.cleared), palette.STRONG)
        if depth == 1 and (sign := _SIGNS.get(entry.status, "✕")):
            end = canvas.write_right(row.right - 3, row.y, sign, status_ink(entry.status))
        name = entry.name._replace(ink=palette.ACCENT) if entry.seat == focus else entry.name
        canvas.write_label(row.x + indent, row.y, name, end - row.x - indent - 1)
        if depth > 1:
            end = row.right
            if entry.status != "racing":
                status = words(f"status.{entry.status}")
                end = canvas.write_right(end, row.y + 1, status, status_ink(entry.status)) - 1
            if depth == 2:
                paint_bar(canvas, row.x + indent, row.y + 1, end, entry.cleared / entry.goal, ink)
            else:
                _paint_outline(canvas, row.x + indent, row.y + 1, entry.position().gone, ink)
        if on_entry:
            canvas.on_click(row, partial(on_entry, entry.seat))


def _excerpt(length: int, centre: int, room: int) -> list[int]:
    near = range(max(0, centre - _NEIGHBOURS), min(length, centre + _NEIGHBOURS + 1))
    by_worth = dict.fromkeys([*near[centre - near.start :][:1], 0, *near, *range(room)])
    return sorted([index for index in by_worth if index < length][: max(1, room)])


def paint_bar(canvas: Canvas, x: int, y: int, right: int, share: float, ink: str) -> None:
    filled = round(share * (right - x))
    canvas.write(canvas.write(x, y, "━" * filled, ink), y, "─" * (right - x - filled), palette.LINE)


def _paint_outline(canvas: Canvas, x: int, y: int, gone: int, ink: str) -> None:
    """The pyramid's shape in half blocks, two tiers a row; what is gone leaves a shadow."""
    tiers: list[list[str]] = [[palette.PAGE] * (2 * ROWS) for _ in range(2 * _OUTLINE_HEIGHT)]
    for row, places in enumerate(ROW_PLACES):
        for column, place in enumerate(places):
            start = ROWS - 1 - row + 2 * column
            tiers[row][start : start + 2] = [palette.BAR if gone >> place & 1 else ink] * 2
    for row in range(_OUTLINE_HEIGHT):
        for column, (upper, lower) in enumerate(zip(*tiers[2 * row : 2 * row + 2], strict=True)):
            if upper != palette.PAGE or lower != palette.PAGE:
                canvas.write(x + column, y + row, "▀", upper, lower)
