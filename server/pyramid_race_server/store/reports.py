"""Reports. An event's is stored after each round; a plain single race's is read from its record."""

import zlib
from typing import TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Double, Text, bindparam, delete, null, select, tuple_, update

from pyramid_race.protocol.answers import tag_of
from pyramid_race.protocol.clubs import HostedReport
from pyramid_race.report import Report, ReportLine, iso_time
from pyramid_race.rules import Rules
from pyramid_race.scoring import RankBy, Standing
from pyramid_race_server.rooms.outcome import FinishedRace, ReportState
from pyramid_race_server.rooms.series import is_series
from pyramid_race_server.store import seasons
from pyramid_race_server.store.database import (
    Database,
    Statement,
    Transaction,
    among,
    insert_new,
    insert_or_replace,
)
from pyramid_race_server.store.entries import RaceResult
from pyramid_race_server.store.event_schema import club_events, report_names, report_rounds, reports
from pyramid_race_server.store.paging import PAGE, next_bookmark, read_bookmark
from pyramid_race_server.store.player_locks import LOCK_PLAYERS
from pyramid_race_server.store.schema import players, races, seats

_Names: TypeAlias = dict[int, tuple[str, str]]
"""The player and name behind lines of a report, by their index in its standings."""

_REPORT = bindparam("report", type_=Text)

_PUT = insert_or_replace(reports)
_ADD_ROUND = insert_new(report_rounds)
_ADD_NAME = insert_new(report_names)
_FIND = Statement(
    select(reports.c.body, players.c.name, club_events.c.club)
    .select_from(
        reports.outerjoin(players, players.c.id == reports.c.host).outerjoin(
            club_events, club_events.c.report == reports.c.id
        )
    )
    .where(reports.c.id == _REPORT)
)
_TITLE = Statement(select(reports.c.title).where(reports.c.id == _REPORT))
_NAMES = Statement(
    select(*report_names.c["line", "player", "name"]).where(report_names.c.report == _REPORT)
)
_OF_RACES = Statement(select(report_rounds).where(among(report_rounds.c.race, "ids")))
_KEPT_RACES = Statement(select(races.c.id).where(among(races.c.id, "ids")))
_RECORD = Statement(select(races.c.record).where(races.c.id == _REPORT, races.c.daily.is_(None)))
_SEATS = Statement(select(*seats.c["seat", "player", "name"]).where(seats.c.race == _REPORT))
_HOSTED = Statement(
    select(*reports.c["finished", "id", "title", "racers", "played", "rounds"])
    .where(
        reports.c.host == bindparam("player"),
        tuple_(reports.c.finished, reports.c.id)
        < tuple_(bindparam("finished", type_=Double), bindparam("report", type_=Text)),
    )
    .order_by(reports.c.finished.desc(), reports.c.id.desc())
    .limit(PAGE + 1)
)
_KEEP_PLAYER = Statement(
    update(players).where(players.c.id == bindparam("player")).values(expires=null())
)
_OLD = Statement(
    select(reports.c.id).where(reports.c.finished < bindparam("before")).limit(bindparam("batch"))
)
_DROP_NAMES, _DROP_ROUNDS, _DROP_REPORTS, _ERASE_NAMES = (
    Statement(delete(column.table).where(among(column, "ids")))
    for column in (
        report_names.c.report,
        report_rounds.c.report,
        reports.c.id,
        report_names.c.player,
    )
)
_ERASE_HOSTS = Statement(update(reports).where(among(reports.c.host, "ids")).values(host=null()))


class _RecordSummary(Struct):
    """As much of a record as its report needs. Decoding skips the moves."""

    finished_at: str
    rules: Rules
    rank_by: RankBy
    standings: list[Standing]


class Reports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str) -> Report | None:
        with self._database.reading() as transaction:
            if (found := _read(transaction, id)) is None:
                return None
            report, names = found
            kept = transaction.column(_KEPT_RACES, ids=list(filter(None, report.races)))
        lines = list(report.standings)
        for index, (player, name) in names.items():
            tag = "" if lines[index].ghost else tag_of(player)
            lines[index] = replace(lines[index], name=name, tag=tag)
        races = [race if race in kept else None for race in report.races]
        return replace(report, standings=lines, races=races)

    def title(self, id: str) -> str | None:
        """Empty for a report without one, and None if there is no such report."""
        with self._database.reading() as transaction:
            if found := transaction.row(_TITLE, report=id):
                return found[0] or ""
            return "" if transaction.row(_KEPT_RACES, ids=[id]) else None

    def hosted(self, player: str, before: str | None) -> tuple[list[HostedReport], str | None]:
        """A page of them, newest first, and the `before` of the next. Raises Denied."""
        finished, report = read_bookmark(before)
        with self._database.reading() as transaction:
            rows = transaction.rows(_HOSTED, player=player, finished=finished, report=report)
        page = [
            HostedReport(
                id=id,
                title=title,
                finished_at=iso_time(finished),
                racers=racers,
                played=played,
                rounds=rounds,
            )
            for finished, id, title, racers, played, rounds in rows[:PAGE]
        ]
        return page, next_bookmark(rows)


