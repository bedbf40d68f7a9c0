"""Reports and clubs."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "reports",
        Column("id", Text, primary_key=True),
        Column("finished", Double, nullable=False),
        Column("title", Text),
        Column("host", Text),
        Column("racers", Integer, nullable=False),
        Column("played", Integer, nullable=False),
        Column("rounds", Integer, nullable=False),
        Column("body", LargeBinary, nullable=False),
        Index("reports_by_age", "finished"),
        Index("reports_by_host", "host", "finished"),
    )
    op.create_table(
        "report_rounds",
        Column("race", Text, primary_key=True),
        Column("report", Text, nullable=False),
        Index("report_rounds_by_report", "report"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "report_names",
        Column("report", Text, primary_key=True),
        Column("line", Integer, primary_key=True),
        Column("player", Text, nullable=False),
        Column("name", Text, nullable=False),
        Index("report_names_by_player", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "clubs",
        Column("id", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("room", Text, nullable=False),
        Column("season", Integer, nullable=False),
        Index("clubs_by_room", "room", unique=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "club_hosts",
        Column("club", Text, primary_key=True),
        Column("player", Text, primary_key=True),
        Column("seniority", Integer, nullable=False),
        Index("club_hosts_by_player", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "club_members",
        Column("club", Text, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("player", Text),
        Column("name", Text, nullable=False),
        Column("entry", Integer, nullable=False),
        Index("club_members_by_player", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "club_events",
        Column("report", Text, primary_key=True),
        Column("club", Text, nullable=False),
        Column("season", Integer, nullable=False),
        Column("held", Double, nullable=False),
        Column("title", Text),
        Column("struck", Boolean, nullable=False),
        Column("places", LargeBinary, nullable=False),
        Index("club_events_by_season", "club", "season", "held"),
    )
