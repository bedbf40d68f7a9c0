"""What nodes say to each other, as MessagePack arrays.

Two versions meet in a rolling upgrade: add a field only at the end and with a default, and never
change a tag. A new tag breaks the link to an older node, which cannot read its batch.

A client's requests and messages cross in the public protocol's own encoding.
"""

from typing import TypeAlias

from msgspec import Raw, Struct, msgpack

from pyramid_race.protocol.answers import InspectedRoom, ListedRoom
from pyramid_race.rules import Preset
from pyramid_race_server.rooms.factories import RoomSpec
from pyramid_race_server.rooms.views import RoomCard
from pyramid_race_server.runtime.connection import Identity
from pyramid_race_server.runtime.router import RatedGame


class _Item(Struct, array_like=True):
    pass


class Dispatch(_Item, tag=1):
    """A `relay` numbers one connection's stay in one room, or in the queue."""

    relay: int
    round_trip_ms: int
    request: Raw


class Drop(_Item, tag=2):
    relay: int


class Check(_Item, tag=3):
    """With `describe`, it asks for the room's card instead."""

    code: str
    player: str
    members_only: bool
    describe: bool = False


class Enter(_Item, tag=4):
    relay: int
    identity: Identity
    code: str
    watch: bool
    resume: bool


class Leave(_Item, tag=5):
    relay: int


class Queue(_Item, tag=6):
    relay: int
    identity: Identity
    preset: Preset
    rating: float


class Open(_Item, tag=7):
    spec: RoomSpec


class CloseRoom(_Item, tag=8):
    code: str


class Inspect(_Item, tag=9):
    """With `rated_racer`, it asks only for that player's rated game."""

    rated_racer: str = ""


class CatchUp(_Item, tag=10):
    """Answered once the node has acted on the notice of this id."""

    notice: bytes


Question: TypeAlias = Check | Enter | Leave | Queue | Open | CloseRoom | Inspect | CatchUp


class Call(_Item, tag=11):
    number: int
    question: Question


class Reply(_Item, tag=12):
    number: int
    denied: tuple[str, str, int | None] | None = None
    code: str = ""
    rooms: list[InspectedRoom] = []
    card: RoomCard | None = None
    rated_game: RatedGame | None = None


class Deliver(_Item, tag=13):
    relays: list[int]
    message: Raw


class DeliverToCrowd(_Item, tag=14):
    """Both ends keep numbered sets of relays. `toggled` are those to add to or take from one."""

    crowd: int
    toggled: list[int]
    message: Raw


class Redirect(_Item, tag=15):
    """Also ends the relay."""

    relay: int
    code: str


UpItem: TypeAlias = Dispatch | Drop | Call
DownItem: TypeAlias = Reply | Deliver | DeliverToCrowd | Redirect


class Batch(_Item):
    """`number` counts a link's batches from 0, in each direction. `last` closes the link."""

    node: str
    link: int
    number: int
    last: bool


class Up(Batch, tag=16):
    """From the node that opened the link, which has the connections."""

    items: list[UpItem]


class Down(Batch, tag=17):
    """From the node that has the rooms."""

    items: list[DownItem]


class Listed(_Item, tag=18):
    node: str
    rooms: list[ListedRoom]


Frame: TypeAlias = Up | Down | Listed

encode = msgpack.Encoder().encode
decode_frame = msgpack.Decoder[Frame](Frame).decode
