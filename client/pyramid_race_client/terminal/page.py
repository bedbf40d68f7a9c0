"""What every page has, and the bars around it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from textual.geometry import Region

from pyramid_race.rules import Rules
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Action, Canvas, Label, width_of
from pyramid_race_client.terminal.drawing.rows import Cursor
from pyramid_race_client.terminal.language import Words

_CAPS = {
    "escape": "Esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "ctrl+q": "Ctrl+Q",
}
_PAGE_ROWS = 10


class Key(NamedTuple):
    """`names` are the keys that do it, with spaces between. Without a label it is not listed."""

    names: str
    label: str
    action: Action
    cap: str = ""

    @property
    def caption(self) -> str:
        first = self.names.split()[0]
        return self.cap or _CAPS.get(first, first.capitalize())


class PageHost(Protocol):
    """What a page may ask of the application that shows it."""

    words: Words

    def open(self, page: "Page") -> None: ...
    def back(self) -> None: ...
    def repaint(self) -> None: ...
    def ask(self, text: str, answer: Callable[[str], object]) -> None: ...


class Page:
    """Paints itself afresh from the current state, so there is nothing to keep in step."""

    name = ""  # for telling whether a certain page is open
    key_rows = 2
    floats = False  # over the page below, which stays in sight
    ticks = False  # shows a clock

    def __init__(self, host: PageHost) -> None:
        self.host = host
        self.words = host.words

    def title(self) -> str:
        return ""

    def corner(self) -> Label:
        """The right end of the top bar."""
        return Label("")

    def hint(self) -> Label:
        """Shown below the page while there is no notice."""
        return Label("")

    def rules(self) -> Rules | None:
        """Those in force on this page, for its help."""
        return None

    def keys(self) -> list[Key]:
        """The most useful first: the bar lists as many as fit, and help lists them all."""
        return [self.back_key()]

    def paint(self, canvas: Canvas, area: Region) -> None:
        raise NotImplementedError

    def opened(self) -> object:
        """As an Action."""
        return None

    def closed(self) -> object:
        """As an Action."""
        return None

    def back_key(self) -> Key:
        return Key("escape", self.words("key.back"), self.host.back)


def list_keys(cursor: Cursor, count: int, label: str = "") -> list[Key]:
    return step_keys(lambda by: cursor.move(by, count), count, label)


def step_keys(move: Callable[[int], object], count: int, label: str = "") -> list[Key]:
    steps = {"up": -1, "pageup": -_PAGE_ROWS, "pagedown": _PAGE_ROWS, "home": -count, "end": count}
    return [
        Key("down", label, partial(move, 1), "↑↓"),
        *(Key(name, "", partial(move, by)) for name, by in steps.items()),
    ]


def paint_top_bar(canvas: Canvas, title: str, corner: Label) -> None:
    bar = Region(0, 0, canvas.area.width, 1)
    canvas.fill(bar, palette.BAR)
    width = min(corner.width, bar.width // 2)
    canvas.write_label(bar.right - 1 - width, 0, corner, width)
    x = canvas.write(1, 0, "▲ Pyramid Race", palette.ACCENT) + 2
    canvas.write(x, 0, title, width=bar.right - width - x - 2)


def paint_key_bar(canvas: Canvas, keys: list[Key], last: Key, most_rows: int) -> int:
    """Lists the keys that fit, each a button too, with `last` in the corner. Returns its top."""
    width = canvas.area.width
    last_x = width - _width(last) - 1
    placed: list[tuple[Key, int, int]] = []
    x, row = 1, 0
    for key in keys:
        if not key.label:
            continue
        if x + _width(key) > last_x - 2 and row < most_rows - 1:
            x, row = 1, row + 1
        if x + _width(key) <= last_x - 2:
            placed.append((key, x, row))
            x += _width(key) + 2
    top = canvas.area.height - row - 1
    canvas.fill(Region(0, top, width, row + 1), palette.BAR)
    for key, x, line in [*placed, (last, last_x, row)]:
        end = canvas.write(x, top + line, key.caption, palette.ACCENT)
        end = canvas.write(end + 1, top + line, key.label)
        canvas.on_click(Region(x, top + line, end - x, 1), key.action)
    return top


def _width(key: Key) -> int:
    return width_of(key.caption) + 1 + width_of(key.label)


def middle(area: Region, width: int, height: int) -> Region:
    """A part of the area, centred and no larger than it."""
    width, height = min(width, area.width), min(height, area.height)
    x, y = area.x + (area.width - width) // 2, area.y + (area.height - height) // 2
    return Region(x, y, width, height)


def sheet(area: Region, width: int = 110) -> Region:
    """Where text goes: within margins, and no wider than is easy to read."""
    return middle(area.shrink((1, 1, 0, 1)), width, area.height)
