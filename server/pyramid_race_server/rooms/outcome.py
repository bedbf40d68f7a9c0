"""What a finished race comes to: standings, the series' totals, and the record."""

from msgspec import Struct

from pyramid_race.deals import commitment
from pyramid_race.protocol import updates
from pyramid_race.protocol.answers import tag_of
from pyramid_race.protocol.options import Options
from pyramid_race.record import Record, RecordedRacer, version_for
from pyramid_race.report import iso_time
from pyramid_race.rules import Preset
from pyramid_race.scoring import Entry, Standing, rank
from pyramid_race_server.rooms import series
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race, Series


class ReportState(Struct, frozen=True, kw_only=True):
    """A report as it stands after a round. A single race's has one round."""

    id: str
    room: str
    title: str | None
    host: str | None  # at its start
    options: Options
    races: list[str]  # empty texts stand for rounds played under format 1
    totals: list[updates.Total]
    teams: list[updates.TeamTotal]
    bots: set[str]
    ghosts: dict[str, str | None]  # with the player whom each replays


class FinishedRace(Struct, frozen=True):
    """`players` maps seats to player ids; a ghost's is that of the player whom it replays."""

    record: Record
    players: dict[int, str]
    preset: Preset | None
    now: float
    report: ReportState | None = None


def standings(room: Room, race: Race) -> list[Standing]:
    entries = [
        Entry(seat, room.name_of(r.player), r.status, race.runs[seat].best, r.bot, bool(r.ghost))
        for seat, r in race.racers.items()
    ]
    return rank(entries, race.options.rank_by, race.limit_ms)


def timelines(race: Race) -> list[updates.Timeline]:
    return [updates.Timeline(seat, run.timeline) for seat, run in race.runs.items()]


def totals(room: Room, table: Series) -> list[updates.Total]:
    return [
        updates.Total(
            player=player,
            name=room.name_of(player),
            place=place,
            score=series.total(table.scores[player]),
            time_ms=table.times_ms[player],
            scores=list(table.scores[player]),
            tag=tag_of(player),
            team=table.teams.get(player),
            out_after=table.out_after.get(player),
        )
        for place, player in enumerate(series.order(table), 1)
    ]


def shown_seed(room: Room, race: Race) -> str | None:
    """A host's seed gives the later rounds' decks too, so it waits for the last of them."""
    return None if race.chosen_deal == "seed" and room.state.between_rounds else race.deal.seed


def report_id(room: Room, race: Race) -> str:
    """That of the first round's race, which cannot be guessed either."""
    table = room.state.series_of_race
    return table.races[0] if table and table.races else race.id


def finished_race(room: Room, race: Race, wall_time: float) -> FinishedRace:
    assert race.ending
    options = race.options
    racers = [
        RecordedRacer(
            seat=seat,
            name=room.name_of(racer.player),
            status=racer.status,
            bot=racer.bot,
            ghost=racer.ghost is not None,
            moves=list(racer.log),
        )
        for seat, racer in race.racers.items()
    ]
    record = Record(
        version=version_for(racers, retry=options.retry),
        id=race.id,
        finished_at=iso_time(wall_time),
        rules=options.rules,
        time_limit=options.time_limit,
        finish_window=options.finish_window,
        rank_by=options.rank_by,
        undo=options.undo,
        credit=options.credit,
        chosen_deal=race.chosen_deal,
        rated=race.rated,
        daily=room.state.day,
        deck=race.deal.deck,
        seed=shown_seed(room, race),
        salt=race.salt,
        commitment=commitment(race.salt, race.deal.deck),
        ending=race.ending,
        duration_ms=race.time_ms,
        racers=racers,
        standings=standings(room, race),
        deals=race.deal_kind,
        retry=options.retry,
        hints=options.hints,
    )
    players = {
        seat: player
        for seat, racer in race.racers.items()
        if (player := racer.ghost.origin if racer.ghost else racer.player) and not racer.level
    }
    report = _report(room, race) if room.mode.reveals_deal else None
    return FinishedRace(record, players, room.state.preset, wall_time, report)


def _report(room: Room, race: Race) -> ReportState:
    state, table = room.state, room.state.series
    if table is None:
        series.count_round(table := Series(1, host=race.host), race)
    return ReportState(
        id=report_id(room, race),
        room=state.code,
        title=state.title,
        host=table.host,
        options=race.options,
        races=[""] * (table.played - len(table.races)) + table.races,
        totals=totals(room, table),
        teams=series.team_totals(table),
        bots=set(table.bots),
        ghosts=dict(table.ghosts),
    )
