"""The quick match queue."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from pyramid_race.protocol.answers import Queued
from pyramid_race.protocol.errors import Denied
from pyramid_race.rules import Preset
from pyramid_race_server.clock import Timer
from pyramid_race_server.matchmaking.pairing import Seeker, pair_up
from pyramid_race_server.rooms import factories
from pyramid_race_server.runtime.connection import Connection, OutgoingMessage
from pyramid_race_server.services import Services

ROUND_MS = 500
OFFER_BOTS_AFTER_MS = 15_000


@dataclass(eq=False, slots=True)
class _Ticket(Seeker):
    connection: Connection
    offered_bots: bool = False
    seating: bool = False


class MatchQueue(Protocol):
    """The `Matchmaker` itself on a single server, and `SharedQueue` in a cluster."""

    async def join(self, connection: Connection, preset: Preset, rating: float) -> None:
        """Returns once `queued` is sent. Raises Denied."""

    def remove(self, connection: Connection) -> None: ...


class Matchmaker:
    """A ticket lasts as long as its connection; clients queue again when they reconnect."""

    def __init__(
        self, services: Services, open_room: Callable[[factories.RoomSpec], Awaitable[str]]
    ) -> None:
        self.tickets: dict[Connection, _Ticket] = {}
        self.open_room = open_room
        self._clock = services.clock
        self._tasks = services.tasks
        self._timer: Timer | None = None

    async def join(self, connection: Connection, preset: Preset, rating: float) -> None:
        self.add(connection, preset, rating)

    def add(self, connection: Connection, preset: Preset, rating: float) -> None:
        now = self._clock.now_ms()
        self.tickets[connection] = _Ticket(
            connection.identity.player, preset, rating, now, connection
        )
        connection.send(OutgoingMessage(Queued(preset, offer_bots=False)))
        self._timer = self._timer or self._clock.call_later(ROUND_MS, self._round)

    def remove(self, connection: Connection) -> None:
        self.tickets.pop(connection, None)

    def stop(self) -> None:
        self.tickets.clear()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _round(self) -> None:
        now = self._clock.now_ms()
        for group in pair_up((each for each in self.tickets.values() if not each.seating), now):
            for ticket in group:
                ticket.seating = True
            self._tasks.spawn(self._seat(group))
        for ticket in self.tickets.values():
            waited_long = now - ticket.since >= OFFER_BOTS_AFTER_MS
            if waited_long and not ticket.offered_bots and not ticket.seating:
                ticket.offered_bots = True
                ticket.connection.send(OutgoingMessage(Queued(ticket.preset, offer_bots=True)))
        self._timer = self._clock.call_later(ROUND_MS, self._round) if self.tickets else None

    async def _seat(self, group: list[_Ticket]) -> None:
        names = {ticket.player: ticket.connection.identity.name for ticket in group}
        try:
            code = await self.open_room(factories.quick_match(group[0].preset, names))
        except Denied:  # the server is full or its store away: they wait on
            for ticket in group:
                ticket.seating = False
            return
        for ticket in group:
            if self.tickets.get(ticket.connection) is ticket:
                del self.tickets[ticket.connection]
                ticket.connection.redirect(code)
