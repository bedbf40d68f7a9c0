"""The tables of reports and clubs. Any change here needs a migration. Times are Unix seconds."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from pyramid_race_server.store.schema import metadata

# A plain single race has no row here: its report is read from its record.
reports = Table(
    "reports",
    metadata,
    Column("id", Text, primary_key=True),  # that of its first race
    Column("finished", Double, nullable=False),  # when its latest round did
    Column("title", Text),
    Column("host", Text),
    Column("racers", Integer, nullable=False),
    Column("played", Integer, nullable=False),
    Column("rounds", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),  # JSON: a Report without its players' names
    Index("reports_by_age", "finished"),
    Index("reports_by_host", "host", "finished"),
)

report_rounds = Table(
    "report_rounds",
    metadata,
    Column("race", Text, primary_key=True),
    Column("report", Text, nullable=False),
    Index("report_rounds_by_report", "report"),
    sqlite_with_rowid=False,
)

# All that ties a report to a racer, so that deleting the row leaves an anonymous one.
report_names = Table(
    "report_names",
    metadata,
    Column("report", Text, primary_key=True),
    Column("line", Integer, primary_key=True),  # an index into the report's standings
    Column("player", Text, nullable=False),
    Column("name", Text, nullable=False),
    Index("report_names_by_player", "player"),
    sqlite_with_rowid=False,
)

clubs = Table(
    "clubs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("room", Text, nullable=False),  # its code
    Column("season", Integer, nullable=False),  # the current one, from 1
    Index("clubs_by_room", "room", unique=True),
    sqlite_with_rowid=False,
)

club_hosts = Table(
    "club_hosts",
    metadata,
    Column("club", Text, primary_key=True),
    Column("player", Text, primary_key=True),
    Column("seniority", Integer, nullable=False),  # the lowest is the owner's
    Index("club_hosts_by_player", "player"),
    sqlite_with_rowid=False,
)

club_members = Table(
    "club_members",
    metadata,
    Column("club", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("player", Text),  # null, and the name empty, once the player is deleted
    Column("name", Text, nullable=False),
    Column("entry", Integer, nullable=False),  # their own number, unless merged into another's
    Index("club_members_by_player", "player"),
    sqlite_with_rowid=False,
)

# One row an event, whatever its number of rounds. It outlives the event's report.
club_events = Table(
    "club_events",
    metadata,
    Column("report", Text, primary_key=True),
    Column("club", Text, nullable=False),
    Column("season", Integer, nullable=False),
    Column("held", Double, nullable=False),  # when it was first counted
    Column("title", Text),
    Column("struck", Boolean, nullable=False),
    Column("places", LargeBinary, nullable=False),  # MessagePack: season.Places
    Index("club_events_by_season", "club", "season", "held"),
)
