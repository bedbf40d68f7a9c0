"""The public record of a finished race. docs/records.md describes the format."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.cards import RESTART, Deck
from pyramid_race.deals import DealKind
from pyramid_race.move_log import TimedMove
from pyramid_race.rules import Rules
from pyramid_race.scoring import RacerStatus, RankBy, Standing

RECORD_VERSION = 2
_MOST_RACERS_IN_VERSION_1 = 100

Ending: TypeAlias = Literal["finished", "time_limit", "finish_window", "abandoned", "stopped"]
ChosenDeal: TypeAlias = Literal["seed", "deck", "repeat"]


class RecordedRacer(Struct, frozen=True, kw_only=True):
    """One racer's moves. An empty `name` is an anonymous racer."""

    seat: int
    name: str
    status: RacerStatus
    bot: bool = False
    ghost: bool = False
    moves: list[TimedMove]


class Record(Struct, frozen=True, kw_only=True):
    version: int
    id: str
    finished_at: str  # ISO 8601, UTC
    rules: Rules
    time_limit: int | float
    finish_window: int | float | None
    rank_by: RankBy
    undo: bool
    credit: bool
    chosen_deal: ChosenDeal | None
    rated: bool
    daily: str | None  # the UTC day, for a try at the daily deal
    deck: Deck
    seed: str | None
    salt: str
    commitment: str
    ending: Ending
    duration_ms: int
    racers: list[RecordedRacer]
    standings: list[Standing]
    deals: DealKind | None = None
    retry: bool = False
    hints: bool = False


def version_for(racers: list[RecordedRacer], *, retry: bool = False) -> int:
    """Version 1 wherever a reader of that version can check the race, and otherwise 2."""
    timed_out = [racer for racer in racers if racer.status == "timeout"]
    needs_version_2 = (
        len(racers) > _MOST_RACERS_IN_VERSION_1
        or any(timed.move == RESTART for racer in racers for timed in racer.moves)
        # In version 1, a dead end ends a game, and a timeout means that the race was cut short.
        or (retry and any(racer.status not in ("won", "stuck") for racer in racers))
        or (timed_out and all(racer.ghost for racer in timed_out))
    )
    return 2 if needs_version_2 else 1
