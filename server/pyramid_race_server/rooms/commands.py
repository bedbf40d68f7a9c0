"""Carries out a member's request. `schedule.advance` must follow it."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.rooms import events, host_commands, racing, seating
from pyramid_race_server.rooms.room import Room


def carry_out(room: Room, player: str, request: requests.RoomRequest, now: int) -> None:
    """Any change but a move. Raises Denied, and has then changed nothing."""
    room.mode.check_request(request)
    if isinstance(request, requests.Stop) and request.play_out:
        _play_out(room, player, request)
    elif command := COMMANDS.get(type(request)):
        command(room, player, request, now)
    elif player == room.state.host:
        host_commands.COMMANDS[type(request)](room, request, now)
    else:
        raise Denied(Code.NOT_HOST, "only the host may do that")


def _stand(room: Room, player: str, request: requests.Stand, now: int) -> None:
    if room.state.members[player].seat is not None and room.state.live_race:
        raise Denied(Code.WRONG_PHASE, "a seat cannot be given up during a race")
    room.seat(player, None)


def _ready(room: Room, player: str, request: requests.Ready, now: int) -> None:
    if room.state.members[player].seat is None:
        raise Denied(Code.NOT_SEATED, "you have no seat")
    if room.state.live_race:
        raise Denied(Code.WRONG_PHASE, "the race has already begun")
    if request.on and player == room.state.host:
        host_commands.move_on(room)
    room.emit(events.Readied(player, request.on))


def _resign(room: Room, player: str, request: requests.Resign, now: int) -> None:
    racing.current_race(room, request.race)
    if not room.state.is_racing(player):
        raise Denied(Code.NOT_RACING, "you are not racing")
    racing.retire(room, player, "resigned", now)


def _play_out(room: Room, player: str, request: requests.Stop) -> None:
    race = racing.current_race(room, request.race)
    if player != room.state.host and player not in race.seats:
        raise Denied(Code.NOT_SEATED, "only a racer or the host may ask for that")
    if not room.state.live_race or not racing.only_scripts_left(race):
        raise Denied(Code.WRONG_PHASE, "only a race of bots and ghosts can be played out")
    room.scripts.playing_out = True


def _rematch(room: Room, player: str, request: requests.Rematch, now: int) -> None:
    state = room.state
    if player != state.host:
        if request.same_deal:
            raise Denied(Code.NOT_HOST, "only the host may ask for the same deal")
        if state.members[player].seat is None:
            raise Denied(Code.NOT_SEATED, "only a racer or the host may ask for a rematch")
    if state.race is None or state.race.id != request.race:
        raise Denied(Code.WRONG_RACE, "that is not this room's last race")
    if state.live_race or state.between_rounds:
        retry_ms = racing.PAUSED_RETRY_MS if room.scripts.playing_out else None
        raise Denied(Code.WRONG_PHASE, "the race is not over yet", retry_ms)
    if player == state.host:
        host_commands.move_on(room)
    elif state.options.start_by == "host":
        return
    if state.phase == "results":
        room.emit(events.Reopened())
    if request.same_deal:
        dealing = replace(state.dealing, fixed=state.race.deal, fixed_as="repeat")
        room.emit(events.Configured(state.options, dealing))


COMMANDS: dict[type, Callable[[Room, str, Any, int], None]] = {
    requests.Sit: lambda room, player, request, now: seating.sit(room, player),
    requests.Stand: _stand,
    requests.Ready: _ready,
    requests.Resign: _resign,
    requests.Rematch: _rematch,
}
