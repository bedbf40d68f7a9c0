"""Clubs: their rooms and hosts, and what the owner may change. `seasons` has their tables."""

import math

from sqlalchemy import bindparam, delete, func, select, update

from pyramid_race.protocol.answers import Player, tag_of
from pyramid_race.protocol.clubs import ChangeClub, Club, OwnClub
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import clean_title
from pyramid_race.season import SeasonTable
from pyramid_race_server.rooms.club_roles import ClubRoles
from pyramid_race_server.store import reports, seasons
from pyramid_race_server.store.database import Database, Statement, Transaction, among, insert_new
from pyramid_race_server.store.event_schema import club_events, club_hosts, club_members, clubs
from pyramid_race_server.store.schema import players, rooms

MAX_CLUBS = 20_000
MAX_CLUBS_OWNED = 20
MAX_CO_HOSTS = 10
MAX_CLUBS_LISTED = 50

_CLUB = bindparam("club", type_=clubs.c.id.type)
_PLAYER = bindparam("player", type_=players.c.id.type)
_THE_CLUB = clubs.c.id == _CLUB

_ADD = insert_new(clubs)
_ADD_HOST = insert_new(club_hosts)
_FIND = Statement(select(clubs.c.name, clubs.c.room).where(_THE_CLUB))
_LOCK = Statement(select(clubs.c.id).where(_THE_CLUB).with_for_update())
_COUNT = Statement(select(func.count()).select_from(clubs))
_RENAME = Statement(update(clubs).where(_THE_CLUB).values(name=bindparam("to")))
_MOVE = Statement(update(clubs).where(_THE_CLUB).values(room=bindparam("to")))
_HOSTS = Statement(
    select(club_hosts.c.player, players.c.name, club_hosts.c.seniority)
    .join_from(club_hosts, players, players.c.id == club_hosts.c.player)
    .where(club_hosts.c.club == _CLUB)
    .order_by(club_hosts.c.seniority)
)
_WITH_HOSTS = clubs.join(club_hosts, club_hosts.c.club == clubs.c.id)
_ROLES = Statement(
    select(clubs.c.room, clubs.c.id, club_hosts.c.player)
    .select_from(_WITH_HOSTS)
    .where(among(clubs.c.room, "codes"))
    .order_by(club_hosts.c.seniority)
)
_HOSTED = Statement(
    select(clubs.c.id, clubs.c.room)
    .select_from(_WITH_HOSTS)
    .where(among(club_hosts.c.player, "ids"))
    .order_by(clubs.c.id)
)
_OWNED = Statement(
    select(club_hosts.c.club).where(club_hosts.c.player == _PLAYER, club_hosts.c.seniority == 0)
)
_JOINED = Statement(
    select(clubs.c.id)
    .join_from(clubs, club_members, club_members.c.club == clubs.c.id)
    .where(club_members.c.player == _PLAYER)
    .order_by(clubs.c.name)
    .limit(MAX_CLUBS_LISTED)
)
_DROP_HOST = Statement(
    delete(club_hosts).where(club_hosts.c.club == _CLUB, club_hosts.c.player == _PLAYER)
)
_ERASE_HOSTS = Statement(delete(club_hosts).where(among(club_hosts.c.player, "ids")))
_DROP = [
    Statement(delete(column.table).where(column == _CLUB))
    for column in (clubs.c.id, club_hosts.c.club, club_members.c.club, club_events.c.club)
]
# A room that is awake works out for itself how long it is to sleep.
_SLEEP_UNTIL = Statement(
    update(rooms)
    .where(rooms.c.code == bindparam("code"), rooms.c.sleep_until.is_not(None))
    .values(sleep_until=bindparam("until"))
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

    def rooms_hosted_by(self, player: str) -> list[str]:
        with self._database.reading() as transaction:
            return [code for _, code in transaction.rows(_HOSTED, ids=[player])]

    def keep(
        self, club: str, name: str, code: str, owner: str, report: str | None, now: float
    ) -> Club:
        """`report`, the room's latest, counts as the club's first event."""
        with self._database.writing() as transaction:
            if transaction.column(_COUNT)[0] >= MAX_CLUBS:
                raise Denied(Code.TOO_MANY, "this server cannot keep more clubs")
            if not transaction.run(_ADD, id=club, name=name, room=code, season=1):
                raise Denied(Code.FORBIDDEN, "this room is a club already")
            _add_host(transaction, club, owner)
            if report:
                reports.count_in_club(transaction, report, club, owner, now)
            return _view(transaction, club, owner)

    def get(self, club: str, player: str) -> Club:
        with self._database.reading() as transaction:
            return _view(transaction, club, player)

    def name(self, club: str) -> str | None:
        with self._database.reading() as transaction:
            return next(iter(transaction.column(_FIND, club=club)), None)

    def of_player(self, player: str) -> list[OwnClub]:
        """Those that the player hosts, and then those in which they have raced."""
        with self._database.reading() as transaction:
            ids = transaction.column(_HOSTED, ids=[player])[:MAX_CLUBS_LISTED]
            ids += transaction.column(_JOINED, player=player)
            views = [_view(transaction, club, player) for club in dict.fromkeys(ids)]
        return [OwnClub(id=view.id, name=view.name, role=view.role) for view in views]

    def table(self, club: str, season: int | None) -> SeasonTable:
        """With None, the current season's."""
        with self._database.reading() as transaction:
            return seasons.read_table(transaction, club, season)

    def change(self, change: ChangeClub, player: str, new_code: str | None = None) -> Club:
        """Returns the club as it is afterwards, or as it last was. `new_code` replaces its link."""
        club = change.club
        with self._database.writing() as transaction:
            transaction.row(_LOCK, club=club)
            before = _view(transaction, club, player)
            need_owner(before)
            match change.action:
                case "rename":
                    transaction.run(_RENAME, club=club, to=clean_title(change.name))
                case "add_host":
                    other = change.player or seasons.player_of(transaction, club, change.member)
                    _add_host(transaction, club, other)
                case "remove_host":
                    if change.player == player:
                        raise Denied(Code.INVALID, "the owner stays a host")
                    transaction.run(_DROP_HOST, club=club, player=change.player)
                case "new_season":
                    seasons.start_season(transaction, club)
                case "strike" | "restore":
                    seasons.strike(transaction, club, change.report, change.action == "strike")
                case "merge":
                    seasons.merge(transaction, club, change.member, change.into)
                case "separate":
                    seasons.separate(transaction, club, change.member)
                case "replace_link":
                    transaction.run(_MOVE, club=club, to=new_code)
                    transaction.run(_SLEEP_UNTIL, code=before.code, until=0)
                    transaction.run(_SLEEP_UNTIL, code=new_code, until=math.inf)
                case "delete":
                    _drop(transaction, club, before.code)
                    return before
            return _view(transaction, club, player)


def need_owner(club: Club) -> None:
    if club.role != "owner":
        raise Denied(Code.NOT_OWNER, "only the club's owner can do that")


def erase_players(transaction: Transaction, ids: list[str]) -> None:
    """A deleted owner's clubs pass to the first co-host, and go with them where there is none."""
    hosted = transaction.mapping(_HOSTED, ids=ids)
    for club in hosted:
        transaction.row(_LOCK, club=club)
    transaction.run(_ERASE_HOSTS, ids=ids)
    for club, code in hosted.items():
        if not transaction.rows(_HOSTS, club=club):
            _drop(transaction, club, code)
    seasons.erase_players(transaction, ids)


def _view(transaction: Transaction, club: str, player: str) -> Club:
    if (found := transaction.row(_FIND, club=club)) is None:
        raise seasons.no_such_club()
    name, code = found
    hosts = [Player(id, name, tag_of(id)) for id, name, _ in transaction.rows(_HOSTS, club=club)]
    if all(host.id != player for host in hosts):
        return Club(club, name, "guest", None, [])
    return Club(club, name, "owner" if hosts[0].id == player else "co_host", code, hosts)


def _add_host(transaction: Transaction, club: str, player: str) -> None:
    if not reports.keep_player(transaction, player):
        raise Denied(Code.NO_SUCH_PLAYER, "no player has that id")
    hosts = transaction.rows(_HOSTS, club=club)
    seniority = hosts[-1][2] + 1 if hosts else 0
    if not transaction.run(_ADD_HOST, club=club, player=player, seniority=seniority):
        return
    if len(hosts) > MAX_CO_HOSTS:
        raise Denied(Code.TOO_MANY, f"a club has at most {MAX_CO_HOSTS} co-hosts")
    # Only the owner's own doing is limited, so that nobody can use up another's share.
    if not hosts and len(transaction.rows(_OWNED, player=player)) > MAX_CLUBS_OWNED:
        raise Denied(Code.TOO_MANY, f"you can keep at most {MAX_CLUBS_OWNED} clubs")


def _drop(transaction: Transaction, club: str, code: str | None) -> None:
    """Its room must not go on sleeping for ever, even if the server dies before it closes it."""
    for statement in _DROP:
        transaction.run(statement, club=club)
    transaction.run(_SLEEP_UNTIL, code=code, until=0)
