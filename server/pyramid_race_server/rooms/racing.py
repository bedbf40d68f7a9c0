"""A race, from its countdown to its end."""

from collections.abc import Iterable

from msgspec.structs import replace

from pyramid_race.cards import Move
from pyramid_race.deals import random_deal, random_hex
from pyramid_race.game import Status
from pyramid_race.move_log import TimedMove
from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.record import Ending
from pyramid_race.scoring import RacerStatus, to_ms
from pyramid_race.text import parse_move
from pyramid_race_server.ids import new_race_id
from pyramid_race_server.rooms import events, series
from pyramid_race_server.rooms.room import RESUME_MS, RaceClock, Room
from pyramid_race_server.rooms.scripts import Scripts
from pyramid_race_server.rooms.state import Race, Racer

ABANDONED_MS = 60_000
RETURN_MS = 10_000  # for which an interrupted race waits for its racers before it goes on
PAUSED_RETRY_MS = 250
_SCRIPTED_AT_ONCE = 200  # moves, so that playing a race out holds up no other room


def announce(room: Room, now: int) -> None:
    """Begins the countdown. `room.wanted_deal()` must be None."""
    state = room.state
    deal = room.chosen_deal()
    if deal is None:
        found, room.found_deal = room.found_deal, None
        if found and state.options.deals != "any":
            deal = found[1]
        else:
            deal = replace(random_deal(room.random), kind="any")
    played = state.series.played if state.series else 0
    racers = {
        m.seat: Racer(m.seat, m.player, m.bot, m.level, m.ghost, team=m.team)
        for m in state.seated()
        if m.seat
    }
    advancing = None
    if state.options.format == "knockout":
        for racer in racers.values():
            racer.out = series.is_out(state.series, racer.player)
        still_in = sum(not racer.out for racer in racers.values())
        advancing = series.advancing(still_in, state.options.rounds - played)
    race = Race(
        id=new_race_id(room.random),
        round=played + 1,
        options=state.options,
        deal=deal,
        salt=state.dealing.salt or random_hex(room.random),
        chosen_deal=state.dealing.chosen,
        rated=room.mode.is_rated(state),
        racers=racers,
        unrated=state.unrated,
        advancing=advancing,
        host=state.host,
    )
    room.starting, room.ratings = False, None
    room.scripts = Scripts(seat for seat, racer in racers.items() if racer.level)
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


def end_if_stuck(room: Room, player: str, now: int) -> None:
    """For a client that does not know `restart`, a dead end is the end under `retry` too."""
    race = room.state.race
    if not race or not race.options.retry or race.options.undo or not room.state.is_racing(player):
        return
    if race.runs[race.seats[player].seat].game.status is Status.STUCK:
        retire(room, player, "stuck", now)


def plan(room: Room, seat: int, moves: Iterable[tuple[Move, int]], now: int) -> None:
    """Gives a bot the rest of its game: each move, with the pause before it."""
    time_ms, script = room.clock.read(now), []
    for planned, pause_ms in moves:
        time_ms += pause_ms
        script.append(TimedMove(planned, time_ms))
    del room.scripts.unplanned[seat]
    room.scripts.add(seat, script, time_ms)


def only_scripts_left(race: Race) -> bool:
    return all(racer.automatic for racer in race.racing.values())


def retire(room: Room, player: str, status: RacerStatus, now: int) -> None:
    race = room.state.race
    assert race
    room.emit(events.Retired(race.seats[player].seat, status, _time_ms(room, race, now)))


def finish(room: Room, race: Race, ending: Ending, now: int) -> None:
    if not (begun := race.dealt):
        room.emit(events.Dealt())
    time_ms = _time_ms(room, race, now)
    for seat in list(race.racing):
        room.emit(events.Retired(seat, "timeout", time_ms))
    room.scripts, room.check_absence_at = Scripts(), now
    room.clock, room.waiting_since, room.last_used = RaceClock(time_ms), now, now
    people = (racer.player for racer in race.racers.values() if not racer.automatic)
    attended = race.options.start_by == "host" or any(map(room.is_connected, people))
    room.emit(events.Finished(ending, time_ms, attended, begun))


