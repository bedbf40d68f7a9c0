"""The server's own bots. Each is an ordinary client, on a socket pair that needs no token."""

import asyncio
import socket
from collections.abc import Awaitable, Callable

from pyramid_race.protocol.options import Level
from pyramid_race_server.tasks import Tasks

Launcher = Callable[[socket.socket, str, Level], Awaitable[None]]
"""Plays at this level in the room of this code, over this socket, until it is cancelled."""


class Bots:
    def __init__(
        self,
        launcher: Launcher | None,
        accept: Callable[[str], asyncio.Protocol],
        most: int,
        tasks: Tasks,
    ) -> None:
        self.count = 0
        self._launcher = launcher
        self._accept = accept
        self._most = most if launcher else 0
        self._tasks = tasks
        self._by_room: dict[str, dict[str, asyncio.Task[None]]] = {}

    def has_space(self, count: int) -> bool:
        return self.count + count <= self._most

    def keep(self, code: str, bots: dict[str, Level]) -> None:
        running = self._by_room.pop(code, {})
        self.count += len(bots) - len(running)
        for player in running.keys() - bots.keys():
            running.pop(player).cancel()
        for player in bots.keys() - running.keys():
            running[player] = self._tasks.spawn(self._run(code, player, bots[player]))
        if running:
            self._by_room[code] = running

    async def _run(self, code: str, player: str, level: Level) -> None:
        assert self._launcher
        loop = asyncio.get_running_loop()
        ours, theirs = socket.socketpair()
        with theirs:
            await loop.connect_accepted_socket(lambda: self._accept(player), ours)
            await self._launcher(theirs, code, level)
