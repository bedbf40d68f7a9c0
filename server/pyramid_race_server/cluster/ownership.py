"""A node runs only the rooms whose lease it holds, and takes over those of dead nodes."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from time import monotonic
from zlib import crc32

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.cluster.leases import Leases, Wish
from pyramid_race_server.cluster.membership import Membership, out_of_reach
from pyramid_race_server.runtime.manager import LOADED_AT_ONCE, RoomManager
from pyramid_race_server.runtime.ownership import Ownership
from pyramid_race_server.runtime.runner import RoomRunner
from pyramid_race_server.store.async_store import AsyncStore
from pyramid_race_server.store.entries import Append

log = logging.getLogger(__name__)

LEASES_PER_SWEEP = 6
CONFIRMED_AT_ONCE = 100  # their rows are locked meanwhile


class Elsewhere(Denied):
    """Another node runs the room."""

    def __init__(self, node: str) -> None:
        super().__init__(Code.UNAVAILABLE, "the room has just moved", retry_ms=100)
        self.node = node


class RoomOwnership(Ownership):
    """Leases only keep nodes from fighting over a room. What makes it safe is the store's epoch.

    So rooms run on, and new ones open, while Redis is away.
    """

    def __init__(
        self,
        membership: Membership,
        manager: RoomManager,
        store: AsyncStore,
        is_fit: Callable[[], bool],
    ) -> None:
        self.leases = Leases(membership, self._uses_lease, is_fit)
        self.takeovers = 0
        self._node = membership.node
        self._membership = membership
        self._manager = manager
        self._rooms = manager.rooms
        self._store = store
        self._acquiring: Counter[str] = Counter()
        self._lapses_mended = 0

    async def verify(self, code: str) -> None:
        if self.leases.lapses != self._lapses_mended or not self.leases.current:
            await self._confirm([code])  # a snapshot writes nothing, so no commit would tell

    @asynccontextmanager
    async def creating(self, code: str) -> AsyncIterator[bool]:
        with self._acquire([code]):
            holder = ""
            with suppress(Denied):  # the lease is taken when Redis is back
                holder = (await self.leases.ask("own", [code]))[code]
            yield holder in ("", self._node)

    @asynccontextmanager
    async def loading(
        self, codes: list[str], no_space: Denied | None
    ) -> AsyncIterator[dict[str, Denied]]:
        """The reason is `Elsewhere` for another node's room."""
        if no_space:  # another node may yet take it, so it is worth a retry
            no_space = Denied(no_space.code, no_space.message, no_space.retry_ms or 1000)
        with self._acquire(codes):
            wish: Wish = "look" if no_space or self._manager.draining else "take_over"
            refusals: dict[str, Denied] = {}
            for code, holder in (await self.leases.ask(wish, codes)).items():
                if holder not in ("", self._node):
                    refusals[code] = Elsewhere(holder)
                elif wish == "look" or not holder:
                    refusals[code] = no_space or out_of_reach(250)
            yield refusals
        loaded = (self._rooms.get(code) for code in codes if code not in refusals)
        self.takeovers += sum(bool(runner and runner.room.state.members) for runner in loaded)

    def release(self, code: str) -> None:
        self.leases.release([code])

    async def hand_over(self) -> None:
        """Gives up every room, for other nodes to take."""
        with suppress(Denied):  # without Redis, they are taken over as a dead node's are
            await self.leases.leave(self._rooms)
        for runner in list(self._rooms.values()):
            runner.disown()

    async def run(self) -> None:
        """Mends lapses, and sweeps when the roster changes and now and then besides."""
        membership, leases = self._membership, self.leases
        swept_for: list[str] = []
        swept_at, turn = monotonic(), 0
        while not self._manager.draining:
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
        if self._node not in roster or not self._manager.ready:
            raise out_of_reach()
        share = (roster.index(self._node) + turn) % len(roster)
        live = await self._store.call(self._store.journal.live_rooms)
        codes = [code for code in live if crc32(code.encode()) % len(roster) == share]
        for start in range(0, len(codes), LOADED_AT_ONCE):
            await self._take_over(codes[start : start + LOADED_AT_ONCE])

    async def _take_over(self, codes: list[str]) -> None:
        holders = await self.leases.ask("look", (code for code in codes if code not in self._rooms))
        orphans = [
            code
            for code, holder in holders.items()
            if holder in ("", self._node) and not self._uses_lease(code)
        ]
        if not orphans:
            return
        refusals = await self._manager.wake(orphans, needs_space=False)
        log.info("swept", extra={"rooms": len(orphans) - len(refusals)})
        for denied in refusals.values():
            if denied.retry_ms is not None and not isinstance(denied, Elsewhere):
                raise denied

    async def _reclaim(self) -> None:
        """After a lapse: keeps what nobody else has taken, and lets go of the rest."""
        lapses, rooms = self.leases.lapses, dict(self._rooms)
        holders = await self.leases.ask("own", rooms)
        self.leases.release(code for code in rooms if code not in self._rooms)
        for code, holder in holders.items():
            if holder not in ("", self._node):
                self._lose(rooms[code])
        if self._node in self.leases.nodes:
            codes = list(self._rooms)
            for start in range(0, len(codes), CONFIRMED_AT_ONCE):
                await self._confirm(codes[start : start + CONFIRMED_AT_ONCE])
            self._lapses_mended = lapses

    async def _confirm(self, codes: list[str]) -> None:
        """Asks the store whether these rooms are still this node's, by appending nothing."""
        runners = filter(None, map(self._rooms.get, codes))
        rooms = {runner.code: runner for runner in runners if runner.journal.in_store}
        if rooms:
            nothing = [Append(code, each.journal.epoch, 1, []) for code, each in rooms.items()]
            receipt = await self._store.call(self._store.journal.commit, nothing)
            for code in receipt.stale:
                self._lose(rooms[code])

    def _lose(self, runner: RoomRunner) -> None:
        if runner.life in ("running", "held"):
            log.warning("room lost to another node", extra={"room": runner.code})
            runner.disown()

    @contextmanager
    def _acquire(self, codes: list[str]) -> Iterator[None]:
        """Leases taken inside are given back afterwards, unless their rooms are running."""
        self._acquiring.update(codes)
        try:
            yield
        finally:
            self._acquiring -= Counter(codes)
            self.leases.release(code for code in codes if code not in self._rooms)

    def _uses_lease(self, code: str) -> bool:
        return code in self._rooms or code in self._acquiring or code in self._manager.loading
