"""The widget that shows a canvas and takes in keys and clicks."""

from collections.abc import Awaitable, Callable

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from pyramid_race_client.terminal.drawing.canvas import Canvas

_INPUTS = (
    events.Key,
    events.Paste,
    events.MouseDown,
    events.MouseMove,
    events.MouseScrollUp,
    events.MouseScrollDown,
    events.Resize,
)
# Esc and a key typed right after it arrive as that key with Alt. Textual reports Alt and a digit
# as the sign that a Mac's Option key would type.
_ALT_DIGITS = dict(zip("¡™£¢∞§¶•ªº", "1234567890", strict=True))
# A terminal reports letters and not keys, so other scripts are read by their usual layouts.
_LATIN_KEYS = "qwertyuiopasdfghjklzxcvbnm"
_BY_POSITION = {
    letter: latin
    for layout in (
        "йцукенгшщзфывапролдячсмить",
        ";ςερτυθιοπασδφγηξκλζχψωβνμ",
        "ضصثقفغعهخحشسيبلاتنمئءؤرﻻىة",
    )
    for letter, latin in zip(layout, _LATIN_KEYS, strict=True)
    if not letter.isascii()
}


def keys_in(event: events.Key) -> list[str]:
    """The keys that were pressed, by name; a letter in lower case."""
    if event.key == "space" or not (event.is_printable and event.character):
        return [event.key]
    if digit := _ALT_DIGITS.get(event.character):
        return ["escape", digit]
    typed = event.character.lower()
    key = str(int(typed)) if typed.isdecimal() else _BY_POSITION.get(typed, typed)
    return ["escape"] * event.key.startswith("alt+") + [key]


class Surface(Widget):
    """Keys and clicks share this widget's one queue, which keeps them in order."""

    DEFAULT_CSS = "Surface { width: 100%; height: 100%; }"

    def __init__(self, receive: Callable[[events.Event], Awaitable[None]]) -> None:
        super().__init__()
        self.canvas = Canvas(0, 0)
        self._receive = receive

    def show(self, canvas: Canvas) -> None:
        """Redraws only what differs from the last canvas."""
        changes = canvas.changes_from(self.canvas)
        self.canvas = canvas
        if changes:
            self.refresh(*changes)

    def render_line(self, y: int) -> Strip:
        return self.canvas.strip(y) if y < self.canvas.area.height else Strip.blank(0)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, _INPUTS):
            await self._receive(event)
        else:
            await super().on_event(event)
