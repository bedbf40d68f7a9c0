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
from pyramid_race_server.solving.worker import JobFailed, Requester, Worker
from pyramid_race_server.tasks import Tasks
from tests.solver.test_review import careless_line, record_of

SLOW_TO_JUDGE = (Rules("strict", 3, "open", 3), deck_from_seed("s35"))
SLOW_TO_FIND = DealOrder(Rules("strict", 3, "closed", 1), "easy")
GREEDY, OTHER = Requester("greedy", "school"), Requester("other", "school")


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


def ordered(solver, order, requester=OTHER):
    deal = asyncio.get_running_loop().create_future()
    solver.find_deal(order, requester, deal.set_result)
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


async def test_stocking_goes_on_after_an_order_that_was_cancelled(monkeypatch):
    monkeypatch.setattr(dealer, "_STOCK_AFTER_SECONDS", 0)
    tasks, idle = Tasks(), asyncio.all_tasks()
    stocked = dealer.Dealer(tasks)
    [stocking] = asyncio.all_tasks() - idle
    cancel = stocked.find_deal(SLOW_TO_FIND, GREEDY, lambda deal: None)
    await stocking  # it gives way
    cancel()
    await background_work(but=idle)
    deal = ordered(stocked, DealOrder(Rules()))
    await asyncio.sleep(0)
    assert deal.done()
    await tasks.cancel_all()
    await stocked.close()


async def test_many_players_at_an_address_search_for_one_kind_of_deal_as_one(solver, monkeypatch):
    run, searched = Worker.run, []
    monkeypatch.setattr(Worker, "run", lambda *call: searched.append(call[2]) or run(*call))
    for number in range(100):
        ordered(solver, SLOW_TO_FIND, Requester(str(number), OTHER.address))
    await ordered(solver, DealOrder(Rules()))
    assert searched.index(Rules()) == 1


async def test_a_cancelled_order_is_never_answered(solver):
    answered = []
    for order in (DealOrder(Rules()), DealOrder(Rules(), "easy", reusable=True)):
        solver.find_deal(order, GREEDY, answered.append)()
    await ordered(solver, DealOrder(Rules()))
    assert not answered


async def test_orders_under_hard_rules_starve_nobody(solver):
    hard = [rules for rules in ALL_RULES if rules.turn == 3 and rules not in PRESETS.values()]
    slow = [ordered(solver, DealOrder(rules, "easy"), GREEDY) for rules in hard]
    for rules in PRESETS.values():
        await ordered(solver, DealOrder(rules))
    assert sum(deal.done() for deal in slow) < len(slow) / 2


async def test_one_players_hard_verdicts_hold_nobody_up_and_are_dropped_when_cancelled(solver):
    refused, idle = [], asyncio.all_tasks()
    cancels = [solver.judge(*SLOW_TO_JUDGE, GREEDY, refused.append) for _ in range(135)]
    verdicts = asyncio.Queue()
    solver.judge(Rules(), deck_from_seed("nile"), OTHER, verdicts.put_nowait)
    assert await verdicts.get() == "winnable"
    assert refused == ["undecided"] * 127

    game = Game.from_seed("n0")
    record = record_of(game, careless_line(game, Random(0)))
    with pytest.raises(Denied, match="not ready yet"):
        await solver.review(record, 0, GREEDY)
    assert (await solver.review(record, 0, OTHER)).mistake

    for cancel in cancels:
        cancel()
    await background_work(but=idle)
    assert not solver.queued
    assert len(refused) == 127


async def test_more_people_than_the_queue_holds_all_get_their_review(solver):
    game = Game.from_seed("n0")
    record = record_of(game, careless_line(game, Random(0)))
    asked = (solver.review(replace(record, id=f"r{n}"), 0, Requester(str(n))) for n in range(150))
    assert all(review.mistake for review in await asyncio.gather(*asked))


async def test_a_review_is_dropped_once_nobody_waits_for_it(solver):
    game, idle = Game.from_seed("n0"), asyncio.all_tasks()
    record = record_of(game, careless_line(game, Random(0)))
    leaves, stays = (asyncio.create_task(solver.review(record, 0, r)) for r in (GREEDY, OTHER))
    alone = asyncio.create_task(solver.review(replace(record, id="another"), 0, GREEDY))
    await asyncio.sleep(0)
    assert solver.queued == 2
    leaves.cancel()
    alone.cancel()
    others = asyncio.all_tasks() - {*idle, leaves, stays, alone}
    ended, _ = await asyncio.wait(others, return_when=asyncio.FIRST_COMPLETED)
    assert [task.cancelled() for task in ended] == [True]
    assert (await stays).mistake
    await background_work(but=idle)
    assert (await solver.review(replace(record, id="another"), 0, OTHER)).mistake


async def test_one_players_many_orders_come_after_anothers_first(solver):
    many = [ordered(solver, DealOrder(Rules(), "easy"), GREEDY) for _ in range(100)]
    await ordered(solver, DealOrder(Rules(), "easy"))
    assert sum(deal.done() for deal in many) < 50


@pytest.mark.parametrize(
    ("asked", "served"),
    [("a1 a1 a1 b1 b1 c1", "a1 b1 c1 a1 b1 a1"), ("a1 b1 c1 d2 d2", "a1 d2 b1 d2 c1")],
)
async def test_addresses_take_turns_at_a_worker_and_within_each_its_players(worker, asked, served):
    order = []

    async def job(player_and_address):
        order.append(await worker.call(Requester(*player_and_address), str, player_and_address))

    await asyncio.gather(*map(job, asked.split()))
    assert order == served.split()


async def test_a_running_job_ends_when_it_is_cancelled(worker):
    first = await worker.call(GREEDY, os.getpid)
    endless = asyncio.create_task(worker.call(GREEDY, time.sleep, 3600))
    await asyncio.sleep(0)
    endless.cancel()
    assert await worker.call(OTHER, os.getpid) != first


async def test_a_failed_job_names_its_cause_and_harms_no_other(worker):
    with pytest.raises(JobFailed, match="invalid literal"):
        await worker.call(GREEDY, int, "x")
    with pytest.raises(JobFailed, match="died"):
        await worker.call(GREEDY, os._exit, 1)
    assert await worker.call(GREEDY, int, "7") == 7