def on_race_finished(transaction: Transaction, result: RaceResult) -> None:
    race, state = result.race, result.race.report
    if state is None:
        return
    # What guests play while a club's hosts are away is no event of the club's.
    club = seasons.lock_club_of(transaction, state.room) if state.host else None
    host_watched = state.host is not None and state.host not in race.players.values()
    if not (club or host_watched or state.title or is_series(state.options)):
        return
    report, names = _report_of(transaction, race, state)
    _store(transaction, report, names, state.host, race.now)
    transaction.run(_ADD_ROUND, race=race.record.id, report=report.id)
    if club:
        seasons.count_event(transaction, club, report, names, race.now)


def count_in_club(transaction: Transaction, id: str, club: str, host: str, now: float) -> None:
    """For the event that a room played just before it became a club."""
    if found := _read(transaction, id):
        report, names = found
        known = transaction.column(LOCK_PLAYERS, ids=[player for player, _ in names.values()])
        names = {index: who for index, who in names.items() if who[0] in known}
        if transaction.row(_TITLE, report=id) is None:
            _store(transaction, report, names, host, now)
        seasons.count_event(transaction, club, report, names, now)


def report_ids(transaction: Transaction, race_ids: list[str]) -> dict[str, str]:
    """The id of each race's report. It does not know that a daily try has none."""
    return {race: race for race in race_ids} | transaction.mapping(_OF_RACES, ids=race_ids)


def keep_player(transaction: Transaction, player: str) -> bool:
    """A host who never races must not expire as an unused identity. False if there is none."""
    return bool(transaction.run(_KEEP_PLAYER, player=player))


def erase_players(transaction: Transaction, ids: list[str]) -> None:
    transaction.run(_ERASE_NAMES, ids=ids)
    transaction.run(_ERASE_HOSTS, ids=ids)


def drop_old_reports(transaction: Transaction, before: float, batch: int) -> int:
    if old := transaction.column(_OLD, before=before, batch=batch):
        for statement in (_DROP_NAMES, _DROP_ROUNDS, _DROP_REPORTS):
            transaction.run(statement, ids=old)
    return len(old)


def _report_of(
    transaction: Transaction, race: FinishedRace, state: ReportState
) -> tuple[Report, _Names]:
    record, options = race.record, state.options
    behind = [state.ghosts.get(total.player, total.player) for total in state.totals]
    # Whoever is no longer there was deleted meanwhile, and stays anonymous.
    known = set(transaction.column(LOCK_PLAYERS, ids=list(filter(None, behind))))
    players_too = known.union(race.players.values())  # unlike the server's own bots
    # A series or a knockout parts all ties, so that one wins. In a single race, equals share.
    single = options.rounds == 1 and options.format != "knockout"
    shared = {(one.score, one.time_ms): one.place for one in record.standings if single}
    lines, names = [], {}
    for index, (total, player) in enumerate(zip(state.totals, behind, strict=True)):
        bot, ghost = total.player in state.bots, total.player in state.ghosts
        if player and player in known:
            names[index] = player, total.name
        nobodys = player is None or (bot and not ghost and player not in players_too)
        lines.append(
            ReportLine(
                place=shared.get((total.score, total.time_ms), total.place),
                name=total.name if nobodys else "",
                bot=bot,
                ghost=ghost,
                team=total.team,
                out_after=total.out_after,
                total=total.score,
                time_ms=total.time_ms,
                scores=total.scores,
            )
        )
    report = Report(
        id=state.id,
        title=state.title,
        finished_at=record.finished_at,
        rules=record.rules,
        rank_by=record.rank_by,
        format=options.format,
        rounds=options.rounds,
        races=[id or None for id in state.races],
        standings=lines,
        teams=tuple(state.teams),
    )
    return report, names


def _store(
    transaction: Transaction, report: Report, names: _Names, host: str | None, now: float
) -> None:
    transaction.run(
        _PUT,
        id=report.id,
        finished=now,
        title=report.title,
        host=host if host and keep_player(transaction, host) else None,
        racers=len(report.standings),
        played=len(report.races),
        rounds=report.rounds,
        body=msgspec.json.encode(report),
    )
    transaction.run(_DROP_NAMES, ids=[report.id])
    transaction.run_many(
        _ADD_NAME,
        [
            {"report": report.id, "line": index, "player": player, "name": name}
            for index, (player, name) in names.items()
        ],
    )


def _read(transaction: Transaction, id: str) -> tuple[Report, _Names] | None:
    while found := transaction.row(_FIND, report=id):
        rows = transaction.rows(_NAMES, report=id)
        # On PostgreSQL a round may be stored between two statements, and moves the lines.
        if transaction.row(_FIND, report=id) == found:
            body, host, club = found
            report = replace(msgspec.json.decode(body, type=Report), host=host, club=club)
            return report, {index: (player, name) for index, player, name in rows}
    return _read_single_race(transaction, id)


def _read_single_race(transaction: Transaction, id: str) -> tuple[Report, _Names] | None:
    if (found := transaction.row(_RECORD, report=id)) is None:
        return None
    record = msgspec.json.decode(zlib.decompress(found[0]), type=_RecordSummary)
    seated = {seat: (player, name) for seat, player, name in transaction.rows(_SEATS, report=id)}
    report = Report(
        id=id,
        finished_at=record.finished_at,
        rules=record.rules,
        rank_by=record.rank_by,
        races=[id],
        standings=[
            ReportLine(
                place=one.place,
                name=one.name,
                bot=one.bot,
                ghost=one.ghost,
                total=one.score,
                time_ms=one.time_ms,
                scores=[one.score],
            )
            for one in record.standings
        ],
    )
    return report, {
        i: seated[one.seat] for i, one in enumerate(record.standings) if one.seat in seated
    }
