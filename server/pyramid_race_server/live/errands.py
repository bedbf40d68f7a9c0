"""What a room has others do for it: find deals, judge chosen ones, run bots, and list it."""

from collections.abc import Callable
from functools import partial

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal
from pyramid_race.protocol.options import Level
from pyramid_race.protocol.updates import Verdict
from pyramid_race.rules import Rules
from pyramid_race_server.live.surroundings import Surroundings
from pyramid_race_server.rooms import views
from pyramid_race_server.rooms.room import Room


class Errands:
    """A room has at most one search of each kind under way, however often its options change."""

    def __init__(self, room: Room, around: Surroundings, done: Callable[[], None]) -> None:
        self._room = room
        self._around = around
        self._done = done
        self._finding = self._judging = False
        self._bots: dict[str, Level] = {}

    def run(self) -> None:
        room, around = self._room, self._around
        if not self._finding and (rules := room.wanted_deal()):
            self._finding = True
            around.solver.find_deal(rules, partial(self._found, rules))
        if not self._judging and (wanted := room.wanted_verdict()):
            self._judging = True
            around.solver.judge(*wanted, partial(self._judged, *wanted))
        bots = {member.player: member.level for member in room.state.seated() if member.level}
        if bots != self._bots:
            self._bots = bots
            around.bots.keep(room.state.code, bots)
        around.listings.update(room.state.code, views.listed(room))

    def stop(self) -> None:
        self._around.bots.keep(self._room.state.code, {})
        self._around.listings.update(self._room.state.code, None)

    def _found(self, rules: Rules, deal: Deal) -> None:
        self._finding, self._room.found_deal = False, (rules, deal)
        self._done()

    def _judged(self, rules: Rules, deck: Deck, verdict: Verdict) -> None:
        self._judging, self._room.verdict = False, (rules, deck, verdict)
        self._done()
