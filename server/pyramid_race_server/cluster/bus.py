"""Frames between nodes, over Redis pub/sub. Any of them may be lost."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from msgspec import DecodeError

from pyramid_race_server.cluster import wire
from pyramid_race_server.cluster.membership import REDIS_TROUBLE, Membership, cause_of

log = logging.getLogger(__name__)

EVERYONE = "all"


class Bus:
    """Each node reads a channel of its own, and one for all. `up` is true while it does.

    `beats` counts its own beats that came back. Another node's silence is measured in these, so
    that Redis's silence, or a pause of this node, is not blamed on it.
    """

    def __init__(
        self,
        membership: Membership,
        receive: Callable[[wire.Frame], None],
        on_down: Callable[[], None],
    ) -> None:
        self.up = False
        self.beats = 0
        self._membership = membership
        self._receive = receive
        self._on_down = on_down
        self._reading = membership.own_connection()
        self._writing = membership.own_connection()
        self._posted: list[tuple[str, Callable[[], bytes]]] = []
        self._due = asyncio.Event()
        self._idle = asyncio.Event()

    def post(self, node: str, pack: Callable[[], bytes]) -> None:
        """`pack` is called when the frame's turn comes, so that it can gather until then."""
        if self.up:
            self._posted.append((node, pack))
            self._idle.clear()
            self._due.set()

    def beat(self) -> None:
        """An empty frame to itself shows that the subscription is alive."""
        self.post(self._membership.node, bytes)

    async def flush(self) -> None:
        if self.up:
            await self._idle.wait()

    async def connect(self) -> None:
        """Raises what Redis does."""
        membership = self._membership
        async with asyncio.timeout(membership.patience):
            await self._writing.connect()  # type: ignore[no-untyped-call]
            await self._writing.send_command("PUBLISH", membership.key(membership.node), b"")
            await self._writing.read_response()  # a Redis that forbids it is found out here
            for name in (membership.node, EVERYONE):
                await self._reading.send_command("SUBSCRIBE", membership.key(name))
            await self._reading.read_response()
            await self._reading.read_response()
        self.up = True
        self._idle.set()

    async def disconnect(self) -> None:
        self.up = False
        self._posted.clear()
        self._idle.set()
        for connection in (self._reading, self._writing):
            with suppress(*REDIS_TROUBLE):
                await connection.disconnect(nowait=True)

    async def run(self) -> None:
        """Call it once connected. It connects again by itself."""
        while True:
            try:
                async with asyncio.TaskGroup() as both:
                    both.create_task(self._read())
                    both.create_task(self._write())
            except* REDIS_TROUBLE as errors:
                log.warning("pub/sub away", extra={"why": cause_of(errors.exceptions[0])})
            self.up = False
            self._on_down()
            while not self.up:
                await self.disconnect()
                try:
                    await self.connect()
                except REDIS_TROUBLE:
                    await asyncio.sleep(self._membership.beat)
            log.warning("pub/sub back")

    async def _read(self) -> None:
        loop, patience = asyncio.get_running_loop(), self._membership.patience
        async with asyncio.timeout(patience) as silence:
            while True:
                data = (await self._reading.read_response())[-1]
                if not data:
                    self.beats += 1
                    if not silence.expired():
                        silence.reschedule(loop.time() + patience)
                    continue
                try:
                    self._receive(wire.decode_frame(data))
                except DecodeError:
                    log.warning("unreadable frame")  # its link notices the gap
                except Exception:
                    log.exception("frame failed")

    async def _write(self) -> None:
        """Redis's own silence ends the reader, and this with it."""
        connection, key = self._writing, self._membership.key
        while True:
            await self._due.wait()
            self._due.clear()
            posted, self._posted = self._posted, []
            commands = [("PUBLISH", key(node), pack()) for node, pack in posted]
            await connection.send_packed_command(connection.pack_commands(commands))
            for _ in commands:
                await connection.read_response()
            if not self._posted:
                self._idle.set()
