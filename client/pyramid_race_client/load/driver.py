"""Opens rooms, and gives their racers turns at an even pace."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from random import Random
from typing import Generic, Protocol, TypeVar

from pyramid_race_client.load.tally import Tally

ANSWER_SECONDS = 10
_AT_ONCE = 16
_STEP_SECONDS = 0.001

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Shape:
    """`players` and `spectators` are in each room; `pace` is seconds between a racer's moves."""

    rooms: int
    players: int
    spectators: int = 0
    pace: float = 1.0
    brief: bool = False

    @property
    def connections(self) -> int:
        return self.rooms * (self.players + self.spectators)


class Mover(Protocol):
    @property
    def waiting(self) -> bool:
        """For the answer to a move."""

    def move(self) -> None:
        """Does nothing between races."""


class Room(Protocol):
    """A room on this project's server, or on one that it is compared with."""

    @property
    def racers(self) -> Sequence[Mover]: ...
    async def create(self) -> None: ...
    async def add(self, *, watch: bool) -> None: ...
    async def start(self) -> None: ...
    async def leave(self) -> None: ...
    def close(self) -> None: ...


_Room = TypeVar("_Room", bound=Room)


class Driver(Generic[_Room]):
    def __init__(self, shape: Shape, make_room: Callable[[Tally], _Room]) -> None:
        self.shape = shape
        self.tally = Tally()
        self.rooms = [make_room(self.tally) for _ in range(shape.rooms)]

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        """Fills the rooms. Raises Denied, OSError, or TimeoutError for a server that is silent."""
        rooms, shape = self.rooms, self.shape
        try:
            await _each(rooms, lambda room: room.create())
            await _each(rooms * (shape.players - 1), lambda room: room.add(watch=False))
            await _each(rooms * shape.spectators, lambda room: room.add(watch=True))
            yield
        finally:
            for room in rooms:
                room.close()

    async def start(self) -> None:
        await _each(self.rooms, lambda room: room.start())

    async def play(self, seconds: float, pace: float | None = None) -> None:
        """Turns go by the clock, not by answers, so a slow server gets no lighter load."""
        loop, racers = asyncio.get_running_loop(), self._racers()
        Random(0).shuffle(racers)
        gap = (self.shape.pace if pace is None else pace) / len(racers)
        began, turns = loop.time(), 0
        while (elapsed := loop.time() - began) < seconds:
            due = int(elapsed / gap) + 1
            for turn in range(max(turns, due - len(racers)), due):
                racer = racers[turn % len(racers)]
                if racer.waiting:
                    self.tally.late_turns += 1
                else:
                    racer.move()
            turns = due
            await asyncio.sleep(max(_STEP_SECONDS, min(due * gap, seconds) - elapsed))
        await self.settle()

    async def settle(self) -> None:
        """Waits for the moves that are under way. One that is never answered is an error."""
        waiting = self._racers()
        with suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                while waiting := [racer for racer in waiting if racer.waiting]:  # noqa: ASYNC110
                    await asyncio.sleep(_STEP_SECONDS)
        if waiting:
            self.tally.errors["no answer"] += len(waiting)

    async def leave(self) -> None:
        """So that the server need not keep the seats."""
        with suppress(OSError):
            async with asyncio.timeout(ANSWER_SECONDS):
                await _each(self.rooms, lambda room: room.leave())

    def _racers(self) -> list[Mover]:
        return [racer for room in self.rooms for racer in room.racers]


async def _each(items: Iterable[_Item], step: Callable[[_Item], Awaitable[None]]) -> None:
    """A few at a time. Raises the first failure."""
    left = iter(items)

    async def work() -> None:
        for item in left:
            async with asyncio.timeout(ANSWER_SECONDS):
                await step(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(_AT_ONCE):
                group.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
