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
from pyramid_race_server.solving.worker import Cancel, Requester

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
        "_bot",
        "_counted",
        "_deal",
        "_list_room",
        "_on_verdict",
        "_room",
        "_services",
        "_step",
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
        self._deal, self._verdict, self._bot = _Search(), _Search(), _Search()
        self._counted = 0

    def run(self, requester: Requester, *, attended: bool) -> None:
        """A room that is not `attended` waits for its people with no search under way."""
        room, solver = self._room, self._services.solver
        soon = attended or room.starting or room.expects_someone_until is not None
        order = room.wanted_deal() if soon else None
        if self._deal.needs(order) and order:
            self._deal.began(solver.find_deal(order, requester, partial(self._found, order)))
        wanted = room.wanted_verdict() if attended else None
        if self._verdict.needs(wanted) and wanted:
            self._verdict.began(solver.judge(*wanted, requester, partial(self._judged, *wanted)))
        seat = next(iter(room.scripts.unplanned), None)
        if self._bot.needs(None if seat is None else (room.scripts, seat)) and seat is not None:
            self._bot.began(self._plan_bot(room.scripts, seat, requester))
        self._count_bots(len(room.scripts.bots))
        self._list_room(room.state.code, views.listed(room))

    def stop(self) -> None:
        for search in (self._deal, self._verdict, self._bot):
            search.needs(None)
        self._count_bots(0)
        self._list_room(self._room.state.code, None)

    def _count_bots(self, count: int) -> None:
        self._services.bots.count += count - self._counted
        self._counted = count

    def _plan_bot(self, scripts: Scripts, seat: int, requester: Requester) -> Cancel:
        room, race = self._room, self._room.state.race
        level = race and race.racers[seat].level
        assert race and level

        def take(plan: Plan, now: int) -> None:
            if room.scripts is scripts:  # a freeze that is noticed just now may end the race
                racing.plan(room, seat, plan, now)

        bot = BotGame(level, race.runs[seat].game, race.deal_kind)
        return self._services.bots.plan(
            bot, requester, lambda plan: self._step(partial(take, plan))
        )

    def _found(self, order: DealOrder, deal: Deal) -> None:
        self._deal.ended()
        self._room.found_deal = (order, deal)
        self._step(lambda now: None)

    def _judged(self, rules: Rules, deck: Deck, verdict: Verdict) -> None:
        self._verdict.ended()
        self._room.verdict = (rules, deck, verdict)
        self._step(lambda now: self._on_verdict())
