"""Setting up races in tests, through the SDK or over a bare WebSocket."""

import asyncio
import json
from contextlib import contextmanager
from itertools import count

import msgpack
import pytest
from websockets.asyncio.client import connect

from pyramid_race.protocol.invites import socket_url
from pyramid_race_client import Denied
from tests.games import WIN


class Raw:
    """A client with no SDK and a codec library of its own. `frames` keeps every byte received."""

    def __init__(self, websocket, codec):
        self.websocket, self.codec = websocket, codec
        self.frames, self.heard = [], []
        self._refs = count(1)

    @classmethod
    async def open(cls, url, codec="json", **options):
        websocket = await connect(
            socket_url(url),
            subprotocols=[f"pyramid.v1.{codec}"],
            max_size=None,
            max_queue=None,
            **options,
        )
        return cls(websocket, codec)

    async def hello(self, **fields):
        self.welcome = await self.ask("hello", **fields)
        assert self.welcome["type"] == "welcome", self.welcome
        self.player = self.welcome["player"]["id"]
        return self

    async def send(self, type, **fields):
        message = {"type": type, **fields}
        await self.websocket.send(
            json.dumps(message) if self.codec == "json" else msgpack.packb(message)
        )

    async def receive(self):
        frame = await self.websocket.recv()
        assert isinstance(frame, str) == (self.codec == "json")
        message = json.loads(frame) if self.codec == "json" else msgpack.unpackb(frame)
        self.frames.append(frame.encode() if self.codec == "json" else frame)
        self.heard += message.get("messages", [message])
        return message

    async def next(self, type=None, **fields):
        """The next message of this type with these fields."""
        wanted = fields | ({"type": type} if type else {})
        while True:
            message = await self.receive()
            if wanted.items() <= message.items():
                return message

    async def ask(self, type, **fields):
        ref = next(self._refs)
        await self.send(type, ref=ref, **fields)
        return await self.next(ref=ref)

    async def code_of(self, type, **fields):
        """The code with which a request is refused, or None."""
        return (await self.ask(type, **fields)).get("code")

    async def until(self, type, **fields):
        """The latest such message so far, or else the next, be it alone or in a snapshot."""
        wanted, news = fields | {"type": type}, self.heard
        while True:
            for message in reversed(news):
                if wanted.items() <= message.items():
                    return message
            message = await self.receive()
            news = [message, *message.get("messages", [])]

    def drop(self):
        self.websocket.transport.abort()


async def lobby_of(connect, size, game=WIN, **options):
    """That many clients seated in one lobby; the first is its host."""
    clients = [await connect(f"Racer {number + 1}") for number in range(size)]
    dealt = game.options if game else {}
    invite = await clients[0].create(**{"players": size, "countdown": 0} | dealt | options)
    for client in clients[1:]:
        await client.join(invite)
    return clients


async def begin(clients):
    """Starts the next race, and waits until each of these racers has their game."""
    await clients[0].start()
    await asyncio.gather(*(client.wait_until(lambda c=client: c.racing) for client in clients))
    return clients


async def race_of(connect, size, game=WIN, **options):
    return await begin(await lobby_of(connect, size, game, **options))


async def play(client, moves):
    """Sends the moves without waiting between them, so cards not yet seen may be among them."""
    assert all(await asyncio.gather(*(client.play(move, check=False) for move in moves)))


async def watcher_of(connect, host, name="Watcher"):
    watcher = await connect(name)
    await watcher.join(host.view.room.invite, watch=True)
    return watcher


def statuses(results):
    return {standing.name: standing.status for standing in results.standings}


@contextmanager
def denied(code):
    with pytest.raises(Denied) as caught:
        yield
    assert caught.value.code == code
