"""The first schema."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Text

revision = "0001"
down_revision = None

_Serial = BigInteger().with_variant(Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "rooms",
        Column("id", _Serial, primary_key=True),
        Column("code", Text, nullable=False),
        Column("origin", LargeBinary, nullable=False),
        Column("epoch", BigInteger, nullable=False),
        Column("next", BigInteger, nullable=False),
        Column("sleep_until", Double),
        Index("rooms_by_code", "code", unique=True),
        Index("rooms_by_sleep", "sleep_until"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "room_events",
        Column("room", BigInteger, primary_key=True),
        Column("first", BigInteger, primary_key=True),
        Column("events", LargeBinary, nullable=False),
    )
    op.create_table(
        "commit_log",
        Column("id", _Serial, primary_key=True),
        Column("appends", LargeBinary, nullable=False),
    )
    op.create_table(
        "races",
        Column("id", Text, primary_key=True),
        Column("finished", Double, nullable=False),
        Column("finished_at", Text, nullable=False),
        Column("rules", Text, nullable=False),
        Column("racers", Integer, nullable=False),
        Column("rated", Boolean, nullable=False),
        Column("daily", Text),
        Column("record", LargeBinary, nullable=False),
        Index("races_by_age", "finished"),
    )
    op.create_table(
        "seats",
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
    op.create_table(
        "players",
        Column("id", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("bot", Boolean, nullable=False),
        Column("banned", Boolean, nullable=False),
        Column("expires", Double),
        Column("races", Integer, nullable=False),
        Column("wins", Integer, nullable=False),
        Column("firsts", Integer, nullable=False),
        Column("best_time_ms", Integer),
        Index("players_by_expiry", "expires"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tokens",
        Column("hash", LargeBinary, primary_key=True),
        Column("player", Text, nullable=False),
        Column("added", Double, nullable=False),
        Index("tokens_by_player", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "link_codes",
        Column("hash", LargeBinary, primary_key=True),
        Column("player", Text, nullable=False),
        Column("expires", Double, nullable=False),
        Index("link_codes_by_player", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "mutes",
        Column("player", Text, primary_key=True),
        Column("other", Text, primary_key=True),
        Index("mutes_by_other", "other"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "ratings",
        Column("player", Text, primary_key=True),
        Column("preset", Text, primary_key=True),
        Column("mu", Double, nullable=False),
        Column("sigma", Double, nullable=False),
        Column("races", Integer, nullable=False),
        Column("established", Boolean, nullable=False),
        Index("ratings_by_strength", "preset", "established", "mu", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "meetings",
        Column("day", Text, primary_key=True),
        Column("one", Text, primary_key=True),
        Column("other", Text, primary_key=True),
        Column("races", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_deals",
        Column("day", Text, primary_key=True),
        Column("deal", LargeBinary, nullable=False),
    )
    op.create_table(
        "daily_tries",
        Column("player", Text, primary_key=True),
        Column("day", Text, primary_key=True),
        Column("room", Text, nullable=False),
        Column("race", Text),
        Column("status", Text),
        Column("cleared", Integer),
        Column("time_ms", Integer),
        Column("score", Integer),
        Index("daily_tries_by_score", "day", "score", "time_ms"),
        sqlite_with_rowid=False,
    )
