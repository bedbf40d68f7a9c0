"""A SQLite file that one server owns."""

import os
import sqlite3
import threading
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from types import TracebackType

from filelock import FileLock, Timeout
from sqlalchemy import Engine, StaticPool, create_engine
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError

from pyramid_race_server.store.database import Database, SqliteTransaction, Transaction, first_line
from pyramid_race_server.store.entries import StoreRefused, StoreUnavailable
from pyramid_race_server.store.migrations import known_revision, migrate

BUSY_SECONDS = 2
DIALECT = sqlite.dialect(paramstyle="named")
# The same statement would fail again, however healthy the database.
_STATEMENT_FAULTS = (
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_TOOBIG,
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_MISMATCH,
    sqlite3.SQLITE_RANGE,
)


class LockedConnection:
    """A connection that threads take turns at. Entering it begins a transaction."""

    def __init__(self, connection: sqlite3.Connection, begin: str) -> None:
        self.connection = connection
        self.lock = threading.RLock()
        self._begin = begin
        self._transaction = SqliteTransaction(connection.cursor(), DIALECT)

    def __enter__(self) -> Transaction:
        self.lock.acquire()
        try:
            if self.connection.in_transaction:  # an earlier rollback failed
                self.connection.rollback()
            self.connection.execute(self._begin)
        except sqlite3.Error as error:
            self.lock.release()
            raise _unavailable(error) from error
        return self._transaction

    def __exit__(
        self, kind: object, raised: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            self.connection.__exit__(type(raised) if raised else None, raised, traceback)
        except sqlite3.Error as error:
            _raise_if_away(error)
            raise
        finally:
            self.lock.release()
        if isinstance(raised, sqlite3.Error):
            _raise_if_away(raised)

    def run_alone(self, sql: str, values: dict[str, bytes]) -> None:
        """Commits one statement, without the cost of BEGIN and COMMIT. The caller holds `lock`."""
        try:
            if self.connection.in_transaction:
                self.connection.rollback()
            self.connection.execute(sql, values)
        except sqlite3.Error as error:
            _raise_if_away(error)
            raise

    def close(self) -> None:
        with self.lock:
            self.connection.close()


class SqliteDatabase(Database):
    """`path` None is a database in memory. Raises StoreRefused."""

    def __init__(self, path: Path | None, durable: bool) -> None:
        self.description = f"SQLite at {path}" if path else "SQLite in memory"
        with ExitStack() as opened:
            try:
                if path:
                    check_file(path)
                    opened.enter_context(own(path))
                    # It holds the decks of running races. SQLite gives its side files this mode.
                    if not path.exists():
                        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
                self.writer = LockedConnection(_connect(path), "BEGIN IMMEDIATE")
                opened.callback(self.writer.close)
                _prepare(self.writer.connection, durable, str(path))
                # With its own connection, a reader never holds up a commit.
                self._reader = LockedConnection(_connect(path), "BEGIN") if path else self.writer
                opened.callback(self._reader.close)
            except (OSError, sqlite3.Error, DBAPIError) as error:
                raise StoreRefused(f"cannot use {path}: {cause_of(error)}") from error
            self._opened = opened.pop_all()

    def reading(self) -> AbstractContextManager[Transaction]:
        return self._reader

    def writing(self) -> AbstractContextManager[Transaction]:
        return self.writer

    def claim_server(self, shared: bool) -> None:
        if shared:
            raise StoreRefused("the nodes of a cluster need PostgreSQL, not SQLite")

    def ping(self) -> None:
        with self._reader:
            self._reader.connection.execute("SELECT count(*) FROM sqlite_master").fetchall()

    def close(self) -> None:
        self._opened.close()


def own(path: Path) -> AbstractContextManager[object]:
    """Keeps other servers off the file until left, or until this process ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(f"{path}.lock", thread_local=False).acquire(blocking=False)
    except Timeout:
        raise StoreRefused(f"another pyramid-race server is using {path}") from None


def check_file(path: Path) -> str | None:
    """The file's revision, or None if it is empty or missing. Writes nothing.

    Raises StoreRefused unless this version can use it.
    """
    if not path.exists():
        return None
    if not path.is_file():
        raise StoreRefused(f"{path} is {'a folder, ' * path.is_dir()}not a database file")
    try:
        with closing(_read_only(path)) as connection, _engine(connection).connect() as reader:
            revision = known_revision(reader, str(path))
            # SQLite takes a file of one byte for an empty database, and would overwrite it.
            if revision is None and 0 < path.stat().st_size < 512:
                raise StoreRefused(f"cannot use {path}: file is not a database")
            return revision
    except (sqlite3.Error, DBAPIError) as error:
        raise StoreRefused(f"cannot use {path}: {cause_of(error)}") from error


def _read_only(path: Path) -> sqlite3.Connection:
    # Without a write-ahead log nobody has it open, and `immutable` leaves no side files behind.
    in_use = any(Path(f"{path}-{side}").exists() for side in ("wal", "journal"))
    return sqlite3.connect(f"{path.as_uri()}?{'mode=ro' if in_use else 'immutable=1'}", uri=True)


def _unavailable(error: sqlite3.Error) -> StoreUnavailable:
    return StoreUnavailable(f"SQLite: {first_line(error)}")


def _raise_if_away(error: sqlite3.Error) -> None:
    """An error without a code is the driver's own, about a value that it cannot pass on."""
    code = getattr(error, "sqlite_errorcode", None)
    if code is not None and code & 0xFF not in _STATEMENT_FAULTS:
        raise _unavailable(error) from error


def cause_of(error: BaseException) -> str:
    return getattr(error, "strerror", None) or first_line(getattr(error, "orig", error))


def _connect(path: Path | None) -> sqlite3.Connection:
    return sqlite3.connect(
        path or ":memory:", timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )


def _engine(connection: sqlite3.Connection) -> Engine:
    return create_engine("sqlite://", creator=lambda: connection, poolclass=StaticPool)


def _prepare(connection: sqlite3.Connection, durable: bool, where: str) -> None:
    if connection.execute("PRAGMA journal_mode").fetchall() != [("wal",)]:
        # The switch writes one page. A kill must not leave a journal that only a writer can read.
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.execute("PRAGMA journal_mode = WAL")
    connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    connection.execute(f"PRAGMA fullfsync = {durable}")  # macOS's plain fsync stops at the cache
    connection.execute("PRAGMA secure_delete = FAST")
    connection.execute(f"PRAGMA journal_size_limit = {16 << 20}")
    with _engine(connection).begin() as migration:
        migration.exec_driver_sql("BEGIN IMMEDIATE")
        migrate(migration, where)
