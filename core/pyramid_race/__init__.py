"""Pyramid Solitaire as a small library. docs/library.md is its guide; these names are public."""

from pyramid_race.cards import HIDDEN, Card, Deck, Move, value
from pyramid_race.deals import commitment, deck_from_seed
from pyramid_race.game import Game, Status
from pyramid_race.refusals import IllegalMove, Refusal
from pyramid_race.rules import ALL_RULES, PRESETS, Rules
from pyramid_race.scoring import Run, Standing, score
from pyramid_race.text import BadText, parse_card, parse_deck, parse_move, parse_moves

__all__ = [
    "ALL_RULES",
    "HIDDEN",
    "PRESETS",
    "BadText",
    "Card",
    "Deck",
    "Game",
    "IllegalMove",
    "Move",
    "Refusal",
    "Rules",
    "Run",
    "Standing",
    "Status",
    "commitment",
    "deck_from_seed",
    "parse_card",
    "parse_deck",
    "parse_move",
    "parse_moves",
    "score",
    "value",
]
