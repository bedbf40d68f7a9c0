"""The lock that puts a player's results, and their deletion, in one order across all nodes."""

from sqlalchemy import select

from pyramid_race_server.store.database import Statement, among
from pyramid_race_server.store.schema import players

LOCK_PLAYERS = Statement(
    select(players.c.id).where(among(players.c.id, "ids")).order_by(players.c.id).with_for_update()
)
