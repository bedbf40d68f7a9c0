"""The public record of a finished race. docs/records.md describes the format."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.cards import Deck
from pyramid_race.deals import DealKind
from pyramid_race.move_log import TimedMove
from pyramid_race.rules import Rules
from pyramid_race.scoring import RacerStatus, RankBy, Standing

RECORD_VERSION = 1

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
