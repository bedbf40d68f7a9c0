"""What the stock's kings cost the shortest win, under `relaxed` when turning one.

To remove a king costs a move, which is wasted if the king is never met again. Rather than try both
ways, the search leaves a king's bit in the state until it is met a second time, in a later pass or
under a removed card. It charges the removal then, and the line makes it when the king first shows.
From an open stock the removal replaces the draw, so there the first meeting settles it.
"""

from pyramid_race.layout import DECK_SIZE
from pyramid_race.solver.puzzle import STOCK_MASK, LazyTable, Puzzle
from pyramid_race.solver.steps import BEFORE, CURSOR, PASS, Step, Walk


def charge_for_kings(puzzle: Puzzle, walk: Walk) -> Walk:
    """The same walk with the exact cost of its swept kings."""
    rules, kings = puzzle.game.rules, walk.swept
    is_open = rules.stock == "open"
    if rules.goal == "strict" or not kings:  # Every king must come up and go: a fixed cost.
        return walk._replace(prepaid=walk.prepaid + kings.bit_count() * (1 if is_open else 2))
    second_pass = (puzzle.game.redeals_used + 1) * PASS

    def toll(key: int) -> tuple[int, int]:
        """The moves that a step spends on kings, and the kings that it settles."""
        unpaid, lowest = key & kings, key & CURSOR
        moment, later = key >> 8 & 255, key >> 16 & 255
        start, stop = moment & CURSOR, later & CURSOR
        redealt = later - stop > moment - start
        met = unpaid & BEFORE[DECK_SIZE if redealt else stop] & ~BEFORE[start]
        settled = met if is_open or moment >= second_pass else 0
        met_again = unpaid & ~settled & BEFORE[stop] & ~BEFORE[0 if redealt else lowest]
        return met.bit_count() + met_again.bit_count(), settled | met_again

    tolls = LazyTable(toll)
    plain_steps = walk.steps

    def steps(state: int, moment: int) -> list[Step]:
        found = plain_steps(state, moment)
        if not state & kings:
            return found
        here = state & kings | moment << 8
        for index, (later, after, turns) in enumerate(found):
            if taken := (state ^ after) & STOCK_MASK:
                moves, settled = tolls[here | later << 16 | (taken & -taken).bit_length()]
                if moves:
                    found[index] = later, after - settled, turns + moves
        return found

    return walk._replace(state=walk.state + kings, steps=steps)
