"""The journal on PostgreSQL, where any node may claim a room at any moment."""

from sqlalchemy import text

from pyramid_race_server.store.database import Statement
from pyramid_race_server.store.entries import Append, Receipt
from pyramid_race_server.store.journal import Journal, pack_events, write_append

# A claim takes the same row locks, so it comes wholly before this commit or wholly after it.
_LOCK = Statement(text("SELECT id FROM rooms WHERE code = ANY(:codes) ORDER BY id FOR UPDATE"))
_EXTEND = Statement(
    text("""
        WITH extended AS (
            UPDATE rooms SET next = given.next, sleep_until = NULL
            FROM unnest(
                CAST(:codes AS text[]), CAST(:epochs AS bigint[]), CAST(:firsts AS bigint[]),
                CAST(:nexts AS bigint[]), CAST(:events AS bytea[])
            ) AS given (code, epoch, first, next, events)
            WHERE rooms.code = given.code AND rooms.epoch = given.epoch AND rooms.next = given.first
            RETURNING rooms.id, rooms.code, given.first, given.events
        ), added AS (
            INSERT INTO room_events (room, first, events) SELECT id, first, events FROM extended
        )
        SELECT code FROM extended
    """)
)


class PostgresJournal(Journal):
    """One statement carries all of a commit's plain appends."""

    def commit(self, appends: list[Append]) -> Receipt:
        receipt = Receipt(set(), {})
        plain = [append for append in appends if _is_plain(append)]
        with self._database.writing() as transaction:
            transaction.run(_LOCK, codes=[append.room for append in appends])
            done = set(
                transaction.column(
                    _EXTEND,
                    codes=[append.room for append in plain],
                    epochs=[append.epoch for append in plain],
                    firsts=[append.first for append in plain],
                    nexts=[append.first + len(append.events) for append in plain],
                    events=[pack_events(append.events) for append in plain],
                )
                if plain
                else ()
            )
            for append in appends:
                if append.room not in done:
                    write_append(transaction, append, receipt)
        return receipt


def _is_plain(append: Append) -> bool:
    """Whether it does nothing but add events to a room that exists."""
    return bool(append.first and append.events) and not (
        append.restart or append.finished or append.closed or append.sleep_until is not None
    )
