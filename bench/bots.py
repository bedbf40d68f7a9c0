"""Prints the tables of docs/bots.md. Seeds and limits are fixed, so the results repeat.

python bench/bots.py presets    each level on the deals that a lobby deals
python bench/bots.py rules      each rule set's winnable share, and each level on those deals
"""

import argparse
from random import Random
from statistics import mean
from time import process_time
from typing import NamedTuple, get_args

from msgspec.structs import replace
from reporting import heading, row

from pyramid_race import ALL_RULES, HIDDEN, PRESETS, Game, Status
from pyramid_race.protocol.options import Level
from pyramid_race.solver import solve
from pyramid_race.winnable import winnable_deal
from pyramid_race_client.bots.levels import make_strategy

LEVELS: tuple[Level, ...] = get_args(Level)
POSITIONS = 200_000


class Result(NamedTuple):
    won: bool
    cleared: int
    race_seconds: float
    cpu_seconds: float


def race(level: Level, game: Game) -> Result:
    strategy = make_strategy(level, Random(" ".join(game.deck)))
    began, paused = process_time(), 0.0
    while True:
        seen = game.deck[: game.seen]
        move = strategy.choose(replace(game, deck=seen + (HIDDEN,) * (len(game.deck) - len(seen))))
        if move is None:
            return Result(game.status == Status.WON, game.cleared, paused, process_time() - began)
        paused += strategy.pause(move)
        game = game.play(move)


def by_preset(deals: int) -> None:
    heading("Preset", "Level", "Won", "Mean cleared", "A win takes", "CPU a race")
    for preset, rules in PRESETS.items():
        random = Random(preset)
        games = [Game(winnable_deal(rules, random)[0].deck, rules) for _ in range(deals)]
        for level in LEVELS:
            results = [race(level, game) for game in games]
            wins = [result.race_seconds for result in results if result.won]
            row(
                f"`{preset}`",
                f"`{level}`",
                f"{len(wins) / deals:.0%}",
                f"{mean(result.cleared for result in results):.1f}",
                f"{mean(wins):.0f} s" if wins else "-",
                f"{1000 * mean(result.cpu_seconds for result in results):.1f} ms",
            )


def by_rules(deals: int) -> None:
    heading("Rules", "Winnable", "Undecided", "Deals raced", *(f"`{level}`" for level in LEVELS))
    for rules in ALL_RULES:
        games = [Game.from_seed(str(number), rules) for number in range(deals)]
        verdicts = [solve(game, positions=POSITIONS).winnable for game in games]
        winnable = [game for game, verdict in zip(games, verdicts, strict=True) if verdict]
        row(
            rules,
            f"{len(winnable) / deals:.1%}",
            f"{verdicts.count(None) / deals:.1%}",
            len(winnable),
            *(sum(race(level, game).won for game in winnable) for level in LEVELS),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure winnable shares and bot levels.")
    parser.add_argument("table", choices=["presets", "rules"])
    parser.add_argument("--deals", type=int, default=200)
    args = parser.parse_args()
    (by_preset if args.table == "presets" else by_rules)(args.deals)


if __name__ == "__main__":
    main()
