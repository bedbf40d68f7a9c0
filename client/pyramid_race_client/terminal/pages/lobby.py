"""A room before its race."""

from functools import partial
from typing import get_args

from textual.geometry import Region

from pyramid_race.protocol.invites import spell_code
from pyramid_race.protocol.options import Level, Options
from pyramid_race.rules import Rules
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label, width_of
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.names import name_labels, team_label
from pyramid_race_client.terminal.drawing.results import paint_teams
from pyramid_race_client.terminal.drawing.rows import Column, Row, paint_rows
from pyramid_race_client.terminal.menu import Choice, Menu
from pyramid_race_client.terminal.page import Key, sheet
from pyramid_race_client.terminal.pages.alone import practise, race_bots
from pyramid_race_client.terminal.pages.invite import InvitePage, local_only_text
from pyramid_race_client.terminal.pages.options import FIRST_OPTIONS, OptionsPage
from pyramid_race_client.terminal.pages.people import PeoplePage, describe
from pyramid_race_client.terminal.pages.room import RoomPage
from pyramid_race_client.terminal.phrases import option_text, preset_of


class LobbyPage(RoomPage):
    _starting = False

    def title(self) -> str:
        room = self.view.room
        parts = [room.title or self.words("phase.lobby"), spell_code(room.code)]
        return " · ".join(parts + [self.words("lobby.locked")] * room.locked)

    def rules(self) -> Rules:
        return self.view.room.options.rules

    def hint(self) -> Label:
        view = self.view
        if seats := self.seat_hint():
            return seats
        if view.you.verdict:
            ink = palette.BAD if view.you.verdict == "not_winnable" else palette.GOOD
            return Label(self.words(f"verdict.{view.you.verdict}"), ink)
        if view.room.chosen_deal:
            return Label(self.words(f"chosen_deal.{view.room.chosen_deal}"), palette.GOLD)
        if self._alone():
            return Label(self.words("lobby.alone"), palette.GOLD)
        if view.you.alias:
            return Label(self.words("people.alias", name=view.you.alias), palette.GOLD)
        key = f"lobby.{'host' if self.is_host else 'guest'}.{view.room.options.start_by}"
        return Label(self.words(key), palette.MUTED)

    def keys(self) -> list[Key]:
        words, app, client, view = self.words, self.app, self.client, self.view
        keys, mine = [], self.own_seat
        if self._alone():
            keys.append(Key("enter", words("home.bots"), self._race_bots))
            keys.append(
                Key("t", words("home.practice"), partial(app.leave_for, partial(practise, client)))
            )
        if self.is_host:
            keys.append(Key("s" if keys else "enter s", words("key.start"), client.start))
            keys += self.host_keys()
            keys.append(Key("b", words("key.add_bot"), self._choose_bot))
        if mine is None:
            keys += self.seat_keys()
        elif view.room.options.start_by == "ready":
            label = words("key.not_ready" if mine.ready else "key.ready")
            keys.append(Key("r enter", label, partial(client.ready, not mine.ready)))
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
        headcount, fills_up = self.view.headcount, room.options.start_by == "ready"
        taken = words.number(headcount.seated)
        if fills_up:
            taken += f"/{words.number(room.options.players)}"
            if room.excerpt:
                taken = f"✓ {words.number(headcount.ready)} · {taken}"
        _paint_heading(canvas, area, area.y, words("lobby.racers"), taken)
        below = area.shrink((1, 0, 0, 0))
        top = paint_teams(canvas, words, below, dict(enumerate(headcount.teams, 1)), self.own_team)
        listed = area.shrink((top - area.y, 0, 0, 0)).grow((0, 1, 0, 1))
        members = [*room.seats, *watchers.members]
        rows: list[Row] = [
            (
                Label("✓", palette.GOOD) if member.ready else Label("·", palette.MUTED),
                name,
                describe(words, self.client, member),
                team_label(words, member.team),
            )
            for member, name in zip(members, name_labels(words, members, self.you), strict=True)
        ]
        unlisted = watchers.count + headcount.seated - len(members)
        free = (room.options.players - headcount.seated) * fills_up
        more = ""
        if unlisted > 0 or len(rows) > listed.height:
            shown = rows[: max(1, listed.height - 1)]
            own = [row for row, each in zip(rows, members, strict=True) if each.player == self.you]
            if own and own[0] not in shown:
                shown[-1] = own[0]
            rows, more = shown, words("more", count=words.number(len(rows) - len(shown) + unlisted))
        else:
            empty = Label("·", palette.LINE), Label(words("lobby.free_seat"), palette.LINE), "", ""
            rows += [empty] * min(free, listed.height - len(rows), 7)
        columns = (Column(), Column(gives=True), Column(figures=True), Column())
        y = paint_rows(canvas, listed, columns, rows, on_row=self._open_people)
        canvas.write(area.x, y, more, palette.MUTED)
        return y + bool(more)

    def _paint_options(self, canvas: Canvas, area: Region) -> None:
        words, options = self.words, self.view.room.options
        _paint_heading(canvas, area, area.y, words("options.title"))
        implied = ("winnable", *Rules.__struct_fields__ * bool(preset_of(options.rules)))
        changed = [
            name
            for name in Options.__struct_fields__
            if name not in implied and getattr(options, name) != getattr(Options(), name)
        ]
        names = dict.fromkeys([*FIRST_OPTIONS, *changed])
        for y, name in zip(area.line_range[1:], names, strict=False):
            x = canvas.write_right(area.right, y, option_text(words, options, name))
            canvas.write(area.x, y, words(f"option.{name}"), palette.MUTED, width=x - area.x - 1)
        canvas.on_click(area.split_horizontal(len(names) + 1)[0], self._open_options)

    def _alone(self) -> bool:
        room = self.view.room
        others = any(seat.player != self.you for seat in room.seats)
        has_room = len(room.seats) < room.options.players and room.options.start_by == "ready"
        return self.is_host and has_room and not others

    async def _race_bots(self) -> None:
        if not self._starting:
            self._starting = True
            try:
                await race_bots(self.app)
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
        self.app.open(PeoplePage(self.app, 0 if self.view.room.excerpt else chosen))


def _paint_heading(canvas: Canvas, area: Region, y: int, title: str, note: str = "") -> None:
    x = canvas.write(area.x, y, title, palette.STRONG) + 1
    canvas.write(x, y, "─" * (area.right - x - width_of(note) - bool(note)), palette.LINE)
    canvas.write_right(area.right, y, note, palette.GOLD)
