"""An exact solver for all 48 rule sets. docs/solver.md explains its method and its limits."""

from msgspec import Struct

from pyramid_race.cards import Move
from pyramid_race.game import Game
from pyramid_race.solver.budget import Budget, BudgetSpent
from pyramid_race.solver.habits import Habits
from pyramid_race.solver.puzzle import Puzzle
from pyramid_race.solver.reserve import Reserve
from pyramid_race.solver.shortest import find_shorter
from pyramid_race.solver.verdict import find_win

__all__ = ["DEFAULT_BUDGET", "MAX_POSITIONS", "Solution", "needs_no_guess", "solve"]

DEFAULT_BUDGET = 30.0
MAX_POSITIONS = 2_500_000


class Solution(Struct, frozen=True):
    """`winnable` is None where the budget ran out. `moves` wins, and is None without a win.

    `proven` says that the question asked is settled: the verdict, and with `shortest` also that
    no win takes fewer moves.
    """

    winnable: bool | None
    moves: list[Move] | None
    proven: bool


def solve(
    game: Game,
    *,
    budget: float = DEFAULT_BUDGET,
    shortest: bool = False,
    positions: int = MAX_POSITIONS,
) -> Solution:
    """Whether a game can be won from where it stands, without undo.

    The search ends after `budget` seconds, or once it holds `positions` positions in memory.
    Raises ValueError if a card that is still in play is hidden.
    """
    limits = Budget(budget, positions)
    puzzle = Puzzle(game)
    reserve = Reserve(puzzle)
    try:
        moves = find_win(puzzle, reserve, limits)
    except BudgetSpent:
        return Solution(None, None, proven=False)
    if moves is None:
        return Solution(False, None, proven=True)
    if shortest:
        try:
            for shorter in find_shorter(puzzle, reserve, len(moves), limits):
                moves = shorter
        except BudgetSpent:
            return Solution(True, moves, proven=False)
    return Solution(True, moves, proven=True)


def needs_no_guess(
    game: Game, *, budget: float = DEFAULT_BUDGET, positions: int = MAX_POSITIONS
) -> bool | None:
    """Whether every careful line wins from here, or None if a limit was reached, as in `solve`.

    Raises ValueError if a card that is still in play is hidden.
    """
    try:
        return not Habits(game, Budget(budget, positions)).careful_loss()
    except BudgetSpent:
        return None
