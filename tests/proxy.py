"""A TCP proxy in front of a test's own server, whose links can be slow, or fail."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    """Serves `target` at `.url`; with a `prefix`, under that path, as a reverse proxy would."""

    def __init__(self, target=None, *, prefix=""):
        self.target = target
        self.delay = 0.0  # seconds, each way
        self.deaf = False  # answers are lost
        self.down = False  # connections are turned away
        self._prefix = prefix
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._links = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}{self._prefix}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.down = True
        self.cut()
        await asyncio.gather(*self._links, return_exceptions=True)

    def freeze(self):
        """Nothing passes and nothing is closed, as when a phone changes network."""
        self._flowing.clear()

    def thaw(self):
        self._flowing.set()

    def cut(self):
        """Closes every link, losing what was on its way."""
        self.deaf = False
        for link in self._links:
            link.cancel()

    async def _link(self, from_client, to_client):
        self._links.add(asyncio.current_task())
        writers = [to_client]
        with suppress(asyncio.CancelledError, OSError):
            line = await from_client.readline()
            start = f"GET {self._prefix}/".encode()
            if not self.down and line.startswith(start):
                port = urlsplit(self.target).port
                from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
                writers.append(to_server)
                to_server.write(b"GET /" + line.removeprefix(start))
                await asyncio.gather(
                    self._pass_on(from_client, to_server, answers=False),
                    self._pass_on(from_server, to_client, answers=True),
                )
        for writer in writers:
            writer.close()
        self._links.discard(asyncio.current_task())

    async def _pass_on(self, reader, writer, *, answers):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                await asyncio.sleep(self.delay)
                await self._flowing.wait()
                if not (answers and self.deaf):
                    writer.write(data)
        writer.close()
