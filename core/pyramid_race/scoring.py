"""Standings: when a racer's figures are taken, what they score, and who is placed where."""

from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.game import Game
from pyramid_race.move_log import MoveLog
from pyramid_race.text import parse_move

RankBy: TypeAlias = Literal["time", "moves", "stock"]
RacerStatus: TypeAlias = Literal["racing", "won", "stuck", "resigned", "left", "timeout"]

CARD_SCORE = 1000
MAX_CREDIT_MS = 250


class Figures(Struct, frozen=True, gc=False):
    """A game's figures at one moment. `time_ms` is race time less `credit_ms`."""

    cleared: int
    penalty: int
    stock_left: int
    moves: int
    time_ms: int
    credit_ms: int


class Standing(Struct, frozen=True, kw_only=True):
    """One line of a race's results."""

    seat: int
    name: str
    place: int
    status: RacerStatus
    cleared: int
    penalty: int
    stock_left: int
    moves: int
    time_ms: int
    credit_ms: int
    score: int
    bot: bool = False
    ghost: bool = False


class Run:
    """A game played against the clock.

    `best` is taken when `cleared` first reached its highest.
    `seen[n]` is the game's `seen` after n moves.
    """

    __slots__ = ("_bests", "_credit_ms", "best", "game", "log", "seen")

    def __init__(self, game: Game) -> None:
        self.game = game
        self.log = MoveLog()
        self._credit_ms = 0
        self.seen = bytearray([game.seen])
        self._bests = array("q")
        self.best = self._figures(0)

    @property
    def timeline(self) -> list[tuple[int, int]]:
        """The time and `cleared` of each best so far."""
        return list(zip(self._bests[::2], self._bests[1::2], strict=True))

    def credit_for(self, time_ms: int, round_trip_ms: int) -> int:
        """The allowance for a move that arrives now over a link with this round trip."""
        if self.log and self.seen[-1] == self.seen[-2]:
            return 0  # neither the deal nor a new card had to travel
        wait_ms = time_ms - (self.log[-1].time_ms if self.log else 0)
        return max(0, min(round_trip_ms, MAX_CREDIT_MS, wait_ms))

    def play(self, move: str, time_ms: int, credit_ms: int = 0) -> None:
        """Raises as `Game.play` does, and then changes nothing."""
        before = self.game
        game = before.play(move)
        self.log.add(parse_move(move), time_ms, credit_ms)
        self.game = game
        self._credit_ms += credit_ms
        self.seen.append(game.seen)
        if game.gone != before.gone and game.cleared > self.best.cleared:
            self.best = self._figures(time_ms)
            self._bests.fromlist([self.best.time_ms, self.best.cleared])

    def _figures(self, time_ms: int) -> Figures:
        game, credit = self.game, self._credit_ms
        return Figures(
            game.cleared, game.penalty, game.stock_left, game.moves, time_ms - credit, credit
        )


class Entry(Struct, frozen=True):
    """What `rank` needs to know of a racer."""

    seat: int
    name: str
    status: RacerStatus
    best: Figures
    bot: bool = False
    ghost: bool = False


def score(figures: Figures, rank_by: RankBy, time_limit_ms: int) -> int:
    """1000 a card, and a bonus below 1000, so that one more card beats any bonus."""
    if not figures.cleared:
        return 0
    if rank_by == "time":
        bonus = 999 * (time_limit_ms - figures.time_ms) // time_limit_ms
    elif rank_by == "moves":
        bonus = 999 - figures.moves
    else:
        bonus = 40 * figures.stock_left
    return CARD_SCORE * figures.cleared + max(0, bonus)


def places(merits: Mapping[int, tuple[int, int]]) -> dict[int, int]:
    """Each seat's place, from 1. The lowest merit is first, and equal merits share a place."""
    order = sorted(merits.values())
    return {seat: bisect_left(order, merit) + 1 for seat, merit in merits.items()}


def rank(entries: Sequence[Entry], rank_by: RankBy, time_limit_ms: int) -> list[Standing]:
    """Standings in order of place: by score, then time. Racers equal in both share a place."""
    merits = {
        entry.seat: (-score(entry.best, rank_by, time_limit_ms), entry.best.time_ms)
        for entry in entries
    }
    place = places(merits)
    return [
        Standing(
            seat=entry.seat,
            name=entry.name,
            place=place[entry.seat],
            status=entry.status,
            cleared=entry.best.cleared,
            penalty=entry.best.penalty,
            stock_left=entry.best.stock_left,
            moves=entry.best.moves,
            time_ms=entry.best.time_ms,
            credit_ms=entry.best.credit_ms,
            score=-merits[entry.seat][0],
            bot=entry.bot,
            ghost=entry.ghost,
        )
        for entry in sorted(entries, key=lambda entry: (merits[entry.seat], entry.seat))
    ]


def to_ms(seconds: float) -> int:
    return round(seconds * 1000)
