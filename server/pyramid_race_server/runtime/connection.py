"""A connection as a room sees it, whether it is on this node or another."""

from typing import Protocol

from msgspec import Struct

from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.codec import Codec
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.message import Message
from pyramid_race_server.rooms.lists import LONGEST_WHOLE, LONGEST_WHOLE_IF_BRIEF


class Identity(Struct, frozen=True, gc=False):
    """Who is on the other end, and what they said in their hello."""

    player: str
    name: str
    bot: bool = False
    instance: str = ""
    legal: bool = False
    since: float = 0.0  # the wall time of the hello
    restart: bool = False
    brief: bool = False
    screen: bool = False
    address: str = ""  # whose limits it counts against

    @property
    def viewer(self) -> str:
        """A room has one connection for each of these. A player may open several screens."""
        return f"{self.player}/{self.instance or self.since}" if self.screen else self.player


class OutgoingMessage:
    """A message, with its frame in each codec, so that it is encoded once for everyone."""

    __slots__ = ("frames", "message")

    def __init__(self, message: Message) -> None:
        self.message = message
        self.frames: dict[Codec, bytes] = {}


class Connection(Protocol):
    identity: Identity

    @property
    def round_trip_ms(self) -> int:
        """The lowest that the server has measured; 0 before the first."""

    def send(self, outgoing: OutgoingMessage) -> None:
        """Never blocks, raises or calls back into the room."""

    def redirect(self, code: str) -> None:
        """Has the connection enter this room soon: it was matched, or its room has moved."""


def takes_whole(connection: Connection, length: int) -> bool:
    """Whether it is sent a list of this length, rather than an excerpt."""
    return length <= (LONGEST_WHOLE_IF_BRIEF if connection.identity.brief else LONGEST_WHOLE)


def not_in_room() -> Denied:
    return Denied(Code.NOT_IN_ROOM, "you are not in a room")


def refusal(request: requests.Request, denied: Denied) -> OutgoingMessage:
    """The answer that turns a request down."""
    if isinstance(request, requests.Move):
        return OutgoingMessage(refused_move(request, denied))
    error = answers.Error(denied.code, denied.message, denied.retry_ms, ref=request.ref)
    return OutgoingMessage(error)


def refuse_lost(connection: Connection, request: requests.RoomRequest) -> None:
    """It may have been carried out, so what would show twice is not to be sent again."""
    retry_ms = None if isinstance(request, requests.Say | requests.AddBot) else 250
    denied = Denied(Code.UNAVAILABLE, "the room cannot be reached just now", retry_ms)
    connection.send(refusal(request, denied))


def refused_move(move: requests.Move, denied: Denied) -> updates.Refused:
    return updates.Refused(
        race=move.race,
        seq=move.seq,
        move=move.move,
        code=denied.code,
        message=denied.message,
        retry_ms=denied.retry_ms,
        ref=move.ref,
    )
