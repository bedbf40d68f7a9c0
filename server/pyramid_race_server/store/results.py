"""Stores a finished race, and announces it once to everything that follows from one."""

from collections.abc import Callable
from typing import Any

from pyramid_race.scoring import Standing
from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store import daily, profiles, ratings, reports
from pyramid_race_server.store.database import Transaction, insert_new
from pyramid_race_server.store.entries import RaceResult
from pyramid_race_server.store.player_locks import LOCK_PLAYERS
from pyramid_race_server.store.races import pack, with_names
from pyramid_race_server.store.schema import races, seats

SUBSCRIBERS: tuple[Callable[[Transaction, RaceResult], None], ...] = (
    ratings.on_race_finished,
    profiles.on_race_finished,
    daily.on_race_finished,
    reports.on_race_finished,
)
"""Each is called once for a race, in the transaction that stores it, with its players locked."""

_ADD_RACE = insert_new(races)
_ADD_SEAT = insert_new(seats)


def store_result(transaction: Transaction, finished: FinishedRace) -> None:
    """Does nothing for a race that is already stored."""
    if not _add_race(transaction, finished):
        return
    # A player who is no longer there was deleted during the race, and stays anonymous.
    known = set(transaction.column(LOCK_PLAYERS, ids=list(finished.players.values())))
    result, rows = RaceResult(finished, {}), []
    for standing in finished.record.standings:
        if (player := finished.players.get(standing.seat, "")) in known:
            rows.append(_seat(finished, player, standing))
            if not standing.ghost:
                result.standings[player] = standing
    transaction.run_many(_ADD_SEAT, rows)
    for subscriber in SUBSCRIBERS:
        subscriber(transaction, result)


def _add_race(transaction: Transaction, finished: FinishedRace) -> int:
    record = finished.record
    return transaction.run(
        _ADD_RACE,
        id=record.id,
        finished=finished.now,
        finished_at=record.finished_at,
        rules=str(record.rules),
        racers=len(record.racers),
        rated=record.rated,
        daily=record.daily,
        record=pack(with_names(record, dict.fromkeys(finished.players, ""))),
    )


def _seat(finished: FinishedRace, player: str, standing: Standing) -> dict[str, Any]:
    return {
        "race": finished.record.id,
        "seat": standing.seat,
        "player": player,
        "name": standing.name,
        "ghost": standing.ghost,
        "finished": finished.now,
        "place": standing.place,
        "status": standing.status,
        "cleared": standing.cleared,
        "time_ms": standing.time_ms,
        "score": standing.score,
        "rating_before": None,
        "rating_after": None,
        "provisional": None,
    }
