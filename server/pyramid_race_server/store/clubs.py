"""Clubs: their rooms and hosts, and what the owner may change. `seasons` has their tables."""

from sqlalchemy import select

from pyramid_race_server.rooms.club_roles import ClubRoles
from pyramid_race_server.store.database import Database, Statement, among
from pyramid_race_server.store.event_schema import club_hosts, clubs

_WITH_HOSTS = clubs.join(club_hosts, club_hosts.c.club == clubs.c.id)
_ROLES = Statement(
    select(clubs.c.room, clubs.c.id, club_hosts.c.player)
    .select_from(_WITH_HOSTS)
    .where(among(clubs.c.room, "codes"))
    .order_by(club_hosts.c.seniority)
)


class Clubs:
    """Its methods raise Denied, and then change nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of_rooms(self, codes: list[str]) -> dict[str, ClubRoles]:
        """Rooms that no club keeps are absent."""
        with self._database.reading() as transaction:
            rows = transaction.rows(_ROLES, codes=list(codes))
        found: dict[str, ClubRoles] = {}
        for code, club, player in rows:
            found[code] = ClubRoles(
                club, (*found[code].hosts, player) if code in found else (player,)
            )
        return found
