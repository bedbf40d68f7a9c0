"""A directory that runs only the rooms whose lease it holds, and takes over those of the dead."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from random import Random
from time import monotonic
from zlib import crc32

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.cluster.leases import Leases
from pyramid_race_server.cluster.membership import Membership, out_of_reach
from pyramid_race_server.live.directory import LOADED_AT_ONCE, Directory
from pyramid_race_server.live.live_room import LiveRoom
from pyramid_race_server.live.surroundings import Surroundings
from pyramid_race_server.rooms.openings import Opening
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.storage import Storage
from pyramid_race_server.store.entries import Append
from pyramid_race_server.tasks import Tasks

log = logging.getLogger(__name__)

LEASES_PER_SWEEP = 6
CONFIRMED_AT_ONCE = 100  # their rows are locked meanwhile


class Elsewhere(Denied):
    """Another node runs the room."""

    def __init__(self, node: str) -> None:
        super().__init__(Code.UNAVAILABLE, "the room has just moved", retry_ms=100)
        self.node = node


class Custody(Directory):
    """Leases only keep nodes from fighting over a room. What makes it safe is the store's epoch.

    So rooms run on, and new ones open, while Redis is away.
    """

    def __init__(
        self,
        membership: Membership,
        around: Surroundings,
        storage: Storage,
        random: Random,
        tasks: Tasks,
    ) -> None:
        super().__init__(around, storage, random, tasks)
        self.node = membership.node
        self.leases = Leases(membership, self._uses_lease, self._is_fit)
        self.takeovers = 0
        self._membership = membership
        self._epochs: dict[str, int] = {}  # of the rooms that are in the store
        self._acquiring: Counter[str] = Counter()
        self._lapses_mended = 0

    async def drain(self) -> None:
        """Hands the rooms over with their clocks stopped."""
        await super().drain()
        with suppress(Denied):  # without Redis, they are taken over as a dead node's are
            await self.leases.leave(self.rooms)
        for room in list(self.rooms.values()):
            room.disown()

    async def find(self, code: str, *, awake: bool = True) -> LiveRoom:
        """Raises Elsewhere for another node's room."""
        if self.leases.lapses != self._lapses_mended or not self.leases.current:
            await self._confirm([code])  # a snapshot writes nothing, so no commit would tell
        return await super().find(code, awake=awake)

    async def keep_custody(self) -> None:
        """Mends lapses, and sweeps when the roster changes and now and then besides."""
        membership, leases = self._membership, self.leases
        swept_for: list[str] = []
        swept_at, turn = monotonic(), 0
        while not self.draining:
            with suppress(Denied):
                if leases.lapses != self._lapses_mended:
                    await self._reclaim()
                elif (roster := leases.nodes) != swept_for:
                    await self.sweep()
                    swept_for, swept_at = roster, monotonic()
                elif monotonic() - swept_at > LEASES_PER_SWEEP * membership.lease:
                    swept_at, turn = monotonic(), turn + 1
                    await self.sweep(turn)
            await asyncio.sleep(membership.beat)

    async def sweep(self, turn: int = 0) -> None:
        """Takes over this node's share of the live rooms that nobody runs. Raises Denied.

        Shares go round with `turn`, in case some node cannot take its own.
        """
        roster = self.leases.nodes
        if self.node not in roster or not self._can_run_rooms:
            raise out_of_reach()
        share = (roster.index(self.node) + turn) % len(roster)
        live = await self._storage.call(self._storage.store.journal.live_rooms)
        codes = [code for code in live if crc32(code.encode()) % len(roster) == share]
        for start in range(0, len(codes), LOADED_AT_ONCE):
            await self._take_over(codes[start : start + LOADED_AT_ONCE])

    async def _take_over(self, codes: list[str]) -> None:
        holders = await self.leases.ask("look", (code for code in codes if code not in self.rooms))
        orphans = [
            code
            for code, holder in holders.items()
            if holder in ("", self.node) and not self._uses_lease(code)
        ]
        if not orphans:
            return
        refusals = await self._wake(orphans, needs_space=False)
        log.info("swept", extra={"rooms": len(orphans) - len(refusals)})
        for denied in refusals.values():
            if denied.retry_ms is not None and not isinstance(denied, Elsewhere):
                raise denied

    async def _reclaim(self) -> None:
        """After a lapse: keeps what nobody else has taken, and lets go of the rest."""
        lapses, rooms = self.leases.lapses, dict(self.rooms)
        holders = await self.leases.ask("own", rooms)
        self.leases.release(code for code in rooms if code not in self.rooms)
        for code, holder in holders.items():
            if holder not in ("", self.node):
                self._lose(rooms[code])
        if self.node in self.leases.nodes:
            codes = list(self.rooms)
            for start in range(0, len(codes), CONFIRMED_AT_ONCE):
                await self._confirm(codes[start : start + CONFIRMED_AT_ONCE])
            self._lapses_mended = lapses

    async def _confirm(self, codes: list[str]) -> None:
        """Asks the store whether these rooms are still this node's, by appending nothing."""
        rooms = {code: self.rooms[code] for code in codes if code in self._epochs}
        if rooms:
            nothing = [Append(code, self._epochs[code], 1, []) for code in rooms]
            receipt = await self._storage.call(self._storage.store.journal.commit, nothing)
            for code in receipt.stale:
                self._lose(rooms[code])

    def _lose(self, room: LiveRoom) -> None:
        if room.life in ("running", "held"):
            log.warning("room lost to another node", extra={"room": room.code})
            room.disown()

    async def _fetch(self, codes: list[str], needs_space: bool) -> dict[str, Denied]:
        no_space = None
        if needs_space or self.draining:
            try:
                self._check_space(None)
            except Denied as denied:  # another node may yet take it, so it is worth a retry
                no_space = Denied(denied.code, denied.message, denied.retry_ms or 1000)
        with self._acquire(codes):
            holders = await self.leases.ask("look" if no_space else "take_over", codes)
            own = [code for code in codes if holders[code] == self.node and not no_space]
            refusals = await super()._fetch(own, needs_space=False) if own else {}
        for code in set(codes).difference(own):
            holder = holders[code]
            free = holder in ("", self.node)
            refusals[code] = (no_space or out_of_reach(250)) if free else Elsewhere(holder)
        return refusals

    async def _create(self, opening: Opening, code: str) -> bool:
        with self._acquire([code]):
            with suppress(Denied):  # the lease is taken when Redis is back
                if (await self.leases.ask("own", [code]))[code] not in ("", self.node):
                    return False
            return code not in self.rooms and await super()._create(opening, code)

    def _admit(self, room: Room, epoch: int, next_event: int) -> LiveRoom:
        self.takeovers += bool(next_event and room.state.members)
        live = super()._admit(room, epoch, next_event)
        if next_event:
            self._epochs[live.code] = epoch
        else:
            live.when_stored(partial(self._epochs.__setitem__, live.code, epoch))
        return live

    def _gone(self, code: str) -> None:
        self._epochs.pop(code, None)
        super()._gone(code)
        self.leases.release([code])

    @contextmanager
    def _acquire(self, codes: list[str]) -> Iterator[None]:
        """Leases taken inside are given back afterwards, unless their rooms are running."""
        self._acquiring.update(codes)
        try:
            yield
        finally:
            self._acquiring -= Counter(codes)
            self.leases.release(code for code in codes if code not in self.rooms)

    def _uses_lease(self, code: str) -> bool:
        return code in self.rooms or code in self._acquiring or code in self._loading

    def _is_fit(self) -> bool:
        """A node that cannot store lets its leases run out, for another that can."""
        return not self._around.journal.stalled
