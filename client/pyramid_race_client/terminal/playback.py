"""A recorded race, at any moment of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from pyramid_race.game import Game
from pyramid_race.protocol.options import RANGES
from pyramid_race.record import Record, RecordedRacer
from pyramid_race.refusals import IllegalMove
from pyramid_race.scoring import Entry, Figures, RacerStatus, Run, Standing, rank, to_ms
from pyramid_race.text import BadText


class _State(NamedTuple):
    time_ms: int
    game: Game
    best: Figures


class Playback:
    """Raises BadText for a record whose moves cannot be played."""

    def __init__(self, record: Record) -> None:
        low, high = RANGES["time_limit"]
        if not low <= record.time_limit <= high:
            raise BadText(f"its time limit is not from {low} to {high} seconds")
        self.record = record
        self.start = start = Game.from_deck(
            record.deck, record.rules, undo=record.undo, retry=record.retry
        )
        self._states = {racer.seat: _play_out(start, racer) for racer in record.racers}
        last_moves = (states[-1].time_ms for states in self._states.values())
        self.duration_ms = max([1, record.duration_ms, *last_moves])
        self._all_times = self._times(self._states)

    def at(self, time_ms: int) -> list[tuple[Standing, Game]]:
        """In order of place."""
        states = {seat: self._state(seat, time_ms) for seat in self._states}
        entries = [
            Entry(r.seat, r.name, self._status(r, time_ms), states[r.seat].best, r.bot, r.ghost)
            for r in self.record.racers
        ]
        standings = rank(entries, self.record.rank_by, to_ms(self.record.time_limit))
        return [(standing, states[standing.seat].game) for standing in standings]

    def step(self, time_ms: int, by: int, seat: int | None) -> int:
        """The time of the next move (`by` 1) or the one before (-1): that racer's, or anyone's."""
        times = self._all_times if seat is None else self._times([seat])
        index = bisect_right(times, time_ms) if by > 0 else bisect_left(times, time_ms) - 1
        return times[max(0, min(len(times) - 1, index))]

    def _times(self, seats: Iterable[int]) -> list[int]:
        return sorted({self.duration_ms, *(s.time_ms for n in seats for s in self._states[n])})

    def _state(self, seat: int, time_ms: int) -> _State:
        states = self._states[seat]
        return states[max(0, bisect_right(states, time_ms, key=lambda state: state.time_ms) - 1)]

    def _status(self, racer: RecordedRacer, time_ms: int) -> RacerStatus:
        """A record does not say when a racer gave up, so that shows only at the end."""
        by_move = racer.status in ("won", "stuck")
        over_ms = self._states[racer.seat][-1].time_ms if by_move else self.duration_ms
        return racer.status if time_ms >= over_ms else "racing"


def _play_out(start: Game, racer: RecordedRacer) -> list[_State]:
    run = Run(start)
    states = [_State(0, start, run.best)]
    for number, timed in enumerate(racer.moves, 1):
        try:
            run.play(timed.move, timed.time_ms, timed.credit_ms)
        except (BadText, IllegalMove) as error:
            raise BadText(f"move {number} of seat {racer.seat} cannot be played: {error}") from None
        states.append(_State(timed.time_ms, run.game, run.best))
    return states
