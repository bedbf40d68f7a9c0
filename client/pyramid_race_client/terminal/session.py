"""A player's session on a server: their connection, and what this computer remembers of it."""

import asyncio
import getpass
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from pyramid_race.protocol.answers import Me
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.names import MAX_NAME_LENGTH, clean_name
from pyramid_race_client.identity import SavedIdentity
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.sdk.conversation import Disconnected

LEAVE_SECONDS = 2
FINISH_WINDOW_SECONDS = 60


def lobby_options(**given: Any) -> dict[str, Any]:
    """In a private lobby nobody is stuck for good, or waits long for those who try again."""
    usual = {"retry": True, "finish_window": FINISH_WINDOW_SECONDS}
    return given if given.get("public") else usual | given


def login_name() -> str:
    try:
        return clean_name(getpass.getuser()[:MAX_NAME_LENGTH])
    except (Denied, KeyError, OSError):  # an account without a name, as in some containers
        return "Player"


async def leave_room(client: Client) -> None:
    """Leaves the room on the way out, without letting a dead connection hold up the exit."""
    if client.in_room and client.online:
        with suppress(Denied, Disconnected, TimeoutError):
            await asyncio.wait_for(client.leave(), LEAVE_SECONDS)


class Session:
    """Use it in an `async with`. Without a `data_folder`, nothing is remembered.

    `identity_key` stands for a server whose address changes from one start to the next.
    """

    client: Client

    def __init__(
        self,
        server: str,
        name: str | None,
        data_folder: Path | None,
        identity_key: str | None = None,
    ) -> None:
        self._server = server
        self._name = name
        self._folder = data_folder
        self._identity_key = identity_key or server
        self._identity: SavedIdentity | None = None
        self._held = AsyncExitStack()
        self._room: str | None = None
        self._room_left: str | None = None  # until `me` has caught up with that
        self.lost_player: str | None = None  # the name of a saved one whom the server has deleted
        self.on_change: Callable[[Message | None], None] = lambda _: None

    async def __aenter__(self) -> Self:
        await self.switch_player(self._name)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._held.aclose()

    async def switch_player(self, name: str | None) -> None:
        """Connects as the player of that name. The one before stays saved on this computer."""
        name = None if name is None else clean_name(name)
        self.lost_player = None
        async with AsyncExitStack() as held:
            identity = None
            if self._folder:
                identity = held.enter_context(SavedIdentity(self._folder, self._identity_key, name))
            try:
                client = await held.enter_async_context(self._new_client(name, identity))
            except Denied as denied:
                if identity is None or denied.code != Code.NO_SUCH_PLAYER:
                    raise
                self.lost_player = identity.name
                identity.discard()
                client = await held.enter_async_context(self._new_client(name, None))
            held.callback(client.listen(self._changed))
            before, self._held = self._held, held.pop_all()
        self.client, self._identity, self._room = client, identity, None
        await before.aclose()
        self._changed(None)

    def _new_client(self, name: str | None, saved: SavedIdentity | None) -> Client:
        return Client(
            self._server,
            name=name or (saved and saved.name) or login_name(),
            token=saved.token if saved else None,
            give_up_after=None,
            restart=True,
            brief=True,
            sync=True,
            known_only=True,
        )

    @property
    def room_elsewhere(self) -> str | None:
        """The code of a room in which the player has a place, while this window is in none."""
        me = self.client.me
        return me.room if me and me.room != self._room_left and not self.client.in_room else None

    async def return_to_room(self) -> bool:
        """Goes back to the room that a crash or a closed window left, if a place still waits."""
        if (bookmark := self._bookmark()) is None:
            return False
        try:
            await self.client.join(bookmark.read_text("ascii"), watch=True)
        except (Denied, OSError, ValueError):
            with suppress(OSError):
                bookmark.unlink()
            return False
        view = self.client.view
        if view.you.seat is None and view.room.host != self.client.welcome.player.id:
            await self.client.leave()
        return self.client.in_room

    def _changed(self, message: Message | None) -> None:
        client = self.client
        if isinstance(message, Me) and message.room != self._room_left:
            self._room_left = None
        if self._room and not client.in_room:
            taken_over = client.removed and client.removed.reason == "replaced"
            self._room_left = None if taken_over else self._room
        self._remember_room(client.view.room.code if client.in_room else None)
        if self._identity and self.deleted:
            self._identity.discard()
        elif self._identity and client.token:
            self._identity.save(client.welcome.player.name, client.token)
        self.on_change(message)

    @property
    def deleted(self) -> bool:
        failure = self.client.failure
        return isinstance(failure, Denied) and failure.code == Code.NO_SUCH_PLAYER

    def _remember_room(self, code: str | None) -> None:
        before, self._room = self._room, code
        if code == before or (bookmark := self._bookmark()) is None:
            return
        with suppress(OSError):
            if code is None:
                bookmark.unlink()
            else:
                bookmark.parent.mkdir(mode=0o700, exist_ok=True)
                bookmark.write_text(code, "ascii")

    def _bookmark(self) -> Path | None:
        if self._folder is None or self.client.token is None:
            return None
        return self._folder / "rooms" / sha256(self.client.token.encode()).hexdigest()[:16]
