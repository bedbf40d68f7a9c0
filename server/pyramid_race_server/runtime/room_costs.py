"""Charges a room's requests to the players who make them."""

from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server import costs
from pyramid_race_server.bots import too_many_bots
from pyramid_race_server.limits import TokenBucket
from pyramid_race_server.rooms.lists import LONGEST_WHOLE, LONGEST_WHOLE_IF_BRIEF
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.runtime.broadcaster import Broadcaster
from pyramid_race_server.runtime.connection import Identity
from pyramid_race_server.services import Services
from pyramid_race_server.solving.worker import Requester

_EXCERPT_LINES = 15
_CHAT_DELIVERIES = 5000  # a second, over all of a room's connections; ten times that at once
_ALWAYS_ALLOWED = (requests.Stop, requests.Resign)  # the race's start has paid for its end
_BOTS_RETRY_MS = 1000


class RoomCosts:
    __slots__ = ("_bots", "_broadcaster", "_chat", "_payer", "_room", "_work")

    def __init__(self, room: Room, broadcaster: Broadcaster, services: Services) -> None:
        self._room = room
        self._broadcaster = broadcaster
        self._work = services.limits.work
        self._bots = services.bots
        self._payer: Identity | None = None  # for the next race, which may wait for its deal
        self._chat: TokenBucket | None = None

    @property
    def sponsor(self) -> Requester:
        """Who pays for what the room does by itself: its searches, and a series' later rounds."""
        host = self._broadcaster.connections.get(self._room.state.host or "")
        identity = host.identity if host else self._payer
        return Requester(identity.player, identity.address) if identity else Requester()

    def take(self, identity: Identity, request: requests.RoomRequest, now: int) -> None:
        """Raises Denied if the player cannot pay for it, or for the race that it would start."""
        if isinstance(request, _ALWAYS_ALLOWED):
            return
        is_start = isinstance(request, requests.Start)
        adds_bot = isinstance(request, requests.AddBot)
        may_start = is_start or adds_bot or (isinstance(request, requests.Ready) and request.on)
        starts = is_start or (may_start and self._is_nearly_full)
        if starts:
            self._work.check(identity.address, now, identity.player, self._race())
        if (starts or adds_bot) and not self._has_space_for_bots(more=adds_bot):
            raise too_many_bots()
        if isinstance(request, requests.Say):
            self._take_chat(now)
        self._work.take(identity.address, now, identity.player, self._request(request))
        if may_start and not self._room.starting:
            self._payer = identity

    def start_delay_ms(self, now: int) -> int:
        """A race that starts by itself has no request to refuse, so past a limit it waits."""
        if not self._has_space_for_bots():
            return _BOTS_RETRY_MS
        if not self._room.state.between_rounds:
            return 0
        player, address = self.sponsor
        return self._work.wait_ms(address, now, player, self._race())

    def count_race(self, now: int) -> None:
        race = self._room.state.race
        if payer := self.sponsor if race and race.round > 1 else self._payer:
            self._work.count(payer.address, now, payer.player, self._race())

    def count_join(self, identity: Identity, now: int) -> None:
        self._payer = self._payer or identity
        cost = costs.listing(3 * self._list_length) + costs.lines(self._lines)
        self._work.count(identity.address, now, identity.player, cost)

    def count_rename(self, player: str, now: int) -> None:
        """Every list that has the name is built and sent again."""
        cost = 3 * costs.lines(self._lines) + costs.listing(self._rows)
        self._work.count(None, now, player, cost)

    def _has_space_for_bots(self, more: int = 0) -> bool:
        count = self._room.state.bots + more
        return not count or self._bots.has_space(count)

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
        full = not state.between_rounds and len(state.seats) + 1 >= state.options.players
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
