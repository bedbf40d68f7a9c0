"""Deals that are slow to find, found in advance, for games in which no two people race.

They are public, so whoever looks one up knows its stock. `bench/solver.py store` makes them.
"""

from functools import cache
from importlib.resources import files
from random import Random

from pyramid_race.cards import RANKS, SUITS, Deck
from pyramid_race.deals import Deal, DealKind
from pyramid_race.layout import PYRAMID_SIZE, ROW_PLACES
from pyramid_race.rules import Rules


def stored_deal(rules: Rules, kind: DealKind, random: Random) -> Deal | None:
    """A stored deck in a new guise, or None if none is stored for these rules and this kind."""
    decks = stored_decks().get((str(rules), kind))
    return Deal(_disguise(random.choice(decks), random), kind=kind) if decks else None


@cache
def stored_decks() -> dict[tuple[str, str], list[Deck]]:
    """By the name of the rule set and the kind."""
    decks: dict[tuple[str, str], list[Deck]] = {}
    for line in (files("pyramid_race") / "stored_deals.txt").read_text("utf-8").splitlines():
        rules, kind, *deck = line.split()
        decks.setdefault((rules, kind), []).append(tuple(deck))
    return decks


def _disguise(deck: Deck, random: Random) -> Deck:
    """The same game with other faces: pairs stay pairs, and the pyramid may be mirrored."""
    ranks = {"K": "K"}
    couples = [(RANKS[low], RANKS[11 - low]) for low in range(6)]
    for old, new in zip(couples, random.sample(couples, len(couples)), strict=True):
        ranks.update(zip(old, random.sample(new, 2), strict=True))
    suits = {rank: random.sample(SUITS, len(SUITS)) for rank in RANKS}
    faces = [ranks[card[0]] + suits[card[0]].pop() for card in deck]
    step = random.choice((1, -1))
    return (*(faces[place] for row in ROW_PLACES for place in row[::step]), *faces[PYRAMID_SIZE:])
