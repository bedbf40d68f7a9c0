"""python bench/bare_relay.py PORT

The least that a game on websockets' asyncio server can be: each message goes, unread, to everyone
who connected to the same path. It has uvloop, and no compression.
"""

import sys
from collections import defaultdict
from contextlib import suppress

import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

rooms: defaultdict[str, set[ServerConnection]] = defaultdict(set)


async def relay(connection: ServerConnection) -> None:
    assert connection.request
    room = rooms[connection.request.path]
    room.add(connection)
    with suppress(ConnectionClosed):
        async for message in connection:
            broadcast(room, message)
    room.remove(connection)


async def main(port: int) -> None:
    async with serve(relay, "127.0.0.1", port, compression=None, backlog=4096) as server:
        await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1])))
