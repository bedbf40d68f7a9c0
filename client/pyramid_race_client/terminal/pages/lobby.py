"""A room before its race."""

from functools import partial
from typing import get_args

from textual.geometry import Region

from pyramid_race.protocol.invites import spell_code
from pyramid_race.protocol.options import Level, Options
from pyramid_race.rules import Rules
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label, width_of
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.names import name_labels
from pyramid_race_client.terminal.drawing.rows import Column, Row, paint_rows
from pyramid_race_client.terminal.menu import Choice, Menu
from pyramid_race_client.terminal.page import Key, sheet
from pyramid_race_client.terminal.pages.invite import InvitePage, local_only_text
from pyramid_race_client.terminal.pages.options import OptionsPage
from pyramid_race_client.terminal.pages.people import PeoplePage, describe
from pyramid_race_client.terminal.pages.room import RoomPage
from pyramid_race_client.terminal.phrases import option_text, preset_text

_FIELD: tuple[Level, ...] = ("medium", "easy", "hard")
_ALWAYS_SHOWN = (*Rules.__struct_fields__, "time_limit", "rank_by")


async def race_bots(client: Client) -> None:
    """Seats a field of bots, as far as there is room, and starts."""
    room = client.view.room
    levels = _FIELD[: room.options.players - len(room.seats)]
    for level in levels:
        await client.add_bot(level)
    await client.wait_until(lambda: len(client.view.room.seats) >= len(room.seats) + len(levels))
    if client.view.room.phase == "lobby":  # a full lobby of ready racers starts by itself
        await client.start()


