"""Finds a win, or proves that there is none: depth first, soonest removal first."""

from pyramid_race.cards import Move
from pyramid_race.solver.budget import Budget
from pyramid_race.solver.line import spell_out
from pyramid_race.solver.puzzle import Puzzle
from pyramid_race.solver.reserve import RESERVE_KEY, Reserve
from pyramid_race.solver.steps import BEFORE, CURSOR, Step, walk


def find_win(puzzle: Puzzle, reserve: Reserve, budget: Budget) -> list[Move] | None:
    """Raises BudgetSpent."""
    if not reserve.is_winnable(puzzle.start & RESERVE_KEY):
        return None
    start = walk(puzzle)
    steps, goal, verdicts = start.steps, puzzle.goal, reserve.verdicts
    # The earliest moment at which each state was searched. Draws lead from it to every later one,
    # so those cannot win if it did not.
    earliest: dict[int, int] = {}
    backwards: list[Step] = []
    unchecked = 0

    def wins(state: int, moment: int) -> bool:
        nonlocal unchecked
        if not state & goal:
            return True
        unchecked = (unchecked or budget.check(len(earliest))) - 1
        for step in sorted(steps(state, moment)):
            later, after, _ = step
            cursor = later & CURSOR
            mark = later - cursor + (after & BEFORE[cursor]).bit_length()
            if earliest.get(after, 999) <= mark:
                continue
            key = after & RESERVE_KEY
            if not (verdicts.get(key) or reserve.is_winnable(key)):
                continue
            earliest[after] = mark
            if wins(after, later):
                backwards.append(step)
                return True
        return False

    try:
        return (
            spell_out(puzzle, start.swept, backwards[::-1])
            if wins(start.state, start.moment)
            else None
        )
    finally:
        earliest.clear()  # `wins` refers to itself, so the table would wait for the collector.
