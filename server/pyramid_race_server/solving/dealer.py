"""Hands out deals, from a stock where it can. Each fresh deal is handed out once."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from random import SystemRandom

from pyramid_race.deals import Deal, DealKind, DealOrder
from pyramid_race.rules import PRESETS, Rules
from pyramid_race.stored_deals import stored_deal
from pyramid_race_server.solving import jobs
from pyramid_race_server.solving.worker import JobFailed, Worker
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

_BEGINNER = PRESETS["beginner"]
# How many deals to keep at hand: the first from the start, the others once they have been ordered.
_STOCK: dict[tuple[Rules, DealKind], int] = {
    **{(rules, "no_guess"): 100 for rules in PRESETS.values()},
    (_BEGINNER, "no_guess"): 128,
    (_BEGINNER, "easy"): 8,
    (_BEGINNER, "tricky"): 8,
}
# A server that has just started has rooms to recover first.
_STOCK_AFTER_SECONDS = 3.0
# A preset's search gets this many slices for each one that another rule set's gets.
_PRESET_WEIGHT = 10


@dataclass
class _Supply:
    """The deals of one rule set and kind. `waiting` is in order of arrival."""

    stock: list[Deal] = field(default_factory=list)
    waiting: dict[object, Callable[[Deal], None]] = field(default_factory=dict)
    effort: int = 0  # spent on the search under way


class Dealer:
    """Searches in short slices, each for the order that has had least, so none starves another."""

    def __init__(self, tasks: Tasks) -> None:
        self._worker = Worker(niceness=5)
        self._tasks = tasks
        self._supplies: dict[tuple[Rules, DealKind], _Supply] = defaultdict(_Supply)
        self._supplies[_BEGINNER, "no_guess"] = _Supply()
        self._searching: asyncio.Task[None] | None = None
        self._stocks_up = False
        tasks.spawn(self._stock_up_later())

    def find_deal(self, order: DealOrder, found: Callable[[Deal], None]) -> Callable[[], None]:
        loop = asyncio.get_running_loop()
        if order.reusable and (deal := stored_deal(order.rules, order.kind, SystemRandom())):
            return loop.call_soon(found, deal).cancel
        supply, ticket = self._supplies[order.rules, order.kind], object()
        supply.waiting[ticket] = found
        loop.call_soon(self._hand_out, supply)

        def cancel() -> None:
            supply.waiting.pop(ticket, None)

        return cancel

    async def close(self) -> None:
        await self._worker.close()

    def _hand_out(self, supply: _Supply) -> None:
        while supply.waiting and supply.stock:
            found = supply.waiting.pop(next(iter(supply.waiting)))
            try:
                found(supply.stock.pop())
            except Exception:  # one room's fault must not keep the others from their deals
                log.exception("a deal could not be delivered")
        self._keep_searching()

    def _keep_searching(self) -> None:
        if (not self._searching or self._searching.done()) and self._next_order():
            self._searching = self._tasks.spawn(self._search())

    def _shortfall(self, order: tuple[Rules, DealKind]) -> int:
        supply = self._supplies[order]
        return len(supply.waiting) + self._stocks_up * _STOCK.get(order, 0) - len(supply.stock)

    def _is_due(self, order: tuple[Rules, DealKind]) -> bool:
        """A stock is filled an eighth at a time, since each call of the worker has a fixed cost."""
        least = 0 if self._supplies[order].waiting else _STOCK.get(order, 0) // 8
        return self._shortfall(order) > least

    def _next_order(self) -> tuple[Rules, DealKind] | None:
        supplies = self._supplies
        return min(
            (order for order in supplies if self._is_due(order)),
            key=lambda order: (not supplies[order].waiting, supplies[order].effort),
            default=None,
        )

    async def _search(self) -> None:
        while order := self._next_order():
            supply = self._supplies[order]
            try:
                deals = await self._worker.call("", jobs.find_deals, *order, self._shortfall(order))
            except JobFailed:
                log.exception("dealing failed")
                deals = []
                await asyncio.sleep(1)
            cost = 1 if order[0] in PRESETS.values() else _PRESET_WEIGHT
            supply.effort = 0 if deals else supply.effort + cost
            supply.stock += deals
            self._hand_out(supply)

    async def _stock_up_later(self) -> None:
        await asyncio.sleep(_STOCK_AFTER_SECONDS)
        self._stocks_up = True
        self._keep_searching()
