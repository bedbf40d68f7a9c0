"""The limits of one search."""

from time import monotonic

_CHECK_EVERY = 128


class BudgetSpent(Exception):
    """The search ran out of time or memory, and so proves nothing."""


class Budget:
    def __init__(self, seconds: float, positions: int) -> None:
        self._deadline = monotonic() + seconds
        self._positions = positions

    def check(self, held: int) -> int:
        """Raises BudgetSpent, or says how many positions to search before the next check."""
        if held >= self._positions or monotonic() >= self._deadline:
            raise BudgetSpent
        return min(_CHECK_EVERY, self._positions - held)
