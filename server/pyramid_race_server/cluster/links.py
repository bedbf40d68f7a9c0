"""A node's links: at most one to each other node, and one from it."""

from collections.abc import Collection, Iterator
from itertools import count

from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import Bus
from pyramid_race_server.cluster.membership import Membership, out_of_reach
from pyramid_race_server.cluster.relay_client import RelayClient
from pyramid_race_server.cluster.relay_server import LocalNode, RelayServer, RemoteConnection


class Links:
    def __init__(self, membership: Membership, bus: Bus, local: LocalNode) -> None:
        self.breaks = 0
        self._membership = membership
        self._bus = bus
        self._local = local
        self._clients: dict[str, RelayClient] = {}
        self._servers: dict[str, RelayServer] = {}
        self._numbers = count()

    def to(self, peer: str) -> RelayClient:
        """Raises Denied while Redis is away."""
        if not self._bus.up:
            raise out_of_reach()
        self._forget_if_closed(self._clients.get(peer))
        if peer not in self._clients:
            self._clients[peer] = RelayClient(
                self._bus, self._membership.node, peer, next(self._numbers)
            )
        return self._clients[peer]

    def connections(self) -> Iterator[RemoteConnection]:
        for link in self._servers.values():
            yield from link.connections.values()

    def receive(self, batch: wire.Up | wire.Down) -> None:
        if isinstance(batch, wire.Up):
            if (server := self._server_for(batch)) and server.open:
                server.receive(batch, batch.items)
        elif (
            (client := self._clients.get(batch.node))
            and client.open
            and client.number == batch.link
        ):
            client.receive(batch, batch.items)

    def beat(self, roster: Collection[str]) -> None:
        beats_in_lease = round(self._membership.lease / self._membership.beat)
        for link in self._all():
            # A link opened just before its node's lease ran out must not wait a whole one more.
            limit = beats_in_lease if link.peer in roster else 2
            if self._bus.beats - link.heard_at_beat >= limit:
                link.fail("silence")
            if link.open:
                link.beat()
            self._forget_if_closed(link)

    def end_with(self, peers: Collection[str]) -> None:
        """Their connections here enter their rooms anew, which is what takes those rooms over."""
        for link in self._all():
            if link.peer in peers:
                link.fail("its node is gone")

    def close(self, *, broken: bool) -> None:
        for link in self._all():
            link.broken |= broken and link.open
            link.close()

    def _all(self) -> list[RelayClient | RelayServer]:
        return [*self._clients.values(), *self._servers.values()]

    def _server_for(self, batch: wire.Up) -> RelayServer | None:
        """One made for a batch that is not its link's first closes, and tells the sender so."""
        known = self._servers.get(batch.node)
        if known and known.number >= batch.link:
            return known if known.number == batch.link else None
        if known:
            known.close()
            self._forget_if_closed(known)
        if batch.last and batch.number:
            return None
        link = RelayServer(self._bus, self._membership.node, batch.node, batch.link, self._local)
        self._servers[batch.node] = link
        return link

    def _forget_if_closed(self, link: RelayClient | RelayServer | None) -> None:
        if link and not link.open:
            self.breaks += link.broken
            del (self._clients if isinstance(link, RelayClient) else self._servers)[link.peer]
