"""What an operator may give as the database: a path, `:memory:` or a URL."""

import os
import re
from pathlib import Path

from pyramid_race_server.store.entries import StoreRefused

_URL = re.compile(r"([a-z][a-z0-9]+)(\+\w+)?://(.*)", re.IGNORECASE | re.DOTALL)
# Text that was meant for PostgreSQL must not become a file name, with its password in the log.
_MISTYPED = re.compile(r"postgres(ql)?(\+\w+)?:|.*\b(password|dbname)=", re.IGNORECASE)


def postgres_url(location: str) -> str | None:
    """The URL as libpq takes it, or None if the location is not PostgreSQL's."""
    url = _URL.fullmatch(location.strip())
    if url and url[1].lower() in ("postgres", "postgresql"):
        return f"postgresql://{url[3]}"
    return None


def sqlite_path(location: str) -> Path | None:
    """None for a database in memory. Raises StoreRefused for a location that is not SQLite's."""
    url = _URL.fullmatch(location.strip())
    if url and url[1].lower() == "sqlite" and url[3][:1] in ("", "/"):
        location = url[3][1:] or ":memory:"
    elif url or _MISTYPED.match(location.strip()) or not location.strip() or "\0" in location:
        raise StoreRefused("the database is a file's path, sqlite:///PATH or postgresql://…")
    if location == ":memory:":
        return None
    # With links resolved, two names for one file meet at one lock.
    return Path(os.path.realpath(os.path.expanduser(location)))
