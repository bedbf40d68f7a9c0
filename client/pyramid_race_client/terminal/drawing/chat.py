"""The latest lines of chat."""

from collections.abc import Sequence

from textual.geometry import Region

from pyramid_race.protocol.updates import Chat
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, wrap


def chat_lines(chat: Sequence[Chat], width: int) -> list[tuple[str, str]]:
    """Each screen line, and the speaker's name if that is how the line begins."""
    speakers = {(said.name, said.player) for said in chat}
    lines = []
    for said in chat:
        has_namesake = any(name == said.name and id != said.player for name, id in speakers)
        name = f"{said.name} #{said.tag}:" if has_namesake else f"{said.name}:"
        first, *rest = wrap(f"{name} {said.text}", width)
        lines += [(first, name if first.startswith(name) else first)]
        lines += [(line, "") for line in rest]
    return lines


def paint_chat(canvas: Canvas, area: Region, lines: Sequence[tuple[str, str]]) -> None:
    shown = lines[max(0, len(lines) - area.height) :]
    for y, (line, name) in enumerate(shown, area.y):
        canvas.write(area.x, y, line)
        canvas.write(area.x, y, name, palette.FELT_TEXT)
