"""The terminal client under Textual's pilot, read and driven as a person would."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from rich.cells import cell_len
from textual import events

from pyramid_race.cards import CARDS
from pyramid_race.layout import PYRAMID_SIZE, ROW_PLACES
from pyramid_race_cli.files import data_folder
from pyramid_race_cli.screen import fetch_record
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.router import Router
from pyramid_race_client.terminal.session import Session
from tests.games import GAMES

PATIENCE_SECONDS = 30
WIN = GAMES[0]  # short, and with no redeal


def deck(bottom, stock="", above=""):
    """The bottom row, the start of the stock, and the start of the row above the bottom."""
    given = [text.split() for text in (above, bottom, stock)]
    starts = (ROW_PLACES[5].start, ROW_PLACES[6].start, PYRAMID_SIZE)
    placed = {
        place: card
        for start, cards in zip(starts, given, strict=True)
        for place, card in enumerate(cards, start)
    }
    rest = (card for card in CARDS if card not in placed.values())
    return [placed.get(place) or next(rest) for place in range(len(CARDS))]


class Screen:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def client(self):
        return self.app.client

    def strips(self):
        """Through Textual's cache of lines, so that a change which was not redrawn is missed."""
        surface = self.app.surface
        return surface.render_lines(surface.size.region)

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips())

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"it never happened; the screen shows\n{self.text}"
            await asyncio.sleep(0.01)

    async def shows(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def hides(self, text):
        await self.until(lambda: text not in self.text)

    async def press(self, *keys):
        """All in one burst, as from a quick typist or over a laggy ssh link."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            self.app.post_message(events.Key("space" if key == " " else key, character))
        await self.settle()

    async def answer(self, text):
        await self.press(*text, "enter")

    async def settle(self):
        """Until all input so far has been handled and painted."""
        for queue in (self.app, self.app.surface, self.app.surface):
            done = asyncio.Event()
            if queue.call_later(done.set):
                await self.until(lambda done=done: done.is_set() or not self.app.is_running)

    def find(self, text):
        for y, strip in enumerate(self.strips()):
            if text in strip.text:
                return cell_len(strip.text[: strip.text.index(text)]), y
        raise AssertionError(f"{text!r} is not on the screen:\n{self.text}")

    def paper_at(self, text):
        x, y = self.find(text)
        return next(iter(self.strips()[y].crop(x, x + 1))).style.bgcolor.name

    async def click(self, text, below=0):
        await self.shows(text)
        x, y = self.find(text)
        await self.pilot.click(offset=(x, y + below))
        await self.settle()

    async def click_quickly(self, x, y, times):
        """Made at once, so that they are a double click however slow the machine."""
        for _ in range(times):
            self.app.post_message(events.MouseDown(None, x, y, 0, 0, 1, False, False, False))
        await self.settle()

    async def start_race(self, **options):
        await self.client.create(countdown=0, **options)
        await self.client.start()
        await self.until(lambda: self.client.racing)
        await self.shows("R Resign")

    async def confirmed_moves(self, count):
        """The moves that the server has, once it has this many."""
        own = self.client._conversation.own
        await self.until(lambda: len(own.moves) >= count and not own.unanswered)
        return own.moves


@asynccontextmanager
async def terminal(url, name="Ada", *, size=(80, 24), language="en", **role):
    async with Session(url, name, data_folder()) as session:
        app = Terminal(Words(language), session, Router().route, fetch_record, **role)
        async with app.run_test(size=size) as pilot:
            screen = Screen(pilot)
            await screen.shows("Pyramid Race")
            yield screen


async def race(host, *guests, **options):
    """Starts a race of SDK clients, and waits for the deal."""
    invite = await host.create(**{"countdown": 0} | options)
    for guest in guests:
        await guest.join(invite)
    await host.start()
    for client in (host, *guests):
        await client.wait_for_start()
    return invite


class Relay:
    """A link to a server, whose answers can be held up and which can be cut."""

    def __init__(self, url):
        self._port = urlsplit(url).port
        self._writers = []
        self.flowing = asyncio.Event()
        self.flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self.flowing.set()
        self.cut()
        self._server.close()

    def cut(self):
        while self._writers:
            self._writers.pop().transport.abort()

    async def _carry(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [writer, far_writer]
        await asyncio.gather(self._pump(reader, far_writer), self._pump(far_reader, writer, True))

    async def _pump(self, reader, writer, held=False):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if held:
                    await self.flowing.wait()
                writer.write(data)
        writer.close()
