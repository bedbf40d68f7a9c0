"""The best established players under each preset."""

from functools import partial

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race.protocol.answers import Leaderboard
from pyramid_race.rules import PRESETS, Preset
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas
from pyramid_race_client.terminal.drawing.names import player_label
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.page import Key, list_keys, sheet
from pyramid_race_client.terminal.pages.online import OnlinePage


class LeaderboardPage(OnlinePage):
    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._preset: Preset = next(iter(PRESETS))
        self._boards: dict[Preset, Leaderboard] = {}
        self._cursor = Cursor()

    def opened(self) -> object:
        return self._show(self._preset)

    def title(self) -> str:
        return self.words("home.leaders")

    def keys(self) -> list[Key]:
        presets, board = list(PRESETS), self._boards.get(self._preset)
        index = presets.index(self._preset)
        following = partial(self._show, presets[(index + 1) % len(presets)])
        return [
            Key("right tab", self.words("option.preset"), following, "←→"),
            Key("left", "", partial(self._show, presets[index - 1])),
            *list_keys(self._cursor, len(board.leaders) if board else 0, self.words("key.scroll")),
            self.back_key(),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, area = self.words, sheet(area, 78)
        x = area.x
        for preset in PRESETS:
            chosen = preset == self._preset
            colours = (palette.ACCENT, palette.CHOSEN) if chosen else (palette.MUTED, palette.BAR)
            end = canvas.write(x, area.y, f"  {words(f'preset.{preset}')}  ", *colours)
            canvas.on_click(Region(x, area.y, end - x, 1), partial(self._show, preset))
            x = end + 1
        area, board = area.shrink((2, 0, 0, 0)), self._boards.get(self._preset)
        if not board or not board.leaders:
            text = words("leaders.none" if board else "loading")
            canvas.write_wrapped(area, area.y, text, palette.MUTED)
            return
        columns = [
            Column("#", figures=True),
            Column(words("column.name"), gives=True),
            Column(words("column.rating"), figures=True),
            Column(words("column.races"), figures=True),
        ]
        rows = [
            (str(x.place), player_label(words, x.player, self.you), str(x.rating), str(x.races))
            for x in board.leaders
        ]
        paint_rows(canvas, area, columns, rows, self._cursor)

    def _show(self, preset: Preset) -> object:
        self._preset, self._cursor = preset, Cursor()
        return self._load(preset)

    async def _load(self, preset: Preset) -> None:
        request = requests.GetLeaderboard(preset=preset)
        self._boards[preset] = await self.client.query(request, Leaderboard)
