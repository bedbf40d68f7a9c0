"""Who is in a room, who has a seat, and who is host."""

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.options import Level
from pyramid_race_server.rooms import events, racing, series
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Member

ABSENCE_MS = 120_000  # for which a dropped person keeps their seat, and a host the role
SETTLING_MS = 2_000
BOT_NAMES = (
    *("Sphinx", "Lotus", "Dune", "Scarab", "Mirage", "Papyrus", "Oasis", "Obelisk"),
    *("Ibis", "Amulet", "Nile", "Sirocco"),
)


def check_entry(room: Room, player: str, max_members: int) -> None:
    """Raises Denied unless this player may come in."""
    state = room.state
    if player in state.members or room.is_club_host(player):
        return
    _check_welcome(room, player, player == state.creator or player in (state.admitted or ()))
    if len(state.members) >= max_members:
        raise Denied(Code.ROOM_FULL, "this room cannot take more spectators")


def check_screen(room: Room, player: str) -> None:
    """Raises Denied unless this player may open a projector."""
    hosts = player in (room.state.host, room.state.creator) or room.is_club_host(player)
    _check_welcome(room, player, hosts)


def _check_welcome(room: Room, player: str, even_if_locked: bool) -> None:
    if player in room.state.kicked and not room.is_club_host(player):
        raise Denied(Code.KICKED, "the host removed you from this room")
    room.mode.check_newcomer()
    if room.state.admitted is not None and not even_if_locked:
        raise Denied(Code.LOCKED, "this room is locked")


def has_rated_game(room: Room, player: str) -> bool:
    """Whether theirs is under way here, or about to begin."""
    state = room.state
    if player not in state.members:
        return False
    if race := state.live_race:
        return race.rated and state.is_racing(player)
    seated = state.members[player].seat is not None
    return state.phase == "lobby" and seated and room.mode.is_rated(state)


def arrive(room: Room, player: str, name: str, *, bot: bool, watch: bool, now: int) -> None:
    state = room.state
    room.names[player], room.last_used, room.expects_someone_until = name, now, None
    room.absent_since.pop(player, None)
    if player not in state.members:
        room.emit(events.Joined(Member(player, bot)))
        room.newcomers[player] = now
        if not watch:
            sit(room, player)
    room.note_presence(player)
    if player == state.creator and state.host != player and room.may_host(player):
        room.emit(events.HostChanged(player))


def drop(room: Room, player: str, now: int) -> None:
    """The connection is gone. Seat and game wait, unless the join itself never got through."""
    joined_at = room.newcomers.pop(player, None)
    unsettled = joined_at is not None and now - joined_at < SETTLING_MS
    if unsettled and player != room.state.host and not room.state.is_racing(player):
        leave(room, player, now)
    else:
        mark_absent(room, player, now)


def mark_absent(room: Room, player: str, now: int) -> None:
    room.absent_since[player] = now
    room.note_presence(player)
    if room.check_absence_at is None:
        room.check_absence_at = now + ABSENCE_MS


def leave(room: Room, player: str, now: int, *, kicked: bool = False) -> None:
    if room.state.is_racing(player):
        racing.retire(room, player, "left", now)
    room.absent_since.pop(player, None)
    room.newcomers.pop(player, None)
    room.round_trips_ms.pop(player, None)
    room.emit(events.Left(player, kicked))
    room.note_presence(player)


def sit(room: Room, player: str) -> None:
    state = room.state
    if state.members[player].seat is None:
        seat = None if room.mode.reserved_seats else state.free_seat()
        room.seat(player, seat, waiting=seat is None)


def add_bot(room: Room, level: Level) -> None:
    """A bot's name goes by its seat, from a place in the list that differs between rooms."""
    lap, index = divmod((room.state.free_seat() or 1) - 1, len(BOT_NAMES))
    name = BOT_NAMES[(index + sum(room.state.code.encode())) % len(BOT_NAMES)]
    member = Member(room.new_id(), bot=True, level=level)
    seat_automatic(room, member, f"{name} {lap + 1}" if lap else name)


def seat_automatic(room: Room, member: Member, name: str | None) -> None:
    """Seats a bot or a ghost. Raises Denied when no seat is free."""
    seat = room.state.free_seat()
    if seat is None:
        raise Denied(Code.NO_SEAT_FREE, "no seat is free")
    room.emit(events.Joined(member))
    room.seat(member.player, seat)
    if name is not None:
        room.emit(events.Aliased(member.player, name))


def tidy(room: Room, now: int) -> None:
    """Lets the long absent go, then hands out what is free: seats and the host's role."""
    state = room.state
    if room.check_absence_at is not None and now >= room.check_absence_at:
        _let_the_absent_go(room, now)
    if room.mode.reserved_seats:
        return
    if state.waiting and state.free_seat():
        for player in list(filter(room.is_connected, state.waiting)):
            if state.free_seat() is None:
                break
            sit(room, player)
    if state.host and not room.may_host(state.host):
        room.emit(events.HostChanged(None))
    if state.host is None:
        for player in room.club.hosts if room.club else state.members:
            if room.is_connected(player) and state.members[player].person:
                room.emit(events.HostChanged(player))
                break


def _let_the_absent_go(room: Room, now: int) -> None:
    """A game waits for its owner to the end of the race. The host's role does not."""
    state = room.state
    ends = {player: since + ABSENCE_MS for player, since in room.absent_since.items()}
    room.check_absence_at = min((end for end in ends.values() if end > now), default=None)
    for player in (player for player, end in ends.items() if end <= now):
        if not state.is_racing(player) and not _is_still_in(room, player):
            leave(room, player, now)
        elif player == state.host:
            room.emit(events.HostChanged(None))


def _is_still_in(room: Room, player: str) -> bool:
    """A phone that sleeps through a long pause must not be knocked out for it."""
    state = room.state
    if state.options.format != "knockout" or state.series is None or state.series.over:
        return False
    return state.members[player].seat is not None and not series.is_out(state.series, player)
