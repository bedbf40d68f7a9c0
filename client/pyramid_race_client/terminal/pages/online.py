"""What the pages on a server share."""

import asyncio
from functools import partial

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import record_url
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Label
from pyramid_race_client.terminal.page import Page
from pyramid_race_client.terminal.pages.replay import ReplayPage
from pyramid_race_client.terminal.pages.review import ReviewPage
from pyramid_race_client.terminal.playback import Playback


class OnlinePage(Page):
    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self.app = app

    @property
    def client(self) -> Client:
        return self.app.client

    @property
    def you(self) -> str:
        return self.client.welcome.player.id

    def corner(self) -> Label:
        player = self.client.welcome.player
        return Label(player.name, palette.TEXT, f"#{player.tag}")

    def changed(self) -> None:
        """Called after each message from the server."""

    def ask_who_plays(self) -> None:
        self.app.ask(self.words("profile.ask_new"), self.app.session.switch_player)

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.app.show_notice(self.words("copied"))

    def open_review(self, race: str, seat: int, name: str) -> None:
        self.app.open(ReviewPage(self.app, self.client, race, seat, name))

    async def open_replay(self, race: str) -> None:
        app = self.app
        app.show_notice(self.words("loading"), palette.MUTED)
        url = record_url(self.client.server, race)
        try:
            playback = await asyncio.to_thread(lambda: Playback(app.fetch_record(url)))
        except LookupError as error:
            raise Denied(Code.NO_SUCH_RACE, str(error)) from None

        race_ghosts = partial(app.leave_for, lambda: self.client.create(ghosts=race))
        if app.pages[-1] is self:
            app.show_notice("")
            app.open(
                ReplayPage(
                    app,
                    playback,
                    race_ghosts=None if app.spectator else race_ghosts,
                    review=lambda seat, name: self.open_review(race, seat, name),
                )
            )
