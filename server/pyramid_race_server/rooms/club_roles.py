"""What a room knows of the club that keeps it."""

from msgspec import Struct


class ClubRoles(Struct, frozen=True):
    id: str
    hosts: tuple[str, ...]  # player ids, the owner's first
