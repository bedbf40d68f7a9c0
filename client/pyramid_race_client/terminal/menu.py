"""A short list to choose from, over the page."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from textual.geometry import Region

from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Action, Canvas, Label, width_of, wrap
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.page import Key, Page, PageHost, list_keys, middle


class Choice(NamedTuple):
    """Without a `key`, it gets its number."""

    label: str
    action: Action
    help: str = ""
    key: str = ""


class Menu(Page):
    floats = True

    def __init__(
        self, host: PageHost, heading: str, choices: Sequence[Choice], chosen: int = 0
    ) -> None:
        super().__init__(host)
        self._heading = heading
        self._choices = [
            choice._replace(key=choice.key or str(number))
            for number, choice in enumerate(choices, 1)
        ]
        self._cursor = Cursor(chosen)

    def keys(self) -> list[Key]:
        return [
            Key("enter", self.words("key.choose"), lambda: self._choose(self._cursor.index)),
            self.back_key(),
            *list_keys(self._cursor, len(self._choices)),
            *(Key(c.key, "", partial(self._choose, n)) for n, c in enumerate(self._choices)),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        rows = [
            (Label(c.key.upper(), palette.ACCENT), c.label, Label(c.help, palette.MUTED))
            for c in self._choices
        ]
        labels = max(width_of(choice.label) for choice in self._choices)
        helps = max(width_of(choice.help) for choice in self._choices)
        width = min(area.width, max(labels + helps + 13, min(64, width_of(self._heading) + 6)))
        heading = wrap(self._heading, width - 6)
        box = middle(area, width, len(heading) + len(rows) + 3)
        canvas.on_click(canvas.area, self.host.back)
        canvas.on_click(box, lambda: None)
        canvas.fill(box, palette.BAR)
        canvas.frame(box, palette.GOLD)
        y = canvas.write_wrapped(box.shrink((1, 3, 1, 3)), box.y + 1, self._heading, palette.STRONG)
        inside = Region(box.x + 2, y + 1, box.width - 4, box.bottom - y - 2)
        columns = (Column(), Column(), Column(gives=True))
        paint_rows(canvas, inside, columns, rows, self._cursor, self._choose)

    def _choose(self, index: int) -> object:
        self.host.back()
        return self._choices[index].action()


def confirm(host: PageHost, question: str, action: Action, name: str = "") -> None:
    """Enter alone says no, so that a stray key does no harm."""
    words = host.words
    choices = [
        Choice(words("yes"), action, key=words("yes.key")),
        Choice(words("no"), lambda: None, key=words("no.key")),
    ]
    menu = Menu(host, question, choices, chosen=1)
    menu.name = name
    host.open(menu)
