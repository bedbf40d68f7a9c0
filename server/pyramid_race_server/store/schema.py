"""The tables as they are today. Any change here needs a migration. Times are Unix seconds."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

# SQLite numbers rows by itself only in a column of exactly the type INTEGER.
_Serial = BigInteger().with_variant(Integer(), "sqlite")

rooms = Table(
    "rooms",
    metadata,
    # Never used twice, unlike a code, so a closed room's log rows cannot reach its successor.
    Column("id", _Serial, primary_key=True),
    Column("code", Text, nullable=False),
    # A digest of the first append, to tell its repeat from another room with the same code.
    Column("origin", LargeBinary, nullable=False),
    Column("epoch", BigInteger, nullable=False),
    Column("next", BigInteger, nullable=False),
    Column("sleep_until", Double),
    Index("rooms_by_code", "code", unique=True),
    Index("rooms_by_sleep", "sleep_until"),
    sqlite_autoincrement=True,
)

room_events = Table(
    "room_events",
    metadata,
    Column("room", BigInteger, primary_key=True),
    Column("first", BigInteger, primary_key=True),
    Column("events", LargeBinary, nullable=False),  # MessagePack: [event, ...]
)

commit_log = Table(
    "commit_log",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("appends", LargeBinary, nullable=False),  # MessagePack: [[room, first, restart, events]]
)

races = Table(
    "races",
    metadata,
    Column("id", Text, primary_key=True),
    Column("finished", Double, nullable=False),
    Column("finished_at", Text, nullable=False),
    Column("rules", Text, nullable=False),
    Column("racers", Integer, nullable=False),
    Column("rated", Boolean, nullable=False),
    Column("daily", Text),
    Column("record", LargeBinary, nullable=False),  # see races.pack
    Index("races_by_age", "finished"),
)

# All that ties a race to a player, so that deleting the row leaves an anonymous racer.
seats = Table(
    "seats",
    metadata,
    Column("race", Text, primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("player", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("ghost", Boolean, nullable=False),
    Column("finished", Double, nullable=False),
    Column("place", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("cleared", Integer, nullable=False),
    Column("time_ms", Integer, nullable=False),
    Column("score", Integer, nullable=False),
    Column("rating_before", Integer),
    Column("rating_after", Integer),
    Column("provisional", Boolean),
    Index("seats_by_player", "player", "ghost", "finished", "race"),
    sqlite_with_rowid=False,
)

players = Table(
    "players",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("bot", Boolean, nullable=False),
    Column("banned", Boolean, nullable=False),
    Column("expires", Double),  # null for good after a race, a ban or a recovery key
    Column("races", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("firsts", Integer, nullable=False),
    Column("best_time_ms", Integer),
    Column("recovery_key", LargeBinary),  # its hash
    Column("room", Text),  # the code of the last room that they entered; they may have left since
    Index("players_by_expiry", "expires"),
    Index("players_by_ban", "banned"),
    Index("players_by_recovery_key", "recovery_key", unique=True),
    sqlite_with_rowid=False,
)

bests = Table(
    "bests",
    metadata,
    Column("player", Text, primary_key=True),
    Column("rules", Text, primary_key=True),
    Column("time_ms", Integer, nullable=False),
    Column("race", Text, nullable=False),
    sqlite_with_rowid=False,
)

# Tokens and cookies. A device goes by the hash of its first token.
tokens = Table(
    "tokens",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("player", Text, nullable=False),
    Column("added", Double, nullable=False),
    Column("device", LargeBinary),  # null in the row of that first token
    Column("cookie", Boolean),
    Index("tokens_by_player", "player"),
    sqlite_with_rowid=False,
)

link_codes = Table(
    "link_codes",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("player", Text, nullable=False),
    Column("expires", Double, nullable=False),
    Index("link_codes_by_player", "player"),
    sqlite_with_rowid=False,
)

mutes = Table(
    "mutes",
    metadata,
    Column("player", Text, primary_key=True),
    Column("other", Text, primary_key=True),
    Index("mutes_by_other", "other"),
    sqlite_with_rowid=False,
)

ratings = Table(
    "ratings",
    metadata,
    Column("player", Text, primary_key=True),
    Column("preset", Text, primary_key=True),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("races", Integer, nullable=False),
    Column("established", Boolean, nullable=False),
    Index("ratings_by_strength", "preset", "established", "mu", "player"),
    sqlite_with_rowid=False,
)

# How often two players have been rated against each other on a day; `one` sorts before `other`.
meetings = Table(
    "meetings",
    metadata,
    Column("day", Text, primary_key=True),
    Column("one", Text, primary_key=True),
    Column("other", Text, primary_key=True),
    Column("races", Integer, nullable=False),
    sqlite_with_rowid=False,
)

daily_deals = Table(
    "daily_deals",
    metadata,
    Column("day", Text, primary_key=True),
    Column("deal", LargeBinary, nullable=False),  # JSON: entries.DailyDeal
)

daily_tries = Table(
    "daily_tries",
    metadata,
    Column("player", Text, primary_key=True),
    Column("day", Text, primary_key=True),
    Column("room", Text, nullable=False),
    Column("race", Text),  # this and the rest are null until the try has a result
    Column("status", Text),
    Column("cleared", Integer),
    Column("time_ms", Integer),
    Column("score", Integer),
    Column("too_fast", Boolean),
    Index("daily_tries_by_score", "day", "score", "time_ms", "too_fast"),
    sqlite_with_rowid=False,
)
