"""What can be foreseen without knowing the stock's order."""

from pyramid_race.cards import CARDS, HIDDEN, VALUES, Deck
from pyramid_race.game import Game
from pyramid_race.layout import PYRAMID_MASK, PYRAMID_SIZE
from pyramid_race.solver.puzzle import ONE_OF, Puzzle
from pyramid_race.solver.reserve import RESERVE_KEY, Reserve


class Foresight:
    """Judges the positions of one deal by the pyramid and the foundation alone."""

    def __init__(self, game: Game) -> None:
        self._pyramid = game.deck[:PYRAMID_SIZE]
        unordered = self._pyramid + (HIDDEN,) * (len(game.deck) - PYRAMID_SIZE)
        puzzle = Puzzle(Game(fill_hidden(unordered), game.rules))
        self._start = puzzle.start & RESERVE_KEY
        self._reserve = Reserve(puzzle)

    def has_hope(self, game: Game) -> bool:
        """False if the game is lost whatever the order of stock and waste."""
        used = sum(ONE_OF[VALUES[card]] for card in game.foundation if card not in self._pyramid)
        return self._reserve.is_winnable((self._start & ~(game.gone & PYRAMID_MASK)) - used)


def fill_hidden(deck: Deck) -> Deck:
    """The deck with its missing cards, in a fixed order, in place of the hidden ones."""
    missing = (card for card in CARDS if card not in deck)
    return tuple(next(missing) if card == HIDDEN else card for card in deck)
