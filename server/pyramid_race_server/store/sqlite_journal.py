"""The journal on SQLite, where one server owns every room.

A row for each room would touch a page for each room in every commit. So a commit's events
go into one row of `commit_log`, and stay in memory as each room's tail. Now and then the tails are
folded into `room_events`, a few rooms a commit, and then the log rows behind them are deleted. An
event in the log counts only if its number is not below its room's `next`.
"""

from msgspec import Struct, msgpack
from sqlalchemy import bindparam, delete, func, insert, select

from pyramid_race_server.rooms.outcome import FinishedRace
from pyramid_race_server.store.database import Statement, Transaction
from pyramid_race_server.store.entries import Append, Receipt, StoredRoom
from pyramid_race_server.store.journal import (
    ADD_EVENTS,
    ADVANCE,
    DROP_EVENTS,
    Journal,
    claim_rooms,
    pack_events,
    store_results,
    write_append,
)
from pyramid_race_server.store.schema import commit_log, rooms
from pyramid_race_server.store.sqlite import DIALECT, SqliteDatabase

FOLD_AFTER_COMMITS = 4000
FOLD_AFTER_APPENDS = 60_000
FOLD_AFTER_BYTES = 8 << 20
ROOMS_A_STEP = 50

_LONG_ARRAY = b"\xdd"  # in MessagePack; its length follows
_Logged = tuple[int, int, bool, list[bytes]]
_unpack_log = msgpack.Decoder(list[_Logged]).decode

_LOG = Statement(insert(commit_log).inline().values(appends=bindparam("appends")))
_LOG_SQL = _LOG.compiled(DIALECT)[0]
_READ_LOG = Statement(select(commit_log.c.appends).order_by(commit_log.c.id))
_LOG_END = Statement(select(func.max(commit_log.c.id)))
_TRIM_LOG = Statement(delete(commit_log).where(commit_log.c.id <= bindparam("end")))
_LIVE = Statement(
    select(rooms.c.code, rooms.c.id, rooms.c.epoch, rooms.c.next).where(
        rooms.c.sleep_until.is_(None)
    )
)


class _Room(Struct, gc=False):
    id: int
    epoch: int
    next: int
    tail: bytearray = bytearray()  # the last events, packed, which are only in the log
    length: int = 0  # of the tail, in events
    restarted: bool = False  # the tail replaces all events before it

    def extend(self, events: list[bytes], restart: bool) -> None:
        if restart:
            self.tail, self.length, self.restarted = bytearray(), 0, True
        for event in events:
            self.tail += pack_events(event)
        self.length += len(events)
        self.next += len(events)


