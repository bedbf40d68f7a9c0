"""Positions drawn as text."""

from pyramid_race import Game, Rules
from pyramid_race.cards import CARDS
from pyramid_race.layout import DECK_SIZE, PYRAMID_SIZE, ROW_PLACES


def position(drawing, *, undo=False, **rules):
    """A pyramid's top rows, `.` where a card is gone; then `waste:` (top last) and `stock:`."""
    placed, piles, rows = {}, {"waste:": [], "stock:": []}, iter(ROW_PLACES)
    for words in map(str.split, drawing.strip().splitlines()):
        if words[0] in piles:
            piles[words[0]] = words[1:]
        else:
            placed |= {p: card for p, card in zip(next(rows), words, strict=True) if card != "."}
    placed |= dict(enumerate(piles["waste:"] + piles["stock:"], PYRAMID_SIZE))
    others = (card for card in CARDS if card not in placed.values())
    deck = tuple(placed.get(place) or next(others) for place in range(DECK_SIZE))
    gone = sum(1 << place for place in range(DECK_SIZE) if place not in placed)
    return Game(deck, Rules(**rules), undo, gone, PYRAMID_SIZE + len(piles["waste:"]))


def legal(game):
    return set(game.legal_moves())
