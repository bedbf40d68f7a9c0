"""Players' tokens, kept on this computer."""

import os
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Self

import msgspec
from filelock import FileLock, Timeout


class _Saved(msgspec.Struct):
    version: int
    server: str
    name: str
    token: str


class SavedIdentity:
    """One player on one server, held by one process at a time. Use it in a `with`.

    Each name is a player of its own, and so is each further terminal open at once: otherwise
    people who share a computer would take each other's seats. Without a name, the first player
    that is not in use is taken. Where the folder cannot be written, nothing is kept.
    """

    def __init__(self, data_folder: Path, server: str, name: str | None = None) -> None:
        self._folder = data_folder / "identities" / sha256(server.encode()).hexdigest()[:16]
        self._server = server
        self._lock: FileLock | None = None
        self._path: Path | None = None
        self.name = name
        self.token: str | None = None

    def __enter__(self) -> Self:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not self._take_saved():
                self._take_new()
        return self

    def __exit__(self, *_: object) -> None:
        if self._lock:
            self._lock.release()

    def save(self, name: str, token: str) -> None:
        if self._path is None or (name, token) == (self.name, self.token):
            return
        self.name, self.token = name, token
        draft = self._path.with_suffix(".new")
        with suppress(OSError):
            with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(msgspec.json.encode(_Saved(1, self._server, name, token)))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)

    def discard(self) -> None:
        """For a player who was deleted."""
        self.token = None
        if self._path:
            self._path.unlink(missing_ok=True)

    def _take_saved(self) -> bool:
        for path in sorted(self._folder.glob("*.json")):
            try:
                saved = msgspec.json.decode(path.read_bytes(), type=_Saved)
            except msgspec.DecodeError:
                continue  # left as it is: its owner may yet want the token out of it
            if self.name in (None, saved.name) and self._hold(path):
                self.name, self.token = saved.name, saved.token
                return True
        return False

    def _take_new(self) -> bool:
        paths = (self._folder / f"{number:03}.json" for number in count(1))
        return any(not path.exists() and self._hold(path) for path in paths)

    def _hold(self, path: Path) -> bool:
        lock = FileLock(path.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        self._lock, self._path = lock, path
        return True
