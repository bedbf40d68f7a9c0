"""Cards cleared over time, a line for each of a few racers."""

from collections.abc import Sequence
from itertools import pairwise

from textual.geometry import Region

from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.phrases import clock_text

Points = Sequence[tuple[int, int]]

_LEGEND_WIDTH = 22
# A braille cell is two dots wide and four high; these are their bits.
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def paint_chart(
    canvas: Canvas, area: Region, lines: Sequence[tuple[Label, Points]], goal: int
) -> None:
    """Each line has its label's ink, and the first lies on top."""
    plot = Region(area.x + 4, area.y, area.width - 6 - _LEGEND_WIDTH, area.height - 2)
    end_ms = max((points[-1][0] for _, points in lines if points), default=0)
    if plot.height < 3 or plot.width < 10 or not end_ms:
        return
    for y in plot.line_range:
        canvas.write(plot.x - 1, y, "│", palette.LINE)
    canvas.write(plot.x - 1, plot.bottom, "└" + "─" * plot.width, palette.LINE)
    canvas.write_right(plot.x - 1, plot.y, str(goal), palette.MUTED)
    canvas.write_right(plot.x - 1, plot.bottom, "0", palette.MUTED)
    canvas.write_right(plot.right, plot.bottom + 1, clock_text(end_ms), palette.MUTED)
    drawn: dict[tuple[int, int], int] = {}
    for y, (label, points) in reversed(list(enumerate(lines, area.y))):
        canvas.write(plot.right + 2, y, "━━", label.ink)
        canvas.write_label(plot.right + 5, y, label, _LEGEND_WIDTH - 3)
        scaled = [
            (time * (2 * plot.width - 1) // end_ms, (goal - cards) * (4 * plot.height - 1) // goal)
            for time, cards in [(0, 0), *points]
        ]
        for (column, row), dots in _steps(scaled).items():
            drawn[column, row] = all_dots = dots | drawn.get((column, row), 0)
            canvas.write(plot.x + column, plot.y + row, chr(0x2800 + all_dots), label.ink)


def _steps(corners: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    cells: dict[tuple[int, int], int] = {}
    for (x0, y0), (x1, y1) in pairwise(corners):
        for x, y in [*((x, y0) for x in range(x0, x1)), *((x1, y) for y in range(y1, y0 + 1))]:
            cell = x // 2, y // 4
            cells[cell] = cells.get(cell, 0) | _DOTS[y % 4][x % 2]
    return cells
