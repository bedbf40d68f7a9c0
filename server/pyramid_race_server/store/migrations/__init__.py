"""Bringing a database up to this version's schema, or refusing it."""

import threading
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from pyramid_race_server.store.entries import StoreRefused

# Oldest first. Listed here so that a start with nothing to migrate need not import Alembic.
REVISIONS = ("0001", "0002", "0003")
# Not Alembic's usual name, so that another Alembic user's database is never taken for ours.
VERSION_TABLE = "pyramid_race_version"

_alembic_in_use = threading.Lock()  # it keeps its context in module globals


def known_revision(connection: Connection, where: str) -> str | None:
    """None for an empty database. Raises StoreRefused for a foreign or newer one."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    revision = None
    if VERSION_TABLE in tables:
        revision = connection.scalar(
            select(column("version_num")).select_from(table(VERSION_TABLE))
        )
    if revision is None:
        raise StoreRefused(f"{where} holds another program's tables; name a database of its own")
    if revision not in REVISIONS:
        raise StoreRefused(f"{where} is from a newer version of pyramid-race; upgrade to use it")
    return str(revision)


def migrate(connection: Connection, where: str) -> None:
    """Runs inside the caller's transaction, which must keep other servers out."""
    if known_revision(connection, where) == REVISIONS[-1]:
        return
    from alembic.command import upgrade
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _alembic_in_use:
        upgrade(config, REVISIONS[-1])
