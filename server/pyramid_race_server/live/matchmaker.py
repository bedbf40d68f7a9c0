"""The quick match queue."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pyramid_race.protocol.answers import Queued
from pyramid_race.protocol.errors import Denied
from pyramid_race.rules import Preset
from pyramid_race_server.clock import Clock, Timer
from pyramid_race_server.live.listener import Listener, Parcel
from pyramid_race_server.live.pairing import Seeker, pair_up
from pyramid_race_server.rooms import openings
from pyramid_race_server.tasks import Tasks

ROUND_MS = 500
OFFER_BOTS_AFTER_MS = 15_000


@dataclass(eq=False, slots=True)
class _Ticket(Seeker):
    listener: Listener
    offered_bots: bool = False
    seating: bool = False


class Matchmaker:
    """A ticket lasts as long as its connection; clients queue again when they reconnect."""

    def __init__(
        self, clock: Clock, open_room: Callable[[openings.Opening], Awaitable[str]], tasks: Tasks
    ) -> None:
        self.tickets: dict[Listener, _Ticket] = {}
        self._clock = clock
        self._open_room = open_room
        self._tasks = tasks
        self._timer: Timer | None = None

    def add(self, listener: Listener, preset: Preset, rating: float) -> None:
        now = self._clock.now_ms()
        self.tickets[listener] = _Ticket(listener.caller.player, preset, rating, now, listener)
        listener.send(Parcel(Queued(preset, offer_bots=False)))
        self._timer = self._timer or self._clock.call_later(ROUND_MS, self._round)

    def remove(self, listener: Listener) -> None:
        self.tickets.pop(listener, None)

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
                ticket.listener.send(Parcel(Queued(ticket.preset, offer_bots=True)))
        self._timer = self._clock.call_later(ROUND_MS, self._round) if self.tickets else None

    async def _seat(self, group: list[_Ticket]) -> None:
        names = {ticket.player: ticket.listener.caller.name for ticket in group}
        try:
            code = await self._open_room(openings.quick_match(group[0].preset, names))
        except Denied:  # the server is full or its store away: they wait on
            for ticket in group:
                ticket.seating = False
            return
        for ticket in group:
            if self.tickets.get(ticket.listener) is ticket:
                del self.tickets[ticket.listener]
                ticket.listener.redirect(code)
