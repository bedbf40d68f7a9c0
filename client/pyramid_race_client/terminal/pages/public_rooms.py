"""Public lobbies and live races, as they change."""

from contextlib import suppress
from functools import partial

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race.protocol.answers import ListedRoom, Listing
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.message import Message
from pyramid_race_client.sdk.conversation import Disconnected
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.page import Key, list_keys, sheet
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.phrases import preset_text


class PublicRoomsPage(OnlinePage):
    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._rooms: list[ListedRoom] = []
        self._cursor = Cursor()
        self._stop_listening = self.client.listen(self._hear)

    def opened(self) -> object:
        return self.client.request(requests.Browse())

    async def closed(self) -> None:
        self._stop_listening()
        with suppress(Denied, Disconnected):
            await self.client.request(requests.Browse(on=False))

    def title(self) -> str:
        return self.words("home.rooms")

    def keys(self) -> list[Key]:
        words, client, leave_for = self.words, self.client, self.app.leave_for
        keys = [
            Key("n", words("rooms.create"), lambda: leave_for(partial(client.create, public=True))),
            self.back_key(),
        ]
        if not self._rooms:
            return keys
        code = self._rooms[self._cursor.index].code
        return [
            Key("enter", words("key.join"), lambda: leave_for(partial(client.join, code))),
            Key("w", words("key.watch"), lambda: leave_for(partial(client.join, code, watch=True))),
            *keys,
            *list_keys(self._cursor, len(self._rooms), words("key.choose")),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, area = self.words, sheet(area)
        if not self._rooms:
            canvas.write_wrapped(area, area.y, words("rooms.none"), palette.MUTED)
            return
        columns = [
            Column(words("lobby.racers"), gives=True),
            Column(words("option.preset")),
            Column(),
            Column(words("rooms.seats"), figures=True),
            Column(words("rooms.watching"), figures=True),
        ]
        rows = [
            (
                ", ".join(room.names),
                preset_text(words, room.options.rules),
                Label(
                    words(f"phase.{room.phase}"),
                    palette.GOOD if room.phase == "lobby" else palette.MUTED,
                ),
                f"{room.seated}/{room.options.players}",
                str(room.watchers),
            )
            for room in self._rooms
        ]
        paint_rows(canvas, area, columns, rows, self._cursor)

    def _hear(self, message: Message | None) -> None:
        """The cursor stays with its room, or a key could land on one that just took its row."""
        if isinstance(message, Listing):
            chosen = self._rooms[self._cursor.index].code if self._rooms else None
            self._rooms = message.rooms
            codes = [room.code for room in message.rooms]
            self._cursor.index = codes.index(chosen) if chosen in codes else 0
