"""What a load has seen."""

import math
from collections import Counter


class Delays:
    """Counted to the hundredth of a millisecond, so that a long run takes no more memory."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def add(self, seconds: float) -> None:
        self._counts[round(seconds * 100_000)] += 1

    def percentile_ms(self, percent: float) -> float | None:
        """By nearest rank. None if nothing was added."""
        rank = math.ceil(self._counts.total() * percent / 100)
        for hundredths in sorted(self._counts):
            rank -= self._counts[hundredths]
            if rank <= 0:
                return hundredths / 100
        return None


class Tally:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.moves = 0
        self.races = 0
        self.late_turns = 0  # passed over, because the racer's last move was still unanswered
        self.errors: Counter[str] = Counter()
        self.acknowledgements = Delays()
        self.spectator_lags = Delays()
