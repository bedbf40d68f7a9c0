"""A race, for a spectator or for a racer who has finished."""

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.board_grid import BoardGrid
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.digits import paint_number
from pyramid_race_client.terminal.drawing.results import best_first, paint_teams
from pyramid_race_client.terminal.page import Key
from pyramid_race_client.terminal.pages.people import PeoplePage
from pyramid_race_client.terminal.pages.room import RoomPage


class WatchPage(RoomPage):
    key_rows = 1
    ticks = True

    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._grid = BoardGrid(self.words, self._keep_in_view)

    def corner(self) -> Label:
        return self.clock()

    def hint(self) -> Label:
        hint = self.pause_hint() or self.seat_hint() or self._grid.hint(self.entries())
        if hint.text:
            return hint
        if chat := self.chat:
            return Label(f"{chat[-1].name}: {chat[-1].text}")
        race, view, words = self.view.race, self.view, self.words
        said = [words("knockout.cut", count=race.advancing)] if race and race.advancing else []
        if race and race.count and view.progress:
            racing, everyone = words.number(view.still_racing), words.number(race.count)
            said.append(words("race.still_racing", racing=racing, all=everyone))
        return Label(" · ".join(said), palette.GOLD)

    def keys(self) -> list[Key]:
        keys = self.host_keys() + self._grid.keys(self.entries())
        if self.app.pages[0] is not self:
            return [*keys, self.back_key()._replace(names="escape b"), *self.room_keys()]
        sit = self.seat_keys() if self.view.you.seat is None else []
        return keys + (self.room_keys() + sit if self.is_host else sit + self.room_keys())

    def paint(self, canvas: Canvas, area: Region) -> None:
        self._grid.count = self.view.racer_count
        top = paint_teams(
            canvas, self.words, area.shrink((0, 1, 0, 1)), best_first(self.view.team_scores)
        )
        area = area.shrink((top - area.y, 0, 0, 0))
        if rest := self._grid.paint(canvas, area, self.entries()):
            paint_chat(canvas, rest, chat_lines(self.chat[-8:], rest.width))
        if seconds := self.seconds_to_go():
            paint_number(canvas, area, seconds)

    def people_page(self) -> PeoplePage:
        return PeoplePage(self.app, follow=self._follow)

    async def _follow(self, seat: int, player: str) -> None:
        await self.client.request(requests.Follow(player=player))
        self._grid.show(seat)

    def _keep_in_view(self, seat: int | None) -> object:
        """In a large room, a racer who is not followed can drop out of the server's excerpt."""
        race = self.view.race
        if race is None or race.count is None:
            return None
        player = next((racer.player for racer in race.racers if racer.seat == seat), None)
        return self.client.request(requests.Follow(player=player))
