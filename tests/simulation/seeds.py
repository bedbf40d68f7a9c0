"""Which decks anyone could work out from the seeds that have been made public."""

from collections import Counter
from hashlib import sha256

from pyramid_race.cards import CARDS

_USES_AHEAD = 5  # more than a simulated series has rounds


class Seeds:
    def __init__(self, world):
        self._world = world
        self._public = set()
        self._decks = {}  # each with the seed that gives it away
        self._typed = Counter()

    def typed(self, seed):
        """A host who sends a seed twice has chosen to use it again."""
        self._typed[seed] += 1

    def publish(self, seed):
        """`SEED/2` gives away `SEED`, and so every other round and rematch."""
        if seed in self._public:
            return
        self._public.add(seed)
        root, _, use = seed.partition("/")
        later = range(2, int(use or 1) + _USES_AHEAD)
        self._decks |= {_deck(each): root for each in (root, *(f"{root}/{n}" for n in later))}
        for race in self._world.ledger.races.values():
            self.check(race)

    def check(self, race):
        """Only a race that is announced as a repeat may have a deck that is known."""
        if race.record or race.chosen_deal == "repeat":
            return
        if (root := self._decks.get(race.deck)) and self._typed[root] < 2:
            self._world.timeline.violate(
                "nothing hidden leaks", f"the deck of race {race.id} follows from the seed {root}"
            )


def _deck(seed):
    return tuple(sorted(CARDS, key=lambda card: sha256(f"{seed}:{card}".encode()).digest()))