class SqliteJournal(Journal):
    def __init__(self, database: SqliteDatabase) -> None:
        super().__init__(database)
        self._writer = database.writer
        self._rooms: dict[str, _Room] = {}
        # False while memory runs ahead of the file, and so after any failure: it is then reread.
        self._in_step = False
        self._commits = self._appends = self._bytes = 0
        self._to_fold: list[str] = []
        self._folding_to: int | None = None

    def commit(self, appends: list[Append]) -> Receipt:
        receipt = Receipt(set(), {})
        with self._writer.lock:
            self._begin_change()
            logged, finished, others = self._extend_tails(appends)
            if finished or others or self._folding_to is not None or self._is_fold_due():
                receipt = self._commit_with_rows(logged, finished, others)
            elif logged:
                self._writer.run_alone(_LOG_SQL, {"appends": self._log_row(logged)})
            self._in_step = True
        return receipt

    def claim(self, codes: list[str], now: float) -> list[StoredRoom]:
        with self._writer.lock:
            self._begin_change()
            with self._writer as transaction:
                for code in codes:
                    self._evict(transaction, code)
                claimed = claim_rooms(transaction, codes, now)
            self._in_step = True
        return claimed

    def tidy(self) -> None:
        """Empties the log, so that a quiet server keeps nothing of a closed room."""
        started = False
        while True:
            with self._writer.lock:
                self._begin_change()
                with self._writer as transaction:
                    if not started:
                        self._start_fold(transaction)
                        started = True
                    self._fold_some(transaction)
                self._in_step = True
                if self._folding_to is None:
                    return

    def _begin_change(self) -> None:
        if not self._in_step:
            self._read_tails()
        self._in_step = False

    def _read_tails(self) -> None:
        with self._writer as transaction:
            self._rooms = {
                code: _Room(room, epoch, stored)
                for code, room, epoch, stored in transaction.rows(_LIVE)
            }
            log = transaction.column(_READ_LOG)
        by_id = {room.id: room for room in self._rooms.values()}
        self._commits, self._appends, self._folding_to = len(log), 0, None
        self._bytes = sum(map(len, log))
        for row in log:
            for room_id, first, restart, events in _unpack_log(row):
                self._appends += 1
                if (room := by_id.get(room_id)) and room.next == first:
                    room.extend(events, restart)

    def _extend_tails(
        self, appends: list[Append]
    ) -> tuple[list[_Logged], list[FinishedRace], list[Append]]:
        """What goes into the log, the races that end there, and the appends that need rows."""
        logged, others = [], []
        finished: list[FinishedRace] = []
        find = self._rooms.get
        for append in appends:
            room, events = find(append.room), append.events
            if (
                room is None
                or room.next != append.first
                or room.epoch != append.epoch
                or append.sleep_until is not None
                or append.closed
                or not events
            ):
                others.append(append)
                continue
            logged.append((room.id, room.next, append.restart, events))
            room.extend(events, append.restart)
            if append.finished:
                finished += append.finished
        self._commits += 1
        self._appends += len(logged)
        return logged, finished, others

    def _commit_with_rows(
        self, logged: list[_Logged], finished: list[FinishedRace], others: list[Append]
    ) -> Receipt:
        receipt = Receipt(set(), {})
        with self._writer as transaction:
            if logged:
                transaction.run(_LOG, appends=self._log_row(logged))
            store_results(transaction, finished, receipt)
            for append in others:
                self._evict(transaction, append.room)
                if room := write_append(transaction, append, receipt):
                    end = append.first + len(append.events)
                    self._rooms[append.room] = _Room(room, append.epoch, end)
            if self._folding_to is None and self._is_fold_due():
                self._start_fold(transaction)
            self._fold_some(transaction)
        return receipt

    def _log_row(self, logged: list[_Logged]) -> bytes:
        row = pack_events(logged)
        self._bytes += len(row)
        return row

    def _is_fold_due(self) -> bool:
        return (
            self._commits >= FOLD_AFTER_COMMITS
            or self._appends >= FOLD_AFTER_APPENDS
            or self._bytes >= FOLD_AFTER_BYTES
        )

    def _start_fold(self, transaction: Transaction) -> None:
        self._commits = self._appends = self._bytes = 0
        self._folding_to = transaction.column(_LOG_END)[0]
        self._to_fold = [code for code, room in self._rooms.items() if room.tail]

    def _fold_some(self, transaction: Transaction) -> None:
        if self._folding_to is None:
            return
        for code in self._to_fold[-ROOMS_A_STEP:]:
            if room := self._rooms.get(code):
                _fold(transaction, room)
        del self._to_fold[-ROOMS_A_STEP:]
        if not self._to_fold:
            transaction.run(_TRIM_LOG, end=self._folding_to)
            self._folding_to = None

    def _evict(self, transaction: Transaction, code: str) -> None:
        """Leaves the room wholly in its own rows."""
        if room := self._rooms.pop(code, None):
            _fold(transaction, room)


def _fold(transaction: Transaction, room: _Room) -> None:
    if room.tail:
        if room.restarted:
            transaction.run(DROP_EVENTS, room=room.id)
        events = _LONG_ARRAY + room.length.to_bytes(4) + room.tail
        transaction.run(ADD_EVENTS, room=room.id, first=room.next - room.length, events=events)
        transaction.run(ADVANCE, room=room.id, to=room.next, until=None)
        room.tail, room.length, room.restarted = bytearray(), 0, False
