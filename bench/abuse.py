"""A race beside bad neighbours, on a server of its own: python bench/abuse.py

The same race is timed alone, and then with one client that floods and returns whenever it is cut
off, one spectator that has stopped reading, and 500 sockets that never finish their handshake.
"""

import argparse
import asyncio
import socket
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from multiprocessing.synchronize import Event

from reporting import heading, row
from servers import OURS, Running, pin_load, running
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from pyramid_race.protocol import requests
from pyramid_race.protocol.codec import MSGPACK
from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_client.load.driver import Driver, Shape
from pyramid_race_client.load.races import RacingRoom

RACE = Shape(rooms=1, players=8, spectators=1, pace=0.1)
HALF_OPEN = 500


def frame(request: requests.Request) -> bytes:
    return Frame(Opcode.BINARY, MSGPACK.encode(request)).serialize(mask=True)


def handshake(port: int) -> bytes:
    return ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}/ws")).connect().serialize()


async def flood(port: int) -> None:
    """Writes as fast as the server reads. A write that blocks for 50 ms counts as a cut-off."""
    burst = frame(requests.Ping(ref=1)) * 1000
    while True:
        _, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(handshake(port) + frame(requests.Hello()))
        with suppress(OSError):
            while True:
                writer.write(burst)
                await asyncio.wait_for(writer.drain(), 0.05)
        writer.transport.abort()


async def stall(port: int, code: str) -> None:
    """Watches the race, and asks for snapshot after snapshot without reading any."""
    while True:
        with socket.socket() as connection, suppress(OSError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.connect(("127.0.0.1", port))
            connection.sendall(handshake(port) + frame(requests.Hello()))
            while True:
                connection.sendall(frame(requests.Join(code=code, watch=True)))
                await asyncio.sleep(0.025)


async def stay_half_open(port: int) -> None:
    while True:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(handshake(port)[:-10])
        with suppress(OSError):
            await reader.read()
        writer.close()


def misbehave(port: int, code: str, began: Event, seconds: float) -> None:
    async def all_at_once() -> None:
        half_open = (stay_half_open(port) for _ in range(HALF_OPEN))
        began.set()
        async with asyncio.timeout(seconds):
            await asyncio.gather(flood(port), stall(port, code), *half_open)

    with suppress(TimeoutError):
        run_at_capacity(all_at_once())


async def report(label: str, server: Running, driver: Driver[RacingRoom], seconds: float) -> None:
    tally, cpu = driver.tally, server.cpu_seconds()
    tally.reset()
    await driver.play(seconds)
    row(
        label,
        f"{tally.moves:,}",
        tally.errors.total(),
        *(f"{tally.acknowledgements.percentile_ms(rank):.1f} ms" for rank in (50, 99, 100)),
        f"{(server.cpu_seconds() - cpu) / seconds:.0%}",
        f"{server.memory_kib() / 1024:.0f} MiB",
    )


async def main(seconds: float) -> None:
    heading("", "Moves", "Errors", "Answer, median", "99th percentile", "Longest", "Core", "Memory")
    async with running(OURS) as server:
        driver = Driver(RACE, partial(RacingRoom, server.url, RACE.players))
        async with driver.connected():
            await driver.start()
            await report("Alone", server, driver, seconds)
            # In a process of their own, so that the race's clients do not wait for them.
            processes = get_context("spawn")
            began = processes.Event()
            neighbours = processes.Process(
                target=misbehave, args=(server.port, driver.rooms[0].code, began, seconds + 1)
            )
            neighbours.start()
            await asyncio.to_thread(began.wait, 30)
            await report("With bad neighbours", server, driver, seconds)
            await asyncio.to_thread(neighbours.join)
            assert neighbours.exitcode == 0
        for name, count in server.metrics().items():
            if name.startswith("cut_off_total:"):
                print(f"Cut off as {name.partition(':')[2]}: {count:.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of each part (default: 30)")
    pin_load()
    run_at_capacity(main(parser.parse_args().seconds))
