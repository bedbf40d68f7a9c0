"""What a finished race comes to: standings, the series' totals, and the record."""

from datetime import UTC, datetime

from msgspec import Struct

from pyramid_race.deals import commitment
from pyramid_race.protocol import updates
from pyramid_race.record import RECORD_VERSION, Record, RecordedRacer
from pyramid_race.rules import Preset
from pyramid_race.scoring import Entry, Standing, rank
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race, Series


class FinishedRace(Struct, frozen=True):
    """`players` maps seats to player ids; a ghost's is that of the player whom it replays."""

    record: Record
    players: dict[int, str]
    preset: Preset | None
    now: float


def standings(room: Room, race: Race) -> list[Standing]:
    entries = [
        Entry(seat, room.name_of(r.player), r.status, race.runs[seat].best, r.bot, bool(r.ghost))
        for seat, r in race.racers.items()
    ]
    return rank(entries, race.options.rank_by, race.limit_ms)


def timelines(race: Race) -> list[updates.Timeline]:
    return [updates.Timeline(seat, run.timeline) for seat, run in race.runs.items()]


def totals(room: Room, series: Series) -> list[updates.Total]:
    """By score, then time, then the later rounds; last by who came first, so that one wins."""

    def merit(player: str) -> tuple[int, int, list[int]]:
        losses = [-(score or 0) for score in reversed(series.scores[player])]
        return sum(losses), series.times_ms[player], losses

    return [
        updates.Total(
            player=player,
            name=room.name_of(player),
            place=place,
            score=-merit(player)[0],
            time_ms=series.times_ms[player],
            scores=list(series.scores[player]),
        )
        for place, player in enumerate(sorted(series.scores, key=merit), 1)
    ]


def finished_race(room: Room, race: Race, wall_time: float) -> FinishedRace:
    assert race.ending
    options = race.options
    record = Record(
        version=RECORD_VERSION,
        id=race.id,
        finished_at=datetime.fromtimestamp(wall_time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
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
        seed=race.deal.seed,
        salt=race.salt,
        commitment=commitment(race.salt, race.deal.deck),
        ending=race.ending,
        duration_ms=race.time_ms,
        racers=[
            RecordedRacer(
                seat=seat,
                name=room.name_of(racer.player),
                status=racer.status,
                bot=racer.bot,
                ghost=racer.ghost is not None,
                moves=list(racer.log),
            )
            for seat, racer in race.racers.items()
        ],
        standings=standings(room, race),
    )
    players = {
        seat: player
        for seat, racer in race.racers.items()
        if (player := racer.ghost.origin if racer.ghost else racer.player) and not racer.level
    }
    return FinishedRace(record, players, room.state.preset, wall_time)
