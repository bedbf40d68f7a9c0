"""The list of public rooms, and those who are looking at it."""

from collections.abc import Callable
from heapq import nsmallest
from itertools import chain

from pyramid_race.protocol.answers import ListedRoom, Listing
from pyramid_race_server.clock import Clock, Timer
from pyramid_race_server.runtime.connection import Connection, OutgoingMessage

GAP_MS = 1000
LONGEST = 100


class Listings:
    def __init__(self, clock: Clock) -> None:
        self.own: dict[str, ListedRoom] = {}
        self.on_own_change: Callable[[], None] = lambda: None
        self._others: dict[str, list[ListedRoom]] = {}
        self._clock = clock
        self._readers: set[Connection] = set()
        self._timer: Timer | None = None
        self._sent_at = -GAP_MS
        self._latest: OutgoingMessage | None = None

    def update(self, code: str, room: ListedRoom | None) -> None:
        """For this node's rooms. None takes one off the list."""
        if room == self.own.get(code):
            return
        if room:
            self.own[code] = room
        else:
            del self.own[code]
        self.on_own_change()
        self._changed()

    def replace(self, node: str, rooms: list[ListedRoom]) -> None:
        """For another node's rooms, all at once."""
        if rooms != self._others.pop(node, []):
            self._changed()
        if rooms:
            self._others[node] = rooms

    def subscribe(self, reader: Connection) -> None:
        self._readers.add(reader)
        reader.send(self._outgoing())

    def unsubscribe(self, reader: Connection) -> None:
        self._readers.discard(reader)

    def _changed(self) -> None:
        self._latest = None
        if self._readers and self._timer is None:
            delay_ms = self._sent_at + GAP_MS - self._clock.now_ms()
            self._timer = self._clock.call_later(delay_ms, self._send)

    def _send(self) -> None:
        self._timer, self._sent_at, outgoing = None, self._clock.now_ms(), self._outgoing()
        for reader in self._readers:
            reader.send(outgoing)

    def _outgoing(self) -> OutgoingMessage:
        if self._latest is None:
            rooms = {room.code: room for room in chain(*self._others.values())} | self.own
            listed = nsmallest(LONGEST, rooms.values(), key=listing_order)
            self._latest = OutgoingMessage(Listing(listed))
        return self._latest


def listing_order(room: ListedRoom) -> tuple[bool, int, str]:
    """Lobbies first, then the busiest."""
    return room.phase != "lobby", -room.seated - room.watchers, room.code
