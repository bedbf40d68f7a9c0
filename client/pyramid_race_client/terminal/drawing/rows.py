"""Lists in columns, with a chosen row that stays in view."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual.geometry import Region

from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label, width_of, wrap

Row = Sequence[str | Label]


class Column(NamedTuple):
    """One column of a list `gives` way when space is short. Figures are set flush right."""

    title: str = ""
    figures: bool = False
    gives: bool = False


class Cursor:
    """The chosen one of a list's items, and how far the list is scrolled."""

    def __init__(self, index: int = 0) -> None:
        self.index = index
        self._first = 0

    def move(self, by: int, count: int) -> None:
        self.index = max(0, min(count - 1, self.index + by))

    def window(self, count: int, room: int) -> range:
        """The items to show."""
        self.move(0, count)
        self._first = max(self.index - room + 1, min(self._first, self.index, count - room), 0)
        return range(self._first, min(count, self._first + max(0, room)))


def paint_rows(
    canvas: Canvas,
    area: Region,
    columns: Sequence[Column],
    rows: Sequence[Row],
    cursor: Cursor | None = None,
    on_row: Callable[[int], object] | None = None,
) -> int:
    """Returns the next y. A click chooses a row, or else calls `on_row` with it."""
    cells = [[Label(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths, gap = _measure(columns, cells, area.width - 2)
    titles = [wrap(column.title, width) for column, width in zip(columns, widths, strict=True)]
    depth = max(map(len, titles))
    y = area.y

    def paint_line(labels: Sequence[Label]) -> None:
        x = area.x + 1
        for column, width, label in zip(columns, widths, labels, strict=True):
            indent = max(0, width - label.width) if column.figures else 0
            canvas.write_label(x + indent, y, label, width)
            x += width + gap

    for line in range(-depth, 0):
        paint_line([Label(t[line] if len(t) >= -line else "", palette.MUTED) for t in titles])
        y += 1
    shown = (cursor or Cursor()).window(len(rows), area.bottom - y)
    for index in shown:
        line_area = Region(area.x, y, area.width, 1)
        if cursor and index == cursor.index:
            canvas.fill(line_area, palette.CHOSEN)
            canvas.write(area.x, y, "▎", palette.GOLD)
        if on_row:
            canvas.on_click(line_area, partial(on_row, index))
        elif cursor:
            canvas.on_click(line_area, partial(setattr, cursor, "index", index))
        paint_line(cells[index])
        y += 1
    if shown and shown.start:
        canvas.write(area.right - 1, y - len(shown), "↑", palette.GOLD)
    if shown and shown.stop < len(rows):
        canvas.write(area.right - 1, y - 1, "↓", palette.GOLD)
    return y


def _measure(
    columns: Sequence[Column], cells: list[list[Label]], room: int
) -> tuple[list[int], int]:
    """Widths and the gap between them: titles wrap and gaps close before anything is cut."""
    contents = [max((row[n].width for row in cells), default=0) for n in range(len(columns))]
    for wrapped, gap in ((False, 3), (False, 2), (True, 2), (True, 1)):
        titles = [wrap(each.title, 8) if wrapped else (each.title,) for each in columns]
        widths = [
            max([content, *map(width_of, title)])
            for content, title in zip(contents, titles, strict=True)
        ]
        spare = room - sum(widths) - gap * (len(columns) - 1)
        if spare >= 0:
            break
    for number, column in enumerate(columns):
        if column.gives:
            widths[number] = max(4, widths[number] + spare)
    return widths, gap
