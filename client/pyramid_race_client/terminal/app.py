"""The terminal client on a server: shows the page that fits where the user is."""

from collections.abc import Callable

from pyramid_race.protocol.message import Message
from pyramid_race.record import Record
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.pages.ended import EndedPage
from pyramid_race_client.terminal.pages.home import HomePage
from pyramid_race_client.terminal.pages.lobby import LobbyPage
from pyramid_race_client.terminal.pages.menu import confirm
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.pages.quick_match import QueuePage
from pyramid_race_client.terminal.pages.race import RacePage
from pyramid_race_client.terminal.pages.results import ResultsPage
from pyramid_race_client.terminal.pages.watch import WatchPage
from pyramid_race_client.terminal.shell import Shell
from pyramid_race_client.terminal.visit import Visit, take_leave


class Terminal(Shell):
    """`hosting` says that the server ends with this program. A `spectator` has one room only."""

    def __init__(
        self,
        words: Words,
        visit: Visit,
        fetch_record: Callable[[str], Record],
        *,
        hosting: bool = False,
        spectator: bool = False,
    ) -> None:
        super().__init__(words)
        self.visit = visit
        self.fetch_record = fetch_record
        self.hosting = hosting
        self.spectator = spectator
        self.chat_draft = ""
        self._results_read: str | None = None
        self._room: str | None = None
        self._shown: tuple[type[OnlinePage], object] | None = None

    @property
    def client(self) -> Client:
        return self.visit.client

    def on_mount(self) -> None:
        self.visit.on_change = self._follow
        self._follow(None)

    def on_unmount(self) -> None:
        self.visit.on_change = lambda _: None

    def set_results_read(self, read: bool) -> None:
        """After a rematch, the last results stay up until they are marked as read."""
        results = self.client.view.results
        self._results_read = results.race if read and results else None
        self._follow(None)

    def alarm(self) -> str:
        online = self.client.online or self.client.failure
        return "" if online else self.words("connection.reconnecting")

    def ask_to_quit(self) -> object:
        question = (
            "quit.racing" if self.client.racing else self._strands_guests() and "quit.hosting"
        )
        if not question or self.pages[-1].name == question:
            return self._quit()
        confirm(self, self.words(question), self._quit, name=question)
        return None

    async def _quit(self) -> None:
        await take_leave(self.client)
        self.exit()

    def _strands_guests(self) -> bool:
        if not (self.hosting and self.client.in_room):
            return False
        view, you = self.client.view, self.client.welcome.player.id
        members = [*view.room.seats, *view.watchers.members]
        return any(m.connected and not (m.level or m.ghost or m.player == you) for m in members)

    def _follow(self, _: Message | None) -> None:
        wanted = self._wanted()
        if wanted != self._shown:
            self._shown = wanted
            self.start_over(wanted[0](self))
        if isinstance(page := self.pages[0], OnlinePage):
            page.changed()
        self.repaint()

    def _wanted(self) -> tuple[type[OnlinePage], object]:
        """The kind of page, and what makes it another page of that kind."""
        client = self.client
        if client.failure or not client.in_room:
            self._room = None
            if client.queued and not client.failure:
                return QueuePage, None
            return (EndedPage if client.failure or client.removed else HomePage), client
        view = client.view
        room, race = view.room, view.race
        if room.code != self._room:
            self._room = room.code
            self._results_read = race.id if race and room.phase == "lobby" else None
        if race and view.results:
            if room.phase != "lobby" or self._results_read != race.id:
                return ResultsPage, race.id
        elif race and room.phase != "lobby":
            you = client.welcome.player.id
            seat = next((racer.seat for racer in race.racers if racer.player == you), None)
            left = seat in view.progress and view.progress[seat].status == "left"
            return (WatchPage if seat is None or left else RacePage), race.id
        elif race and self._shown and self._shown[0] is ResultsPage:
            return self._shown  # the next race is announced, and the room's phase follows
        return LobbyPage, room.code
