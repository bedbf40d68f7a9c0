"""A room's side effects: finding deals, judging chosen ones, running bots, being listed."""

from collections.abc import Callable
from functools import partial

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, DealOrder
from pyramid_race.protocol.answers import ListedRoom
from pyramid_race.protocol.options import Level
from pyramid_race.protocol.updates import Verdict
from pyramid_race.rules import Rules
from pyramid_race_server.rooms import views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.services import Services

ListRoom = Callable[[str, ListedRoom | None], None]
"""Puts the room of this code on the public list, or with None takes it off."""


class RoomEffects:
    """A room has at most one search of each kind under way, however often its options change."""

    def __init__(
        self, room: Room, services: Services, list_room: ListRoom, done: Callable[[], None]
    ) -> None:
        self._room = room
        self._services = services
        self._list_room = list_room
        self._done = done
        self._finding = self._judging = False
        self._bots: dict[str, Level] = {}

    def run(self) -> None:
        room, services = self._room, self._services
        if not self._finding and (rules := room.wanted_deal()):
            self._finding = True
            services.solver.find_deal(DealOrder(rules), partial(self._found, rules))
        if not self._judging and (wanted := room.wanted_verdict()):
            self._judging = True
            services.solver.judge(*wanted, room.state.host or "", partial(self._judged, *wanted))
        bots = {member.player: member.level for member in room.state.seated() if member.level}
        if bots != self._bots:
            self._bots = bots
            services.bots.keep(room.state.code, bots)
        self._list_room(room.state.code, views.listed(room))

    def stop(self) -> None:
        self._services.bots.keep(self._room.state.code, {})
        self._list_room(self._room.state.code, None)

    def _found(self, rules: Rules, deal: Deal) -> None:
        self._finding, self._room.found_deal = False, (rules, deal)
        self._done()

    def _judged(self, rules: Rules, deck: Deck, verdict: Verdict) -> None:
        self._judging, self._room.verdict = False, (rules, deck, verdict)
        self._done()
