"""Keeps this node's quick match tickets with whichever node runs the matchmaker."""

from contextlib import suppress
from dataclasses import dataclass

from pyramid_race.protocol.errors import Denied
from pyramid_race.rules import Preset
from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.links import Links
from pyramid_race_server.cluster.membership import out_of_reach
from pyramid_race_server.cluster.relay_client import Relay
from pyramid_race_server.matchmaking.matchmaker import Matchmaker
from pyramid_race_server.runtime.connection import Connection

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
        self._tickets: dict[Connection, _Ticket] = {}

    async def join(self, connection: Connection, preset: Preset, rating: float) -> None:
        self.remove(connection)
        ticket = _Ticket(preset, rating)
        try:
            if (question := self._hand_in(connection, ticket)) and ticket.relay:
                await ticket.relay.link.call(question)
        except BaseException:
            self._withdraw(connection, ticket)
            raise
        self._tickets[connection] = ticket  # only now, or `follow` might match one who is refused

    def remove(self, connection: Connection) -> None:
        if ticket := self._tickets.pop(connection, None):
            self._withdraw(connection, ticket)

    def follow(self, holder: str) -> None:
        """Hands in anew every ticket that is not with this node."""
        self._holder = holder
        for connection, ticket in self._tickets.items():
            if ticket.node != holder or (ticket.relay and not ticket.relay.link.open):
                self._withdraw(connection, ticket)
                with suppress(Denied):
                    if (question := self._hand_in(connection, ticket)) and ticket.relay:
                        ticket.relay.link.send_call(question)

    def _hand_in(self, connection: Connection, ticket: _Ticket) -> wire.Queue | None:
        """Returns what must be asked of the holder, if that is another node."""
        if not self._holder:
            raise out_of_reach()
        question = None
        if self._holder == self._node:
            self._matchmaker.add(connection, ticket.preset, ticket.rating)
        else:
            relay = ticket.relay = self._links.to(self._holder).new_relay(connection, None)
            question = wire.Queue(relay.number, connection.identity, ticket.preset, ticket.rating)
        ticket.node = self._holder
        return question

    def _withdraw(self, connection: Connection, ticket: _Ticket) -> None:
        if ticket.relay:
            ticket.relay.drop()
        self._matchmaker.remove(connection)
        ticket.node, ticket.relay = "", None
