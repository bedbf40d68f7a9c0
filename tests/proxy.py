"""A TCP proxy in front of a test's server, whose links can be cut or made one-way."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    """With `prefix`, it serves the server under that path, as a reverse proxy would."""

    def __init__(self, prefix=""):
        self.target = None
        self.deaf = False  # answers are lost
        self.down = False  # connections are turned away
        self._prefix = prefix
        self._links = {}

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}{self._prefix}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.gather(*self._links)

    def cut(self):
        self.deaf = False
        for writer in self._links.values():
            writer.transport.abort()

    async def _link(self, reader, writer):
        self._links[asyncio.current_task()] = writer
        with suppress(OSError):
            if not self.down:
                target = urlsplit(self.target)
                upstream, to_server = await asyncio.open_connection(target.hostname, target.port)
                first_line = await reader.readline()
                to_server.write(first_line.replace(f" {self._prefix}/".encode(), b" /", 1))
                await asyncio.gather(
                    self._copy(reader, to_server, False), self._copy(upstream, writer, True)
                )
        writer.close()

    async def _copy(self, reader, writer, answers):
        with suppress(OSError):
            while data := await reader.read(65536):
                if not (answers and self.deaf):
                    writer.write(data)
        writer.close()
