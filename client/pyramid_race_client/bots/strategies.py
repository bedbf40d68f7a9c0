"""Strategies that play by what lies face up, and remember nothing of the stock's order."""

from abc import ABC, abstractmethod
from random import Random

from pyramid_race.cards import DRAW, REDEAL, Move
from pyramid_race.game import Game
from pyramid_race.layout import PYRAMID_SIZE
from pyramid_race.solver.foresight import Foresight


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


class Medium(Strategy):
    """Misses nothing and takes what clears most of the pyramid, but never looks ahead."""

    seconds_a_removal = 2.1
    seconds_a_draw = 1.0

    def _pick_removal(self, game: Game, removals: list[Move]) -> Move | None:
        self._random.shuffle(removals)
        return max(removals, key=lambda move: ("+" not in move, len(pyramid_places(game, move))))


class Hard(Strategy):
    """Counts cards, and leaves a pair alone if a buried card will need one of them."""

    seconds_a_removal = 1.5
    seconds_a_draw = 0.7
    _foresight: Foresight | None = None

    def _pick_removal(self, game: Game, removals: list[Move]) -> Move | None:
        if self._foresight is None:
            self._foresight = Foresight(game)
        if self._foresight.has_hope(game):
            removals = [move for move in removals if self._foresight.has_hope(game.play(move))]
        self._random.shuffle(removals)
        return max(removals, key=lambda move: self._worth(game, move), default=None)

    def _worth(self, game: Game, move: Move) -> tuple[int, ...]:
        places = pyramid_places(game, move)
        return "+" not in move, len(places), len(game.play(move).free_cards())


def pyramid_places(game: Game, removal: Move) -> list[int]:
    places = map(game.deck.index, removal.split("+"))
    return [place for place in places if place < PYRAMID_SIZE]
