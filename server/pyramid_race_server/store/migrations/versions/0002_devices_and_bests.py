"""Cookies, recovery keys, a player's room, personal bests, and daily tries that were too fast.

It takes nothing away, so a node of the first format can run on beside it.
"""

import zlib
from itertools import groupby

import msgspec
from alembic import op
from sqlalchemy import Boolean, Column, Integer, LargeBinary, Text, text

from pyramid_race.pace import is_too_fast
from pyramid_race.record import Record

revision = "0002"
down_revision = "0001"

_WINS = text("""
    SELECT seats.player, races.rules, seats.time_ms, seats.race, seats.seat
    FROM seats JOIN races ON races.id = seats.race
    WHERE seats.status = 'won' AND NOT seats.ghost
    ORDER BY seats.player, races.rules, seats.time_ms, seats.finished
""")
_RECORD = text("SELECT record FROM races WHERE id = :race")


def upgrade() -> None:
    op.add_column("players", Column("recovery_key", LargeBinary))
    op.add_column("players", Column("room", Text))
    op.create_index("players_by_recovery_key", "players", ["recovery_key"], unique=True)
    op.add_column("tokens", Column("device", LargeBinary))
    op.add_column("tokens", Column("cookie", Boolean))
    op.add_column("daily_tries", Column("too_fast", Boolean))
    # With these, a place on a day's table is counted from indexes alone.
    op.drop_index("daily_tries_by_score")
    op.create_index("daily_tries_by_score", "daily_tries", ["day", "score", "time_ms", "too_fast"])
    op.create_index("players_by_ban", "players", ["banned"])
    bests = op.create_table(
        "bests",
        Column("player", Text, primary_key=True),
        Column("rules", Text, primary_key=True),
        Column("time_ms", Integer, nullable=False),
        Column("race", Text, nullable=False),
        sqlite_with_rowid=False,
    )
    found = []
    for _, wins in groupby(op.get_bind().execute(_WINS).all(), key=lambda win: win[:2]):
        if best := next((win for win in wins if _counts(win.race, win.seat)), None):
            found.append(dict(zip(("player", "rules", "time_ms", "race"), best[:4], strict=True)))
    op.bulk_insert(bests, found)


def _counts(race: str, seat: int) -> bool:
    packed = op.get_bind().execute(_RECORD, {"race": race}).scalar_one()
    try:
        record = msgspec.json.decode(zlib.decompress(packed), type=Record)
    except (zlib.error, msgspec.DecodeError):
        return False  # one damaged record must not keep the server from starting
    moves = next(racer.moves for racer in record.racers if racer.seat == seat)
    return not (record.undo or record.chosen_deal or is_too_fast(moves))
