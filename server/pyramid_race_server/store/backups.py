"""Copying a SQLite store, and putting a copy back. Both raise StoreRefused."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from pyramid_race_server.store.entries import StoreRefused
from pyramid_race_server.store.location import postgres_url, sqlite_path
from pyramid_race_server.store.sqlite import cause_of, check_file, own

_SIDE_FILES = ("-wal", "-shm", "-journal")


def back_up(location: str, target: Path, *, overwrite: bool = False) -> Path:
    """Copies the store as of one moment, also while a server writes. Returns the store's path."""
    source = _file_of(location, "back it up with pg_dump --format=custom --file=FILE URL")
    target = Path(os.path.realpath(target))
    with _refusing(f"cannot back up to {target}"):
        _need_store(source, "; name it with --database")
        if target.is_dir():
            raise StoreRefused(f"{target} is a folder; name a file in it")
        if str(target) in (f"{source}{side}" for side in ("", ".lock", *_SIDE_FILES)):
            raise StoreRefused(f"{target} is the database itself")
        if target.exists():
            if not overwrite:
                raise StoreRefused(f"{target} exists; --force replaces it")
            if not target.is_file() or Path(f"{target}-wal").exists():
                raise StoreRefused(f"{target} is in use, or is no plain file")
        with _copy(source, beside=target) as copy:
            copy.replace(target)
    return source


def restore(backup: Path, location: str) -> tuple[Path, Path | None]:
    """Returns the store's path, and where what lay there before has been moved to."""
    target = _file_of(location, "restore it with pg_restore --no-owner --dbname=URL FILE")
    backup = Path(os.path.realpath(backup))
    with _refusing(f"cannot restore {backup}"):
        _need_store(backup)
        if backup == target:
            raise StoreRefused(f"{backup} is the database itself")
        if target.exists() and not target.is_file():
            raise StoreRefused(f"{target} is not a database file")
        with own(target), _copy(backup, beside=target) as copy:
            _give_to_owner(target, copy)
            kept = _set_aside(target)
            copy.replace(target)
    return target, kept


def _file_of(location: str, advice: str) -> Path:
    if postgres_url(location):
        raise StoreRefused(f"this is a PostgreSQL database: {advice}")
    if (path := sqlite_path(location)) is None:
        raise StoreRefused("a database in memory has no file")
    return path


def _need_store(path: Path, advice: str = "") -> None:
    if check_file(path) is None:
        raise StoreRefused(f"there is no pyramid-race database at {path}{advice}")


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise StoreRefused(f"{what}: {cause_of(error)}") from error


@contextmanager
def _copy(source: Path, beside: Path) -> Iterator[Path]:
    """A checked copy, on the disk and ready to be renamed. It is deleted unless it has been."""
    handle, name = tempfile.mkstemp(prefix=f".{beside.name}.", dir=beside.parent)
    os.close(handle)
    try:
        with closing(sqlite3.connect(f"{source.as_uri()}?mode=rw", uri=True)) as reader:
            # One read transaction, which holds up no writer. Deleted rows are not carried over.
            reader.execute("VACUUM INTO ?", (name,))
        with closing(sqlite3.connect(name)) as copy:
            if copy.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise StoreRefused(f"{source} is damaged")
        with open(name, "rb+") as file:
            os.fsync(file.fileno())
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def _give_to_owner(target: Path, copy: Path) -> None:
    """After `sudo pyramid-race restore`, the server's own user must still be able to start."""
    if hasattr(os, "chown") and os.geteuid() == 0:
        owner = (target if target.exists() else target.parent).stat()
        for path in (copy, f"{target}.lock"):
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _set_aside(path: Path) -> Path | None:
    """A write-ahead log goes with its database: left behind, it would corrupt the restored one."""
    sides = [side for side in ("", *_SIDE_FILES) if Path(f"{path}{side}").exists()]
    if not sides:
        return None
    names = (Path(f"{path}.before-restore-{number}") for number in count(1))
    kept = next(name for name in names if not any(Path(f"{name}{side}").exists() for side in sides))
    for side in sides:
        os.rename(f"{path}{side}", f"{kept}{side}")
    return kept if "" in sides else None
