"""What a room does by itself, once a command or the passing of time has made it due."""

from collections.abc import Callable

from pyramid_race_server.rooms import events, racing, seating
from pyramid_race_server.rooms.room import Room

BETWEEN_ROUNDS_MS = 15_000


def advance(room: Room, now: int, start_delay_ms: Callable[[int], int] = lambda now: 0) -> None:
    """Call after every command, and at `next_deadline`.

    `start_delay_ms` says how long the server's limits hold up a race that could start now.
    """
    state, room.start_delayed_until = room.state, None
    if room.expects_someone_until is not None and now >= room.expects_someone_until:
        room.expects_someone_until = None
    if race := state.live_race:
        racing.advance(room, race, now)
    seating.tidy(room, now)
    if state.live_race:
        return
    room.starting = _should_start(room, now)
    if not room.starting:
        return
    if state.phase == "results" and not state.between_rounds:
        room.emit(events.Reopened())
    if room.wanted_deal() is not None:
        return
    if delay_ms := start_delay_ms(now):
        room.start_delayed_until = now + delay_ms
    else:
        racing.announce(room, now)
        advance(room, now, start_delay_ms)


def next_deadline(room: Room) -> int | None:
    state = room.state
    deadlines = [room.check_absence_at, room.expects_someone_until, room.start_delayed_until]
    if race := state.live_race:
        deadlines.append(racing.next_deadline(room, race))
    elif not room.starting:
        deadlines.append(_starts_by_itself_at(room))
    return min((deadline for deadline in deadlines if deadline is not None), default=None)


def begin_waits_again(room: Room, now: int) -> None:
    """After the server has stood still, which must count against nobody."""
    room.waiting_since = now
    room.absent_since = dict.fromkeys(room.absent_since, now)


def is_deserted(room: Room) -> bool:
    state = room.state
    if state.live_race or room.expects_someone_until is not None:
        return False
    if room.absent_since and room.check_absence_at is None:  # their seats wait for a knockout
        return all(m.automatic or p in room.absent_since for p, m in state.members.items())
    return not room.has_people


def next_round_at(room: Room) -> int | None:
    """None unless the room is between rounds, and the next starts by itself."""
    if room.state.between_rounds and not _waits_for_host(room):
        return room.waiting_since + BETWEEN_ROUNDS_MS
    return None


def _waits_for_host(room: Room) -> bool:
    state = room.state
    if state.options.start_by == "host":
        return True
    if state.between_rounds:
        return state.paused
    # The guests' next series must not take the final table from a host who only watches.
    host = state.members.get(state.host or "")
    return state.showing_results and bool(state.series_of_race and host and host.seat is None)


def _starts_by_itself_at(room: Room) -> int | None:
    if room.state.between_rounds:
        return next_round_at(room)
    if room.state.phase == "lobby" and room.mode.gathering_ms is not None:
        return room.waiting_since + room.mode.gathering_ms
    return None


def _should_start(room: Room, now: int) -> bool:
    state = room.state
    due_at = _starts_by_itself_at(room)
    due = due_at is not None and now >= due_at
    if room.mode.reserved_seats and state.phase == "lobby":
        return _gathered(room, now, due)
    if not state.seats:
        if due:
            room.emit(events.SeriesEnded())
        return False
    if room.starting or due:
        return True
    if _waits_for_host(room) or not (state.between_rounds or state.is_full) or not room.all_ready:
        return False
    # Bots are always ready, so a table of them alone would race for ever.
    return any(not state.members[player].automatic for player in state.seats.values())


def _gathered(room: Room, now: int, due: bool) -> bool:
    """Whether those whose seats are reserved have come. Who is late is left behind."""
    late = [player for player in room.state.seats.values() if player in room.absent_since]
    if late and not due:
        return False
    for player in late:
        seating.leave(room, player, now)
    if any(not member.automatic for member in room.state.seated()):
        return True
    room.emit(events.Reopened())
    return False
