"""Strategies that play by what lies face up, and remember nothing of the stock's order."""

from abc import ABC, abstractmethod
from random import Random

from pyramid_race.cards import DRAW, REDEAL, Move
from pyramid_race.coach import hint
from pyramid_race.game import Game
from pyramid_race.layout import PYRAMID_SIZE


class Strategy(ABC):
    """One bot's play in one race."""

    seconds_a_removal: float
    seconds_a_draw: float

    def __init__(self, random: Random) -> None:
        self._random = random

    def choose(self, game: Game) -> Move | None:
        """A legal move, or None to resign. It blocks while it thinks."""
        moves = game.legal_moves()
        turn = moves.pop() if moves and moves[-1] in (DRAW, REDEAL) else None
        if not moves:
            return turn
        return self._pick_removal(game, moves) or turn or moves[0]

    def pause(self, move: Move) -> float:
        """The seconds that a person of this level would take over a move."""
        usual = self.seconds_a_draw if move == DRAW else self.seconds_a_removal
        return usual * self._random.triangular(0.5, 1.8, 0.7)

    @abstractmethod
    def _pick_removal(self, game: Game, removals: list[Move]) -> Move | None:
        """One of the legal removals, or None to turn the stock if it can be turned."""


class Easy(Strategy):
    """Takes whichever removal it notices, and overlooks some."""

    seconds_a_removal = 3.0
    seconds_a_draw = 1.4
    _NOTICES = 0.75

    def _pick_removal(self, game: Game, removals: list[Move]) -> Move | None:
        noticed = [move for move in removals if self._random.random() < self._NOTICES]
        return self._random.choice(noticed) if noticed else None


class Unhurried(Easy):
    """`easy` on an Easy deal, where it seldom gets stuck and would outrun every newcomer."""

    seconds_a_removal = 5.5
    seconds_a_draw = 2.6


class Medium(Strategy):
    """Misses nothing and takes what clears most of the pyramid, but never looks ahead."""

    seconds_a_removal = 2.1
    seconds_a_draw = 1.0

    def _pick_removal(self, game: Game, removals: list[Move]) -> Move | None:
        self._random.shuffle(removals)
        return max(removals, key=lambda move: ("+" not in move, len(pyramid_places(game, move))))


class Hard(Strategy):
    """Plays what the coach advises, and so wins every deal that needs no guess."""

    seconds_a_removal = 1.5
    seconds_a_draw = 0.7

    def _pick_removal(self, game: Game, removals: list[Move]) -> Move | None:
        if advice := hint(game):
            return advice.move if advice.move in removals else None
        # The deal is lost, but every card still scores.
        return max(removals, key=lambda move: len(pyramid_places(game, move)))


def pyramid_places(game: Game, removal: Move) -> list[int]:
    places = map(game.deck.index, removal.split("+"))
    return [place for place in places if place < PYRAMID_SIZE]
