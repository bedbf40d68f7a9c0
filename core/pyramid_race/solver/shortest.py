"""Finds the shortest win: A* over steps, guided by the reserve game."""

from collections.abc import Iterator
from typing import TypeAlias

from pyramid_race.cards import Move
from pyramid_race.layout import PYRAMID_MASK
from pyramid_race.solver.budget import Budget
from pyramid_race.solver.line import spell_out
from pyramid_race.solver.puzzle import KING, Puzzle
from pyramid_race.solver.reserve import RESERVE_KEY, Reserve
from pyramid_race.solver.steps import PASS, Step, Walk, walk

_Node: TypeAlias = "tuple[int, Step, _Node | None]"
"""The moves made so far, the last step, and the node before it."""

_MOMENTS = 4 * PASS

# A search that counts each pair still to come as several moves dives for a win. It proves nothing,
# but leaves a good line should the budget end, and a bound that keeps the exact search small.
_HASTY_WEIGHT = 4
_HASTY_POSITIONS = 3_000

# A position here takes about this many times the memory of one in the search for a verdict.
_BULK = 2


def find_shorter(
    puzzle: Puzzle, reserve: Reserve, to_beat: int, budget: Budget
) -> Iterator[list[Move]]:
    """Ever shorter wins of under `to_beat` moves, until none is left. Raises BudgetSpent."""
    start = walk(puzzle, shortest=True)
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
    steps, goal, counts = start.steps, puzzle.goal, reserve.counts
    kings = (puzzle.places_of[KING] & PYRAMID_MASK).bit_count()
    # One stack for each estimate of the whole line's length.
    stacks: list[list[_Node]] = [[] for _ in range(weight * to_beat + 1)]
    stacks[0].append((kings, (start.moment, start.state, 0), None))
    fewest: dict[int, int] = {}
    lowest = next_check = 0
    while lowest < weight * to_beat:
        if not stacks[lowest]:
            lowest += 1
            continue
        node = stacks[lowest].pop()
        spent, (moment, state, _), _ = node
        if not state & goal:
            return spell_out(puzzle, start, _path(node))
        if fewest.get(state * _MOMENTS + moment, spent) < spent:
            continue
        if _BULK * len(fewest) >= next_check:
            if give_up_at and len(fewest) >= give_up_at:
                return None
            next_check = budget.check(_BULK * len(fewest))
        for step in steps(state, moment):
            later, after, turns = step
            key = after & RESERVE_KEY
            cost = spent + turns + 1
            pairs = counts.get(key) or reserve.fewest_pairs(key)
            if cost + pairs >= to_beat:
                continue
            position = after * _MOMENTS + later
            if cost < fewest.get(position, to_beat):
                fewest[position] = cost
                estimate = cost + weight * pairs
                stacks[estimate].append((cost, step, node))
                if estimate < lowest:
                    lowest = estimate
    return None


def _path(node: _Node) -> list[Step]:
    steps = []
    while node[2]:
        steps.append(node[1])
        node = node[2]
    return steps[::-1]
