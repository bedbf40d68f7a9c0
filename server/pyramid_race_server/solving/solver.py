"""Hands out deals, verdicts and reviews."""

import asyncio
import logging
from collections import Counter, OrderedDict
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, DealOrder
from pyramid_race.protocol.answers import Review
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.updates import Verdict
from pyramid_race.record import Record
from pyramid_race.review import excerpt
from pyramid_race.rules import Rules
from pyramid_race_server.settings import Settings
from pyramid_race_server.solving import jobs
from pyramid_race_server.solving.dealer import Dealer
from pyramid_race_server.solving.worker import Cancel, JobFailed, Requester, Worker
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

_JOBS_A_PLAYER = 8
_QUICK_SECONDS = 0.25
_REVIEWS_KEPT = 256
_RECORDS_KEPT = 4


class Solver:
    """Deals have a worker to themselves, so that no start waits behind a review.

    A verdict or review is first tried briefly at a second worker, which settles nearly all. The
    rest go on to a third, so that a long search holds up no short one.
    """

    def __init__(self, settings: Settings, tasks: Tasks) -> None:
        self._settings = settings
        self._tasks = tasks
        # On a single core, moves go before deals, and deals before reviews.
        self._dealer = Dealer(tasks)
        self._quick = Worker(niceness=7)
        self._thorough = Worker(niceness=15)
        self._jobs: Counter[str] = Counter()
        self._reviews: OrderedDict[tuple[str, int], asyncio.Task[Review | None]] = OrderedDict()
        self._readers: Counter[asyncio.Task[Review | None]] = Counter()
        self._records: OrderedDict[str, Record] = OrderedDict()

    @property
    def queued(self) -> int:
        return self._jobs.total()

    def find_deal(
        self, order: DealOrder, requester: Requester, found: Callable[[Deal], None]
    ) -> Cancel:
        """Calls `found` once, and never before it returns or after the order is cancelled."""
        return self._dealer.find_deal(order, requester, found)

    def judge(
        self, rules: Rules, deck: Deck, requester: Requester, judged: Callable[[Verdict], None]
    ) -> Cancel:
        """Calls `judged` as `find_deal` calls `found`. Past the player's share it is undecided."""
        if not self._has_room_for(requester.player):
            return asyncio.get_running_loop().call_soon(judged, "undecided").cancel
        return self._start(requester.player, self._judge(rules, deck, requester, judged)).cancel

    def recent_record(self, race: str) -> Record | None:
        """A whole room asks about one race, whose record may hold a thousand games."""
        return self._records.get(race)

    async def review(self, record: Record, seat: int, requester: Requester) -> Review:
        """Raises Denied past the player's share of the queue.

        All who ask for one review share its search, which ends if they all cancel their calls.
        """
        _remember(self._records, record.id, record, _RECORDS_KEPT)
        key = (record.id, seat)
        if not (task := self._reviews.get(key)):
            if not self._has_room_for(requester.player):
                raise Denied(Code.SERVER_FULL, "your earlier reviews are not ready yet", 1000)
            job = self._review(excerpt(record, seat), seat, requester)
            task = self._start(requester.player, job)
            _remember(self._reviews, key, task, _REVIEWS_KEPT)
        self._readers[task] += 1
        try:
            if review := await asyncio.shield(task):
                return review
        finally:
            self._readers[task] -= 1
            if not self._readers[task]:
                del self._readers[task]
                if task.cancel():
                    self._reviews.pop(key, None)
        self._reviews.pop(key, None)
        raise Denied(Code.INTERNAL, "the review could not be worked out")

    async def close(self) -> None:
        for part in (self._dealer, self._quick, self._thorough):
            await part.close()

    def _has_room_for(self, player: str) -> bool:
        """A player's first job is always taken, so a full queue refuses only those who fill it."""
        held = self._jobs[player]
        return not held or (held < _JOBS_A_PLAYER and self.queued < self._settings.max_solver_queue)

    def _start(self, player: str, job: Coroutine[Any, Any, _Result]) -> asyncio.Task[_Result]:
        def finished(_: object) -> None:
            self._jobs[player] -= 1
            if not self._jobs[player]:
                del self._jobs[player]

        self._jobs[player] += 1
        task = self._tasks.spawn(job)
        task.add_done_callback(finished)
        return task

    async def _judge(
        self, rules: Rules, deck: Deck, requester: Requester, judged: Callable[[Verdict], None]
    ) -> None:
        verdict: Verdict = "undecided"
        seconds = self._settings.solver_seconds
        try:
            quickly = min(seconds, _QUICK_SECONDS)
            verdict = await self._quick.call(requester, jobs.judge, rules, deck, quickly)
            if verdict == "undecided":
                verdict = await self._thorough.call(requester, jobs.judge, rules, deck, seconds)
        except JobFailed:
            log.exception("verdict failed")
        judged(verdict)

    async def _review(self, record: Record, seat: int, requester: Requester) -> Review | None:
        """Par gets only time that nobody else is waiting for."""
        seconds = self._settings.solver_seconds
        quickly = min(seconds, _QUICK_SECONDS)
        try:
            for_par = quickly / (1 + self._quick.waiting)
            review = await self._quick.call(requester, jobs.review, record, seat, quickly, for_par)
            wants_par = review.outcome == "won" and not review.par_proven
            if review.outcome == "unknown" or (wants_par and not self._thorough.waiting):
                for_par = seconds if wants_par else 0
                return await self._thorough.call(
                    requester, jobs.review, record, seat, seconds, for_par
                )
        except JobFailed:
            log.exception("review failed")
            return None
        return review


def _remember(recent: OrderedDict[_Key, _Result], key: _Key, value: _Result, most: int) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > most:
        recent.popitem(last=False)
