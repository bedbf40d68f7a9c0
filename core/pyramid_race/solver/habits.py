"""How a deal turns out for players with fixed habits. docs/solver.md defines their lines.

A *spot* is a position in one integer. From its lowest bit: the places still in play, each couple's
pairs still in play (as foresight.py counts them), the cursor, and the redeals used.
"""

from collections.abc import Callable
from random import Random

from pyramid_race.cards import HIDDEN, VALUES
from pyramid_race.game import Game
from pyramid_race.layout import COVERS, DECK_MASK, DECK_SIZE, PYRAMID_MASK, PYRAMID_SIZE
from pyramid_race.solver.budget import Budget
from pyramid_race.solver.foresight import PAIR_OF, Foresight, count_cards
from pyramid_race.solver.puzzle import KING, STOCK_MASK, LazyTable
from pyramid_race.solver.steps import BEFORE

_STOCK_SIZE = DECK_SIZE - PYRAMID_SIZE
_CURSOR_SHIFT = DECK_SIZE + 3 * 7
_PASS_SHIFT = _CURSOR_SHIFT + 6
_CARDS = (1 << _CURSOR_SHIFT) - 1
_PAIRS = _CARDS & ~DECK_MASK
_ONE_PAIR = tuple(one << _STOCK_SIZE for one in PAIR_OF)

_FREE = LazyTable(
    lambda shape: [p for p, covers in enumerate(COVERS) if shape >> p & 1 and not covers & shape]
)


class Habits:
    """Plays out one deal, from any of its positions. Its searches raise BudgetSpent."""

    def __init__(self, game: Game, budget: Budget) -> None:
        if HIDDEN in game.deck:
            raise ValueError("a game with hidden cards cannot be solved")
        self._start = _spot(game)
        self._budget = budget
        self._unchecked = 0
        self._rules = game.rules
        self._goal = DECK_MASK if game.rules.goal == "strict" else PYRAMID_MASK
        self._values = [VALUES[card] for card in game.deck]
        self._can_empty = Foresight(game).can_empty
        self._shapes: dict[int, tuple[list[int], dict[int, list[int]]]] = {}
        self._careful_wins: set[int] = set()
        self._searched = 0

    def careful_loss(self, game: Game | None = None) -> int:
        """The cards left by some careful line that loses, or 0 if the position needs no guess."""
        spot = _spot(game) if game else self._start
        return self._loss(spot, self._is_safe, self._careful_wins)

    def hasty_loss(self) -> int:
        """The cards left by some hasty line that loses, or 0 if they all win."""
        return self._loss(self._start, bool, set())

    def hasty_chance(self) -> float:
        """The exact chance that a player wins who takes any removal at random."""
        chances: dict[int, float] = {}

        def chance(spot: int) -> float:
            if not spot & self._goal:
                return 1.0
            if spot not in chances:
                self._spend()
                options = self._next_removals(spot, bool) if self._is_safe(spot) else []
                chances[spot] = sum(map(chance, options)) / max(1, len(options))
            return chances[spot]

        return chance(self._start)

    def overlooking_loss(self, notices: float, random: Random) -> int:
        """The cards left by one player who notices each removal only with the given chance."""
        spot, roll = self._start, random.random
        while spot & self._goal:
            removals = self._removals(spot)
            if noticed := removals and [after for after in removals if roll() < notices]:
                spot = noticed[int(roll() * len(noticed))]
            elif turned := self._turn(spot):
                spot = turned
            elif removals:
                spot = removals[0]
            else:
                break
        return (spot & self._goal).bit_count()

    def _loss(self, spot: int, takes: Callable[[int], bool], won: set[int]) -> int:
        if not spot & self._goal or spot in won:
            return 0
        self._spend()
        options = self._next_removals(spot, takes)
        if not options:
            return (spot & self._goal).bit_count()
        # A free pyramid king goes before the next draw in any case, and hinders no other removal.
        if (spot ^ options[0]) & _CARDS <= PYRAMID_MASK:
            del options[1:]
        for after in options:
            if loss := self._loss(after, takes, won):
                return loss
        won.add(spot)
        return 0

    def _spend(self) -> None:
        self._unchecked = (self._unchecked or self._budget.check(self._searched)) - 1
        self._searched += 1

    def _is_safe(self, spot: int) -> bool:
        return self._can_empty(spot & PYRAMID_MASK | (spot & _PAIRS) >> _STOCK_SIZE)

    def _next_removals(self, spot: int, takes: Callable[[int], bool]) -> list[int]:
        """The spots after the removals that a player takes, turning the stock until one shows."""
        while spot:
            if (removals := self._removals(spot)) and (taken := list(filter(takes, removals))):
                return taken
            spot = self._turn(spot)
        return []

    def _removals(self, spot: int) -> list[int]:
        """The spot after each legal removal, a pyramid king first."""
        shape, values = spot & PYRAMID_MASK, self._values
        within, partners = self._shapes.get(shape) or self._study(shape)
        found = [spot - cards for cards in within] if within else []
        before = BEFORE[spot >> _CURSOR_SHIFT & 63]
        waste = spot & before
        tops = [waste.bit_length() - 1] if waste else []
        beside = 0
        if self._rules.stock == "open" and (stock := spot & STOCK_MASK & ~before):
            tops.append((beside := stock & -stock).bit_length() - 1)
        elif self._rules.stock == "pair" and waste:
            beside = 1 << (waste ^ 1 << tops[0]).bit_length() >> 1
        for top in tops:
            for cards in partners.get(values[top], ()):
                found.append(spot - cards - (1 << top))
        if waste and beside and values[tops[0]] + values[beside.bit_length() - 1] == KING:
            found.append(spot - (1 << tops[0]) - beside - _ONE_PAIR[values[tops[0]]])
        return found

    def _study(self, shape: int) -> tuple[list[int], dict[int, list[int]]]:
        """What each removal in the pyramid takes, and by value what goes with a card outside."""
        kings, pairs = [], []
        partners = {KING: [0]}
        for place in _FREE[shape]:
            value = self._values[place]
            if value == KING:
                kings.append(1 << place)
                continue
            if value in partners:
                pairs += [cards + (1 << place) for cards in partners[value]]
            partners.setdefault(KING - value, []).append(_ONE_PAIR[value] | 1 << place)
        study = self._shapes[shape] = kings + pairs, partners
        return study

    def _turn(self, spot: int) -> int:
        """The spot after the draw or redeal, or 0 if there is neither."""
        cursor = spot >> _CURSOR_SHIFT & 63
        if stock := spot & STOCK_MASK & ~BEFORE[cursor]:
            rest = stock & stock - 1
            if self._rules.turn == 3:
                rest &= rest - 1
                rest &= rest - 1
            return spot + ((stock ^ rest).bit_length() - cursor << _CURSOR_SHIFT)
        if spot & STOCK_MASK and spot >> _PASS_SHIFT < self._rules.redeals:
            return spot + (1 << _PASS_SHIFT) + (PYRAMID_SIZE - cursor << _CURSOR_SHIFT)
        return 0


def _spot(game: Game) -> int:
    cards = ~game.gone & DECK_MASK | count_cards(game) >> PYRAMID_SIZE << DECK_SIZE
    return cards | game.cursor << _CURSOR_SHIFT | game.redeals_used << _PASS_SHIFT
