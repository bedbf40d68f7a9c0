"""What differs between a lobby, a quick match and a daily try. Each mode is one class."""

from msgspec.structs import replace

from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.updates import RoomKind
from pyramid_race_server.rooms.state import State


def no_such_room() -> Denied:
    return Denied(Code.NO_SUCH_ROOM, "there is no such room, or its invite has expired")


class Lobby:
    """People come by invite, take seats and have a host. Other modes override what differs."""

    reserved_seats = False  # the racers are named in advance, and there is no host
    gathering_ms: int | None = None  # the longest wait for those whose seats are reserved
    keeps_invite = True  # while the room is empty
    reveals_deal = True  # as soon as the race is over

    def check_newcomer(self) -> None:
        """Raises Denied if only members may enter."""

    def check_request(self, request: requests.RoomRequest) -> None:
        """Raises Denied for a request that this mode does not offer."""

    def is_rated(self, state: State) -> bool:
        """Whether a race of those seated now would change their ratings."""
        return False

    def is_listed(self, state: State) -> bool:
        return state.options.public

    def reopen(self, state: State) -> None:
        """Called as the room goes back to its lobby."""


class QuickMatch(Lobby):
    reserved_seats = True
    gathering_ms = 5_000
    keeps_invite = False

    def is_rated(self, state: State) -> bool:
        people = len(state.seats) >= 2 and all(member.person for member in state.seated())
        return people and not state.unrated

    def is_listed(self, state: State) -> bool:
        return state.options.public and state.live_race is not None

    def reopen(self, state: State) -> None:
        """It goes on as a private lobby of the same people."""
        state.kind, state.preset, state.unrated = "lobby", None, None
        state.options = replace(state.options, public=False)


class DailyTry(Lobby):
    reserved_seats = True
    keeps_invite = False
    reveals_deal = False

    def check_newcomer(self) -> None:
        raise no_such_room()

    def check_request(self, request: requests.RoomRequest) -> None:
        if not isinstance(request, requests.Resign):
            raise Denied(Code.DAILY_DONE, "the daily deal has one try and no lobby")


_MODES: dict[RoomKind, Lobby] = {"lobby": Lobby(), "quick": QuickMatch(), "daily": DailyTry()}


def mode_of(state: State) -> Lobby:
    return _MODES[state.kind]
