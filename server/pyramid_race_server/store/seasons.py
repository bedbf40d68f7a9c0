"""Clubs' members and events. A season's table is worked out from them whenever it is read."""

from msgspec import msgpack
from sqlalchemy import bindparam, func, null, select, update

from pyramid_race.protocol.answers import tag_of
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.report import Report, iso_time
from pyramid_race.season import ClubMember, Places, SeasonEvent, SeasonTable, season_standings
from pyramid_race_server.store.database import Statement, Transaction, among, insert_new
from pyramid_race_server.store.event_schema import club_events, club_members, clubs, reports

MAX_MEMBERS = 5000
MAX_SEASONS = 100
MAX_SEASON_EVENTS = 200

_CLUB = bindparam("club", type_=clubs.c.id.type)
_THE_CLUB = clubs.c.id == _CLUB
_ITS_MEMBERS = club_members.c.club == _CLUB
_THE_MEMBER = _ITS_MEMBERS & (club_members.c.number == bindparam("member"))
_THE_EVENT = club_events.c.report == bindparam("report")
_IN_SEASON = (club_events.c.club == _CLUB) & (club_events.c.season == bindparam("season"))

_ADD_MEMBER = insert_new(club_members)
_ADD_EVENT = insert_new(club_events)
# The lock puts a club's results, and its owner's changes, in one order across all nodes.
_LOCK_OF_ROOM = Statement(
    select(clubs.c.id).where(clubs.c.room == bindparam("code")).with_for_update()
)
_FIND = Statement(select(clubs.c.name, clubs.c.season).where(_THE_CLUB))
_SET_SEASON = Statement(update(clubs).where(_THE_CLUB).values(season=bindparam("to")))
_MEMBERS = Statement(
    select(*club_members.c["number", "player", "name", "entry"])
    .where(_ITS_MEMBERS)
    .order_by(club_members.c.number)
)
_MEMBER = Statement(select(club_members.c.entry, club_members.c.player).where(_THE_MEMBER))
_RENAME = Statement(update(club_members).where(_THE_MEMBER).values(name=bindparam("to")))
_MERGE = Statement(
    update(club_members)
    .where(_ITS_MEMBERS, club_members.c.entry == bindparam("merged"))
    .values(entry=bindparam("to"))
)
_SEPARATE = Statement(update(club_members).where(_THE_MEMBER).values(entry=club_members.c.number))
_BLANK = Statement(
    update(club_members).where(among(club_members.c.player, "ids")).values(player=null(), name="")
)
_COUNT_EVENTS = Statement(select(func.count()).select_from(club_events).where(_IN_SEASON))
_EVENTS = Statement(
    select(*club_events.c["report", "title", "held", "struck", "places"], reports.c.id)
    .select_from(club_events.outerjoin(reports, reports.c.id == club_events.c.report))
    .where(_IN_SEASON)
    .order_by(club_events.c.held, club_events.c.report)
)
_UPDATE_EVENT = Statement(
    update(club_events)
    .where(_THE_EVENT, club_events.c.club == _CLUB)
    .values(title=bindparam("new_title"), places=bindparam("new_places"))
)
_STRIKE = Statement(
    update(club_events)
    .where(_THE_EVENT, club_events.c.club == _CLUB)
    .values(struck=bindparam("on"))
)

_unpack_places = msgpack.Decoder(Places).decode


def no_such_club() -> Denied:
    return Denied(Code.NO_SUCH_CLUB, "there is no such club")


def lock_club_of(transaction: Transaction, code: str) -> str | None:
    """The id of the club that keeps this room."""
    found = transaction.row(_LOCK_OF_ROOM, code=code)
    return found[0] if found else None


def count_event(
    transaction: Transaction,
    club: str,
    report: Report,
    names: dict[int, tuple[str, str]],
    now: float,
) -> None:
    """A later round replaces the event's places, in the season in which it was first counted.

    `names` has the player and name of each of the report's lines that is a known player's.
    """
    people = {i: line for i, line in enumerate(report.standings) if not (line.bot or line.ghost)}
    numbers = _enrol(transaction, club, dict(names[i] for i in people if i in names))
    places = msgpack.encode(
        [(numbers.get(names[i][0]) if i in names else None, p.place) for i, p in people.items()]
    )
    if transaction.run(
        _UPDATE_EVENT, report=report.id, club=club, new_title=report.title, new_places=places
    ):
        return
    season, events = _current_season(transaction, club)
    if events >= MAX_SEASON_EVENTS:
        if season >= MAX_SEASONS:
            return
        season += 1
        transaction.run(_SET_SEASON, club=club, to=season)
    transaction.run(
        _ADD_EVENT,
        report=report.id,
        club=club,
        season=season,
        held=now,
        title=report.title,
        struck=False,
        places=places,
    )


