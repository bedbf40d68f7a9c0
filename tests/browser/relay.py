"""A link between a browser and a test's own server that can be slow, or fail."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    """Serves `server_url` at `.url`; with a `prefix`, under that path, as a proxy would."""

    def __init__(self, server_url, *, prefix=""):
        self.delay = 0.0  # seconds, each way
        self._port = urlsplit(server_url).port
        self._prefix = prefix
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._down = False
        self._links = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}{self._prefix}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._links, return_exceptions=True)

    def freeze(self):
        """Nothing passes and nothing is closed, as when a phone changes network."""
        self._flowing.clear()

    def thaw(self):
        self._flowing.set()

    def cut(self):
        """Closes every link, losing what was on its way, and takes no new ones."""
        self._down = True
        for link in self._links:
            link.cancel()

    def mend(self):
        self._down = False
        self.thaw()

    async def _link(self, from_browser, to_browser):
        self._links.add(asyncio.current_task())
        writers = [to_browser]
        with suppress(asyncio.CancelledError, OSError):
            line = await from_browser.readline()
            start = f"GET {self._prefix}/".encode()
            if not self._down and line.startswith(start):
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
                writers.append(to_server)
                to_server.write(b"GET /" + line.removeprefix(start))
                await asyncio.gather(
                    self._pass_on(from_browser, to_server), self._pass_on(from_server, to_browser)
                )
        for writer in writers:
            writer.close()
        self._links.discard(asyncio.current_task())

    async def _pass_on(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                await asyncio.sleep(self.delay)
                await self._flowing.wait()
                writer.write(data)
        writer.close()
