"""Whole games to play in tests, from tests/data/games.jsonl."""

import json
from pathlib import Path

from pyramid_race import Game, Rules


class Recorded:
    def __init__(self, line):
        fields = json.loads(line)
        self.rules = Rules(**fields["rules"])
        self.seed = fields.get("seed")
        self.deck = fields["deck"].split()
        self.moves = fields["moves"].split()
        self.legal_counts = [int(count) for count in fields["legal_counts"].split()]
        self.end = fields["end"]
        deal = {"seed": self.seed} if self.seed else {"deck": fields["deck"]}
        self.options = fields["rules"] | deal

    def after(self, count):
        return Game.from_deck(self.deck, self.rules).play_all(self.moves[:count])

    def __repr__(self):
        return f"{self.rules}-{self.end['status']}"


GAMES = [Recorded(line) for line in (Path(__file__).parent / "data/games.jsonl").open()]


def recorded(rules, status):
    return next(game for game in GAMES if (game.rules, game.end["status"]) == (rules, status))


WIN = recorded(Rules(), "won")
LOSS = recorded(Rules(), "stuck")
