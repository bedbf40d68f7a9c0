"""Choosing a quick match, and waiting for it."""

from functools import partial
from time import monotonic

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race.rules import PRESETS, Preset
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas
from pyramid_race_client.terminal.menu import Choice, Menu
from pyramid_race_client.terminal.page import Key, middle
from pyramid_race_client.terminal.pages.alone import queue_with_bots
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.phrases import clock_text


async def join_queue(app: Terminal, preset: Preset) -> None:
    await app.client.request(requests.Queue(preset=preset))
    if app.client.in_room:
        app.warn(app.words("queue.returned"))


def choose_preset(app: Terminal) -> None:
    words = app.words
    choices = [
        Choice(
            words(f"preset.{preset}"),
            partial(join_queue, app, preset),
            words(f"preset.{preset}.help"),
        )
        for preset in PRESETS
    ]
    app.open(Menu(app, words("home.quick"), choices))


class QueuePage(OnlinePage):
    ticks = True

    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._since = monotonic()

    def title(self) -> str:
        return self.words("home.quick")

    def keys(self) -> list[Key]:
        client = self.client
        keys = [
            Key("escape", self.words("key.cancel"), partial(client.request, requests.Unqueue()))
        ]
        if client.queued and client.queued.offer_bots:
            with_bots = partial(queue_with_bots, client, client.queued.preset)
            keys.insert(0, Key("b enter", self.words("home.bots"), with_bots))
        return keys

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, queued = self.words, self.client.queued
        canvas.fill(area.grow((0, 0, 1, 0)), palette.FELT)
        if queued is None:
            return
        y = middle(area, 1, 8).y
        canvas.write_centred(area, y, words(f"preset.{queued.preset}"), palette.ACCENT)
        canvas.write_centred(area, y + 1, words(f"preset.{queued.preset}.help"), palette.FELT_TEXT)
        canvas.write_centred(area, y + 3, words("queue.looking"), palette.STRONG)
        canvas.write_centred(area, y + 4, clock_text(int(monotonic() - self._since) * 1000))
        company = words("queue.here", count=queued.here) if queued.here else words("queue.alone")
        canvas.write_centred(area, y + 6, company)
        if queued.offer_bots:
            canvas.write_centred(area, y + 7, words("queue.offer"), palette.GOLD)
