"""Deals that are proven winnable."""

from collections.abc import Iterator
from random import Random

from pyramid_race.cards import Move
from pyramid_race.construct import construct_win
from pyramid_race.deals import Deal, random_deal
from pyramid_race.game import Game
from pyramid_race.rules import Rules
from pyramid_race.solver import solve

# Limits in work, not in seconds, so that the same randomness gives the same deal on any machine.
SEEDS_TO_TRY = 100
POSITIONS_A_SEED = 600


def winnable_deal(rules: Rules, random: Random) -> tuple[Deal, list[Move]]:
    """A fresh deal, and a line that has been played to a win on it.

    Where no seed is soon proven, the deck is constructed and has no seed.
    """
    return next(filter(None, search_winnable(rules, random)))


def search_winnable(rules: Rules, random: Random) -> Iterator[tuple[Deal, list[Move]] | None]:
    """`winnable_deal` in steps: None for each seed that fails, and last the result."""
    for _ in range(SEEDS_TO_TRY):
        deal = random_deal(random)
        if moves := solve(Game(deal.deck, rules), positions=POSITIONS_A_SEED).moves:
            yield deal, moves
            return
        yield None
    deck, moves = construct_win(rules, random)
    yield Deal(deck), moves
