"""From the steps of a search to moves, each played on the game itself."""

from collections.abc import Iterable

from pyramid_race.cards import DRAW, REDEAL, Move, pair
from pyramid_race.game import Status
from pyramid_race.layout import COVERS, DECK_MASK, PYRAMID_MASK
from pyramid_race.solver.puzzle import KING, STOCK_MASK, Puzzle
from pyramid_race.solver.steps import BEFORE, Step, Walk


def spell_out(puzzle: Puzzle, walk: Walk, steps: Iterable[Step]) -> list[Move]:
    """The moves of a win. A fault in the search raises here, and never passes for a win."""
    game = puzzle.game
    deck = game.deck
    moves: list[Move] = []
    pyramid_kings = _places(puzzle.places_of[KING] & PYRAMID_MASK)

    def play(move: Move) -> None:
        nonlocal game
        game = game.play(move)
        moves.append(move)

    def take_pyramid_kings() -> None:
        for place in pyramid_kings:
            if not game.gone >> place & 1 and not COVERS[place] & ~game.gone:
                play(deck[place])

    def turn_stock() -> None:
        stock = STOCK_MASK & ~game.gone & ~BEFORE[game.cursor]
        king = stock & -stock & walk.swept
        if not king or game.rules.stock != "open":
            play(DRAW if stock else REDEAL)
        if king:
            play(deck[king.bit_length() - 1])

    state = walk.state
    take_pyramid_kings()
    for _, after, turns in steps:
        for _ in range(turns):
            turn_stock()
        cards = [deck[place] for place in _places((state ^ after) & DECK_MASK)]
        play(pair(*cards) if len(cards) == 2 else cards[0])
        take_pyramid_kings()
        state = after
    while game.status != Status.WON:  # Under `strict`, swept kings may be all that is left.
        turn_stock()
    return moves


def _places(mask: int) -> list[int]:
    """Highest first."""
    places = []
    while mask:
        places.append(mask.bit_length() - 1)
        mask ^= 1 << places[-1]
    return places
