"""Which rooms this server may run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pyramid_race.protocol.errors import Denied


class Ownership:
    """A single server may run every room. A node of a cluster has `RoomOwnership` instead."""

    async def verify(self, code: str) -> None:
        """Drops the room from memory if another server has taken it over."""

    @asynccontextmanager
    async def creating(self, code: str) -> AsyncIterator[bool]:
        """Held while a room is created. Gives False if another server has that code."""
        yield True

    @asynccontextmanager
    async def loading(
        self, codes: list[str], no_space: Denied | None
    ) -> AsyncIterator[dict[str, Denied]]:
        """Held while rooms are loaded. Gives the reason for each that must not be."""
        yield dict.fromkeys(codes, no_space) if no_space else {}

    def release(self, code: str) -> None:
        """The room has left memory."""
