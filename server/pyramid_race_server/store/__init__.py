"""Everything that outlives the process, on SQLite or PostgreSQL. See docs/storage.md."""

from pyramid_race_server.store.entries import (
    Account,
    Append,
    DailyDeal,
    FinishedRace,
    Receipt,
    Sealed,
    StoredRoom,
    StoreRefused,
    StoreUnavailable,
    Try,
)
from pyramid_race_server.store.journal import Journal
from pyramid_race_server.store.store import Store, open_store

__all__ = [
    "Account",
    "Append",
    "DailyDeal",
    "FinishedRace",
    "Journal",
    "Receipt",
    "Sealed",
    "Store",
    "StoreRefused",
    "StoreUnavailable",
    "StoredRoom",
    "Try",
    "open_store",
]
