"""The terminal client on a server: the state that its pages share, and quitting."""

from collections.abc import Callable

from pyramid_race.protocol.message import Message
from pyramid_race.record import Record
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.menu import confirm
from pyramid_race_client.terminal.session import Session, leave_room
from pyramid_race_client.terminal.shell import Shell


class Terminal(Shell):
    """`route` is called after every change, to open the page that fits.

    `hosting` says that the server ends with this program. A `spectator` has one room only.
    """

    def __init__(
        self,
        words: Words,
        session: Session,
        route: Callable[["Terminal"], None],
        fetch_record: Callable[[str], Record],
        *,
        hosting: bool = False,
        spectator: bool = False,
    ) -> None:
        super().__init__(words)
        self.session = session
        self.fetch_record = fetch_record
        self.hosting = hosting
        self.spectator = spectator
        self.chat_draft = ""
        self.results_read: str | None = None  # a race's id
        self._route = route

    @property
    def client(self) -> Client:
        return self.session.client

    def on_mount(self) -> None:
        self.session.on_change = self._changed
        self._changed(None)

    def on_unmount(self) -> None:
        self.session.on_change = lambda _: None

    def set_results_read(self, read: bool) -> None:
        """After a rematch, the last results stay up until they are marked as read."""
        results = self.client.view.results
        self.results_read = results.race if read and results else None
        self._changed(None)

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
        await leave_room(self.client)
        self.exit()

    def _strands_guests(self) -> bool:
        if not (self.hosting and self.client.in_room):
            return False
        view, you = self.client.view, self.client.welcome.player.id
        members = [*view.room.seats, *view.watchers.members]
        return any(m.connected and not (m.level or m.ghost or m.player == you) for m in members)

    def _changed(self, _: Message | None) -> None:
        self._route(self)
        self.repaint()
