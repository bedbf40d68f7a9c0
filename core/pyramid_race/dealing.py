"""Finds deals of each kind, and proves them. docs/solver.md describes the method."""

from collections.abc import Callable, Generator, Iterator
from itertools import islice
from math import inf
from random import Random

from msgspec.structs import replace

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, DealKind, random_deal
from pyramid_race.game import Game
from pyramid_race.layout import DECK_SIZE
from pyramid_race.rules import PRESETS, Rules
from pyramid_race.solver.budget import Budget, BudgetSpent
from pyramid_race.solver.habits import Habits
from pyramid_race.winnable import search_winnable

__all__ = ["find_deal"]

_WEAKER: dict[DealKind, DealKind] = {
    "easy": "no_guess",
    "tricky": "no_guess",
    "no_guess": "winnable",
}

# Limits in work, not in seconds, so that the same randomness gives the same deal on any machine.
_DECKS_A_KIND = 4_000
_SHUFFLES = 40
_SWAPS_WITHOUT_GAIN = 500
_POSITIONS_A_DECK = 3_000

_MOST_HASTY_WINS = 0.2
_NOTICES = 0.75
# Games of a player who overlooks pairs, and how many may be lost: a rough measure, then a fine one.
_ROUGH, _ROUGH_LOSSES = 40, 7
_FINE, _FINE_LOSSES = 200, 44


def find_deal(rules: Rules, kind: DealKind, random: Random) -> Deal:
    """A fresh deal of that kind or, failing that, of the next weaker. Its `kind` says which.

    A deck that had to be improved by swaps has no seed.
    """
    return next(filter(None, search_deal(rules, kind, random)))


def search_deal(rules: Rules, kind: DealKind, random: Random) -> Iterator[Deal | None]:
    """`find_deal` in steps of a few milliseconds. Each yields None, but the last the deal."""
    while kind in _WEAKER:
        promised = kind == "no_guess" and rules in PRESETS.values()
        for deal in islice(_candidates(rules, kind, random), None if promised else _DECKS_A_KIND):
            if deal:
                yield replace(deal, kind=kind)
                return
            yield None
        kind = _WEAKER[kind]
    if kind == "any":
        yield replace(random_deal(random), kind=kind)
        return
    for found in search_winnable(rules, random):
        yield replace(found[0], kind=kind) if found else None


def _candidates(rules: Rules, kind: DealKind, random: Random) -> Iterator[Deal | None]:
    """For each deck tried, its deal if it is of the kind."""
    if kind == "easy":
        # A deck that is won in one pass leaves the other passes for what is overlooked.
        in_one_pass = _flaw(replace(rules, redeals=0), Habits.hasty_loss)
        unforgiving = _flaw(rules, lambda habits: _unforgiving(habits, random))
        while True:
            deck = yield from _improve(random_deal(random).deck, in_one_pass, random)
            if deck := deck and (yield from _improve(deck, unforgiving, random)):
                yield Deal(deck)
    flaw = _flaw(rules, _too_plain if kind == "tricky" else Habits.careful_loss)
    while True:
        tried = []
        for _ in range(_SHUFFLES):
            deal = random_deal(random)
            tried.append((flaw(deal.deck), deal.deck))
            yield None if tried[-1][0] else deal
        if deck := (yield from _improve(min(tried)[1], flaw, random)):
            yield Deal(deck)


def _improve(
    deck: Deck, flaw: Callable[[Deck], float], random: Random
) -> Generator[None, None, Deck | None]:
    """Swaps two cards at a time, keeping each swap that does no harm, until no flaw is left."""
    least, swaps_left = flaw(deck), _SWAPS_WITHOUT_GAIN
    while least and swaps_left:
        swapped = list(deck)
        one, other = random.sample(range(DECK_SIZE), 2)
        swapped[one], swapped[other] = deck[other], deck[one]
        found = flaw(tuple(swapped))
        swaps_left = _SWAPS_WITHOUT_GAIN if found < least else swaps_left - 1
        if found <= least:
            deck, least = tuple(swapped), found
        yield
    return None if least else deck


def _flaw(rules: Rules, measure: Callable[[Habits], float]) -> Callable[[Deck], float]:
    """How far a deck is from a kind: 0 only if it is proven to be of it."""

    def flaw(deck: Deck) -> float:
        try:
            return measure(Habits(Game(deck, rules), Budget(inf, _POSITIONS_A_DECK)))
        except BudgetSpent:
            return inf

    return flaw


def _too_plain(habits: Habits) -> float:
    return habits.careful_loss() or max(0, habits.hasty_chance() - _MOST_HASTY_WINS)


def _unforgiving(habits: Habits, random: Random) -> float:
    """If every hasty line wins, no removal on one is unsafe, so the deal also needs no guess."""
    if habits.hasty_loss():
        return inf

    def losses(games: int) -> int:
        return sum(habits.overlooking_loss(_NOTICES, random) > 0 for _ in range(games))

    return max(0, losses(_ROUGH) - _ROUGH_LOSSES) or losses(_FINE) > _FINE_LOSSES
