"""From the steps of a search to moves, each played on the game itself."""

from collections.abc import Iterable

from pyramid_race.cards import DRAW, REDEAL, Move, pair
from pyramid_race.game import Status
from pyramid_race.layout import COVERS, DECK_MASK, DECK_SIZE, PYRAMID_MASK
from pyramid_race.solver.puzzle import KING, Puzzle
from pyramid_race.solver.steps import BEFORE, PASS, Step


def spell_out(puzzle: Puzzle, swept: int, steps: Iterable[Step]) -> list[Move]:
    """The moves of a win. A fault in the search raises here, and never passes for a win.

    The `swept` kings are removed as they come up in the stock.
    """
    game = puzzle.game
    deck = game.deck
    drawn = int(game.rules.stock != "open")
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
        stock = stock_before(DECK_SIZE)
        king = stock & -stock & swept
        if drawn or not king:
            play(DRAW if stock else REDEAL)
        if king:
            play(deck[king.bit_length() - 1])

    def stock_before(place: int) -> int:
        return BEFORE[place] & ~BEFORE[game.cursor] & ~game.gone

    state = puzzle.start
    take_pyramid_kings()
    for moment, after, _ in steps:
        places = _places(state & ~after & DECK_MASK & ~swept)
        while game.redeals_used < moment // PASS or stock_before(places[0] + drawn):
            turn_stock()
        cards = [deck[place] for place in places]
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
