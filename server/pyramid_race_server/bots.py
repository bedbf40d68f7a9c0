"""The server's own bots. A worker process plans each game, which the room plays as a ghost's."""

import asyncio
import logging
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pyramid_race.cards import Move
from pyramid_race.deals import DealKind
from pyramid_race.game import Game
from pyramid_race.protocol.options import Level
from pyramid_race_server.solving.worker import JobFailed, Worker
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

Plan: TypeAlias = list[tuple[Move, int]]
"""The rest of a game: each move, with the milliseconds before it."""

Planner: TypeAlias = Callable[[Level, Game, DealKind | None], Plan]
"""A function that the worker can import. It must act only on the cards that a racer would see."""


class BotGame(NamedTuple):
    level: Level
    game: Game
    kind: DealKind | None  # of the deal, as its racers are told


class Bots:
    """A room asks for one plan at a time, so rooms take turns however many bots they have."""

    def __init__(self, planner: Planner | None, most: int, tasks: Tasks) -> None:
        self.count = 0  # with moves yet to make, ghosts among them
        self._planner = planner
        self._most = most if planner else 0
        self._tasks = tasks
        self._worker = Worker(niceness=5)
        self._turn = asyncio.Lock()

    def has_space(self, count: int) -> bool:
        return self.count + count <= self._most

    def plan(self, bot: BotGame, wanted: Callable[[], bool], done: Callable[[Plan], None]) -> None:
        """The plan is empty if it is no longer `wanted` when its turn comes, or cannot be made."""
        self._tasks.spawn(self._plan(bot, wanted, done))

    async def close(self) -> None:
        await self._worker.close()

    async def _plan(
        self, bot: BotGame, wanted: Callable[[], bool], done: Callable[[Plan], None]
    ) -> None:
        plan: Plan = []
        async with self._turn:
            try:
                if self._planner and wanted():
                    plan = await self._worker.call("", self._planner, *bot)
            except JobFailed:
                log.exception("a bot could not be planned")
        done(plan)
