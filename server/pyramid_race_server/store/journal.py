"""Rooms' events, in rows of their own room. Each database adds a quicker way for plain moves."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from hashlib import sha256

from msgspec import msgpack
from sqlalchemy import bindparam, delete, insert, or_, select, update

from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store.database import Database, Statement, Transaction, among, insert_new
from pyramid_race_server.store.entries import Append, Receipt, StoredRoom
from pyramid_race_server.store.races import is_stored, rating_changes
from pyramid_race_server.store.results import store_result
from pyramid_race_server.store.schema import room_events, rooms

pack_events = msgpack.Encoder().encode
_unpack_events = msgpack.Decoder(list[bytes]).decode

ADD_EVENTS = insert_new(room_events)
_THE_ROOM = rooms.c.id == bindparam("room")
_FIND = Statement(
    select(rooms.c.id, rooms.c.origin, rooms.c.epoch, rooms.c.next)
    .where(rooms.c.code == bindparam("code"))
    .with_for_update()
)
_CREATE = Statement(
    insert(rooms)
    .inline()
    .values(code=bindparam("code"), origin=bindparam("origin"), epoch=0, next=0),
    " ON CONFLICT DO NOTHING",
)
ADVANCE = Statement(
    update(rooms).where(_THE_ROOM).values(next=bindparam("to"), sleep_until=bindparam("until"))
)
DROP_EVENTS = Statement(delete(room_events).where(room_events.c.room == bindparam("room")))
_DROP_ROOM = Statement(delete(rooms).where(_THE_ROOM))
_LIVE = Statement(select(rooms.c.code).where(rooms.c.sleep_until.is_(None)).order_by(rooms.c.id))
_CLAIMABLE = Statement(
    select(rooms.c.id, rooms.c.code, rooms.c.epoch, rooms.c.next)
    .where(
        among(rooms.c.code, "codes"),
        or_(rooms.c.sleep_until.is_(None), rooms.c.sleep_until > bindparam("now")),
    )
    .order_by(rooms.c.id)  # everyone locks rooms in this order, so nobody deadlocks
    .with_for_update()
)
_CLAIM = Statement(
    update(rooms).where(among(rooms.c.id, "ids")).values(epoch=rooms.c.epoch + 1, sleep_until=None)
)
_EVENTS = Statement(
    select(room_events.c.room, room_events.c.events)
    .where(among(room_events.c.room, "ids"))
    .order_by(room_events.c.room, room_events.c.first)
)
_EXPIRED = Statement(
    select(rooms.c.id)
    .where(rooms.c.sleep_until <= bindparam("now"))
    .limit(bindparam("batch"))
    .with_for_update(skip_locked=True)
)


class Journal(ABC):
    def __init__(self, database: Database) -> None:
        self._database = database

    @abstractmethod
    def commit(self, appends: list[Append]) -> Receipt:
        """Stores all but the stale appends, at most one a room, in one transaction.

        After StoreUnavailable, commit the same list again: what did go through is not doubled.
        """

    def live_rooms(self) -> list[str]:
        """The codes of the rooms that are not asleep."""
        with self._database.reading() as transaction:
            return transaction.column(_LIVE)

    def claim(self, codes: list[str], now: float) -> list[StoredRoom]:
        """Wakes these rooms and makes their earlier owners stale. Omits unknown or expired ones."""
        with self._database.writing() as transaction:
            return claim_rooms(transaction, codes, now)

    def tidy(self) -> None:  # noqa: B027
        """Does any work that commits have put off."""


def write_append(transaction: Transaction, append: Append, receipt: Receipt) -> int | None:
    """Carries out any append. Returns the room's id if the room is now live and ends with it."""
    origin = None
    if append.first == append.epoch == 0:
        origin = sha256(pack_events(append.events)).digest()[:16]
        transaction.run(_CREATE, code=append.room, origin=origin)
    found = transaction.row(_FIND, code=append.room)
    if found is None:
        _repeat_closing(transaction, append, receipt)
        return None
    room: int = found[0]
    stored_origin, epoch, stored = found[1:]
    leaves_gap = append.first > stored and not append.restart
    if epoch != append.epoch or leaves_gap or (stored and origin not in (None, stored_origin)):
        receipt.stale.add(append.room)
        return None
    store_results(transaction, append.finished, receipt)
    if append.closed:
        _drop_room(transaction, room)
        return None
    end = append.first + len(append.events)
    if end < stored:
        return None
    if end > stored:
        if append.restart:
            transaction.run(DROP_EVENTS, room=room)
        first = append.first if append.restart else stored
        events = pack_events(append.events[first - append.first :])
        transaction.run(ADD_EVENTS, room=room, first=first, events=events)
    transaction.run(ADVANCE, room=room, to=end, until=append.sleep_until)
    return room if append.sleep_until is None else None


def store_results(
    transaction: Transaction, races: Iterable[FinishedRace], receipt: Receipt
) -> None:
    for finished in races:
        store_result(transaction, finished)
        record = finished.record
        if record.rated and (changes := rating_changes(transaction, record.id)):
            receipt.ratings[record.id] = changes


def claim_rooms(transaction: Transaction, codes: list[str], now: float) -> list[StoredRoom]:
    claimed = {
        room: StoredRoom(code, epoch + 1, stored, [])
        for room, code, epoch, stored in transaction.rows(_CLAIMABLE, codes=list(codes), now=now)
    }
    if claimed:
        transaction.run(_CLAIM, ids=list(claimed))
        for room, events in transaction.rows(_EVENTS, ids=list(claimed)):
            claimed[room].events.extend(_unpack_events(events))
    return list(claimed.values())


def drop_expired_rooms(transaction: Transaction, now: float, batch: int) -> int:
    expired = transaction.column(_EXPIRED, now=now, batch=batch)
    for room in expired:
        _drop_room(transaction, room)
    return len(expired)


def _drop_room(transaction: Transaction, room: int) -> None:
    transaction.run(DROP_EVENTS, room=room)
    transaction.run(_DROP_ROOM, room=room)


def _repeat_closing(transaction: Transaction, append: Append, receipt: Receipt) -> None:
    """An append for a room that is gone is stale, unless it is the one that closed it."""
    races = [finished.record.id for finished in append.finished]
    if not append.closed or not all(is_stored(transaction, race) for race in races):
        receipt.stale.add(append.room)
        return
    for race in races:
        if changes := rating_changes(transaction, race):
            receipt.ratings[race] = changes
