"""Hands out winnable deals, verdicts and reviews."""

import asyncio
import logging
from collections import OrderedDict, deque
from collections.abc import Callable

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, DealOrder
from pyramid_race.protocol.answers import Review
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.updates import Verdict
from pyramid_race.record import Record
from pyramid_race.rules import Rules
from pyramid_race_server.settings import Settings
from pyramid_race_server.solving import jobs
from pyramid_race_server.solving.worker import Worker, WorkerDied
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

Cancel = Callable[[], None]

_DEALS_AT_ONCE = 16
_REVIEWS_KEPT = 256


class Solver:
    """Deals have a worker to themselves, so that no start waits behind a review."""

    def __init__(self, settings: Settings, tasks: Tasks) -> None:
        self._settings = settings
        self._tasks = tasks
        # On a single core, moves go before deals, and deals before reviews.
        self._dealer = Worker(niceness=5)
        self._analyst = Worker(niceness=10)
        self._spare: dict[Rules, list[Deal]] = {}
        self._wanted: dict[Rules, deque[Callable[[Deal], None]]] = {}
        self._reviews: OrderedDict[tuple[str, int], asyncio.Task[Review | None]] = OrderedDict()

    @property
    def queued(self) -> int:
        return self._analyst.waiting

    def find_deal(self, order: DealOrder, found: Callable[[Deal], None]) -> Cancel:
        rules = order.rules
        if rules not in self._wanted:
            self._wanted[rules] = deque()
            self._tasks.spawn(self._deal_out(rules))
        self._wanted[rules].append(found)
        return lambda: None

    def judge(
        self, rules: Rules, deck: Deck, player: str, judged: Callable[[Verdict], None]
    ) -> Cancel:
        self._tasks.spawn(self._judge(rules, deck, judged))
        return lambda: None

    async def review(self, record: Record, seat: int) -> Review:
        """Raises Denied when the queue is full."""
        key = (record.id, seat)
        if key not in self._reviews:
            if self._busy:
                raise Denied(Code.SERVER_FULL, "too many reviews are being worked out", 3000)
            self._reviews[key] = self._tasks.spawn(self._review(record, seat))
            if len(self._reviews) > _REVIEWS_KEPT:
                self._reviews.popitem(last=False)
        if review := await asyncio.shield(self._reviews[key]):
            return review
        self._reviews.pop(key, None)
        raise Denied(Code.INTERNAL, "the review could not be worked out")

    async def close(self) -> None:
        await self._dealer.close()
        await self._analyst.close()

    @property
    def _busy(self) -> bool:
        return self.queued >= self._settings.max_solver_queue

    async def _deal_out(self, rules: Rules) -> None:
        """One task a rule set: they take turns at the worker, so a slow one starves no other."""
        wanted, spare = self._wanted[rules], self._spare.setdefault(rules, [])
        while wanted:
            if spare:
                wanted.popleft()(spare.pop())
                continue
            try:
                spare += await self._dealer.call(jobs.find_deals, rules, _DEALS_AT_ONCE)
            except WorkerDied:
                log.exception("dealing failed")
                await asyncio.sleep(1)
        del self._wanted[rules]

    async def _judge(self, rules: Rules, deck: Deck, judged: Callable[[Verdict], None]) -> None:
        verdict: Verdict = "undecided"
        try:
            if not self._busy:
                budget = self._settings.solver_seconds
                verdict = await self._analyst.call(jobs.judge, rules, deck, budget)
        except WorkerDied:
            log.exception("verdict failed")
        judged(verdict)

    async def _review(self, record: Record, seat: int) -> Review | None:
        try:
            return await self._analyst.call(
                jobs.review, record, seat, self._settings.solver_seconds
            )
        except WorkerDied:
            log.exception("review failed")
            return None
