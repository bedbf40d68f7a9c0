"""The store as the server sees it. Every call blocks, and any thread may make it."""

import time
from collections.abc import Callable

from pyramid_race_server.store.clubs import Clubs
from pyramid_race_server.store.daily import Dailies
from pyramid_race_server.store.database import Database, Transaction
from pyramid_race_server.store.days import DAY_SECONDS
from pyramid_race_server.store.entries import StoreRefused
from pyramid_race_server.store.journal import Journal, drop_expired_rooms
from pyramid_race_server.store.location import postgres_url, sqlite_path
from pyramid_race_server.store.players import Players, drop_expired_link_codes, drop_unused_players
from pyramid_race_server.store.postgres_journal import PostgresJournal
from pyramid_race_server.store.races import Races, drop_old_races
from pyramid_race_server.store.ratings import Ratings, drop_old_meetings
from pyramid_race_server.store.reports import Reports, drop_old_reports
from pyramid_race_server.store.sqlite import SqliteDatabase
from pyramid_race_server.store.sqlite_journal import SqliteJournal

UPKEEP_BATCH = 100
# Bounds one call, so that a server which is told to stop need not wait for a long backlog.
UPKEEP_BATCHES = 200


class Store:
    """Any call raises StoreUnavailable while the database is in trouble, and works again after."""

    def __init__(self, database: Database, journal: Journal) -> None:
        self._database = database
        self.description = database.description
        self.claim_server, self.ping = database.claim_server, database.ping
        self.close = database.close
        self.journal = journal
        self.races = Races(database)
        self.players = Players(database)
        self.ratings = Ratings(database)
        self.daily = Dailies(database)
        self.reports = Reports(database)
        self.clubs = Clubs(database)

    def upkeep(self, now: float, keep_days: float | None) -> None:
        """Deletes what has expired, and records older than `keep_days`."""
        self._sweep(drop_expired_rooms, now)
        self._sweep(drop_expired_link_codes, now)
        self._sweep(drop_unused_players, now)
        self._sweep(drop_old_meetings, now)
        if keep_days is not None:
            self._sweep(drop_old_reports, now - keep_days * DAY_SECONDS)
            self._sweep(drop_old_races, now - keep_days * DAY_SECONDS)
        self.journal.tidy()

    def _sweep(self, drop: Callable[[Transaction, float, int], int], time_limit: float) -> None:
        for _ in range(UPKEEP_BATCHES):
            with self._database.writing() as transaction:
                if drop(transaction, time_limit, UPKEEP_BATCH) < UPKEEP_BATCH:
                    return
            time.sleep(0.002)  # locks are not fair: let a waiting commit go first


def open_store(location: str, *, durable: bool = False) -> Store:
    """Opens a path, `:memory:`, or a sqlite:/// or postgresql:// URL, and migrates it.

    With `durable`, SQLite waits for the disk at every commit. PostgreSQL follows its own
    `synchronous_commit`. Raises StoreRefused, and then leaves the database as it was.
    """
    if (url := postgres_url(location)) is None:
        file = SqliteDatabase(sqlite_path(location), durable)
        return Store(file, SqliteJournal(file))
    try:
        from pyramid_race_server.store.postgres import PostgresDatabase
    except ImportError as error:
        raise StoreRefused(
            "PostgreSQL needs a driver: install the package psycopg[binary]"
        ) from error
    shared = PostgresDatabase(url)
    return Store(shared, PostgresJournal(shared))
