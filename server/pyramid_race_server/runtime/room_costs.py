"""Charges a room's requests to the players who make them."""

from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server import costs
from pyramid_race_server.limits import Quota, TokenBucket
from pyramid_race_server.rooms.lists import LONGEST_WHOLE, LONGEST_WHOLE_IF_BRIEF
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.broadcaster import Broadcaster
from pyramid_race_server.runtime.connection import Identity

_EXCERPT_LINES = 15
_CHAT_DELIVERIES = 5000  # a second, over all of a room's connections; ten times that at once
_ALWAYS_ALLOWED = (requests.Stop, requests.Resign)  # the race's start has paid for its end
_MAY_START_A_RACE = (requests.Start, requests.Ready, requests.AddBot)


class RoomCosts:
    __slots__ = ("_broadcaster", "_chat", "_payer", "_room", "_work")

    def __init__(self, room: Room, broadcaster: Broadcaster, work: Quota) -> None:
        self._room = room
        self._broadcaster = broadcaster
        self._work = work
        self._payer: Identity | None = None  # for the next race, which may wait for its deal
        self._chat: TokenBucket | None = None

    def take(self, identity: Identity, request: requests.RoomRequest, now: int) -> None:
        """Raises Denied if the player cannot pay for it, or for the race that it would start."""
        if isinstance(request, _ALWAYS_ALLOWED):
            return
        if isinstance(request, requests.Start) or (
            isinstance(request, _MAY_START_A_RACE) and self._is_nearly_full
        ):
            self._work.check(identity.address, now, identity.player, self._race())
        if isinstance(request, requests.Say):
            self._take_chat(now)
        self._work.take(identity.address, now, identity.player, self._request(request))
        if isinstance(request, _MAY_START_A_RACE) and not self._room.starting:
            self._payer = identity

    def count_race(self, now: int) -> None:
        if payer := self._payer:
            self._work.count(payer.address, now, payer.player, self._race())

    def count_join(self, identity: Identity, now: int) -> None:
        self._payer = self._payer or identity
        cost = costs.listing(3 * self._list_length) + costs.lines(self._lines)
        self._work.count(identity.address, now, identity.player, cost)

    def count_rename(self, player: str, now: int) -> None:
        """Every list that has the name is built and sent again."""
        cost = 3 * costs.lines(self._lines) + costs.listing(self._rows)
        self._work.count(None, now, player, cost)

    def _take_chat(self, now: int) -> None:
        """Each player's own limit would let a crowd send the square of its size."""
        self._chat = self._chat or TokenBucket(_CHAT_DELIVERIES, 1000, 10 * _CHAT_DELIVERIES)
        deliveries = len(self._broadcaster.connections)
        if wait_ms := self._chat.wait_ms(now, deliveries):
            raise Denied(Code.TOO_FAST, "the chat is too busy just now", wait_ms)
        self._chat.spend(now, deliveries)

    def _request(self, request: requests.RoomRequest) -> float:
        seats = self._rows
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
        ghost_moves = sum(len(room.moves_of(member.ghost)) for member in seated if member.ghost)
        return costs.race(len(seated), room.state.bots, ghost_moves, self._lines)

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
    def _rows(self) -> int:
        """Of the room's longest list, which may hold those who have left."""
        lists = self._broadcaster.lists
        return max(lists.room_length, lists.race_length if self._room.state.race else 0)

    @property
    def _lines(self) -> int:
        """What one change sends, over all connections. An excerpt rarely has to be sent again."""
        length, everyone = self._rows, len(self._broadcaster.connections)
        if length <= LONGEST_WHOLE_IF_BRIEF:
            return length * everyone
        whole = everyone - self._broadcaster.brief if length <= LONGEST_WHOLE else 0
        return length * whole + 2 * (everyone - whole)
