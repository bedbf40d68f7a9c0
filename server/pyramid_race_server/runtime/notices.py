"""Changes to a player that every room and connection must hear of."""

from typing import TypeAlias

from msgspec import Struct

from pyramid_race_server.rooms.club_roles import ClubRoles


class Renamed(Struct, frozen=True, tag="renamed"):
    player: str
    name: str


class Forgotten(Struct, frozen=True, tag="forgotten"):
    player: str


class Banned(Struct, frozen=True, tag="banned"):
    player: str


class Changed(Struct, frozen=True, tag="changed"):
    """Something else that `me` shows has changed in the store."""

    player: str


class SignedOut(Struct, frozen=True, tag="signed_out"):
    player: str
    device: bytes


class ClubChanged(Struct, frozen=True, tag="club_changed"):
    """`player` has changed who keeps the room of this code."""

    player: str
    code: str
    roles: ClubRoles | None


Notice: TypeAlias = Renamed | Forgotten | Banned | Changed | SignedOut | ClubChanged
