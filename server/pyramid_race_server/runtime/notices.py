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


Notice: TypeAlias = Renamed | Forgotten | Banned
