"""A race, from its countdown to its end."""

from pyramid_race.deals import random_deal, random_hex
from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.record import Ending
from pyramid_race.scoring import RacerStatus, to_ms
from pyramid_race.text import parse_move
from pyramid_race_server.ids import new_race_id
from pyramid_race_server.rooms import events
from pyramid_race_server.rooms.room import RaceClock, Room
from pyramid_race_server.rooms.state import Race, Racer

ABANDONED_MS = 60_000
RETURN_MS = 10_000  # for which an interrupted race waits for its racers before it goes on
PAUSED_RETRY_MS = 250


def announce(room: Room, now: int) -> None:
    """Begins the countdown. `room.wanted_deal()` must be None."""
    state = room.state
    deal = room.chosen_deal()
    if deal is None:
        found, room.found_deal = room.found_deal, None
        deal = found[1] if found and state.options.winnable else random_deal(room.random)
    seated = state.seated()
    race = Race(
        id=new_race_id(room.random),
        round=state.series.played + 1 if state.series else 1,
        options=state.options,
        deal=deal,
        salt=state.dealing.salt or random_hex(room.random),
        chosen_deal=state.dealing.chosen,
        rated=room.mode.is_rated(state),
        racers={m.seat: Racer(m.seat, m.player, m.bot, m.level, m.ghost) for m in seated if m.seat},
    )
    room.starting, room.ratings = False, None
    room.clock = RaceClock(0, now + to_ms(state.options.countdown))
    room.emit(events.Announced(race))


def current_race(room: Room, race_id: str) -> Race:
    """Raises Denied unless this is the room's latest race."""
    race = room.state.race
    if race is None or race.id != race_id:
        raise Denied(Code.WRONG_RACE, "that is not this room's race")
    return race


def move(
    room: Room, player: str, sent: requests.Move, now: int, round_trip_ms: int, limit: int
) -> Racer:
    """Plays a move once, however often it is sent. Raises Denied, BadText or IllegalMove."""
    race, seq = current_race(room, sent.race), sent.seq
    racer = race.seats.get(player)
    if racer is None:
        raise Denied(Code.NOT_RACING, "you are not in this race")
    played = race.runs[racer.seat].game.moves
    if 1 <= seq <= played and racer.log[seq - 1].move == parse_move(sent.move):
        return racer
    time_ms = room.clock.read(now)
    if racer.status != "racing" or time_ms > race.ends_ms:
        raise Denied(Code.NOT_RACING, "your game is over")
    if seq != played + 1:
        raise Denied(Code.OUT_OF_ORDER, f"your next move is number {played + 1}")
    if (wait_ms := room.clock.wait_ms(now)) != 0 or not race.dealt:
        raise Denied(Code.PAUSED, "the clock is not running", wait_ms or PAUSED_RETRY_MS)
    if played >= limit:
        raise Denied(Code.TOO_MANY_MOVES, f"a game has at most {limit} moves")
    credit = 0
    if race.options.credit:
        # The lowest over all of a seat's connections, so that a slow reconnect gains nothing.
        measured = filter(None, (round_trip_ms, room.round_trips_ms.get(player)))
        room.round_trips_ms[player] = lowest = min(measured, default=0)
        credit = race.runs[racer.seat].credit_for(time_ms, lowest)
    room.emit(events.Moved(racer.seat, parse_move(sent.move), time_ms, credit))
    return racer


def retire(room: Room, player: str, status: RacerStatus, now: int) -> None:
    race = room.state.race
    assert race
    room.emit(events.Retired(race.seats[player].seat, status, _time_ms(room, race, now)))


def finish(room: Room, race: Race, ending: Ending, now: int) -> None:
    if not race.dealt:
        room.emit(events.Dealt())
    time_ms = _time_ms(room, race, now)
    for racer in race.still_racing():
        room.emit(events.Retired(racer.seat, "timeout", time_ms))
    room.clock, room.waiting_since, room.last_used = RaceClock(time_ms), now, now
    room.emit(events.Finished(ending, time_ms))


def pause(room: Room, now: int) -> None:
    """Stops the clock. `advance` starts it again, after a countdown."""
    if (race := room.state.live_race) and room.clock.runs_at is not None:
        room.clock = RaceClock(_time_ms(room, race, now))
        room.emit(events.Paused(room.clock.time_ms))


def advance(room: Room, race: Race, now: int) -> None:
    """Does whatever time, or the last command, has made due."""
    if room.clock.runs_at is None:
        everyone_back = all(room.is_connected(racer.player) for racer in race.still_racing())
        if everyone_back or now >= room.waiting_since + RETURN_MS:
            room.clock = RaceClock(race.time_ms, now + to_ms(race.options.countdown))
    if room.clock.wait_ms(now) == 0:
        if not race.dealt:
            room.emit(events.Dealt())
        _play_ghosts(room, race, now)
    if not race.still_racing():
        finish(room, race, "finished", now)
    elif room.clock.read(now) > race.ends_ms:
        finish(room, race, "time_limit" if race.window_ends_ms is None else "finish_window", now)
    elif (abandoned_at := _abandoned_at(room, race)) is not None and now >= abandoned_at:
        finish(room, race, "abandoned", now)


def next_deadline(room: Room, race: Race) -> int:
    clock = room.clock
    if clock.runs_at is None:
        return room.waiting_since + RETURN_MS
    if not race.dealt:
        return clock.runs_at
    deadlines = [clock.when(race.ends_ms + 1)]
    for racer in race.still_racing():
        if racer.ghost:
            left = racer.ghost.script[len(racer.log) :]
            deadlines.append(max(clock.runs_at, clock.when(left[0].time_ms if left else 0)))
    if (abandoned_at := _abandoned_at(room, race)) is not None:
        deadlines.append(abandoned_at)
    return min(deadlines)


def _time_ms(room: Room, race: Race, now: int) -> int:
    return min(room.clock.read(now), race.ends_ms)


def _abandoned_at(room: Room, race: Race) -> int | None:
    drops = []
    for racer in race.still_racing():
        if racer.player not in room.absent_since:
            return None
        drops.append(room.absent_since[racer.player])
    return max(drops) + ABANDONED_MS if drops else None


def _play_ghosts(room: Room, race: Race, now: int) -> None:
    time_ms = _time_ms(room, race, now)
    for racer in race.still_racing():
        if racer.ghost is None:
            continue
        for timed in racer.ghost.script[len(racer.log) :]:
            if timed.time_ms > time_ms:
                break
            room.emit(events.Moved(racer.seat, timed.move, timed.time_ms, timed.credit_ms))
        if racer.status == "racing" and len(racer.log) == len(racer.ghost.script):
            retire(room, racer.player, "resigned", now)
