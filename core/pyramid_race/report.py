"""The table of a series or a single race, as /reports/ID.json gives it."""

from datetime import UTC, datetime

from msgspec import Struct

from pyramid_race.protocol.options import Format
from pyramid_race.protocol.updates import TeamTotal
from pyramid_race.rules import Rules
from pyramid_race.scoring import RankBy


class ReportLine(Struct, frozen=True, kw_only=True):
    """One racer. An empty `name` is a deleted player, and a score of None a missed round."""

    place: int
    name: str
    tag: str = ""
    bot: bool = False
    ghost: bool = False
    team: int | None = None
    out_after: int | None = None  # the round of a knockout after which they went out; 0 if late
    total: int
    time_ms: int
    scores: list[int | None]


class Report(Struct, frozen=True, kw_only=True):
    id: str
    title: str | None = None
    host: str | None = None  # their name
    club: str | None = None  # the id of the club whose table has this event
    finished_at: str  # ISO 8601, UTC; of the latest round
    rules: Rules
    rank_by: RankBy
    format: Format = "points"
    rounds: int = 1  # as planned
    races: list[str | None]  # an id for each round played; None where no record is kept
    standings: list[ReportLine]
    teams: tuple[TeamTotal, ...] = ()


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
