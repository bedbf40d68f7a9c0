"""The quick match queue."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from pyramid_race.protocol.answers import Queued
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.updates import Removed
from pyramid_race.rules import Preset
from pyramid_race_server.clock import Timer
from pyramid_race_server.matchmaking.pairing import Seeker, pair_up
from pyramid_race_server.rooms import factories
from pyramid_race_server.runtime.connection import Connection, OutgoingMessage
from pyramid_race_server.runtime.router import RoomRouter
from pyramid_race_server.services import Services

ROUND_MS = 500
OFFER_BOTS_AFTER_MS = 15_000


@dataclass(eq=False, slots=True)
class _Ticket(Seeker):
    connection: Connection
    sent: Queued | None = None


class MatchQueue(Protocol):
    """The `Matchmaker` itself on a single server, and `SharedQueue` in a cluster."""

    async def join(self, connection: Connection, preset: Preset, rating: float) -> None:
        """Returns once `queued` is sent. Raises Denied."""

    def remove(self, connection: Connection) -> None: ...


class Matchmaker:
    """A ticket lasts as long as its connection; clients queue again when they reconnect.

    A player has one ticket, which their newest connection takes.
    """

    def __init__(
        self,
        services: Services,
        router: RoomRouter,
        people_online: Callable[[], int] = lambda: 0,
    ) -> None:
        self.tickets: dict[Connection, _Ticket] = {}
        self.open_room: Callable[[factories.RoomSpec], Awaitable[str]] = router.open
        self.rated_game_of = router.rated_game_of
        self._seating: set[str] = set()  # players whose room is being opened
        self._by_player: dict[str, _Ticket] = {}
        self._people_online = people_online
        self._store = services.store
        self._clock = services.clock
        self._tasks = services.tasks
        self._timer: Timer | None = None

    async def join(self, connection: Connection, preset: Preset, rating: float) -> None:
        self.add(connection, preset, rating)

    def add(self, connection: Connection, preset: Preset, rating: float) -> None:
        now, player = self._clock.now_ms(), connection.identity.player
        if older := self._by_player.get(player):
            self.remove(older.connection)
            if older.connection is not connection:
                older.connection.send(_replaced())
        ticket = _Ticket(player, preset, rating, now, connection)
        self.tickets[connection] = self._by_player[player] = ticket
        self._send_news(ticket, now)
        self._timer = self._timer or self._clock.call_later(ROUND_MS, self._round)

    def remove(self, connection: Connection) -> None:
        if ticket := self.tickets.pop(connection, None):
            del self._by_player[ticket.player]

    def stop(self) -> None:
        self.tickets.clear()
        self._by_player.clear()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _round(self) -> None:
        now = self._clock.now_ms()
        for group in pair_up(self._waiting(), now):
            self._seating.update(ticket.player for ticket in group)
            self._tasks.spawn(self._seat(group))
        for ticket in self._waiting():
            self._send_news(ticket, now)
        self._timer = self._clock.call_later(ROUND_MS, self._round) if self.tickets else None

    def _waiting(self) -> list[_Ticket]:
        return [each for each in self.tickets.values() if each.player not in self._seating]

    def _send_news(self, ticket: _Ticket, now: int) -> None:
        here = max(self._people_online(), len(self.tickets)) - 1
        offered = ticket.sent is not None and ticket.sent.offer_bots
        offer = offered or not here or now - ticket.since >= OFFER_BOTS_AFTER_MS
        if (queued := Queued(ticket.preset, offer, here)) != ticket.sent:
            ticket.sent = queued
            ticket.connection.send(OutgoingMessage(queued))

    async def _seat(self, group: list[_Ticket]) -> None:
        names = {ticket.player: ticket.connection.identity.name for ticket in group}
        try:
            for player in names:
                # Another tab of theirs may have been matched just as this one queued.
                if game := await self.rated_game_of(player):
                    self._send_on(player, None if game.played_by else game.room)
                    return
            any_pair_counts = self._store.ratings.any_pair_counts
            rated = await self._store.call(any_pair_counts, list(names), self._clock.wall())
            unrated = None if rated else "met_too_often"
            code = await self.open_room(
                factories.quick_match(group[0].preset, names, unrated=unrated)
            )
            for player in names:
                self._send_on(player, code)
        except Denied:
            pass  # the server is full or its store away: they wait on
        finally:
            self._seating -= names.keys()

    def _send_on(self, player: str, code: str | None) -> None:
        """Ends the player's ticket, whichever tab has it by now. None is for one who is racing."""
        if ticket := self._by_player.get(player):
            self.remove(ticket.connection)
            if code:
                ticket.connection.redirect(code)
            else:
                ticket.connection.send(_replaced())


def _replaced() -> OutgoingMessage:
    return OutgoingMessage(Removed(code="", reason="replaced"))
