"""A PostgreSQL database, which the nodes of a cluster share."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import create_engine
from sqlalchemy.exc import SQLAlchemyError

from pyramid_race_server.store.database import (
    Database,
    PostgresTransaction,
    Transaction,
    first_line,
)
from pyramid_race_server.store.entries import StoreRefused, StoreUnavailable
from pyramid_race_server.store.migrations import migrate

_MIGRATION_LOCK = 0x7079_7261_6D69_6401
_SERVER_LOCK = _MIGRATION_LOCK + 1

# The URL may override these.
_CONNECTION: dict[str, Any] = {
    "application_name": "pyramid-race",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
}
_SESSION = """
    SET statement_timeout = '5s';
    SET idle_in_transaction_session_timeout = '2s';  -- frees the locks of a frozen node
    SET default_transaction_isolation = 'read committed';
    SET tcp_keepalives_idle = 5;  -- frees the server lock of a machine that vanished
    SET tcp_keepalives_interval = 2;
    SET tcp_keepalives_count = 3;
"""


_Result = TypeVar("_Result")


class _Connection(psycopg.Connection[Any]):
    """Gives up on a frozen database, whose own timeouts cannot fire and whose kernel still acks."""

    patience_seconds: float = 7

    def wait(self, gen: PQGen[_Result], *args: Any, **kwargs: Any) -> _Result:
        return super().wait(self._until_deadline(gen), *args, **kwargs)

    def _until_deadline(self, steps: PQGen[_Result]) -> PQGen[_Result]:
        """psycopg resumes this ten times a second while it waits."""
        deadline = time.monotonic() + self.patience_seconds
        try:
            wanted = next(steps)
            while time.monotonic() < deadline:
                wanted = steps.send((yield wanted))
        except StopIteration as done:
            result: _Result = done.value
            return result
        self.pgconn.finish()
        raise psycopg.OperationalError(f"no answer within {self.patience_seconds} seconds")


class PostgresDatabase(Database):
    """Raises StoreRefused."""

    def __init__(self, url: str) -> None:
        self._settings: dict[str, Any] = _CONNECTION | _read_url(url) | {"client_encoding": "utf8"}
        self.description = "PostgreSQL"
        self._closed = False
        self._shared: bool | None = None
        self._claim: psycopg.Connection[Any] | None = None
        self._claiming = threading.Lock()
        self._engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            pool_size=8,
            max_overflow=4,
            pool_timeout=5,
            pool_pre_ping=True,
            pool_use_lifo=True,
        )
        try:
            self._migrate()
        finally:
            self._engine.dispose()

    def reading(self) -> AbstractContextManager[Transaction]:
        return self.writing()

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        if self._closed:
            raise StoreUnavailable("the store is closed")
        try:
            pooled = self._engine.raw_connection()
            try:
                yield PostgresTransaction(pooled.cursor(), self._engine.dialect)
                pooled.commit()
            except psycopg.Error as error:
                if not _is_statement_fault(error):
                    pooled.invalidate()
                raise
            finally:
                pooled.close()
        except (psycopg.Error, SQLAlchemyError) as error:
            if _is_statement_fault(error):
                raise
            raise StoreUnavailable(f"PostgreSQL: {self._cause(error)}") from error

    def claim_server(self, shared: bool) -> None:
        try:
            with self._claiming:
                self._take_claim(shared)
        except psycopg.Error as error:
            raise StoreRefused(f"cannot use {self.description}: {self._cause(error)}") from None

    def ping(self) -> None:
        with self.reading():  # taking a connection from the pool tests it
            pass
        with self._claiming:
            if self._shared is None:
                return
            try:
                if not self._holds_claim():  # it went with a restart of PostgreSQL
                    self._take_claim(self._shared)
            except (psycopg.Error, StoreRefused) as error:
                raise StoreUnavailable(self._cause(error)) from error

    def close(self) -> None:
        self._closed = True
        with self._claiming:
            if self._claim:
                self._claim.close()
        self._engine.dispose()

    def _connect(self) -> psycopg.Connection[Any]:
        connection = _Connection.connect(**self._settings)
        connection.execute(_SESSION)
        connection.commit()
        return connection

    def _migrate(self) -> None:
        try:
            with self._engine.begin() as connection:
                driver: Any = connection.connection.driver_connection
                driver.patience_seconds = math.inf  # a migration takes as long as it takes
                info = driver.info
                self.description = f"PostgreSQL at {info.host}:{info.port}/{info.dbname}"
                if (encoding := info.parameter_status("server_encoding")) != "UTF8":
                    raise StoreRefused(
                        f"{self.description} has the encoding {encoding}, which cannot hold every "
                        "name; make a database with createdb --encoding=UTF8 --template=template0"
                    )
                connection.exec_driver_sql(
                    "SET LOCAL statement_timeout = 0;"
                    "SET LOCAL idle_in_transaction_session_timeout = '1min';"
                    f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
                )
                migrate(connection, self.description)
        except (psycopg.Error, SQLAlchemyError) as error:
            raise StoreRefused(f"cannot use {self.description}: {self._cause(error)}") from None

    def _take_claim(self, shared: bool) -> None:
        if self._claim:
            self._claim.close()
        self._claim = connection = self._connect()
        connection.autocommit = True
        # A server that was just killed holds its lock until PostgreSQL notices.
        connection.execute("SET lock_timeout = '1s'")
        try:
            connection.execute(f"SELECT pg_advisory_lock{'_shared' * shared}({_SERVER_LOCK})")
        except psycopg.errors.LockNotAvailable:
            connection.close()
            raise StoreRefused(
                f"another pyramid-race server is using {self.description}; "
                "servers that share a database all need --redis"
            ) from None
        self._shared = shared

    def _holds_claim(self) -> bool:
        try:
            return bool(self._claim and self._claim.execute("SELECT 1"))
        except psycopg.Error:
            return False

    def _cause(self, error: BaseException) -> str:
        cause = first_line(getattr(error, "orig", None) or error)
        return cause.removeprefix("connection failed: ")


def _is_statement_fault(error: Exception) -> bool:
    """Whether the same statement would fail again, however healthy the database."""
    if isinstance(error, psycopg.errors.InsufficientPrivilege):
        return False  # the operator can grant it, and until then no room can be stored
    over_a_limit = (getattr(error, "sqlstate", None) or "").startswith("54")
    return over_a_limit or isinstance(
        error, psycopg.DataError | psycopg.IntegrityError | psycopg.ProgrammingError
    )


def _read_url(url: str) -> dict[str, Any]:
    with suppress(psycopg.Error, ValueError):  # its message quotes the URL
        settings = conninfo_to_dict(url)
        # A bare @ or / in a password spills the rest of it into parts that errors show.
        if not any("@" in str(settings.get(part)) for part in ("host", "port", "dbname")):
            return settings
    raise StoreRefused(
        "the database URL should read postgresql://USER:PASSWORD@HOST:PORT/NAME, "
        "with any @, / or % in the password written as %40, %2F or %25"
    )
