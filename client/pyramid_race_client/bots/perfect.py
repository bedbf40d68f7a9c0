"""The strategy that remembers the stock, and hands the deal to the solver once it knows it."""

from functools import lru_cache
from random import Random

from pyramid_race.cards import HIDDEN, Deck, Move
from pyramid_race.game import Game
from pyramid_race.solver import Solution, solve
from pyramid_race.solver.foresight import fill_hidden
from pyramid_race_client.bots.strategies import Hard

# A bot may think inside the server's process, so a race gets a few short searches at most.
_SEARCHES = 3
_POSITIONS = 20_000
# Only a bot that its own operator runs is ever told the deck.
_POSITIONS_WHEN_TOLD = 500_000
_SECONDS = 5.0


class Perfect(Hard):
    seconds_a_removal = 1.1
    seconds_a_draw = 0.5

    def __init__(self, random: Random, told: Deck | None, *, needs_no_guess: bool = False) -> None:
        super().__init__(random)
        self._needs_no_guess = needs_no_guess
        self._told = told
        self._plan: dict[tuple[int, int, int], Move] = {}
        self._searches_left = _SEARCHES
        self._searched_with: int | None = None

    def choose(self, game: Game) -> Move | None:
        if self._told and not _agrees(self._told, game.deck):
            self._told, self._plan = None, {}
            self._searches_left, self._searched_with = _SEARCHES, None
        if _position(game) not in self._plan:
            self._search(game)
        return self._plan.get(_position(game)) or super().choose(game)

    def _pick_removal(self, game: Game, removals: list[Move]) -> Move | None:
        if self._needs_no_guess or not _must_study(game):
            return super()._pick_removal(game, removals)
        # A pyramid king is the one removal that can spoil nothing.
        return next((move for move in removals if move in game.pyramid), None)

    def _search(self, game: Game) -> None:
        if not self._told and not _knows_stock(game):
            return
        if not self._searches_left or game.gone == self._searched_with:
            return
        self._searches_left -= 1
        self._searched_with = game.gone
        deck = self._told or fill_hidden(game.deck)
        game = Game(deck, game.rules, False, *_position(game))
        solution = _solve(game, told=bool(self._told))
        if solution.winnable is False:
            self._searches_left = 0
        for move in solution.moves or ():
            self._plan[_position(game)] = move
            game = game.play(move)


@lru_cache(maxsize=32)  # Bots in one room often reach the same position.
def _solve(game: Game, *, told: bool) -> Solution:
    positions = _POSITIONS_WHEN_TOLD if told else _POSITIONS
    return solve(game, budget=_SECONDS, shortest=told, positions=positions)


def _knows_stock(game: Game) -> bool:
    """The last unseen card is known too: it is the one that is missing."""
    return game.deck.count(HIDDEN) <= 1


def _must_study(game: Game) -> bool:
    """Whether to spend the first pass on learning the stock.

    Under `strict` a blind removal often loses the deal. Turning one, two more passes are nearly
    always enough to win it, and the search for that win is short.
    """
    pays = game.rules.goal == "strict" and game.rules.turn == 1
    return pays and game.redeals_left >= 2 and not _knows_stock(game)


def _position(game: Game) -> tuple[int, int, int]:
    return game.gone, game.cursor, game.redeals_used


def _agrees(told: Deck, seen: Deck) -> bool:
    return all(card in (HIDDEN, expected) for card, expected in zip(seen, told, strict=True))
