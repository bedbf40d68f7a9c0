"""The moves of the search. A *step* is one removal with the draws and redeals that lead to it.

A *moment* is a pass and a cursor in one integer, so that later moments are greater. Each step goes
to the first moment that offers its removal and leaves the same position: any later one has only
cost more moves and redeals.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pyramid_race.layout import DECK_SIZE, PYRAMID_MASK, PYRAMID_SIZE
from pyramid_race.solver.puzzle import KING, STATE_BITS, STOCK_MASK, LazyTable, Puzzle

PASS = 64
CURSOR = PASS - 1

BEFORE = tuple(STOCK_MASK & (1 << cursor) - 1 for cursor in range(DECK_SIZE + 1))
"""By cursor: the places of the waste."""

Step: TypeAlias = tuple[int, int, int]
"""The moment and the state after it, and how many times the stock was turned on the way."""

_Offer: TypeAlias = tuple[int, int, int, int]
"""A removal when turning one: its last stock place, its stock places as a mask, what it takes from
the state, and the places that must be turned before it."""


class Walk(NamedTuple):
    """Where a search starts, and the steps from each state and moment."""

    state: int
    moment: int
    steps: Callable[[int, int], list[Step]]
    swept: int
    """Stock kings that the steps pass over, because the line removes each as it comes up."""
    prepaid: int
    """Moves that every win makes and no step counts."""


def walk(puzzle: Puzzle) -> Walk:
    game, kings = puzzle.game, puzzle.places_of[KING]
    moment = game.redeals_used * PASS + game.cursor
    pyramid_kings = (kings & PYRAMID_MASK).bit_count()
    if game.rules.turn == 3:
        return Walk(puzzle.start, moment, _turning_three(puzzle), 0, pyramid_kings)
    # Turning one, a king is only ever in the way, and each in the stock comes up before any card
    # behind it. One in the waste may lie buried, so it stays an ordinary card.
    swept = kings & STOCK_MASK & ~BEFORE[game.cursor]
    return Walk(puzzle.start - swept, moment, _turning_one(puzzle, swept), swept, pyramid_kings)


def _turning_one(puzzle: Puzzle, swept: int) -> Callable[[int, int], list[Step]]:
    rules, values, weights = puzzle.game.rules, puzzle.values, puzzle.weights
    shapes = puzzle.shapes
    unswept = STOCK_MASK - swept
    last_pass = rules.redeals * PASS
    # A card plays from the top of an open stock; otherwise it must be drawn first.
    drawn = int(rules.stock != "open")
    in_stock = [place for place in range(PYRAMID_SIZE, DECK_SIZE) if weights[place]]
    stock_of: list[list[int]] = [[] for _ in range(KING + 1)]
    for place in in_stock:
        stock_of[values[place]].append(place)

    def offer(first: int, last: int, weight: int) -> _Offer:
        return last, 1 << first | 1 << last, weight, BEFORE[last + drawn]

    # Removals without a pyramid card, each with the span in which no other card may lie.
    stock_alone = [(1 << p, offer(p, p, 1 << p)) for p in stock_of[KING] if not swept >> p & 1]
    if rules.stock != "closed":
        stock_alone += [
            ((2 << b) - (1 << a), offer(a, b, weights[a] + weights[b]))
            for a in in_stock
            for b in stock_of[KING - values[a]]
            if a < b
        ]
    with_card = LazyTable(
        lambda free: [
            offer(place, place, weights[place] + weights[free])
            for place in stock_of[KING - values[free]]
        ]
    )
    alone_by_stock = LazyTable(lambda stock: [o for span, o in stock_alone if stock & span == o[1]])
    by_shape = LazyTable(lambda shape: [o for free in shapes[shape][0] for o in with_card[free]])

    def steps(state: int, moment: int) -> list[Step]:
        shape = state & PYRAMID_MASK
        found = []
        # With no other partner for one of its cards, a pair is in every win: take it now.
        for places, _, partners, others in shapes[shape][1]:
            if not (state & partners and state & others):
                return [(moment, state - places, 0)]
            found.append((moment, state - places, 0))
        cursor = moment & CURSOR
        this_pass = moment - cursor
        stock = state & unswept
        waste = stock & BEFORE[cursor]
        top = waste.bit_length() - 1
        ahead = stock - waste
        offers = by_shape[shape] + alone_by_stock[stock] if stock_alone else by_shape[shape]
        for place, cards, weight, passed in offers:
            if not stock & cards:
                continue
            if place >= cursor:
                found.append((this_pass + place + 1, state - weight, (ahead & passed).bit_count()))
            elif place == top and (drawn or cards == 1 << top):
                found.append((moment, state - weight, 0))
            elif moment < last_pass:
                turns = ahead.bit_count() + 1 + (stock & passed).bit_count()
                found.append((this_pass + PASS + place + 1, state - weight, turns))
        return found

    return steps


def _turning_three(puzzle: Puzzle) -> Callable[[int, int], list[Step]]:
    """Here an earlier cursor is not a better one, so each state carries its own in its top bits."""
    rules, values, weights = puzzle.game.rules, puzzle.values, puzzle.weights
    shapes = puzzle.shapes
    last_pass = rules.redeals * PASS
    is_open, pairs_in_waste = rules.stock == "open", rules.stock == "pair"
    cards_mask = (1 << STATE_BITS) - 1

    def offers_at(key: int) -> list[tuple[int, int, int, int]]:
        """The pyramid value needed (0 for none), change of state, moment less the pass, turns."""
        stock, cursor, may_redeal = key & STOCK_MASK, key & CURSOR, key & PASS
        places = [place for place in range(PYRAMID_SIZE, DECK_SIZE) if stock >> place & 1]
        size = len(places)
        stops = [(0, n) for n in (*range((stock & BEFORE[cursor]).bit_count(), size, 3), size)]
        if may_redeal:  # A third pass would only show what the second did.
            stops += [(PASS, n) for n in range(0, size, 3)]
        offers = []
        visited = set()
        for turns, (later, drawn) in enumerate(stops):
            if drawn in visited:
                continue
            visited.add(drawn)
            # Each removal is a run of the list, and leaves the cursor in the gap.
            runs = [(drawn - 1, drawn - 1)]
            if is_open:
                runs += [(drawn, drawn), (drawn - 1, drawn)]
            elif pairs_in_waste:
                runs.append((drawn - 2, drawn - 1))
            for first, last in runs:
                if first < 0 or last >= size:
                    continue
                needed, weight = KING - values[places[first]], weights[places[first]]
                if first != last:
                    if needed != values[places[last]]:
                        continue
                    needed, weight = 0, weight + weights[places[last]]
                gap = places[first - 1] + 1 if first else PYRAMID_SIZE
                offers.append((needed, (gap << STATE_BITS) - weight, later + gap, turns))
        return offers

    def free_by_value(shape: int) -> list[tuple[int, ...]]:
        free: list[tuple[int, ...]] = [(0,), *[()] * KING]
        for place in shapes[shape][0]:
            free[values[place]] += (1 << place,)
        return free

    by_stock, by_shape = LazyTable(offers_at), LazyTable(free_by_value)

    def steps(state: int, moment: int) -> list[Step]:
        shape = state & PYRAMID_MASK
        found = []
        # As when turning one. It is written out twice because this is the innermost loop.
        for places, _, partners, others in shapes[shape][1]:
            if not (state & partners and state & others):
                return [(moment, state - places, 0)]
            found.append((moment, state - places, 0))
        cursor = moment & CURSOR
        this_pass = moment - cursor
        free = by_shape[shape]
        cards = state & cards_mask
        offers = by_stock[state & STOCK_MASK | cursor | (PASS if moment < last_pass else 0)]
        for needed, change, later, turns in offers:
            for place in free[needed]:
                found.append((this_pass + later, cards + change - place, turns))
        return found

    return steps
