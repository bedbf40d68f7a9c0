"""Picks the page that fits where the user is on the server."""

from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.pages.ended import EndedPage
from pyramid_race_client.terminal.pages.home import HomePage
from pyramid_race_client.terminal.pages.lobby import LobbyPage
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.pages.quick_match import QueuePage
from pyramid_race_client.terminal.pages.race import RacePage
from pyramid_race_client.terminal.pages.results import ResultsPage
from pyramid_race_client.terminal.pages.watch import WatchPage


class Router:
    def __init__(self) -> None:
        self._room: str | None = None
        self._shown: tuple[type[OnlinePage], object] | None = None

    def route(self, app: Terminal) -> None:
        """Opens the page that fits, unless it is open already, and lets all see what changed."""
        wanted = self._wanted(app)
        if wanted != self._shown:
            self._shown = wanted
            app.replace_pages(wanted[0](app))
        for page in tuple(app.pages):
            if isinstance(page, OnlinePage):
                page.changed()

    def _wanted(self, app: Terminal) -> tuple[type[OnlinePage], object]:
        """The kind of page, and what makes it another page of that kind."""
        client = app.client
        if client.failure or not client.in_room:
            self._room = None
            if client.queued and not client.failure:
                return QueuePage, None
            return (EndedPage if client.failure or client.removed else HomePage), client
        view = client.view
        room, race, you = view.room, view.race, client.welcome.player.id
        seat = (
            next((each.seat for each in race.racers if each.player == you), None) if race else None
        )
        if room.code != self._room:
            self._room = room.code
            unread = room.showing_results and (seat is not None or room.host == you)
            app.results_read = race.id if race and room.phase == "lobby" and not unread else None
        if race and view.results:
            if room.phase != "lobby" or app.results_read != race.id:
                return ResultsPage, race.id
        elif race and room.phase != "lobby":
            left = seat in view.progress and view.progress[seat].status == "left"
            return (WatchPage if seat is None or left else RacePage), race.id
        elif race and self._shown and self._shown[0] is ResultsPage:
            return self._shown  # the next race is announced, and the room's phase follows
        return LobbyPage, room.code
