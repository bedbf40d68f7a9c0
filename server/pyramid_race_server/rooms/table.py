"""Any page of a room's racers, for those who are sent only an excerpt."""

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.answers import tag_of
from pyramid_race.protocol.names import searchable
from pyramid_race_server.rooms import series, views
from pyramid_race_server.rooms.lists import Lists
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race


def page(room: Room, lists: Lists, request: requests.GetTable) -> answers.Table:
    state = room.state
    race = state.race if state.phase != "lobby" or request.results else None
    listed = list(_places(room, lists, race).items())
    if wanted := searchable(request.name):
        listed = [
            (player, place)
            for player, place in listed
            if wanted in searchable(f"{room.name_of(player)} #{tag_of(player)}")
        ]
    shown = listed[request.start : request.start + request.count]
    rows = [_row(room, lists, race, *each) for each in shown]
    return answers.Table(len(listed), rows, ref=request.ref)


def _places(room: Room, lists: Lists, race: Race | None) -> dict[str, int]:
    """By player, in order. Those who have a seat but no place come last."""
    state, places = room.state, {}
    if _goes_by_series(race) and lists.series:
        places = {total.player: total.place for total in lists.series.totals}
    elif race:
        ranking = lists.ranking
        places = {race.racers[seat].player: ranking.places[seat] for seat in ranking.order}
    for seat in sorted(state.seats):
        places.setdefault(state.seats[seat], len(places) + 1)
    return places


def _goes_by_series(race: Race | None) -> bool:
    """A single race in teams has a series too, but there equal racers share a place."""
    if race is None or race.ending is None:
        return False
    return race.options.rounds > 1 or race.options.format == "knockout"


def _row(room: Room, lists: Lists, race: Race | None, player: str, place: int) -> answers.Row:
    state, member = room.state, room.state.members.get(player)
    table = state.series_of_race if race else None
    racer = race.seats.get(player) if race else None
    who = member or racer
    row = answers.Row(
        player=player,
        name=room.name_of(player),
        tag=tag_of(player),
        place=place,
        seat=racer.seat if racer else member.seat if member else None,
        bot=bool(who and who.bot),
        ghost=bool(who and who.ghost),
        connected=room.is_connected(player),
        ready=bool(member and member.ready),
        team=(member and member.team) or (table.teams.get(player) if table else None),
        out=state.options.format == "knockout" and series.is_out(table, player),
    )
    if table and _goes_by_series(race):
        row = replace(row, total=series.total(table.scores.get(player, ())))
    if race is None or racer is None:
        return row
    score, time_ms = views.visible_score(race, racer.seat, views.everyones_sight(race))
    cleared = race.runs[racer.seat].best.cleared
    row = replace(row, status=racer.status, cleared=cleared, score=score, time_ms=time_ms)
    return row if race.ending else replace(row, place_in=lists.ranking.places_in.get(racer.seat))
