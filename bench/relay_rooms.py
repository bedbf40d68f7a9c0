"""The load generator's rooms on the two relays. A move is as large as a real one."""

import asyncio
import json
import secrets
from time import perf_counter, perf_counter_ns

from pyramid_race.protocol.codec import MSGPACK
from pyramid_race_client.load.tally import Tally
from pyramid_race_client.load.wire import Wire

# The race's id, last in the message, holds the time of sending. So nobody needs to decode.
_STAMP = 14
_JOIN_ROOM, _ROOM_DATA = b"\x0a", b"\x0d"  # Colyseus's message codes


class Relayed(Wire):
    def __init__(self, tally: Tally, prefix: bytes, watch: bool) -> None:
        super().__init__()
        self.waiting = self.joined = False
        self._tally = tally
        self._prefix = prefix
        self._watch = watch
        self._seq = 0
        self._stamp = b""

    def move(self) -> None:
        self._seq = self._seq % 100 + 1
        stamp = f"{perf_counter_ns():0{_STAMP}x}"[-_STAMP:]
        self._stamp, self.waiting = stamp.encode(), True
        move = {"type": "move", "seq": self._seq, "move": "draw", "race": stamp}
        self.send(self._prefix + MSGPACK.encode(move))

    def receive(self, message: bytes) -> None:
        stamp = message[-_STAMP:]
        if message.startswith(_JOIN_ROOM):
            self.joined = True
            self.wake()
        elif self._watch:
            self._tally.spectator_lags.add(perf_counter() - int(stamp, 16) / 1e9)
        elif stamp == self._stamp:
            self._tally.acknowledgements.add(perf_counter() - int(stamp, 16) / 1e9)
            self._tally.moves += 1
            self.waiting = False

    def dropped(self, why: str) -> None:
        self.waiting = False
        self._tally.errors[why] += 1


class BareRoom:
    prefix = b""

    def __init__(self, port: int, tally: Tally) -> None:
        self.racers: list[Relayed] = []
        self._members: list[Relayed] = []
        self._port = port
        self._tally = tally
        self._id = ""

    async def create(self) -> None:
        await self.add(watch=False)

    async def add(self, *, watch: bool) -> None:
        member = Relayed(self._tally, self.prefix, watch)
        self._members.append(member)
        if not watch:
            self.racers.append(member)
        await self._enter(member)

    async def start(self) -> None:
        """A relay knows nothing of races."""

    async def leave(self) -> None:
        self.close()

    def close(self) -> None:
        for member in self._members:
            member.close()

    async def _enter(self, member: Relayed) -> None:
        self._id = self._id or secrets.token_hex(8)
        await member.connect(f"ws://127.0.0.1:{self._port}/{self._id}")


class ColyseusRoom(BareRoom):
    prefix = _ROOM_DATA + MSGPACK.encode("move")

    async def _enter(self, member: Relayed) -> None:
        seat = await self._reserve(f"joinById/{self._id}" if self._id else "create/relay")
        self._id = seat["roomId"]
        path = f"{seat['processId']}/{self._id}?sessionId={seat['sessionId']}"
        await member.connect(f"ws://127.0.0.1:{self._port}/{path}")
        while not member.joined:
            await member.wait()
        member.send(_JOIN_ROOM)

    async def _reserve(self, how: str) -> dict[str, str]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
        writer.write(
            f"POST /matchmake/{how} HTTP/1.0\r\nHost: 127.0.0.1\r\n"
            "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}".encode()
        )
        response = await reader.read()
        writer.close()
        seat: dict[str, str] = json.loads(response.partition(b"\r\n\r\n")[2])
        return seat
