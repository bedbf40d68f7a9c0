"""Charges a room's requests to the players who make them."""

from pyramid_race.protocol import requests
from pyramid_race_server import costs
from pyramid_race_server.limits import Quota
from pyramid_race_server.rooms.lists import LONGEST_WHOLE
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.broadcaster import Broadcaster
from pyramid_race_server.runtime.connection import Identity

_EXCERPT_LINES = 15
_ALWAYS_ALLOWED = (requests.Stop, requests.Resign)  # the race's start has paid for its end
_MAY_START_A_RACE = (requests.Start, requests.Ready, requests.AddBot)


class RoomCosts:
    def __init__(self, room: Room, broadcaster: Broadcaster, work: Quota) -> None:
        self._room = room
        self._broadcaster = broadcaster
        self._work = work

    def take(self, identity: Identity, request: requests.RoomRequest, now: int) -> None:
        """Raises Denied if the player cannot pay for it, or for the race that it would start."""
        if isinstance(request, _ALWAYS_ALLOWED):
            return
        if isinstance(request, requests.Start) or (
            isinstance(request, _MAY_START_A_RACE) and self._is_nearly_full
        ):
            self._work.check(identity.address, now, identity.player, self._race())
        self._work.take(identity.address, now, identity.player, self._request(request))

    def count_race(self, identity: Identity, now: int) -> None:
        self._work.count(identity.address, now, identity.player, self._race())

    def count_snapshot(self, identity: Identity, now: int) -> None:
        cost = costs.listing(3 * self._list_length) + costs.lines(self._lines)
        self._work.count(identity.address, now, identity.player, cost)

    def count_rename(self, identity: Identity, now: int) -> None:
        """Every list that has the name is built and sent again."""
        cost = 3 * costs.lines(self._lines) + costs.listing(len(self._room.state.seats))
        self._work.count(identity.address, now, identity.player, cost)

    def _request(self, request: requests.RoomRequest) -> float:
        seats = len(self._room.state.seats)
        match request:
            case requests.GetHint():
                return costs.HINT
            case requests.Say():
                return costs.lines(4 * len(self._broadcaster.connections))
            case requests.GetTable():
                return costs.listing(min(seats, request.count) + seats // 10)
            case requests.Follow():
                return costs.listing(3 * _EXCERPT_LINES)
            case requests.ReplaceName() | requests.Configure() | requests.ShuffleTeams():
                return 1 + 3 * costs.lines(self._lines) + costs.listing(seats)
        return costs.lines(self._lines) + costs.listing(self._list_length) / 2

    def _race(self) -> float:
        room, members = self._room, self._room.state.members
        seated = [members[player] for player in room.state.seats.values()]
        bots = sum(member.level is not None for member in seated)
        ghost_moves = sum(len(room.moves_of(member.ghost)) for member in seated if member.ghost)
        return costs.race(len(seated), bots, ghost_moves, self._lines)

    @property
    def _is_nearly_full(self) -> bool:
        """Only then can one more request start a race. A large room's start is paid afterwards."""
        state = self._room.state
        full = state.between_rounds or len(state.seats) + 1 >= state.options.players
        people = len(self._broadcaster.connections)
        return full and people <= LONGEST_WHOLE

    @property
    def _list_length(self) -> int:
        length = self._broadcaster.lists.room_length
        return length if length <= LONGEST_WHOLE else _EXCERPT_LINES

    @property
    def _lines(self) -> int:
        """What one change to the room sends, over all of its connections."""
        return self._list_length * len(self._broadcaster.connections)
