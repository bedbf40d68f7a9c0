"""A look back at one racer's game: par, a winning line, and the move that lost it."""

from math import inf
from time import monotonic
from typing import Literal, NamedTuple

from msgspec.structs import replace

from pyramid_race.cards import RESTART, UNDO, Move
from pyramid_race.coach import explain_mistake
from pyramid_race.game import Game, Status
from pyramid_race.protocol.answers import Mistake, Review, TurningPoint
from pyramid_race.record import Record, RecordedRacer
from pyramid_race.solver import Solution, solve
from pyramid_race.solver.budget import Budget, BudgetSpent
from pyramid_race.solver.habits import Habits

# A server works out reviews beside its races, so each gets less than the solver's usual memory.
_POSITIONS = 1_000_000
_POSITIONS_FOR_MISTAKE = 30_000


class _Played(NamedTuple):
    """A move that was never taken back, its number in the racer's attempt, and where it led."""

    number: int
    move: Move
    after: Game


class _Finding(NamedTuple):
    """`line` wins after `alive_for` of the moves that stand; any further move lost the deal."""

    outcome: Literal["won", "alive", "lost", "unwinnable", "unknown"]
    alive_for: int = 0
    line: list[Move] | None = None


def review(record: Record, seat: int, budget: float, *, par_budget: float = inf) -> Review:
    """Takes about `budget` seconds at most, of which `par_budget` may go on shortening wins.

    Raises LookupError if nobody raced in that seat.
    """
    racer = next((racer for racer in record.racers if racer.seat == seat), None)
    if racer is None:
        raise LookupError(f"race {record.id} has no seat {seat}")
    clock = _Clock(budget)
    start = Game(record.deck, record.rules)
    moves, played = _best_attempt(start, racer)
    games = [start, *(move.after for move in played)]
    mistake = _find_mistake(start, played)

    wins = _racers_wins(start, record)
    verdict = Solution(True, min(wins, key=len), True) if wins else clock.solve(start, share=0.5)
    outcome, alive_for, rescue = _find_outcome(games, verdict, clock)
    clock.limit(par_budget)
    if rescue:
        rescue = _shorter(rescue, clock.solve(games[alive_for], share=0.3, shortest=True).moves)
        wins.append([move.move for move in played[:alive_for]] + rescue)

    par = clock.solve(start, shortest=True) if verdict.winnable is not False else verdict
    line = min(filter(None, [par.moves, verdict.moves, *wins]), key=len, default=None)
    if outcome == "unknown" and par.winnable is False:
        outcome = "unwinnable"
    turning_point = None
    if outcome == "lost" and rescue:
        number, move, _ = played[alive_for]
        turning_point = TurningPoint(number=number, move=move, line=rescue)
    return Review(
        race=record.id,
        seat=seat,
        rules=record.rules,
        deck=record.deck,
        moves=moves,
        winnable=True if line else par.winnable,
        par=len(line) if line else None,
        par_proven=bool(par.moves) and par.proven,
        line=line,
        outcome=outcome,
        turning_point=turning_point,
        finish=rescue if outcome == "alive" else None,
        mistake=mistake,
    )


def excerpt(record: Record, seat: int) -> Record:
    """As much of a record as one seat's review needs: that racer, and the briefest win."""
    winners = (racer for racer in record.racers if racer.status == "won")
    briefest = min(winners, key=lambda racer: len(racer.moves), default=None)
    kept = [racer for racer in record.racers if racer.seat == seat or racer is briefest]
    return replace(record, racers=kept, standings=[])


class _Clock:
    """Shares one budget among several searches."""

    def __init__(self, budget: float) -> None:
        self._deadline = monotonic() + budget

    def limit(self, budget: float) -> None:
        self._deadline = min(self._deadline, monotonic() + budget)

    def solve(self, game: Game, *, share: float = 1.0, shortest: bool = False) -> Solution:
        budget = share * (self._deadline - monotonic())
        return solve(game, budget=budget, shortest=shortest, positions=_POSITIONS)


def _best_attempt(start: Game, racer: RecordedRacer) -> tuple[list[Move], list[_Played]]:
    """The moves between restarts that first cleared most, and those of them not taken back."""
    attempts: list[list[Move]] = [[]]
    for timed in racer.moves:
        if timed.move == RESTART:
            attempts.append([])
        else:
            attempts[-1].append(timed.move)
    best, most = (attempts[0], list[_Played]()), -1
    for moves in attempts:
        played: list[_Played] = []
        cleared = 0
        for number, move in enumerate(moves, 1):
            if move == UNDO:
                played.pop()
            else:
                after = (played[-1].after if played else start).play(move)
                played.append(_Played(number, move, after))
                cleared = max(cleared, after.cleared)
        if cleared > most:
            best, most = (moves, played), cleared
    return best


def _find_mistake(start: Game, played: list[_Played]) -> Mistake | None:
    """The move after the last position that needed no guess. It is bounded by work, not time."""
    games = [start, *(move.after for move in played)]
    habits = Habits(start, Budget(inf, _POSITIONS_FOR_MISTAKE))
    try:
        last = next(
            (n for n in reversed(range(len(games))) if not habits.careful_loss(games[n])), -1
        )
    except BudgetSpent:
        return None
    if not 0 <= last < len(played):
        return None
    explained = explain_mistake(games[last], played[last].move)
    if explained is None:
        return None
    return Mistake(number=played[last].number, advice=explained[0], better=explained[1])


def _racers_wins(start: Game, record: Record) -> list[list[Move]]:
    """Par must not be worse than a win that someone played, however small the budget."""
    return [
        [move.move for move in _best_attempt(start, racer)[1]]
        for racer in record.racers
        if racer.status == "won"
    ]


def _find_outcome(games: list[Game], verdict: Solution, clock: _Clock) -> _Finding:
    if games[-1].status == Status.WON:
        return _Finding("won")
    if verdict.winnable is False:
        return _Finding("unwinnable")
    # A lost game stays lost, so halving finds the last position that could be won. The end comes
    # first: a racer who ran out of time needs no other search.
    alive, line = 0, verdict.moves
    lost, probe = len(games), len(games) - 1
    while lost - alive > 1:
        solution = clock.solve(games[probe], share=0.8)
        if solution.winnable is None:
            return _Finding("unknown")
        if solution.winnable:
            alive, line = probe, solution.moves
        else:
            lost = probe
        probe = (alive + lost) // 2
    if line is None:
        return _Finding("unknown")
    return _Finding("alive" if lost == len(games) else "lost", alive, line)


def _shorter(line: list[Move], other: list[Move] | None) -> list[Move]:
    return other if other and len(other) < len(line) else line
