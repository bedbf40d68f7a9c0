"""Changes to a player that every room and connection must hear of."""

from typing import TypeAlias

from msgspec import Struct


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


Notice: TypeAlias = Renamed | Forgotten | Banned | Changed | SignedOut
