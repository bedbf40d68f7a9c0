"""Prints the tables of docs/bots.md. Seeds and limits are fixed, so the results repeat.

python bench/bots.py presets    each level on each kind of deal that a lobby deals
python bench/bots.py rules      each rule set's share of shuffles that are winnable, and fair
python bench/bots.py newcomer   how a simulated newcomer fares in a first race against bots
"""

import argparse
from itertools import cycle, islice, product
from random import Random
from statistics import mean
from time import process_time
from typing import NamedTuple, get_args

from msgspec.structs import replace
from reporting import heading, row

from pyramid_race import ALL_RULES, HIDDEN, PRESETS, Game, Status
from pyramid_race.cards import DRAW, REDEAL
from pyramid_race.coach import warning
from pyramid_race.dealing import find_deal
from pyramid_race.deals import DealKind
from pyramid_race.protocol.options import Level
from pyramid_race.solver import needs_no_guess, solve
from pyramid_race_client.bots.levels import Strategy, make_strategy
from pyramid_race_client.bots.strategies import Easy

LEVELS: tuple[Level, ...] = get_args(Level)
KINDS: tuple[DealKind, ...] = ("easy", "no_guess", "tricky", "winnable")
POSITIONS = 200_000
TIME_LIMIT = 300


class Result(NamedTuple):
    won: bool
    race_seconds: float


def race(level: Level, game: Game, random: Random, kind: DealKind) -> Result:
    strategy, paused = make_strategy(level, random, kind=kind), 0.0
    while True:
        seen = game.deck[: game.seen]
        move = strategy.choose(replace(game, deck=seen + (HIDDEN,) * (len(game.deck) - len(seen))))
        if move is None:
            return Result(game.status == Status.WON, paused)
        paused += strategy.pause(move)
        game = game.play(move)


def random_player_wins(game: Game, random: Random, *, careful: bool) -> bool:
    """Plays any removal, or any safe one, and turns the stock only when there is none."""
    while moves := game.legal_moves():
        turns = [move for move in moves if move in (DRAW, REDEAL)]
        removals = [m for m in moves if m not in turns and not (careful and warning(game, m))]
        if not removals + turns:
            break
        game = game.play(random.choice(removals or turns))
    return game.status == Status.WON


def by_preset(deals: int) -> None:
    """A cell for a level gives its share of wins, and how long a win takes it."""
    levels = (f"`{level}`" for level in LEVELS)
    heading("Preset", "Kind", "Deals", "CPU a deal", "Careful", "Hasty", *levels)
    for (preset, rules), kind in product(PRESETS.items(), KINDS):
        random = Random(f"measure {preset} {kind}")
        # Easy deals are slow to find, so fewer are played more often.
        count = deals // (1 if kind != "easy" else 2 if preset == "beginner" else 10)
        began = process_time()
        found = [find_deal(rules, kind, random) for _ in range(count)]
        milliseconds = 1000 * (process_time() - began) / count
        games = [Game(deal.deck, rules) for deal in found if deal.kind == kind]
        played = list(islice(cycle(games), 2 * deals))
        cells = [
            f"{mean(random_player_wins(game, random, careful=careful) for game in played):.0%}"
            for careful in (True, False)
        ]
        for level in LEVELS:
            results = [
                race(level, game, random, kind) for game in (played if level == "easy" else games)
            ]
            wins = [result.race_seconds for result in results if result.won]
            cells.append(f"{len(wins) / len(results):.0%}, {mean(wins):.0f} s" if wins else "0%")
        got = count if len(games) == count else f"{len(games)} of {count}"
        row(f"`{preset}`", f"`{kind}`", got, f"{milliseconds:.1f} ms", *cells)


def by_rules(deals: int) -> None:
    heading("Rules", "Winnable", "Undecided", "Need no guess")
    for rules in ALL_RULES:
        games = [Game.from_seed(str(number), rules) for number in range(deals)]
        verdicts = [solve(game, positions=POSITIONS).winnable for game in games]
        fair = sum(bool(needs_no_guess(game)) for game in games)
        counts = (verdicts.count(True), verdicts.count(None), fair)
        row(rules, *(f"{count / deals:.1%}" for count in counts))


class Newcomer(Easy):
    seconds_a_removal = 4.0
    seconds_a_draw = 1.9


def standing(strategy: Strategy, dealt: Game, *, retry: bool) -> tuple[int, float]:
    """The most cards cleared within the time limit, and minus the time: the higher, the better."""
    game, seconds, best = dealt, 0.0, (0, 0.0)
    while seconds < TIME_LIMIT and game.status != Status.WON:
        best = max(best, (game.cleared, -seconds))
        if move := strategy.choose(game):
            game, seconds = game.play(move), seconds + strategy.pause(move)
        elif retry:
            game = dealt
        else:
            break
    return max(best, (game.cleared, -seconds)) if seconds < TIME_LIMIT else best


def first_races(deals: int) -> None:
    heading("Kind", "Races", "First", "Last")
    rules, random = PRESETS["beginner"], Random("measure newcomer")
    for kind in KINDS[:2]:
        games = [Game(find_deal(rules, kind, random).deck, rules) for _ in range(deals)]
        bot = make_strategy("easy", random, kind=kind)
        ahead = []
        for game in games * 10:
            own = standing(Newcomer(random), game, retry=True)
            ahead.append(sum(standing(bot, game, retry=False) > own for _ in range(3)))
        row(f"`{kind}`", len(ahead), *(f"{ahead.count(bots) / len(ahead):.0%}" for bots in (0, 3)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure winnable shares and bot levels.")
    parser.add_argument("table", choices=["presets", "rules", "newcomer"])
    parser.add_argument("--deals", type=int, help="100 for presets, 200 for rules, 50 for newcomer")
    args = parser.parse_args()
    if args.table == "presets":
        by_preset(args.deals or 100)
    elif args.table == "newcomer":
        first_races(args.deals or 50)
    else:
        by_rules(args.deals or 200)


if __name__ == "__main__":
    main()
