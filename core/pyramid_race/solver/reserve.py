"""The reserve game: the same pyramid, with every card of stock and waste always at hand.

Each real win is also a win of this easier game. So a position that is lost here is lost, and no
real win takes fewer removals than the shortest here. The stock's order plays no part, which makes
the game small: its key is a state without the stock's places, and it stands for thousands of them.
"""

from pyramid_race.layout import PYRAMID_MASK
from pyramid_race.solver.puzzle import COUNT_OF, KING, ONE_OF, STATE_BITS, STOCK_MASK, Puzzle

RESERVE_KEY = (1 << STATE_BITS) - 1 & ~STOCK_MASK
LOST = 1000


class Reserve:
    def __init__(self, puzzle: Puzzle) -> None:
        self._shapes = puzzle.shapes
        self._values = puzzle.values
        rules = puzzle.game.rules
        self._strict = rules.goal == "strict"
        # Elsewhere what is left of the stock may stay, or may pair off among itself.
        self._must_use_stock = self._strict and rules.stock == "closed"
        self._couples = [
            (puzzle.places_of[value] | puzzle.places_of[KING - value]) & PYRAMID_MASK
            | COUNT_OF[value]
            | COUNT_OF[KING - value]
            for value in range(KING)
        ]
        self.verdicts: dict[int, bool] = {}
        self.counts: dict[int, int] = {}

    def is_winnable(self, key: int) -> bool:
        if (known := self.verdicts.get(key)) is not None:
            return known
        # Two values that pair are a game of their own, and a tiny one. Most losses show there.
        for couple in self._couples[1:7]:
            if not self._wins(key & couple):
                self.verdicts[key] = False
                return False
        return self._wins(key)

    def fewest_pairs(self, key: int) -> int:
        """How many pairs the shortest win removes, or LOST."""
        if (known := self.counts.get(key)) is not None:
            return known
        if not self.is_winnable(key):
            fewest = LOST
        elif self._strict:
            stock = sum((key & COUNT_OF[value]) // ONE_OF[value] for value in range(1, KING))
            fewest = ((key & PYRAMID_MASK).bit_count() + stock) // 2
        elif not key & PYRAMID_MASK:
            fewest = 0
        else:
            parts = [key & couple for couple in self._couples[1:7]]
            floor = 1 if key in parts else sum(map(self.fewest_pairs, parts))
            fewest = LOST
            for after, _ in self._removals(key):
                fewest = min(fewest, 1 + self.fewest_pairs(after))
                if fewest == floor:
                    break
        self.counts[key] = fewest
        return fewest

    def _wins(self, key: int) -> bool:
        verdicts = self.verdicts
        if (known := verdicts.get(key)) is not None:
            return known
        wins = not key & PYRAMID_MASK and not (key and self._must_use_stock)
        for after, value in self._removals(key):
            if self._wins(after & self._couples[value]) and self._wins(after):
                wins = True
                break
        verdicts[key] = wins
        return wins

    def _removals(self, key: int) -> list[tuple[int, int]]:
        """The key after each removal, with the value of one of its cards."""
        free, pairs = self._shapes[key & PYRAMID_MASK]
        removals = [(key - places, value) for places, value, _, _ in pairs] if pairs else []
        for place in free:
            partner = KING - self._values[place]
            if key & COUNT_OF[partner]:
                removals.append((key - (1 << place) - ONE_OF[partner], partner))
        return removals
