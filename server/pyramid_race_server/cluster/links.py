"""A node's links: at most one to each other node, and one from it."""

from collections.abc import Collection, Iterator
from itertools import count
from time import monotonic

from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import Bus
from pyramid_race_server.cluster.downlink import Downlink, Host, StandIn
from pyramid_race_server.cluster.membership import Membership, out_of_reach
from pyramid_race_server.cluster.uplink import Uplink


class Links:
    def __init__(self, membership: Membership, bus: Bus, host: Host) -> None:
        self.breaks = 0
        self._membership = membership
        self._bus = bus
        self._host = host
        self._up: dict[str, Uplink] = {}
        self._down: dict[str, Downlink] = {}
        self._numbers = count()

    def to(self, peer: str) -> Uplink:
        """Raises Denied while Redis is away."""
        if not self._bus.up:
            raise out_of_reach()
        self._forget_if_closed(self._up.get(peer))
        if peer not in self._up:
            self._up[peer] = Uplink(self._bus, self._membership.node, peer, next(self._numbers))
        return self._up[peer]

    def stand_ins(self) -> Iterator[StandIn]:
        for link in self._down.values():
            yield from link.stand_ins.values()

    def receive(self, batch: wire.Up | wire.Down) -> None:
        if isinstance(batch, wire.Up):
            if (downlink := self._downlink_for(batch)) and downlink.open:
                downlink.receive(batch, batch.items)
        elif (uplink := self._up.get(batch.node)) and uplink.open and uplink.number == batch.link:
            uplink.receive(batch, batch.items)

    def beat(self, roster: Collection[str]) -> None:
        membership, now = self._membership, monotonic()
        for link in self._all():
            # A link opened just before its node's lease ran out must not wait a whole one more.
            limit = membership.lease if link.peer in roster else 2 * membership.beat
            if now - link.heard_at > limit:
                link.fail("silence")
            if link.open:
                link.beat()
            self._forget_if_closed(link)

    def close(self, *, broken: bool) -> None:
        for link in self._all():
            link.broken |= broken and link.open
            link.close()

    def _all(self) -> list[Uplink | Downlink]:
        return [*self._up.values(), *self._down.values()]

    def _downlink_for(self, batch: wire.Up) -> Downlink | None:
        """One made for a batch that is not its link's first closes, and tells the sender so."""
        known = self._down.get(batch.node)
        if known and known.number >= batch.link:
            return known if known.number == batch.link else None
        if known:
            known.close()
            self._forget_if_closed(known)
        if batch.last and batch.number:
            return None
        link = Downlink(self._bus, self._membership.node, batch.node, batch.link, self._host)
        self._down[batch.node] = link
        return link

    def _forget_if_closed(self, link: Uplink | Downlink | None) -> None:
        if link and not link.open:
            self.breaks += link.broken
            del (self._up if isinstance(link, Uplink) else self._down)[link.peer]
