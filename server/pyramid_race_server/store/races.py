"""Records of finished races. Players' names lie beside them, in `seats`."""

import zlib

import msgspec
from msgspec.structs import replace
from sqlalchemy import bindparam, delete, select

from pyramid_race.protocol.updates import RatingChange
from pyramid_race.record import Record
from pyramid_race_server.store.daily import is_sealed
from pyramid_race_server.store.database import Database, Statement, Transaction, among
from pyramid_race_server.store.entries import Sealed
from pyramid_race_server.store.schema import races, seats

_THE_RACE = races.c.id == bindparam("race")
_ITS_SEATS = seats.c.race == bindparam("race")
_DAY = Statement(select(races.c.daily).where(_THE_RACE))
_RECORD = Statement(select(races.c.daily, races.c.record).where(_THE_RACE))
_NAMES = Statement(select(seats.c.seat, seats.c.name).where(_ITS_SEATS))
_LEADERS = Statement(
    select(seats.c.name)
    .where(_ITS_SEATS)
    .order_by(seats.c.place, seats.c.seat)
    .limit(bindparam("count"))
)
_PLAYERS = Statement(select(seats.c.seat, seats.c.player).where(_ITS_SEATS))
_CHANGES = Statement(
    select(seats.c.seat, seats.c.rating_before, seats.c.rating_after, seats.c.provisional)
    .where(_ITS_SEATS, seats.c.rating_after.is_not(None))
    .order_by(seats.c.seat)
)
_OLD = Statement(
    select(races.c.id).where(races.c.finished < bindparam("before")).limit(bindparam("batch"))
)
_DROP_SEATS = Statement(delete(seats).where(among(seats.c.race, "ids")))
_DROP_RACES = Statement(delete(races).where(among(races.c.id, "ids")))


class Races:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, id: str, now: float) -> Record | None:
        """Raises Sealed for a daily try until its day, and that day's last try, are over."""
        with self._database.reading() as transaction:
            if (found := transaction.row(_RECORD, race=id)) is None:
                return None
            day, packed = found
            if is_sealed(transaction, day, now):
                raise Sealed(day)
            names = transaction.mapping(_NAMES, race=id)
        return with_names(msgspec.json.decode(zlib.decompress(packed), type=Record), names)

    def leaders(self, id: str, now: float, count: int) -> list[str] | None:
        """The best players' names, without reading the record. None unless the record is open."""
        with self._database.reading() as transaction:
            found = transaction.row(_DAY, race=id)
            if found is None or is_sealed(transaction, found[0], now):
                return None
            return transaction.column(_LEADERS, race=id, count=count)

    def players(self, id: str) -> dict[int, str]:
        """Player ids by seat, without the server's own bots and deleted players."""
        with self._database.reading() as transaction:
            return transaction.mapping(_PLAYERS, race=id)

    def rating_changes(self, ids: list[str]) -> dict[str, list[RatingChange]]:
        with self._database.reading() as transaction:
            return {race: rating_changes(transaction, race) for race in ids}


def pack(record: Record) -> bytes:
    return zlib.compress(msgspec.json.encode(record), level=1)


def with_names(record: Record, names: dict[int, str]) -> Record:
    """The record with these seats renamed."""
    return replace(
        record,
        racers=[replace(one, name=names.get(one.seat, one.name)) for one in record.racers],
        standings=[replace(one, name=names.get(one.seat, one.name)) for one in record.standings],
    )


def is_stored(transaction: Transaction, race: str) -> bool:
    return transaction.row(_DAY, race=race) is not None


def rating_changes(transaction: Transaction, race: str) -> list[RatingChange]:
    return [
        RatingChange(seat=seat, before=before, after=after, provisional=bool(provisional))
        for seat, before, after, provisional in transaction.rows(_CHANGES, race=race)
    ]


def drop_old_races(transaction: Transaction, before: float, batch: int) -> int:
    if old := transaction.column(_OLD, before=before, batch=batch):
        transaction.run(_DROP_SEATS, ids=old)
        transaction.run(_DROP_RACES, ids=old)
    return len(old)
