"""Hands out deals, from a stock where it can. Each fresh deal is handed out once."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from random import SystemRandom

from pyramid_race.deals import Deal, DealKind, DealOrder
from pyramid_race.rules import PRESETS, Rules
from pyramid_race.stored_deals import stored_deal
from pyramid_race_server.solving import jobs
from pyramid_race_server.solving.worker import AddressTurns, Cancel, JobFailed, Requester, Worker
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
_SLICE_SECONDS = 0.02
_LONG_SLICE_SECONDS = 0.2  # for an order that is usually served from stock
# A cancelled slice may finish, since killing the worker would lose every search under way.
_GRACE_SECONDS = 2.0


@dataclass
class _Supply:
    """The deals of one rule set and kind."""

    rules: Rules
    kind: DealKind
    stock: list[Deal] = field(default_factory=list)
    orders: int = 0  # that wait for a deal
    # Orders share one search, so many at one address need only one place in the worker's queue.
    turns: AddressTurns = field(default_factory=AddressTurns)

    @property
    def full_stock(self) -> int:
        return _STOCK.get((self.rules, self.kind), 0)

    @property
    def is_low(self) -> bool:
        """A stock is filled an eighth at a time, since each call of the worker has a fixed cost."""
        return self.full_stock - len(self.stock) > self.full_stock // 8


class Dealer:
    """Searches in short slices, for which those who wait take turns, so none starves another."""

    def __init__(self, tasks: Tasks) -> None:
        self._worker = Worker(niceness=5, grace_seconds=_GRACE_SECONDS)
        self._tasks = tasks
        self._supplies: dict[tuple[Rules, DealKind], _Supply] = {}
        self._supply_of(DealOrder(_BEGINNER))
        self._stocking = tasks.spawn(self._stock_up(_STOCK_AFTER_SECONDS))

    def find_deal(
        self, order: DealOrder, requester: Requester, found: Callable[[Deal], None]
    ) -> Cancel:
        if order.reusable and (deal := stored_deal(order.rules, order.kind, SystemRandom())):
            return asyncio.get_running_loop().call_soon(found, deal).cancel
        return self._tasks.spawn(self._deliver(self._supply_of(order), requester, found)).cancel

    async def close(self) -> None:
        await self._worker.close()

    def _supply_of(self, order: DealOrder) -> _Supply:
        key = (order.rules, order.kind)
        return self._supplies.setdefault(key, _Supply(*key))

    async def _deliver(
        self, supply: _Supply, requester: Requester, found: Callable[[Deal], None]
    ) -> None:
        seconds = _LONG_SLICE_SECONDS if supply.full_stock else _SLICE_SECONDS
        supply.orders += 1
        try:
            while not supply.stock:
                async with supply.turns.take(requester), self._worker.turn(requester):
                    if not supply.stock:  # an earlier turn may have found several
                        await self._search(supply, supply.orders, seconds)
        finally:
            supply.orders -= 1
            if self._stocking.done():
                self._stocking = self._tasks.spawn(self._stock_up(0))
        found(supply.stock.pop())

    async def _search(self, supply: _Supply, most: int, seconds: float) -> None:
        try:
            deals = await self._worker.run(
                jobs.find_deals, supply.rules, supply.kind, most, seconds
            )
        except JobFailed:
            log.exception("dealing failed")
            await asyncio.sleep(1)
        else:
            supply.stock += deals

    async def _stock_up(self, after_seconds: float) -> None:
        """Gives way to any order. The end of each starts it again."""
        await asyncio.sleep(after_seconds)
        while not self._worker.waiting and (supply := self._lowest_supply()):
            async with self._worker.turn(Requester()):
                await self._search(supply, supply.full_stock - len(supply.stock), _SLICE_SECONDS)

    def _lowest_supply(self) -> _Supply | None:
        low = (supply for supply in self._supplies.values() if supply.is_low)
        return min(low, key=lambda supply: len(supply.stock), default=None)
