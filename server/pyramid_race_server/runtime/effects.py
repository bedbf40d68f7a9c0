"""A room's side effects: finding deals, judging chosen ones, planning bots, being listed."""

from collections.abc import Callable
from functools import partial

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, DealOrder
from pyramid_race.protocol.answers import ListedRoom
from pyramid_race.protocol.updates import Verdict
from pyramid_race.rules import Rules
from pyramid_race_server.bots import BotGame, Plan
from pyramid_race_server.rooms import racing, views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.scripts import Scripts
from pyramid_race_server.services import Services
from pyramid_race_server.solving.solver import Cancel

ListRoom = Callable[[str, ListedRoom | None], None]
"""Puts the room of this code on the public list, or with None takes it off."""

Step = Callable[[Callable[[int], None]], None]
"""Makes a change to the room, which is given the time."""


class _Search:
    """At most one is under way, and it is dropped as soon as another is wanted."""

    __slots__ = ("_cancel", "_wanted")

    def __init__(self) -> None:
        self._wanted: object = None
        self._cancel: Cancel | None = None

    def needs(self, wanted: object) -> bool:
        """Whether a search for this must begin now."""
        if wanted == self._wanted:
            return False
        if self._cancel:
            self._cancel()
        self._wanted, self._cancel = wanted, None
        return wanted is not None

    def began(self, cancel: Cancel) -> None:
        self._cancel = cancel

    def ended(self) -> None:
        self._wanted = self._cancel = None


class RoomEffects:
    __slots__ = (
        "_counted",
        "_deal",
        "_list_room",
        "_on_verdict",
        "_planning",
        "_room",
        "_services",
        "_step",
        "_stopped",
        "_verdict",
    )

    def __init__(
        self,
        room: Room,
        services: Services,
        list_room: ListRoom,
        step: Step,
        on_verdict: Callable[[], None],
    ) -> None:
        self._room = room
        self._services = services
        self._list_room = list_room
        self._step = step
        self._on_verdict = on_verdict
        self._deal, self._verdict = _Search(), _Search()
        self._planning = self._stopped = False
        self._counted = 0

    def run(self) -> None:
        room, solver = self._room, self._services.solver
        if self._deal.needs(order := room.wanted_deal()) and order:
            self._deal.began(solver.find_deal(order, partial(self._found, order)))
        if self._verdict.needs(wanted := room.wanted_verdict()) and wanted:
            player = room.state.dealing.chosen_by or room.state.code
            self._verdict.began(solver.judge(*wanted, player, partial(self._judged, *wanted)))
        self._count_bots()
        if room.scripts.unplanned and not self._planning:
            self._plan_bot(room.scripts)
        self._list_room(room.state.code, views.listed(room))

    def stop(self) -> None:
        self._stopped = True
        self._deal.needs(None)
        self._verdict.needs(None)
        self._count_bots()
        self._list_room(self._room.state.code, None)

    def _count_bots(self) -> None:
        count = 0 if self._stopped else self._room.scripts.count
        self._services.bots.count += count - self._counted
        self._counted = count

    def _plan_bot(self, scripts: Scripts) -> None:
        room, race, seat = self._room, self._room.state.race, next(iter(scripts.unplanned))
        level = race and race.racers[seat].level
        assert race and level

        def wanted() -> bool:
            # A freeze that is noticed just as a plan arrives has the same bot planned again.
            return room.scripts is scripts and seat in scripts.unplanned and not self._stopped

        def planned(plan: Plan) -> None:
            self._planning = False
            self._step(lambda now: racing.plan(room, seat, plan, now) if wanted() else None)

        self._planning = True
        self._services.bots.plan(
            BotGame(level, race.runs[seat].game, race.deal_kind), wanted, planned
        )

    def _found(self, order: DealOrder, deal: Deal) -> None:
        self._deal.ended()
        self._room.found_deal = (order, deal)
        self._step(lambda now: None)

    def _judged(self, rules: Rules, deck: Deck, verdict: Verdict) -> None:
        self._verdict.ended()
        self._room.verdict = (rules, deck, verdict)
        self._step(lambda now: self._on_verdict())
