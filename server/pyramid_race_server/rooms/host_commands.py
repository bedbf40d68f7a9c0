"""The requests that only the host may make."""

from collections.abc import Callable
from typing import Any

from msgspec import UNSET

from pyramid_race.deals import Deal, clean_seed
from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import clean_name, clean_title
from pyramid_race.protocol.options import MAX_PLAYERS, Changes, Options, change_options
from pyramid_race.text import BadText, parse_deck
from pyramid_race_server.rooms import events, racing, seating
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Dealing


def change_dealing(dealing: Dealing, changes: Changes) -> Dealing:
    """Raises Denied for a seed or deck that cannot be used."""
    try:
        if isinstance(changes.seed, str):
            return Dealing(seed=clean_seed(changes.seed))
        if isinstance(changes.deck, str):
            return Dealing(fixed=Deal(parse_deck(changes.deck)), fixed_as="deck")
    except BadText as error:
        raise Denied(Code.BAD_OPTION, str(error)) from None
    return dealing if changes.seed is UNSET and changes.deck is UNSET else Dealing()


def change_title(title: str | None, changes: Changes) -> str | None:
    """Raises Denied for one that cannot be used."""
    if changes.title is UNSET:
        return title
    return None if changes.title is None else clean_title(changes.title)


def move_on(room: Room) -> None:
    if room.state.showing_results and not room.state.between_rounds:
        room.emit(events.MovedOn())


def _configure(room: Room, request: requests.Configure, now: int) -> None:
    state, changes = room.state, request.options
    if state.live_race or state.between_rounds:
        raise Denied(Code.WRONG_PHASE, "options can be changed only in the lobby")
    options = change_options(state.options, changes)
    dealing = change_dealing(state.dealing, changes)
    if (title := change_title(state.title, changes)) != state.title:
        room.emit(events.Titled(title))
    move_on(room)
    if dealing != state.dealing or _ghost_terms(options) != _ghost_terms(state.options):
        for ghost in [member for member in state.seated() if member.ghost]:
            seating.leave(room, ghost.player, now)
    if state.phase == "results":
        room.emit(events.Reopened())
    room.starting = False
    room.emit(events.Configured(options, dealing))
    # With fewer seats, the server's own racers make way first, then the last to have come.
    by_claim = sorted(
        (member for member in state.members.values() if member.seat),
        key=lambda member: member.automatic,
    )
    for member in by_claim[options.players :]:
        if member.automatic:
            seating.leave(room, member.player, now)
        else:
            room.seat(member.player, None, waiting=True)


def _start(room: Room, request: requests.Start, now: int) -> None:
    if room.state.live_race:
        raise Denied(Code.WRONG_PHASE, "the race has already begun")
    if not room.state.seats:
        raise Denied(Code.NO_RACERS, "nobody has a seat")
    room.starting = True


def _stop(room: Room, request: requests.Stop, now: int) -> None:
    state, race = room.state, racing.current_race(room, request.race)
    if state.live_race:
        racing.finish(room, race, "stopped", now)
    elif state.between_rounds:
        room.starting, room.check_absence_at = False, now
        room.emit(events.SeriesEnded())
    else:
        raise Denied(Code.WRONG_PHASE, "the race is already over")


def _add_bot(room: Room, request: requests.AddBot, now: int) -> None:
    if room.state.live_race:
        raise Denied(Code.WRONG_PHASE, "bots can be added only between races")
    seating.add_bot(room, request.level)
    if room.state.phase == "lobby" and room.state.options.start_by == "ready":
        room.starting |= room.state.is_full and room.all_ready


def _add_seats(room: Room, request: requests.AddSeats, now: int) -> None:
    state = room.state
    if state.options.players == MAX_PLAYERS < len(state.seats) + len(state.waiting):
        raise Denied(Code.NO_SEAT_FREE, f"a room has at most {MAX_PLAYERS} seats")
    if (players := min(MAX_PLAYERS, len(state.seats) + len(state.waiting))) > state.options.players:
        room.emit(events.SeatsAdded(players))


def _pause(room: Room, request: requests.Pause, now: int) -> None:
    state = room.state
    if state.series is None or state.series.over:
        raise Denied(Code.WRONG_PHASE, "no series is under way")
    if request.on != state.paused:
        room.emit(events.SeriesPaused(request.on))
        if state.between_rounds:
            room.starting, room.waiting_since = False, now


def _set_team(room: Room, request: requests.SetTeam, now: int) -> None:
    member = room.state.members.get(request.player)
    if not 1 <= request.team <= _teams(room):
        raise Denied(Code.BAD_OPTION, f"there is no team {request.team}")
    if member is None or member.seat is None:
        raise Denied(Code.NO_SUCH_PLAYER, "nobody with a seat has that id")
    room.emit(events.TeamsSet({request.player: request.team}))


def _shuffle_teams(room: Room, request: requests.ShuffleTeams, now: int) -> None:
    teams, players = _teams(room), [member.player for member in room.state.seated()]
    room.random.shuffle(players)
    room.emit(events.TeamsSet({player: n % teams + 1 for n, player in enumerate(players)}))


def _teams(room: Room) -> int:
    """Raises Denied unless there are teams, and they can be changed now."""
    if not room.state.options.teams:
        raise Denied(Code.BAD_OPTION, "this room has no teams")
    if room.state.live_race:
        raise Denied(Code.WRONG_PHASE, "teams can be changed only between races")
    return room.state.options.teams


def _make_host(room: Room, request: requests.MakeHost, now: int) -> None:
    player = request.player
    if not room.is_connected(player) or not room.state.members[player].person:
        raise Denied(Code.NO_SUCH_PLAYER, "no person who is here now has that id")
    if not room.may_host(player):
        raise Denied(Code.FORBIDDEN, "only the club's owner and co-hosts can be host")
    room.emit(events.HandedOver(player))


def _kick(room: Room, request: requests.Kick, now: int) -> None:
    state, player = room.state, request.player
    if player not in state.members or player == state.host:
        raise Denied(Code.NO_SUCH_PLAYER, "nobody else here has that id")
    if room.is_club_host(player):
        raise Denied(Code.FORBIDDEN, "the club's owner and co-hosts cannot be removed")
    if state.live_race and state.members[player].seat:
        raise Denied(Code.WRONG_PHASE, "a racer can be removed only between races")
    seating.leave(room, player, now, kicked=True)


def _moderate(room: Room, request: requests.Moderate, now: int) -> None:
    state = room.state
    locked = state.admitted is not None if request.locked is None else request.locked
    room.emit(events.Moderated(locked, state.chat if request.chat is None else request.chat))


def _replace_name(room: Room, request: requests.ReplaceName, now: int) -> None:
    if request.player not in room.state.named_players():
        raise Denied(Code.NO_SUCH_PLAYER, "nobody here has that id")
    room.emit(events.Aliased(request.player, clean_name(request.name)))


def _ghost_terms(options: Options) -> object:
    """What a ghost's recorded moves depend on."""
    return options.rules, options.undo, options.retry, options.credit


COMMANDS: dict[type, Callable[[Room, Any, int], None]] = {
    requests.Configure: _configure,
    requests.Start: _start,
    requests.Stop: _stop,
    requests.AddBot: _add_bot,
    requests.AddSeats: _add_seats,
    requests.Pause: _pause,
    requests.SetTeam: _set_team,
    requests.ShuffleTeams: _shuffle_teams,
    requests.MakeHost: _make_host,
    requests.Kick: _kick,
    requests.Moderate: _moderate,
    requests.ReplaceName: _replace_name,
}
