"""A grid of character cells, and what a click on each part of it does."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, split_graphemes
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip

from pyramid_race.protocol.names import printable
from pyramid_race_client.terminal.drawing import palette

Action = Callable[[], object]
"""What a key or click does. If it returns an awaitable, that runs in the background."""

_LEFT_TO_RIGHT_MARK = "\u200e"


class Label(NamedTuple):
    """Text with a badge after it. Where space is short, the text is cut and the badge stays."""

    text: str
    ink: str = palette.TEXT
    badge: str = ""

    @property
    def width(self) -> int:
        return width_of(self.text) + (1 + width_of(self.badge) if self.badge else 0)


class Target(NamedTuple):
    """A double click counts twice only if it `repeats`. If it `drags`, a held button clicks it."""

    area: Region
    action: Action
    repeats: bool
    drags: bool


class Canvas:
    """All text is taken literally, and whatever falls outside the canvas is dropped."""

    def __init__(self, width: int, height: int) -> None:
        self.area = Region(0, 0, width, height)
        self.targets: list[Target] = []
        self._glyphs = [[" "] * width for _ in range(height)]
        self._inks = [[palette.TEXT] * width for _ in range(height)]
        self._papers = [[palette.PAGE] * width for _ in range(height)]

    def fill(self, area: Region, paper: str) -> None:
        for y in area.line_range:
            self._put(area.x, y, (" ",) * area.width, palette.TEXT, paper)

    def write(
        self,
        x: int,
        y: int,
        text: str,
        ink: str = palette.TEXT,
        paper: str | None = None,
        *,
        width: int | None = None,
    ) -> int:
        """Cuts the text to `width`, keeps the paper unless given one, and returns the next x."""
        cells = _cells(text)
        if width is not None and len(cells) > width:
            kept = max(0, width - 1)
            kept -= kept > 0 and not cells[kept]
            cells = _cells("".join(cells[:kept]) + "…")[: max(0, width)]
        self._put(x, y, cells, ink, paper)
        return x + len(cells)

    def write_right(self, right: int, y: int, text: str, ink: str = palette.TEXT) -> int:
        """Returns the x at which the text begins."""
        x = right - width_of(text)
        self.write(x, y, text, ink)
        return x

    def write_centred(self, area: Region, y: int, text: str, ink: str = palette.TEXT) -> None:
        x = area.x + max(0, area.width - width_of(text)) // 2
        self.write(x, y, text, ink, width=area.width)

    def write_label(self, x: int, y: int, label: Label, width: int) -> int:
        badge = f" {label.badge}" if label.badge else ""
        end = self.write(x, y, label.text, label.ink, width=max(2, width - width_of(badge)))
        return self.write(end, y, badge, palette.MUTED, width=x + width - end)

    def write_wrapped(self, area: Region, y: int, text: str, ink: str = palette.TEXT) -> int:
        """Returns the next y."""
        for line in wrap(text, area.width):
            if y < area.bottom:
                self.write(area.x, y, line, ink)
            y += 1
        return y

    def frame(self, area: Region, ink: str) -> None:
        inside = "─" * (area.width - 2)
        self.write(area.x, area.y, f"╭{inside}╮", ink)
        for y in area.line_range[1:-1]:
            self.write(area.x, y, "│", ink)
            self.write(area.right - 1, y, "│", ink)
        self.write(area.x, area.bottom - 1, f"╰{inside}╯", ink)

    def on_click(
        self, area: Region, action: Action, *, repeats: bool = False, drags: bool = False
    ) -> None:
        self.targets.append(Target(area, action, repeats, drags))

    def target_at(self, x: int, y: int) -> Target | None:
        """The one painted last, which lies on top."""
        return next((each for each in reversed(self.targets) if each.area.contains(x, y)), None)

    def changes_from(self, old: "Canvas") -> list[Region]:
        """For each row that differs, the stretch that does."""
        if old.area != self.area:
            return [self.area]
        changes = []
        for y in self.area.line_range:
            rows = self._row(y), old._row(y)
            if rows[0] != rows[1]:
                cells = zip(*(zip(*row, strict=True) for row in rows), strict=True)
                columns = [x for x, (new, before) in enumerate(cells) if new != before]
                # A cell's margin, so that the stretch never ends inside a wide character.
                change = Region.from_corners(columns[0] - 1, y, columns[-1] + 2, y + 1)
                changes.append(change.intersection(self.area))
        return changes

    def strip(self, y: int) -> Strip:
        runs = groupby(zip(*self._row(y), strict=True), key=lambda cell: cell[1:])
        segments = [
            Segment("".join([cell[0] for cell in cells]), _style(*colours))
            for colours, cells in runs
        ]
        return Strip(segments, self.area.width)

    def __str__(self) -> str:
        return "\n".join("".join(row).rstrip() for row in self._glyphs)

    def _row(self, y: int) -> tuple[list[str], list[str], list[str]]:
        return self._glyphs[y], self._inks[y], self._papers[y]

    def _put(self, x: int, y: int, cells: tuple[str, ...], ink: str, paper: str | None) -> None:
        start, end = max(0, x), min(self.area.width, x + len(cells))
        if start >= end or not 0 <= y < self.area.height:
            return
        glyphs = self._glyphs[y]
        # Half of a wide character cannot be shown: it becomes a blank.
        if not glyphs[start]:
            glyphs[start - 1] = " "
        if end < len(glyphs) and not glyphs[end]:
            glyphs[end] = " "
        glyphs[start:end] = cells[start - x : end - x]
        glyphs[start] = glyphs[start] or " "
        if end - x < len(cells) and not cells[end - x]:
            glyphs[end - 1] = " "
        self._inks[y][start:end] = [ink] * (end - start)
        if paper:
            self._papers[y][start:end] = [paper] * (end - start)


def width_of(text: str) -> int:
    return len(_cells(text))


@lru_cache(512)
def wrap(text: str, width: int) -> tuple[str, ...]:
    """Breaks at spaces, and inside a word only if it is wider than a line."""
    lines: list[str] = []
    for word in text.split():
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, max(2, width))
    return tuple(lines)


@lru_cache(4096)
def _cells(text: str) -> tuple[str, ...]:
    """One entry a cell; the second cell of a wide character is empty."""
    if not text.isprintable():
        text = printable(text)
    if text.isascii():
        return tuple(text)
    cells: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        if width:
            cells += [text[start:end], *[""] * (width - 1)]
    if cells and any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        # A terminal that reorders right-to-left text would take the figures after it along.
        cells[-1 if cells[-1] else -2] += _LEFT_TO_RIGHT_MARK
    return tuple(cells)


@lru_cache(1024)
def _style(ink: str, paper: str) -> Style:
    return Style.parse(f"{ink} on {paper}")
