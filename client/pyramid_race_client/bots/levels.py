"""The four bot levels. docs/bots.md describes them and gives their results."""

from random import Random

from pyramid_race.cards import Deck
from pyramid_race.deals import DealKind
from pyramid_race.protocol.options import Level
from pyramid_race_client.bots.perfect import Perfect
from pyramid_race_client.bots.strategies import Easy, Hard, Medium, Strategy, Unhurried

__all__ = ["Strategy", "make_strategy"]

_BY_SIGHT: dict[Level, type[Strategy]] = {"easy": Easy, "medium": Medium, "hard": Hard}


def make_strategy(
    level: Level, random: Random, deck: Deck | None = None, *, kind: DealKind | None = None
) -> Strategy:
    """A strategy for one race. Only `perfect` uses `deck`, if it is the one dealt."""
    if level == "perfect":
        return Perfect(random, deck, needs_no_guess=kind in ("easy", "no_guess", "tricky"))
    if level == kind == "easy":
        return Unhurried(random)
    return _BY_SIGHT[level](random)