class LobbyPage(RoomPage):
    _starting = False

    def title(self) -> str:
        room = self.view.room
        parts = [self.words("phase.lobby"), spell_code(room.code)]
        return " · ".join(parts + [self.words("lobby.locked")] * room.locked)

    def rules(self) -> Rules:
        return self.view.room.options.rules

    def hint(self) -> Label:
        view = self.view
        if view.you.verdict:
            ink = palette.BAD if view.you.verdict == "not_winnable" else palette.GOOD
            return Label(self.words(f"verdict.{view.you.verdict}"), ink)
        if view.you.waiting:
            return Label(self.words("lobby.waiting_for_seat"), palette.ACCENT)
        if view.room.chosen_deal:
            return Label(self.words(f"chosen_deal.{view.room.chosen_deal}"), palette.GOLD)
        if self._alone():
            return Label(self.words("lobby.alone"), palette.GOLD)
        return Label(self.words("lobby.host" if self.is_host else "lobby.guest"), palette.MUTED)

    def keys(self) -> list[Key]:
        words, app, client, view = self.words, self.app, self.client, self.view
        keys = []
        if self._alone():
            keys.append(Key("enter", words("home.bots"), self._race_bots))
        if self.is_host:
            keys.append(Key("s" if keys else "enter s", words("key.start"), client.start))
            keys.append(Key("b", words("key.add_bot"), self._choose_bot))
        if mine := next((seat for seat in view.room.seats if seat.player == self.you), None):
            label = words("key.not_ready" if mine.ready else "key.ready")
            keys.append(Key("r enter", label, partial(client.ready, not mine.ready)))
        else:
            keys += self.seat_keys()
        keys.append(Key("m", words("options.title"), self._open_options))
        keys += self.room_keys()
        if mine:
            keys.append(Key("o", words("key.only_watch"), self.stand))
        if view.results:
            keys.append(Key("v", words("phase.results"), partial(app.set_results_read, False)))
        return keys

    def paint(self, canvas: Canvas, area: Region) -> None:
        area = sheet(area)
        y = self._paint_invite(canvas, area) + 1
        below = Region(area.x, y, area.width, area.bottom - y)
        left, right = below.split_vertical(-max(32, area.width * 2 // 5))
        left = left.shrink((0, 2, 0, 0))
        self._paint_options(canvas, right)
        lines = chat_lines(self.chat[-30:], left.width)
        seats, chat = left.split_horizontal(left.height - min(len(lines) + 1, left.height // 3))
        y = self._paint_seats(canvas, seats if lines else left) + 1
        if lines:
            y = min(y, chat.y)
            _paint_heading(canvas, left, y, self.words("key.chat"))
            paint_chat(canvas, Region(left.x, y + 1, left.width, left.bottom - y - 1), lines)

    def _paint_invite(self, canvas: Canvas, area: Region) -> int:
        label = self.words("invite.title")
        x = canvas.write(area.x, area.y, label, palette.MUTED) + 2
        link = area.shrink((0, 0, 0, x - area.x))
        y = canvas.write_wrapped(link, area.y, self.view.room.invite, palette.ACCENT)
        canvas.on_click(area.split_horizontal(1)[0], lambda: self.app.open(InvitePage(self.app)))
        if self.client.welcome.local_only:
            y = canvas.write_wrapped(link, y, local_only_text(self), palette.MUTED)
        return y

    def _paint_seats(self, canvas: Canvas, area: Region) -> int:
        words, room, watchers = self.words, self.view.room, self.view.watchers
        taken = f"{len(room.seats)}/{room.options.players}"
        _paint_heading(canvas, area, area.y, words("lobby.racers"), taken)
        members = [*room.seats, *watchers.members]
        rows: list[Row] = [
            (
                Label("✓", palette.GOOD) if member.ready else Label("·", palette.MUTED),
                name,
                describe(words, self.client, member),
            )
            for member, name in zip(members, name_labels(words, members, self.you), strict=True)
        ]
        listed = area.shrink((1, 0, 0, 0)).grow((0, 1, 0, 1))
        unlisted = watchers.count - len(watchers.members)
        if unlisted or len(rows) > listed.height:
            shown = rows[: max(1, listed.height - 1)]
            more = words("more", count=len(rows) - len(shown) + unlisted)
            rows = [*shown, ("", Label(more, palette.MUTED), "")]
        elif free := min(room.options.players - len(room.seats), listed.height - len(rows), 7):
            empty = (Label("·", palette.LINE), Label(words("lobby.free_seat"), palette.LINE), "")
            rows += [empty] * free
        columns = (Column(), Column(gives=True), Column(figures=True))
        return paint_rows(canvas, listed, columns, rows, on_row=self._open_people)

    def _paint_options(self, canvas: Canvas, area: Region) -> None:
        words, options = self.words, self.view.room.options
        _paint_heading(
            canvas, area, area.y, words("options.title"), preset_text(words, options.rules)
        )
        changed = [
            name
            for name in Options.__struct_fields__
            if name != "players" and getattr(options, name) != getattr(Options(), name)
        ]
        names = dict.fromkeys([*_ALWAYS_SHOWN, *changed])
        for y, name in zip(area.line_range[1:], names, strict=False):
            x = canvas.write_right(area.right, y, option_text(words, options, name))
            canvas.write(area.x, y, words(f"option.{name}"), palette.MUTED, width=x - area.x - 1)
        canvas.on_click(area.split_horizontal(len(names) + 1)[0], self._open_options)

    def _alone(self) -> bool:
        room = self.view.room
        others = any(seat.player != self.you for seat in room.seats)
        return self.is_host and not others and len(room.seats) < room.options.players

    async def _race_bots(self) -> None:
        if not self._starting:
            self._starting = True
            try:
                await race_bots(self.client)
            finally:
                self._starting = False

    def _choose_bot(self) -> None:
        words = self.words
        choices = [
            Choice(
                words(f"level.{lv}"), partial(self.client.add_bot, lv), words(f"level.{lv}.help")
            )
            for lv in get_args(Level)
        ]
        self.app.open(Menu(self.app, words("key.add_bot"), choices, chosen=1))

    def _open_options(self) -> None:
        self.app.open(OptionsPage(self.app))

    def _open_people(self, chosen: int) -> None:
        self.app.open(PeoplePage(self.app, chosen))


def _paint_heading(canvas: Canvas, area: Region, y: int, title: str, note: str = "") -> None:
    x = canvas.write(area.x, y, title, palette.STRONG) + 1
    canvas.write(x, y, "─" * (area.right - x - width_of(note) - bool(note)), palette.LINE)
    canvas.write_right(area.right, y, note, palette.GOLD)
