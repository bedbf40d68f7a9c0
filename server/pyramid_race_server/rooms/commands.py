"""The way in: carries out a request, and then whatever it or the passing of time has made due."""

from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.rooms import events, hosting, racing, seating
from pyramid_race_server.rooms.room import Room

BETWEEN_ROUNDS_MS = 15_000
GATHERING_MS = 5_000  # for matched players to arrive in their room


def carry_out(room: Room, player: str, request: requests.RoomRequest, now: int) -> None:
    """Any request but `move` and `say`. Raises Denied, and has then changed nothing."""
    state = room.state
    match request:
        case requests.Resign():
            if state.race is None or state.race.id != request.race:
                raise Denied(Code.WRONG_RACE, "that is not this room's race")
            if not state.is_racing(player):
                raise Denied(Code.NOT_RACING, "you are not racing")
            racing.retire(room, player, "resigned", now)
        case _ if state.kind == "daily":
            raise Denied(Code.DAILY_DONE, "the daily deal has one try and no lobby")
        case requests.Sit():
            seating.sit(room, player)
        case requests.Stand():
            seating.stand(room, player)
        case requests.Ready():
            if state.members[player].seat is None:
                raise Denied(Code.NOT_SEATED, "you have no seat")
            if state.live_race:
                raise Denied(Code.WRONG_PHASE, "the race has already begun")
            room.emit(events.Readied(player, request.on))
        case requests.Rematch():
            _rematch(room, player, request)
        case _ if player != state.host:
            raise Denied(Code.NOT_HOST, "only the host may do that")
        case requests.Configure():
            hosting.configure(room, request.options, now)
        case requests.Start():
            hosting.start(room)
        case requests.Stop():
            hosting.stop(room, request.race, now)
        case requests.AddBot():
            hosting.add_bot(room, request.level, now)
            room.starting |= state.phase == "lobby" and _is_full(room) and _all_ready(room)
        case requests.Kick():
            hosting.kick(room, request.player, now)
        case requests.Moderate():
            hosting.moderate(room, request.locked, request.chat)
        case requests.ReplaceName():
            hosting.replace_name(room, request.player, request.name)


def advance(room: Room, now: int) -> None:
    """Call after every command, and at `next_deadline`."""
    state = room.state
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
    if room.wanted_deal() is None:
        racing.announce(room, now)
        advance(room, now)


def next_deadline(room: Room) -> int | None:
    state = room.state
    deadlines = [seating.next_expiry(room), room.expects_someone_until]
    if race := state.live_race:
        deadlines.append(racing.next_deadline(room, race))
    elif not room.starting:
        deadlines.append(_starts_by_itself_at(room))
    return min((deadline for deadline in deadlines if deadline is not None), default=None)


def is_deserted(room: Room) -> bool:
    state = room.state
    if state.live_race or room.expects_someone_until is not None:
        return False
    return all(member.automatic for member in state.members.values())


def _starts_by_itself_at(room: Room) -> int | None:
    if room.state.between_rounds:
        return room.waiting_since + BETWEEN_ROUNDS_MS
    if room.state.kind == "quick" and room.state.phase == "lobby":
        return room.waiting_since + GATHERING_MS
    return None


def _should_start(room: Room, now: int) -> bool:
    state = room.state
    due_at = _starts_by_itself_at(room)
    due = due_at is not None and now >= due_at
    if state.kind != "lobby" and state.phase == "lobby":
        return _gathered(room, now, due)
    if not state.seats:
        if due:
            room.emit(events.SeriesEnded())
        return False
    if room.starting or due:
        return True
    # Bots are always ready, so a table of them alone would race for ever.
    has_a_say = any(not member.automatic for member in state.seated())
    return has_a_say and _all_ready(room) and (state.between_rounds or _is_full(room))


def _gathered(room: Room, now: int, due: bool) -> bool:
    """Whether those whose seats were kept have come. Who is late is left behind."""
    late = [player for player in room.state.seats.values() if player in room.absent_since]
    if late and not due:
        return False
    for player in late:
        seating.leave(room, player, now)
    if any(not member.automatic for member in room.state.seated()):
        return True
    room.emit(events.Reopened())
    return False


def _is_full(room: Room) -> bool:
    return len(room.state.seats) >= room.state.options.players


def _all_ready(room: Room) -> bool:
    return all(
        member.automatic or (member.ready and room.is_connected(member.player))
        for member in room.state.seated()
    )


def _rematch(room: Room, player: str, request: requests.Rematch) -> None:
    state = room.state
    if player != state.host:
        if request.same_deal:
            raise Denied(Code.NOT_HOST, "only the host may ask for the same deal")
        if state.members[player].seat is None:
            raise Denied(Code.NOT_SEATED, "only a racer or the host may ask for a rematch")
    if state.race is None or state.race.id != request.race:
        raise Denied(Code.WRONG_RACE, "that is not this room's last race")
    if state.live_race or state.between_rounds:
        raise Denied(Code.WRONG_PHASE, "the race is not over yet")
    if state.phase == "results":
        room.emit(events.Reopened())
    if request.same_deal:
        hosting.repeat_deal(room)
