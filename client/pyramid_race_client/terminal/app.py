"""The terminal client on a server: the state that its pages share, and leaving."""

from collections.abc import Callable, Mapping
from typing import Any

from pyramid_race.cards import Move
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.updates import Removed
from pyramid_race.record import Record
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.drawing.canvas import Action
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.menu import confirm
from pyramid_race_client.terminal.session import Session, leave_room
from pyramid_race_client.terminal.shell import Shell


class Terminal(Shell):
    """`route` is called after every change, to open the page that fits.

    `hosting` says that the server ends with this program. A `spectator` has one room only.
    `chosen` holds the lobby options that the user gave as flags.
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
        chosen: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(words)
        self.session = session
        self.fetch_record = fetch_record
        self.hosting = hosting
        self.spectator = spectator
        self.chosen = dict(chosen or {})  # the options page adds to them
        self.chat_draft = ""
        self.late_moves: dict[str, list[Move]] = {}  # by race: those that came after its end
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

    @property
    def is_racer(self) -> bool:
        """From the countdown until the user's game is over."""
        client = self.client
        if not client.in_room or client.seat is not None:
            return client.racing
        race, you = client.view.race, client.welcome.player.id
        starting = race and client.view.room.phase == "countdown"
        return bool(race and starting and any(racer.player == you for racer in race.racers))

    @property
    def has_company(self) -> bool:
        """Whether another person, or someone's program, is in the room."""
        view, you = self.client.view, self.client.welcome.player.id
        members = [*view.room.seats, *view.watchers.members]
        return any(m.connected and not (m.level or m.ghost or m.player == you) for m in members)

    def alarm(self) -> str:
        if self.client.online or self.client.failure:
            return ""
        return self.words("connection.racing" if self.client.racing else "connection.reconnecting")

    def leave_for(self, action: Action) -> object:
        """Every way out of a race or a seat goes through here, and asks if something is lost."""
        stake = self._at_stake() or (self.session.room_elsewhere and "elsewhere")
        if not stake:
            return action()
        confirm(self, self.words(f"leave.{stake}"), action)
        return None

    def ask_to_quit(self) -> object:
        strands_guests = self.hosting and self.client.in_room and self.has_company
        stake = "hosting" if strands_guests else self._at_stake()
        if not stake or self.pages[-1].name == "quit":
            return self._quit()
        confirm(self, self.words(f"quit.{stake}"), self._quit, name="quit")
        return None

    async def _quit(self) -> None:
        await leave_room(self.client)
        self.exit()

    def _at_stake(self) -> str | None:
        """What leaving this window's room would lose."""
        client = self.client
        if client.failure or not client.in_room:
            return None
        if self.is_racer:
            return "racing"
        room, you = client.view.room, client.welcome.player.id
        has_place = client.view.you.seat is not None or room.host == you
        in_series = room.series and not room.series.winner
        matters = room.kind == "lobby" and (self.has_company or in_series)
        return "seat" if has_place and matters else None

    def _changed(self, message: Message | None) -> None:
        self._route(self)
        if isinstance(message, Removed) and not message.code:
            self.warn(self.words("queue.elsewhere"), lasting=True)
        if name := self.session.lost_player:
            self.session.lost_player = None
            self.warn(self.words("profile.was_deleted", name=name), lasting=True)
        self.repaint()
