"""A race, for a spectator or for a racer who has finished."""

from textual.geometry import Region

from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.board_grid import BoardGrid
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.digits import paint_number
from pyramid_race_client.terminal.page import Key
from pyramid_race_client.terminal.pages.room import RoomPage


class WatchPage(RoomPage):
    key_rows = 1
    ticks = True

    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._grid = BoardGrid(self.words)

    def corner(self) -> Label:
        return self.clock()

    def hint(self) -> Label:
        hint = self.pause_hint() or self._grid.hint(self.entries())
        if hint.text:
            return hint
        if chat := self.chat:
            return Label(f"{chat[-1].name}: {chat[-1].text}")
        return Label(self.words("lobby.waiting_for_seat") * self.view.you.waiting, palette.GOLD)

    def keys(self) -> list[Key]:
        keys = self._grid.keys(self.entries())
        if self.app.pages[0] is not self:
            keys.append(self.back_key()._replace(names="escape b"))
        elif self.view.you.seat is None:
            keys += self.seat_keys()
        return keys + self.room_keys()

    def paint(self, canvas: Canvas, area: Region) -> None:
        if rest := self._grid.paint(canvas, area, self.entries()):
            paint_chat(canvas, rest, chat_lines(self.chat[-8:], rest.width))
        if seconds := self.seconds_to_go():
            paint_number(canvas, area, seconds)
