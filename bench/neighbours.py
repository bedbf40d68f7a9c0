"""Clients that behave badly, or ask for costly things as fast as they can. None ever stops."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count, cycle

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.codec import MSGPACK
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.options import Changes
from pyramid_race_client.load.races import Member, RacingRoom
from pyramid_race_client.load.tally import Tally

HALF_OPEN = 500
GAP_SECONDS = 0.021  # just within the limit on messages


class Pest(Member):
    """Takes no notice of a refusal."""

    race = ""

    @classmethod
    async def of(cls, port: int, room: RacingRoom | None = None) -> "Pest":
        pest = cls(room or RacingRoom("", 0, Tally()))
        await pest.connect(f"ws://127.0.0.1:{port}/ws", MSGPACK.subprotocol)
        await pest.ask(requests.Hello(restart=True))
        return pest

    async def insist(self, *asked: requests.Request) -> None:
        for request in asked:
            with suppress(Denied):
                await asyncio.gather(self.ask(request), asyncio.sleep(GAP_SECONDS))
                continue
            await asyncio.sleep(GAP_SECONDS)

    def follow(self, message: Message | None) -> None:
        if isinstance(message, updates.Race):
            self.race = message.id
        super().follow(message)

    async def start_and_stop(self) -> None:
        while True:
            await self.insist(requests.Start())
            await self.insist(requests.Stop(self.race))


async def crowd(port: int, size: int, options: Changes) -> list[Pest]:
    """In one room, the host first."""
    host = await Pest.of(port)
    await host.ask(requests.Create(options))
    guests = [await Pest.of(port, host.room) for _ in range(size - 1)]
    for guest in guests:
        await guest.ask(requests.Join(host.room.code))
    return [host, *guests]


async def solo_races(port: int, code: str) -> None:
    [host] = await crowd(port, 1, Changes(countdown=0))
    await host.start_and_stop()


async def bot_races(port: int, code: str) -> None:
    [host] = await crowd(port, 1, Changes(players=101, countdown=0))
    await host.insist(*[requests.AddBot("perfect")] * 100)
    await host.start_and_stop()


async def longest_race(port: int, size: int) -> Pest:
    """Everyone makes as many moves as a game may have. Returns the host, once it is over."""
    racers = await crowd(port, size, Changes(players=size, countdown=0, retry=True, winnable=False))
    host = racers[0]
    await host.ask(requests.Start())
    for seq, move in zip(range(1, 1001), cycle(("draw", "restart"))):
        for racer in racers:
            racer.send_request(requests.Move(host.race, seq, move))
        await asyncio.sleep(0 if seq < 150 else GAP_SECONDS)
    await host.insist(requests.Stop(host.race))
    return host


async def ghost_races(port: int, code: str) -> None:
    host = await longest_race(port, 16)
    await host.insist(requests.Create(Changes(countdown=0), ghosts=host.race))
    while True:
        await host.insist(requests.Start())
        await host.insist(requests.Resign(host.race), requests.Stop(host.race, play_out=True))


async def large_downloads(port: int, code: str) -> None:
    """Each has a query of its own, so that none is served from memory."""
    race, numbers = (await longest_race(port, 100)).race, count()

    async def download(path: str) -> None:
        while True:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            request = f"GET {path}?{next(numbers)} HTTP/1.1\r\nAccept-Encoding: gzip\r\n\r\n"
            writer.write(request.encode())
            await asyncio.gather(reader.read(), asyncio.sleep(GAP_SECONDS))
            writer.close()

    paths = (f"/races/{race}.json", f"/races/{race}", f"/reports/{race}.csv")
    await asyncio.gather(*map(download, 2 * paths))


async def large_reviews(port: int, code: str) -> None:
    host = await longest_race(port, 100)
    ghosts = requests.Create(ghosts=host.race)
    while True:
        await host.insist(requests.GetReview(host.race, seat=999), ghosts)


async def slow_deals(port: int, code: str) -> None:
    """Under a new identity each time."""
    slow = Changes(goal="strict", turn=3, stock="closed", redeals=1, deals="easy")
    for _ in range(200):
        await (await Pest.of(port)).insist(requests.Create(slow))
    await asyncio.Future()


async def hard_verdicts(port: int, code: str) -> None:
    pest = await Pest.of(port)
    hard = Changes(goal="strict", turn=3, stock="open", redeals=3, seed="s35")
    while True:
        await pest.insist(requests.Create(hard))


async def renames_and_readies(port: int, code: str) -> None:
    host, pest, *_ = await crowd(port, 100, Changes(players=100, countdown=0))
    await host.ask(requests.Start())
    await host.ask(requests.Stop(host.race))
    for number in count():
        await pest.insist(requests.Rename(f"Name {number}"), requests.Ready(number % 2 == 0))


async def joins_and_queries(port: int, code: str) -> None:
    pest = await Pest.of(port)
    while True:
        await pest.insist(
            requests.Join(code, watch=True),
            requests.GetTable(name="x"),
            requests.GetProfile(),
            requests.GetLeaderboard(),
            requests.GetLinkCode(),
        )


async def bad_sockets(port: int, code: str) -> None:
    half_open = (_stay_half_open(port) for _ in range(HALF_OPEN))
    await asyncio.gather(_flood(port), _stall(port, code), *half_open)


NEIGHBOURS: dict[str, tuple[Callable[[int, str], Awaitable[None]], float]] = {
    "A flood, a stalled spectator and 500 half-open sockets": (bad_sockets, 0),
    "Solo races, started and stopped": (solo_races, 0),
    "The same with 100 `perfect` bots": (bot_races, 2),
    "16 ghosts of 1,000 moves, played out": (ghost_races, 18),
    "Downloads of a record of 100,000 moves": (large_downloads, 19),
    "Reviews and ghosts of that record": (large_reviews, 19),
    "200 lobbies whose deals are slow to find": (slow_deals, 0),
    "New lobbies on a seed that is hard to decide": (hard_verdicts, 0),
    "Renames and readies at the results of 100": (renames_and_readies, 1),
    "Joins and queries": (joins_and_queries, 0),
}
"""Each with the seconds that it takes to get ready."""


def _frame(request: requests.Request) -> bytes:
    return Frame(Opcode.BINARY, MSGPACK.encode(request)).serialize(mask=True)


def _handshake(port: int) -> bytes:
    return ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}/ws")).connect().serialize()


async def _flood(port: int) -> None:
    """Writes as fast as the server reads. A write that blocks for 50 ms counts as a cut-off."""
    burst = _frame(requests.Ping(ref=1)) * 1000
    while True:
        _, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(_handshake(port) + _frame(requests.Hello()))
        with suppress(OSError):
            while True:
                writer.write(burst)
                await asyncio.wait_for(writer.drain(), 0.05)
        writer.transport.abort()


async def _stall(port: int, code: str) -> None:
    """Watches the race, and asks for snapshot after snapshot without reading any."""
    while True:
        with socket.socket() as connection, suppress(OSError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.connect(("127.0.0.1", port))
            connection.sendall(_handshake(port) + _frame(requests.Hello()))
            while True:
                connection.sendall(_frame(requests.Join(code=code, watch=True)))
                await asyncio.sleep(0.025)


async def _stay_half_open(port: int) -> None:
    while True:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(_handshake(port)[:-10])
        with suppress(OSError):
            await reader.read()
        writer.close()
