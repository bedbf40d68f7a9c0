"""Statements written in SQLAlchemy Core, compiled once, and run on the driver's own cursor.

SQLAlchemy's execution layer costs several times what SQLite needs for a small statement, and the
store runs the same few statements all day. Rows are therefore the driver's plain tuples, in which
SQLite gives 0 and 1 for a boolean.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any, TypeAlias

import msgspec
from sqlalchemy import ClauseElement, ColumnElement, Dialect, Table, bindparam, insert
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Row: TypeAlias = tuple[Any, ...]

_NUL_SYMBOL = "\u2400"


class Statement:
    """Its parameters are given by name when it runs. `suffix` is SQL that both databases share."""

    def __init__(self, clause: ClauseElement, suffix: str = "") -> None:
        self._clause = clause
        self._suffix = suffix
        self._compiled: dict[str, tuple[str, dict[str, Any]]] = {}

    def compiled(self, dialect: Dialect) -> tuple[str, dict[str, Any]]:
        """The SQL, and the values of the constants in it."""
        if dialect.name not in self._compiled:
            compiler = self._clause.compile(dialect=dialect)
            assert isinstance(compiler, SQLCompiler)
            constants = {
                name: bind.value for bind, name in compiler.bind_names.items() if not bind.required
            }
            self._compiled[dialect.name] = (compiler.string + self._suffix, constants)
        return self._compiled[dialect.name]


class _InsertRow(Statement):
    def __init__(self, table: Table, suffix: str) -> None:
        super().__init__(insert(table).inline(), suffix)
        columns = ", ".join(f'"{column.name}"' for column in table.c)
        self.from_json = (  # for PostgreSQL
            f"INSERT INTO {table.name} ({columns}) SELECT {columns} "
            f"FROM json_populate_recordset(NULL::{table.name}, %s::json){suffix}"
        )


def insert_new(table: Table) -> Statement:
    """Inserts a whole row, unless its key is taken."""
    return _InsertRow(table, " ON CONFLICT DO NOTHING")


def insert_or_replace(table: Table) -> Statement:
    """Inserts a whole row, in place of any with its key."""
    key = ", ".join(column.name for column in table.primary_key)
    rest = ", ".join(f"{c.name} = excluded.{c.name}" for c in table.c if not c.primary_key)
    return _InsertRow(table, f" ON CONFLICT ({key}) DO UPDATE SET {rest}")


class _Among(FunctionElement[bool]):
    inherit_cache = True


def among(column: ColumnElement[Any], parameter: str) -> ColumnElement[bool]:
    """`column IN list`, with the same SQL whatever the list's length."""
    return _Among(column, bindparam(parameter))


@compiles(_Among, "sqlite")
def _among_on_sqlite(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({values}))"


@compiles(_Among, "postgresql")
def _among_on_postgresql(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY({values})"


class Transaction(ABC):
    def __init__(self, cursor: Any, dialect: Dialect) -> None:
        self._cursor = cursor
        self._dialect = dialect

    def run(self, statement: Statement, /, **values: Any) -> int:
        """Returns the number of rows changed."""
        return int(self._execute(statement, values).rowcount)

    def run_many(self, statement: Statement, rows: Iterable[dict[str, Any]], /) -> None:
        """Runs it once for each row, without a round trip for each. Rows' keys must differ."""
        sql, constants = statement.compiled(self._dialect)
        if adapted := [constants | self._adapt(row) for row in rows]:
            self._cursor.executemany(sql, adapted)

    def rows(self, statement: Statement, /, **values: Any) -> list[Row]:
        rows: list[Row] = self._execute(statement, values).fetchall()
        return rows

    def row(self, statement: Statement, /, **values: Any) -> Row | None:
        rows = self.rows(statement, **values)
        return rows[0] if rows else None

    def column(self, statement: Statement, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.rows(statement, **values)]

    def mapping(self, statement: Statement, /, **values: Any) -> dict[Any, Any]:
        """The second column by the first."""
        return {row[0]: row[1] for row in self.rows(statement, **values)}

    def _execute(self, statement: Statement, values: dict[str, Any]) -> Any:
        sql, constants = statement.compiled(self._dialect)
        return self._cursor.execute(sql, constants | self._adapt(values))

    @abstractmethod
    def _adapt(self, values: dict[str, Any]) -> dict[str, Any]:
        """The values as the driver takes them."""


class SqliteTransaction(Transaction):
    def _adapt(self, values: dict[str, Any]) -> dict[str, Any]:
        for name, value in _without_nul(values).items():
            if type(value) is list:
                values[name] = msgspec.json.encode(value).decode()
        return values


class PostgresTransaction(Transaction):
    def run_many(self, statement: Statement, rows: Iterable[dict[str, Any]], /) -> None:
        """Whole rows go in one statement, which costs a fraction of a statement for each."""
        if not isinstance(statement, _InsertRow):
            super().run_many(statement, rows)
        elif adapted := [_bytes_in_hex(self._adapt(row)) for row in rows]:
            self._cursor.execute(statement.from_json, [msgspec.json.encode(adapted).decode()])

    def _adapt(self, values: dict[str, Any]) -> dict[str, Any]:
        return _without_nul(values)


def _without_nul(values: dict[str, Any]) -> dict[str, Any]:
    """PostgreSQL's text cannot hold NUL, and SQLite's JSON ends a text at it."""
    for name, value in values.items():
        if type(value) is str:
            if "\0" in value:
                values[name] = value.replace("\0", _NUL_SYMBOL)
        elif type(value) is list:
            values[name] = [v.replace("\0", _NUL_SYMBOL) if type(v) is str else v for v in value]
    return values


def _bytes_in_hex(row: dict[str, Any]) -> dict[str, Any]:
    if bytes not in map(type, row.values()):
        return row
    return {name: f"\\x{v.hex()}" if type(v) is bytes else v for name, v in row.items()}


class Database(ABC):
    """Both kinds of transaction raise StoreUnavailable for trouble in the database, which may pass.

    A statement that can never succeed, as with a value that does not fit, raises anything else.
    """

    description: str

    @abstractmethod
    def reading(self) -> AbstractContextManager[Transaction]: ...

    @abstractmethod
    def writing(self) -> AbstractContextManager[Transaction]:
        """Commits on leaving, and rolls back on any exception."""

    @abstractmethod
    def claim_server(self, shared: bool) -> None:
        """Raises StoreRefused if another server runs on this database, unless both share it."""

    @abstractmethod
    def ping(self) -> None:
        """Also takes the server's claim again, if it went with a restart of the database."""

    @abstractmethod
    def close(self) -> None: ...


def first_line(error: BaseException) -> str:
    return " ".join(str(error).strip().partition("\n")[0].split()) or type(error).__name__
