"""How a session reaches rooms, wherever they run."""

from typing import Protocol

from msgspec import Struct

from pyramid_race.protocol import answers, requests
from pyramid_race_server.rooms.factories import RoomSpec
from pyramid_race_server.rooms.views import RoomCard
from pyramid_race_server.runtime.connection import Connection, Identity
from pyramid_race_server.runtime.notices import Notice


class RatedGame(Struct, frozen=True):
    room: str
    played_by: Identity | None  # None while the player is not connected to the room


class RoomRouter(Protocol):
    """`RoomManager` on a single server, `ClusterRouter` on a node. Async methods raise Denied."""

    @property
    def ready(self) -> bool:
        """Whether it can take people to rooms just now."""

    async def start(self) -> None:
        """Brings back the rooms that were in use when the server last ran."""

    async def drain(self) -> None:
        """Stops every race's clock and stores that, so that the next owner goes on from here."""

    async def close(self) -> None: ...

    async def open(
        self, spec: RoomSpec, code: str | None = None, opener: Identity | None = None
    ) -> str:
        """Returns the room's code once it is stored. With `code`, that room may already exist.

        The room counts against the limits of `opener` and their address.
        """

    async def check(self, code: str, player: str, *, members_only: bool = False) -> None:
        """Raises Denied where `enter` would, so that a mistyped code forfeits no race."""

    async def describe(self, code: str) -> RoomCard: ...

    async def rated_game_of(self, player: str) -> RatedGame | None:
        """The one that is under way or about to begin, in whichever room."""

    async def enter(self, code: str, connection: Connection, *, watch: bool, resume: bool) -> None:
        """Returns once the snapshot is sent."""

    def dispatch(self, code: str, connection: Connection, request: requests.RoomRequest) -> None:
        """The room sends its answer to the connection."""

    def drop(self, code: str, connection: Connection) -> None:
        """The connection is gone. Its seat waits."""

    async def leave(self, code: str, connection: Connection) -> None:
        """Returns once the room has nothing more to send to this connection."""

    async def publish(self, notice: Notice) -> None:
        """Tells every room and session of a change to a player."""

    async def inspect(self) -> list[answers.InspectedRoom]: ...

    async def close_room(self, code: str) -> None: ...
