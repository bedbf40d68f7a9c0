"""Keeps this node's quick match tickets with whichever node runs the matchmaker."""

from contextlib import suppress
from dataclasses import dataclass

from pyramid_race.protocol.errors import Denied
from pyramid_race.rules import Preset
from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.links import Links
from pyramid_race_server.cluster.membership import out_of_reach
from pyramid_race_server.cluster.uplink import Relay
from pyramid_race_server.live.listener import Listener
from pyramid_race_server.live.matchmaker import Matchmaker

MATCHMAKER = "matchmaker"  # the name of its lease, which no room's code can be


@dataclass(slots=True)
class _Ticket:
    preset: Preset
    rating: float
    node: str = ""
    relay: Relay | None = None


class SharedQueue:
    """Two matchmakers at once do no harm, since a ticket is with only one of them."""

    def __init__(self, node: str, links: Links, matchmaker: Matchmaker) -> None:
        self._node = node
        self._holder = ""
        self._links = links
        self._matchmaker = matchmaker
        self._tickets: dict[Listener, _Ticket] = {}

    async def add(self, listener: Listener, preset: Preset, rating: float) -> None:
        """Returns once `queued` is sent. Raises Denied."""
        self.remove(listener)
        ticket = _Ticket(preset, rating)
        try:
            if (question := self._hand_in(listener, ticket)) and ticket.relay:
                await ticket.relay.link.call(question)
        except BaseException:
            self._withdraw(listener, ticket)
            raise
        self._tickets[listener] = ticket  # only now, or `follow` might match one who is refused

    def remove(self, listener: Listener) -> None:
        if ticket := self._tickets.pop(listener, None):
            self._withdraw(listener, ticket)

    def follow(self, holder: str) -> None:
        """Hands in anew every ticket that is not with this node."""
        self._holder = holder
        for listener, ticket in self._tickets.items():
            if ticket.node != holder or (ticket.relay and not ticket.relay.link.open):
                self._withdraw(listener, ticket)
                with suppress(Denied):
                    if (question := self._hand_in(listener, ticket)) and ticket.relay:
                        ticket.relay.link.send_call(question)

    def _hand_in(self, listener: Listener, ticket: _Ticket) -> wire.Queue | None:
        """Returns what must be asked of the holder, if that is another node."""
        if not self._holder:
            raise out_of_reach()
        question = None
        if self._holder == self._node:
            self._matchmaker.add(listener, ticket.preset, ticket.rating)
        else:
            relay = ticket.relay = self._links.to(self._holder).new_relay(listener, None)
            question = wire.Queue(relay.number, listener.caller, ticket.preset, ticket.rating)
        ticket.node = self._holder
        return question

    def _withdraw(self, listener: Listener, ticket: _Ticket) -> None:
        if ticket.relay:
            ticket.relay.drop()
        self._matchmaker.remove(listener)
        ticket.node, ticket.relay = "", None
