"""Saying something, and reading back what was said."""

from functools import partial

from textual.geometry import Region

from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.updates import Chat
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.sdk.conversation import Disconnected
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing.canvas import Canvas
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.page import Key, sheet, step_keys
from pyramid_race_client.terminal.pages.online import OnlinePage


def heard(client: Client) -> list[Chat]:
    muted = set(client.welcome.muted)
    return [said for said in client.view.chat if said.player not in muted]


def ask_to_chat(app: Terminal) -> None:
    async def say(text: str) -> None:
        try:
            if text.strip():
                await app.client.say(text)
        except (Denied, Disconnected) as error:
            # Not raised, which would open the line again: it could swallow a racer's keys.
            app.chat_draft = text
            app.warn(app.explain(error))

    def prompt() -> str:
        if app.is_racer:
            return app.words("chat.ask_racing")
        live = app.client.in_room and app.client.view.room.phase in ("countdown", "racing")
        return app.words("chat.ask_spectating" if live else "chat.ask")

    draft, app.chat_draft = app.chat_draft, ""
    app.ask(prompt, say, draft, keep=partial(setattr, app, "chat_draft"))


class ChatPage(OnlinePage):
    _lines_back = 0

    def title(self) -> str:
        return self.words("key.chat")

    def keys(self) -> list[Key]:
        return [
            self.back_key(),
            Key("c enter", self.words("key.chat"), lambda: ask_to_chat(self.app)),
            *step_keys(self._scroll, 10_000, self.words("key.scroll")),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        area = sheet(area)
        lines = chat_lines(heard(self.client), area.width)
        self._lines_back = max(0, min(self._lines_back, len(lines) - area.height))
        paint_chat(canvas, area, lines[: len(lines) - self._lines_back])

    def _scroll(self, by: int) -> None:
        self._lines_back -= by
