"""Who is in a room, who has a seat, and who is host."""

from itertools import count

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.options import Level
from pyramid_race_server.rooms import events, racing
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Member

ABSENCE_MS = 120_000  # for which a dropped person keeps their seat, and a host the role
SETTLING_MS = 2_000


def check_entry(room: Room, player: str, max_members: int) -> None:
    """Raises Denied unless this player may come in."""
    state = room.state
    if player in state.members:
        return
    if player in state.kicked:
        raise Denied(Code.KICKED, "the host removed you from this room")
    room.mode.check_newcomer()
    if state.admitted is not None and player not in state.admitted and player != state.creator:
        raise Denied(Code.LOCKED, "this room is locked")
    if len(state.members) >= max_members:
        raise Denied(Code.ROOM_FULL, "this room cannot take more spectators")


def arrive(room: Room, player: str, name: str, *, bot: bool, watch: bool, now: int) -> None:
    state = room.state
    room.names[player], room.last_used, room.expects_someone_until = name, now, None
    room.absent_since.pop(player, None)
    if player not in state.members:
        room.emit(events.Joined(Member(player, bot)))
        room.newcomers[player] = now
        if not watch:
            sit(room, player)
    if player == state.creator and state.host != player:
        room.emit(events.HostChanged(player))


def drop(room: Room, player: str, now: int) -> None:
    """The connection is gone. Seat and game wait, unless the join itself never got through."""
    joined_at = room.newcomers.pop(player, None)
    unsettled = joined_at is not None and now - joined_at < SETTLING_MS
    if unsettled and player != room.state.host and not room.state.is_racing(player):
        leave(room, player, now)
    else:
        room.absent_since[player] = now


def leave(room: Room, player: str, now: int, *, kicked: bool = False) -> None:
    if room.state.is_racing(player):
        racing.retire(room, player, "left", now)
    room.absent_since.pop(player, None)
    room.newcomers.pop(player, None)
    room.round_trips_ms.pop(player, None)
    room.emit(events.Left(player, kicked))


def sit(room: Room, player: str) -> None:
    state = room.state
    if state.members[player].seat is None:
        seat = None if room.mode.reserved_seats else state.free_seat()
        room.emit(events.Seated(player, seat, waiting=seat is None))


def add_bot(room: Room, level: Level, now: int) -> None:
    taken = {room.name_of(member.player) for member in room.state.seated()}
    name = next(name for n in count(1) if (name := f"Bot {n}") not in taken)
    member = Member(room.new_id(), bot=True, level=level)
    seat_automatic(room, member, name)
    room.absent_since[member.player] = now


def seat_automatic(room: Room, member: Member, name: str | None) -> None:
    """Seats a bot or a ghost. Raises Denied when no seat is free."""
    seat = room.state.free_seat()
    if seat is None:
        raise Denied(Code.NO_SEAT_FREE, "no seat is free")
    room.emit(events.Joined(member))
    room.emit(events.Seated(member.player, seat))
    if name is not None:
        room.emit(events.Aliased(member.player, name))


def next_expiry(room: Room) -> int | None:
    return min(
        (
            since + ABSENCE_MS
            for player, since in room.absent_since.items()
            if _expires(room, player)
        ),
        default=None,
    )


def tidy(room: Room, now: int) -> None:
    """Lets the long absent go, then hands out what is free: seats and the host's role."""
    state = room.state
    for player, since in list(room.absent_since.items()):
        if now - since >= ABSENCE_MS and _expires(room, player):
            if state.is_racing(player):
                room.emit(events.HostChanged(None))
            else:
                leave(room, player, now)
    if room.mode.reserved_seats:
        return
    if state.waiting and state.free_seat():
        for player in list(filter(room.is_connected, state.waiting)):
            if state.free_seat() is None:
                break
            sit(room, player)
    if state.host is None:
        for player, member in state.members.items():
            if member.person and room.is_connected(player):
                room.emit(events.HostChanged(player))
                break


def _expires(room: Room, player: str) -> bool:
    """A game waits for its owner to the end of the race. The host's role does not."""
    return player == room.state.host or not room.state.is_racing(player)
