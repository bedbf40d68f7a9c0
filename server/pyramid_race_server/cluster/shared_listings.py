"""Tells the other nodes of this one's public rooms, and lists theirs."""

from collections.abc import Collection
from heapq import nsmallest
from time import monotonic

from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.bus import EVERYONE, Bus
from pyramid_race_server.cluster.membership import Membership
from pyramid_race_server.matchmaking.listings import GAP_MS, LONGEST, Listings, listing_order


class SharedListings:
    """A list is sent on a change, and again every lease in case it was lost."""

    def __init__(self, membership: Membership, bus: Bus, listings: Listings) -> None:
        self._membership = membership
        self._bus = bus
        self._listings = listings
        self._roster: Collection[str] = ()
        self._listed: set[str] = set()
        self._changed = False
        self._sent_at = 0.0
        listings.on_own_change = self._note_change

    def receive(self, listed: wire.Listed) -> None:
        if listed.node != self._membership.node:
            self._listed.add(listed.node)
            self._listings.replace(listed.node, listed.rooms)

    def beat(self, roster: Collection[str]) -> None:
        for node in self._listed.difference(roster):
            self._listed.remove(node)
            self._listings.replace(node, [])
        self._changed |= roster != self._roster
        self._roster = roster
        if monotonic() - self._sent_at >= (
            GAP_MS / 1000 if self._changed else self._membership.lease
        ):
            self._changed, self._sent_at = False, monotonic()
            self._bus.post(EVERYONE, self._pack)

    def _note_change(self) -> None:
        self._changed = True

    def _pack(self) -> bytes:
        rooms = nsmallest(LONGEST, self._listings.own.values(), key=listing_order)
        return wire.encode(wire.Listed(self._membership.node, rooms))