def pause(room: Room, now: int) -> None:
    """Stops the clock. `advance` starts it again, after a countdown."""
    if (race := room.state.live_race) and room.clock.runs_at is not None:
        room.clock = RaceClock(max(race.time_ms, _time_ms(room, race, now)))
        room.emit(events.Paused(room.clock.time_ms))


def advance(room: Room, race: Race, now: int) -> None:
    """Does whatever time, or the last command, has made due."""
    if room.clock.runs_at is None:
        everyone_back = all(room.is_connected(racer.player) for racer in race.racing.values())
        if everyone_back or now >= room.waiting_since + RETURN_MS:
            countdown_ms = to_ms(race.options.countdown)
            wait_ms = min(countdown_ms, room.resume_ms) if race.dealt else countdown_ms
            room.resume_ms = RESUME_MS
            room.clock = RaceClock(race.time_ms, now + wait_ms)
    if room.clock.wait_ms(now) == 0:
        if not race.dealt:
            room.emit(events.Dealt())
        room.scripts.playing_out |= not room.has_people
        if not _play_scripts(room, race, now):
            return
    if race.racing.keys() <= room.scripts.idle:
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
    if not room.scripts.begun:
        deadlines.append(clock.runs_at)
    elif (due_ms := room.scripts.next_ms) is not None:
        deadlines.append(max(clock.runs_at, clock.when(due_ms)))
    if (abandoned_at := _abandoned_at(room, race)) is not None:
        deadlines.append(abandoned_at)
    return min(deadlines)


def _time_ms(room: Room, race: Race, now: int) -> int:
    return min(room.clock.read(now), race.ends_ms)


def _abandoned_at(room: Room, race: Race) -> int | None:
    if len(room.absent_since) + len(room.scripts.idle) < len(race.racing):
        return None
    drops = []
    for racer in race.racing.values():
        if racer.player in room.absent_since:
            drops.append(room.absent_since[racer.player])
        elif racer.seat not in room.scripts.idle:
            return None
    return max(drops) + ABANDONED_MS if drops else None


def _play_scripts(room: Room, race: Race, now: int) -> bool:
    """Makes the bots' and ghosts' moves that are due. False if it has left some for next time."""
    scripts = room.scripts
    if not scripts.begun:
        _begin_scripts(room, race)
    for count in range(_SCRIPTED_AT_ONCE + 1):
        if (due_ms := scripts.next_ms) is None or race.racing.keys() <= scripts.idle:
            return True
        if scripts.playing_out and not scripts.unplanned and due_ms > room.clock.read(now):
            room.clock = RaceClock(due_ms, now)
        if due_ms > _time_ms(room, race, now):
            return True
        if count < _SCRIPTED_AT_ONCE:
            _play_scripted(room, race, *scripts.pop(), now)
    return False


def _begin_scripts(room: Room, race: Race) -> None:
    room.scripts.begun = True
    for seat, racer in race.racing.items():
        if racer.ghost:
            room.scripts.add(seat, room.moves_of(racer.ghost)[len(racer.log) :], 0)
        elif racer.level:
            room.scripts.unplanned[seat] = None
            room.scripts.bots.add(seat)


def _play_scripted(room: Room, race: Race, seat: int, timed: TimedMove | None, now: int) -> None:
    racer = race.racing.get(seat)
    if racer is None:
        return
    if timed:
        room.emit(events.Moved(seat, timed.move, timed.time_ms, timed.credit_ms))
        return
    status = racer.ghost.status if racer.ghost else "stuck"
    if status == "timeout":
        room.scripts.idle.add(seat)
        return
    stuck = status == "stuck" and race.runs[seat].game.status is Status.STUCK
    retire(room, racer.player, status if stuck or status == "left" else "resigned", now)
