"""The server's own bots. A worker process plans each game, which the room plays as a ghost's."""

import logging
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pyramid_race.cards import Move
from pyramid_race.deals import DealKind
from pyramid_race.game import Game
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.options import Level
from pyramid_race_server.solving.worker import Cancel, JobFailed, Requester, Worker
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

_FEW = 4
_SLOWEST_PLAN_SECONDS = 2.0

Plan: TypeAlias = list[tuple[Move, int]]
"""The rest of a game: each move, with the milliseconds before it."""

Planner: TypeAlias = Callable[[Level, Game, DealKind | None], Plan]
"""A function that the worker can import. It must act only on the cards that a racer would see."""


def too_many_bots() -> Denied:
    return Denied(Code.TOO_MANY_BOTS, "this server cannot run more bots")


class BotGame(NamedTuple):
    level: Level
    game: Game
    kind: DealKind | None  # of the deal, as its racers are told


class Bots:
    """A room asks for one plan at a time, and plans take turns like the solver's jobs."""

    def __init__(self, planner: Planner | None, most: int, tasks: Tasks) -> None:
        self.count = 0  # with moves yet to make
        self._planner = planner
        self._most = most if planner else 0
        self._tasks = tasks
        self._worker = Worker(niceness=5, grace_seconds=_SLOWEST_PLAN_SECONDS)

    def has_space(self, count: int) -> bool:
        """For one race. Half of all places are kept for races with few, as in practice."""
        return self.count + count <= self._most and (count <= _FEW or self.count < self._most / 2)

    def plan(self, bot: BotGame, requester: Requester, done: Callable[[Plan], None]) -> Cancel:
        """The plan is empty if it cannot be made."""
        return self._tasks.spawn(self._plan(bot, requester, done)).cancel

    async def close(self) -> None:
        await self._worker.close()

    async def _plan(self, bot: BotGame, requester: Requester, done: Callable[[Plan], None]) -> None:
        plan: Plan = []
        try:
            if self._planner:
                plan = await self._worker.call(requester, self._planner, *bot)
        except JobFailed:
            log.exception("a bot could not be planned")
        done(plan)
