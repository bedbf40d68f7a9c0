"""The server's solver, with its real worker processes."""

import asyncio
import os
import time
from random import Random

import pytest
from msgspec.structs import replace

from pyramid_race import ALL_RULES, PRESETS, Game, Rules, deck_from_seed
from pyramid_race.deals import DealOrder
from pyramid_race.protocol.errors import Denied
from pyramid_race_server.settings import Settings
from pyramid_race_server.solving import dealer
from pyramid_race_server.solving.solver import Solver
from pyramid_race_server.solving.worker import JobFailed, Worker
from pyramid_race_server.tasks import Tasks
from tests.solver.test_review import careless_line, record_of

SLOW_TO_JUDGE = (Rules("strict", 3, "open", 3), deck_from_seed("s35"))


@pytest.fixture
async def solver():
    tasks = Tasks()
    solver = Solver(Settings(solver_seconds=60), tasks)
    yield solver
    await tasks.cancel_all()
    await solver.close()


@pytest.fixture
async def worker():
    worker = Worker(niceness=0)
    yield worker
    await worker.close()


def ordered(solver, order):
    deal = asyncio.get_running_loop().create_future()
    solver.find_deal(order, deal.set_result)
    return deal


async def background_work(but=()):
    while others := asyncio.all_tasks() - {asyncio.current_task(), *but}:
        await asyncio.wait(others)


async def test_a_hundred_rooms_get_a_fresh_deal_each(solver):
    deals = await asyncio.gather(*(ordered(solver, DealOrder(Rules())) for _ in range(100)))
    assert len({deal.deck for deal in deals}) == 100
    assert {deal.kind for deal in deals} == {"no_guess"}


async def test_practice_gets_an_easy_deal_without_a_search(solver):
    deal = ordered(solver, DealOrder(Rules(), "easy", reusable=True))
    assert not deal.done()
    await asyncio.sleep(0)
    assert (deal.result().kind, deal.result().seed) == ("easy", None)


async def test_an_idle_server_stocks_up(monkeypatch):
    monkeypatch.setattr(dealer, "_STOCK_AFTER_SECONDS", 0)
    tasks = Tasks()
    stocked = dealer.Dealer(tasks)
    await background_work()
    deals = [ordered(stocked, DealOrder(Rules())) for _ in range(100)]
    await asyncio.sleep(0)
    assert all(deal.done() for deal in deals)
    await tasks.cancel_all()
    await stocked.close()


async def test_a_cancelled_order_is_never_answered(solver):
    answered = []
    for order in (DealOrder(Rules()), DealOrder(Rules(), "easy", reusable=True)):
        solver.find_deal(order, answered.append)()
    await ordered(solver, DealOrder(Rules()))
    assert not answered


async def test_orders_under_hard_rules_starve_nobody(solver):
    hard = [rules for rules in ALL_RULES if rules.turn == 3 and rules not in PRESETS.values()]
    slow = [ordered(solver, DealOrder(rules, "easy")) for rules in hard]
    for rules in PRESETS.values():
        await ordered(solver, DealOrder(rules))
    assert sum(deal.done() for deal in slow) < len(slow) / 2


async def test_one_players_hard_verdicts_hold_nobody_up_and_are_dropped_when_cancelled(solver):
    refused, idle = [], asyncio.all_tasks()
    cancels = [solver.judge(*SLOW_TO_JUDGE, "greedy", refused.append) for _ in range(135)]
    verdicts = asyncio.Queue()
    solver.judge(Rules(), deck_from_seed("nile"), "other", verdicts.put_nowait)
    assert await verdicts.get() == "winnable"
    assert refused == ["undecided"] * 127

    game = Game.from_seed("n0")
    record = record_of(game, careless_line(game, Random(0)))
    with pytest.raises(Denied, match="not ready yet"):
        await solver.review(record, 0, "greedy")
    assert (await solver.review(record, 0, "other")).mistake

    for cancel in cancels:
        cancel()
    await background_work(but=idle)
    assert not solver.queued
    assert len(refused) == 127


async def test_more_people_than_the_queue_holds_all_get_their_review(solver):
    game = Game.from_seed("n0")
    record = record_of(game, careless_line(game, Random(0)))
    asked = (solver.review(replace(record, id=f"r{n}"), 0, f"player {n}") for n in range(150))
    assert all(review.mistake for review in await asyncio.gather(*asked))


async def test_players_take_turns_at_a_worker(worker):
    order = []

    async def job(player):
        order.append(await worker.call(player, str, player))

    await asyncio.gather(*map(job, "aaabbc"))
    assert "".join(order) == "abcaba"


async def test_a_running_job_ends_when_it_is_cancelled(worker):
    first = await worker.call("a", os.getpid)
    endless = asyncio.create_task(worker.call("a", time.sleep, 3600))
    await asyncio.sleep(0)
    endless.cancel()
    assert await worker.call("b", os.getpid) != first


async def test_a_failed_job_names_its_cause_and_harms_no_other(worker):
    with pytest.raises(JobFailed, match="invalid literal"):
        await worker.call("a", int, "x")
    with pytest.raises(JobFailed, match="died"):
        await worker.call("a", os._exit, 1)
    assert await worker.call("a", int, "7") == 7