def read_table(transaction: Transaction, club: str, season: int | None) -> SeasonTable:
    if (found := transaction.row(_FIND, club=club)) is None:
        raise no_such_club()
    name, current = found
    season = current if season is None else season
    if not 1 <= season <= current:
        raise Denied(Code.NO_SUCH_CLUB, f"this club's seasons go from 1 to {current}")
    events, counted = [], []
    for report, title, held, struck, packed, kept in transaction.rows(
        _EVENTS, club=club, season=season
    ):
        places = _unpack_places(packed)
        counted.append([] if struck else places)
        events.append(
            SeasonEvent(
                report=report,
                has_report=kept is not None,
                title=title,
                held_at=iso_time(held),
                people=len(places),
                struck=bool(struck),
            )
        )
    # Read after the events, so that an event which is stored meanwhile names no unknown member.
    rows = transaction.rows(_MEMBERS, club=club)
    if events and not rows and transaction.row(_FIND, club=club) is None:
        raise no_such_club()
    members = [ClubMember(number, name, tag_of(player or "")) for number, player, name, _ in rows]
    standings = season_standings(counted, members, {row[0]: row[3] for row in rows})
    return SeasonTable(
        id=club, name=name, season=season, seasons=current, events=events, standings=standings
    )


def start_season(transaction: Transaction, club: str) -> None:
    """A season without events is new already, so a repeated request starts only one."""
    season, events = _current_season(transaction, club)
    if events and season >= MAX_SEASONS:
        raise Denied(Code.TOO_MANY, f"a club has at most {MAX_SEASONS} seasons")
    if events:
        transaction.run(_SET_SEASON, club=club, to=season + 1)


def strike(transaction: Transaction, club: str, report: str, on: bool) -> None:
    if not transaction.run(_STRIKE, report=report, club=club, on=on):
        raise Denied(Code.NO_SUCH_RACE, "this club has no such event")


def merge(transaction: Transaction, club: str, member: int, into: int) -> None:
    """Also takes along whoever was merged into `member`. It holds for every season."""
    merged, kept = (_member(transaction, club, number)[0] for number in (member, into))
    transaction.run(_MERGE, club=club, merged=merged, to=kept)


def separate(transaction: Transaction, club: str, member: int) -> None:
    _member(transaction, club, member)
    transaction.run(_SEPARATE, club=club, member=member)


def player_of(transaction: Transaction, club: str, member: int) -> str:
    """Empty for a deleted player."""
    return _member(transaction, club, member)[1] or ""


def erase_players(transaction: Transaction, ids: list[str]) -> None:
    """Their entries stay without a name, so that nobody else's points change."""
    transaction.run(_BLANK, ids=ids)


def _member(transaction: Transaction, club: str, number: int) -> tuple[int, str | None]:
    found = transaction.row(_MEMBER, club=club, member=number) if number <= MAX_MEMBERS else None
    if found is None:
        raise Denied(Code.NO_SUCH_PLAYER, f"this club has no member {number}")
    return found[0], found[1]


def _current_season(transaction: Transaction, club: str) -> tuple[int, int]:
    """Its number, and how many events it has."""
    season = transaction.rows(_FIND, club=club)[0][1]
    return season, transaction.column(_COUNT_EVENTS, club=club, season=season)[0]


def _enrol(transaction: Transaction, club: str, names: dict[str, str]) -> dict[str, int]:
    """Makes members of these players while there is space. Returns all members' numbers."""
    rows = transaction.rows(_MEMBERS, club=club)
    numbers = {player: number for number, player, _, _ in rows}
    transaction.run_many(
        _RENAME,
        [
            {"club": club, "member": number, "to": names[player]}
            for number, player, name, _ in rows
            if names.get(player, name) != name
        ],
    )
    newcomers = [player for player in names if player not in numbers]
    added = dict(zip(newcomers, range(len(rows) + 1, MAX_MEMBERS + 1), strict=False))
    transaction.run_many(
        _ADD_MEMBER,
        [
            {"club": club, "number": number, "player": p, "name": names[p], "entry": number}
            for p, number in added.items()
        ],
    )
    return numbers | added
