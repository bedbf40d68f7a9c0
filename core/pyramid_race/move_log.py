"""A racer's timed moves."""

from array import array
from collections.abc import Iterator, Sequence
from typing import Annotated, TypeAlias, overload

from msgspec import Meta, Struct

from pyramid_race.cards import Move
from pyramid_race.text import POSSIBLE_MOVES

_Milliseconds: TypeAlias = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
_NUMBERS = {move: number for number, move in enumerate(POSSIBLE_MOVES)}


class TimedMove(Struct, frozen=True, gc=False):
    """An accepted move, the race time of its arrival, and the delay credited for it."""

    move: Move
    time_ms: _Milliseconds
    credit_ms: _Milliseconds = 0


class MoveLog(Sequence[TimedMove]):
    """Takes 12 bytes a move, where a list of structs takes 88."""

    __slots__ = ("_triples",)

    def __init__(self) -> None:
        self._triples = array("i")

    def add(self, move: Move, time_ms: int, credit_ms: int) -> None:
        self._triples.fromlist([_NUMBERS[move], time_ms, credit_ms])

    def __len__(self) -> int:
        return len(self._triples) // 3

    @overload
    def __getitem__(self, index: int) -> TimedMove: ...
    @overload
    def __getitem__(self, index: slice) -> list[TimedMove]: ...
    def __getitem__(self, index: int | slice) -> TimedMove | list[TimedMove]:
        if isinstance(index, slice):
            return list(self)[index]
        triples, at = self._triples, 3 * index
        return TimedMove(POSSIBLE_MOVES[triples[at]], triples[at + 1], triples[at + 2])

    def __iter__(self) -> Iterator[TimedMove]:
        triples = self._triples
        moves = map(POSSIBLE_MOVES.__getitem__, triples[::3])
        return map(TimedMove, moves, triples[1::3], triples[2::3])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
