"""Builds a deck from its win, for rules under which hardly any shuffle can be won.

A random game is played to a win with blank cards, of which any two may pair. Then each pair is
given two faces that add up to 13. Every card is as likely in one place as in any other.
"""

from itertools import combinations
from random import Random
from typing import TypeAlias

from pyramid_race.cards import CARDS, DRAW, REDEAL, Card, Deck, Move, pair, value
from pyramid_race.game import Game, Status
from pyramid_race.layout import COVERS, DECK_SIZE, PYRAMID_SIZE
from pyramid_race.rules import Rules

_Places: TypeAlias = tuple[int, ...]

# How often the stock is turned though a removal is at hand: about as often as in a shuffled deal.
_TURN_CHANCE = 0.45


def construct_win(rules: Rules, random: Random) -> tuple[Deck, list[Move]]:
    """A deck, and a line that has been played to a win on it."""
    kings = random.sample(range(DECK_SIZE), 4)
    while (plan := _BlankGame(rules, kings).play(random)) is None:
        pass
    deck = _give_faces([move for move in plan if isinstance(move, tuple)], kings, random)
    moves = [move if isinstance(move, str) else _removal(deck, move) for move in plan]
    if Game.from_deck(deck, rules).play_all(moves).status != Status.WON:
        raise AssertionError(f"a constructed line does not win under {rules}: {' '.join(deck)}")
    return deck, moves


class _BlankGame:
    def __init__(self, rules: Rules, kings: list[int]) -> None:
        self.rules = rules
        self.kings = kings
        self.pyramid = (1 << PYRAMID_SIZE) - 1
        self.stock = list(reversed(range(PYRAMID_SIZE, DECK_SIZE)))
        self.waste: list[int] = []
        self.redeals_left: int = rules.redeals

    def play(self, random: Random) -> list[Move | _Places] | None:
        """The moves of a random game, or None if it got stuck."""
        plan: list[Move | _Places] = []
        while self.pyramid or (self.rules.goal == "strict" and (self.stock or self.waste)):
            removals = self._removals()
            can_turn = self.stock or (self.waste and self.redeals_left)
            if can_turn and (not removals or random.random() < _TURN_CHANCE / self.rules.turn):
                plan.append(self._turn())
            elif removals:
                plan.append(self._remove(random.choice(removals)))
            else:
                return None
        return plan

    def _removals(self) -> list[_Places]:
        in_pyramid = [place for place in range(PYRAMID_SIZE) if self.pyramid >> place & 1]
        free = [place for place in in_pyramid if not COVERS[place] & self.pyramid]
        tops = self.waste[-1:] + (self.stock[-1:] if self.rules.stock == "open" else [])
        if kings := [place for place in free + tops if place in self.kings]:
            return [(kings[0],)]
        removals: list[_Places] = [(place, top) for place in free for top in tops]
        if self.rules.goal == "strict" and self.rules.stock == "closed":
            # Each stock card needs a pyramid card of its own.
            may_pair = self._blanks(in_pyramid) > self._blanks(self.stock + self.waste)
        else:
            may_pair = True
        if may_pair:
            removals += combinations(free, 2)
        neighbours = self.waste[-2:] if self.rules.stock == "pair" else tops
        if self._blanks(neighbours) == 2:
            removals.append(tuple(neighbours))
        return removals

    def _blanks(self, places: list[int]) -> int:
        return sum(place not in self.kings for place in places)

    def _turn(self) -> Move:
        if not self.stock:
            self.stock, self.waste = self.waste[::-1], []
            self.redeals_left -= 1
            return REDEAL
        for _ in range(min(self.rules.turn, len(self.stock))):
            self.waste.append(self.stock.pop())
        return DRAW

    def _remove(self, places: _Places) -> _Places:
        for place in places:
            if place < PYRAMID_SIZE:
                self.pyramid -= 1 << place
            else:
                (self.waste if place in self.waste else self.stock).remove(place)
        return places


def _give_faces(removals: list[_Places], kings: list[int], random: Random) -> Deck:
    def shuffled(worth: int) -> list[Card]:
        return random.sample([card for card in CARDS if value(card) == worth], 4)

    couples = [
        random.sample(couple, 2)
        for low in range(1, 7)
        for couple in zip(shuffled(low), shuffled(13 - low), strict=True)
    ]
    random.shuffle(couples)
    faces = dict(zip(kings, shuffled(13), strict=True))
    for places in removals:
        if len(places) == 2:
            faces.update(zip(places, couples.pop(), strict=True))
    unused = [card for couple in couples for card in couple]
    random.shuffle(unused)
    return tuple(faces.get(place) or unused.pop() for place in range(DECK_SIZE))


def _removal(deck: Deck, places: _Places) -> Move:
    return pair(deck[places[0]], deck[places[1]]) if len(places) == 2 else deck[places[0]]
