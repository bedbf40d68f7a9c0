"""Plans a whole game for one of the server's own bots."""

from random import Random

from msgspec.structs import replace

from pyramid_race.cards import HIDDEN, Move
from pyramid_race.deals import DealKind
from pyramid_race.game import Game
from pyramid_race.protocol.options import Level
from pyramid_race.scoring import to_ms
from pyramid_race_client.bots.levels import make_strategy


def plan_game(level: Level, game: Game, kind: DealKind | None) -> list[tuple[Move, int]]:
    """Each move from here on, with its pause. The strategy is shown only the cards seen so far."""
    strategy = make_strategy(level, Random(), kind=kind)
    plan: list[tuple[Move, int]] = []
    while True:
        seen = game.deck[: game.seen]
        move = strategy.choose(replace(game, deck=seen + (HIDDEN,) * (len(game.deck) - len(seen))))
        if move is None:
            return plan
        plan.append((move, to_ms(strategy.pause(move))))
        game = game.play(move)
