"""Everything that a finished race changes, done once."""

from sqlalchemy import bindparam, select, update

from pyramid_race.protocol.updates import RatingChange
from pyramid_race.record import Record
from pyramid_race.scoring import Standing
from pyramid_race_server.store.daily import finish_try
from pyramid_race_server.store.database import Statement, Transaction, among, insert_new
from pyramid_race_server.store.entries import FinishedRace
from pyramid_race_server.store.races import pack, rating_changes, with_names
from pyramid_race_server.store.ratings import rate_race
from pyramid_race_server.store.schema import players, races, seats

_ADD_RACE = insert_new(races)
_ADD_SEAT = insert_new(seats)
# The lock puts a player's results, and their deletion, in one order across all nodes.
_PLAYERS = Statement(
    select(players.c.id, players.c.best_time_ms)
    .where(among(players.c.id, "ids"))
    .order_by(players.c.id)
    .with_for_update()
)
_COUNT = Statement(
    update(players)
    .where(players.c.id == bindparam("player"))
    .values(
        races=players.c.races + 1,
        wins=players.c.wins + bindparam("won"),
        firsts=players.c.firsts + bindparam("first"),
        best_time_ms=bindparam("best"),
        expires=None,
    )
)


def store_result(transaction: Transaction, finished: FinishedRace) -> list[RatingChange]:
    """Returns the race's rating changes, also if it was stored before."""
    record = finished.record
    if not _add_race(transaction, finished):
        return rating_changes(transaction, record.id)
    best_times = transaction.mapping(_PLAYERS, ids=list(finished.players.values()))
    # A player who is no longer there was deleted during the race, and stays anonymous.
    seated = [
        (finished.players[standing.seat], standing)
        for standing in record.standings
        if finished.players.get(standing.seat) in best_times
    ]
    racers = {player: standing for player, standing in seated if not standing.ghost}
    changes = []
    if finished.preset and _may_be_rated(record):
        people = {player: standing for player, standing in racers.items() if not standing.bot}
        changes = rate_race(transaction, finished.preset, people, finished.now)
    _add_seats(transaction, finished, seated, changes)
    for player, standing in racers.items():
        _count(transaction, record, player, standing, best_times[player])
        if record.daily:
            finish_try(transaction, record.daily, player, record.id, standing)
    return changes


def _may_be_rated(record: Record) -> bool:
    return record.rated and not (record.undo or record.chosen_deal or record.daily)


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


def _add_seats(
    transaction: Transaction,
    finished: FinishedRace,
    seated: list[tuple[str, Standing]],
    changes: list[RatingChange],
) -> None:
    by_seat = {change.seat: change for change in changes}
    for player, standing in seated:
        change = by_seat.get(standing.seat)
        transaction.run(
            _ADD_SEAT,
            race=finished.record.id,
            seat=standing.seat,
            player=player,
            name=standing.name,
            ghost=standing.ghost,
            finished=finished.now,
            place=standing.place,
            status=standing.status,
            cleared=standing.cleared,
            time_ms=standing.time_ms,
            score=standing.score,
            rating_before=change and change.before,
            rating_after=change and change.after,
            provisional=change and change.provisional,
        )


def _count(
    transaction: Transaction, record: Record, player: str, standing: Standing, best: int | None
) -> None:
    won = standing.status == "won"
    if won and (best is None or standing.time_ms < best):
        best = standing.time_ms
    # Where nobody cleared a card, all share first place, and nobody has earned it.
    first = standing.place == 1 and len(record.standings) > 1 and standing.cleared > 0
    transaction.run(_COUNT, player=player, won=int(won), first=int(first), best=best)
