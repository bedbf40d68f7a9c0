"""Finds the shortest win: A* over steps, guided by the reserve game."""

from collections.abc import Iterator
from typing import TypeAlias

from pyramid_race.cards import Move
from pyramid_race.solver.budget import Budget
from pyramid_race.solver.kings import charge_for_kings
from pyramid_race.solver.line import spell_out
from pyramid_race.solver.puzzle import STOCK_MASK, Puzzle
from pyramid_race.solver.reserve import RESERVE_KEY, Reserve
from pyramid_race.solver.steps import BEFORE, CURSOR, PASS, Step, Walk, walk

_Node: TypeAlias = "tuple[int, int, int, int, int, _Node | None]"
"""A state, its moment, the moves made, its mark, its lag, and the node before it."""

# A search that counts each pair still to come as several moves dives for a win. It proves nothing,
# but leaves a good line should the budget end, and a bound that keeps the exact search small.
_HASTY_WEIGHT = 4
_HASTY_POSITIONS = 3_000

# A position here takes about this many times the memory of one in the search for a verdict.
_BULK = 3


def find_shorter(
    puzzle: Puzzle, reserve: Reserve, to_beat: int, budget: Budget
) -> Iterator[list[Move]]:
    """Ever shorter wins of under `to_beat` moves, until none is left. Raises BudgetSpent."""
    start = charge_for_kings(puzzle, walk(puzzle))
    if moves := _search(puzzle, reserve, start, to_beat, budget, _HASTY_WEIGHT, _HASTY_POSITIONS):
        to_beat = len(moves)
        yield moves
    if moves := _search(puzzle, reserve, start, to_beat, budget):
        yield moves


def _search(
    puzzle: Puzzle,
    reserve: Reserve,
    start: Walk,
    to_beat: int,
    budget: Budget,
    weight: int = 1,
    give_up_at: int | None = None,
) -> list[Move] | None:
    """A node is dropped if another of the same state could draw its way there in no more moves.

    That is so when the other is no later (its *mark*), and has made no more moves beyond the draws
    and redeals that would lead to its moment (its *lag*).
    """
    steps, goal, counts = start.steps, puzzle.goal, reserve.counts
    turning_one = puzzle.game.rules.turn == 1
    # One stack for each estimate of the whole line's length.
    stacks: list[list[_Node]] = [[] for _ in range(weight * to_beat + 1)]
    first = (start.state, start.moment, start.prepaid, 0, 0, None)
    stacks[0].append(first)
    unbeaten: dict[int, tuple[_Node, ...]] = {start.state: (first,)}
    lowest = unchecked = held = 0
    while lowest < weight * to_beat:
        if not stacks[lowest]:
            lowest += 1
            continue
        node = stacks[lowest].pop()
        state, moment, spent, _, _, _ = node
        if not state & goal:
            return spell_out(puzzle, start.swept & ~state, _path(node)) if spent < to_beat else None
        if node not in unbeaten[state]:
            continue
        if give_up_at and held >= give_up_at:
            return None
        unchecked = (unchecked or budget.check(_BULK * held)) - 1
        for later, after, turns in steps(state, moment):
            key = after & RESERVE_KEY
            cost = spent + turns + 1
            pairs = counts.get(key) or reserve.fewest_pairs(key)
            if cost + pairs >= to_beat:
                continue
            cursor = later & CURSOR
            drawn = (after & BEFORE[cursor]).bit_count()
            mark, lag = later - cursor + drawn, cost - drawn
            if turning_one and later >= PASS:
                lag -= later // PASS * ((after & STOCK_MASK).bit_count() + 1)
            rivals = unbeaten.get(after, ())
            for rival in rivals:
                if rival[3] <= mark and rival[4] <= lag:
                    break
            else:
                child = (after, later, cost, mark, lag, node)
                if rivals:
                    unbeaten[after] = (child, *[r for r in rivals if r[3] < mark or r[4] < lag])
                else:
                    unbeaten[after] = (child,)
                held += 1
                estimate = cost + weight * pairs
                stacks[estimate].append(child)
                if estimate < lowest:
                    lowest = estimate
    return None


def _path(node: _Node) -> list[Step]:
    steps = []
    while before := node[5]:
        steps.append((node[1], node[0], 0))
        node = before
    return steps[::-1]
