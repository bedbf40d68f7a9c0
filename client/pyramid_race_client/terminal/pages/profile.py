"""The player's own figures and history, and their identity."""

from contextlib import suppress
from functools import partial

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race.protocol.answers import LinkCode, PastRace, Profile, RecoveryKey
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import spell_code
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.names import player_label
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, Row, paint_rows
from pyramid_race_client.terminal.drawing.standings import status_label
from pyramid_race_client.terminal.menu import Choice, Menu, confirm
from pyramid_race_client.terminal.page import Key, sheet, step_keys
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.pages.people import ask_to_rename
from pyramid_race_client.terminal.phrases import (
    local_time_text,
    preset_text,
    standing_time_text,
    time_text,
)


class ProfilePage(OnlinePage):
    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._profile: Profile | None = None
        self._history: list[PastRace] = []
        self._more: str | None = None
        self._link_code: Menu | None = None
        self._cursor = Cursor()

    async def opened(self) -> None:
        self._profile = profile = await self.client.query(requests.GetProfile(), Profile)
        self._history, self._more, self._cursor = list(profile.history), profile.more, Cursor()

    def changed(self) -> None:
        me = self.client.me
        if self.app.pages[-1] is self._link_code and me and not me.link_code_open:
            self.app.back()
            self.app.show_notice(self.words("profile.link_closed"), palette.GOLD, lasting=True)

    def title(self) -> str:
        return self.words("home.profile")

    def keys(self) -> list[Key]:
        words, app = self.words, self.app
        keys = step_keys(self._move, len(self._history))
        if self._history:
            keys.append(Key("enter y", words("replay.title"), self._replay))
        delete = partial(confirm, app, words("profile.ask_delete"), self._forget)
        return [
            *keys,
            Key("n", words("profile.rename"), partial(ask_to_rename, self)),
            Key("l", words("profile.link"), self._show_link_code),
            Key(
                "c",
                words("profile.adopt"),
                partial(app.ask, words("profile.ask_code"), self._ask_to_adopt),
            ),
            Key("k", words("profile.recovery"), self._ask_for_key),
            Key("d", words("profile.delete"), delete),
            self.back_key(),
        ]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, profile, area = self.words, self._profile, sheet(area, 100)
        name = player_label(words, self.client.welcome.player, self.you)
        canvas.write_label(area.x, area.y, name, area.width)
        if profile is None:
            return
        best = "–" if profile.best_time_ms is None else time_text(profile.best_time_ms)
        figures = words(
            "profile.figures",
            races=profile.races,
            wins=profile.wins,
            firsts=profile.firsts,
            best=best,
        )
        if profile.streak:
            figures += f" · {words('daily.streak', count=profile.streak)}"
        y = canvas.write_wrapped(area, area.y + 1, figures)
        if profile.bests:
            bests = (f"{preset_text(words, b.rules)} {time_text(b.time_ms)}" for b in profile.bests)
            y = canvas.write_wrapped(area, y, words("profile.bests", bests=" · ".join(bests)))
        ratings = " · ".join(
            f"{words(f'preset.{each.preset}')} {each.rating}{'?' * each.provisional}"
            for each in profile.ratings
        )
        if any(each.provisional for each in profile.ratings):
            ratings += f" ({words('profile.provisional')})"
        y = (
            canvas.write_wrapped(area, y, ratings or words("profile.unrated"), palette.FELT_TEXT)
            + 1
        )
        if not self._history:
            canvas.write(area.x, y, words("profile.no_races"), palette.MUTED)
            return
        columns = [
            Column(words("profile.when")),
            Column(words("option.preset"), gives=True),
            Column(words("column.status")),
            *(
                Column(words(f"column.{name}"), figures=True)
                for name in ("place", "cleared", "time")
            ),
        ]
        rows = [self._row(past) for past in self._history]
        paint_rows(canvas, area.shrink((y - area.y, 0, 0, 0)), columns, rows, self._cursor)

    def _row(self, past: PastRace) -> Row:
        words = self.words
        kind = words("daily.title") if past.daily else preset_text(words, past.rules)
        return (
            Label(local_time_text(past.finished_at), palette.MUTED),
            Label(kind, badge=words("race.rated") * past.rated),
            status_label(words, past.status),
            f"{past.place}/{past.racers}",
            str(past.cleared),
            standing_time_text(past.cleared, past.time_ms),
        )

    def _move(self, by: int) -> object:
        self._cursor.move(by, len(self._history))
        at_end = self._cursor.index == len(self._history) - 1
        return self._load_more(self._more) if at_end and self._more else None

    async def _load_more(self, before: str) -> None:
        page = await self.client.query(requests.GetProfile(before=before), Profile)
        if self._more == before:  # a held key asks twice
            self._history += page.history
            self._more = page.more

    def _replay(self) -> object:
        past = self._history[self._cursor.index]
        if past.sealed:
            raise Denied(Code.SEALED, "the day is not over")
        return self.open_replay(past.race)

    async def _show_link_code(self) -> None:
        words = self.words
        link = await self.client.query(requests.GetLinkCode(), LinkCode)
        lasts = words("minutes", count=max(1, round(link.expires_ms / 60_000)))
        heading = words("profile.link_code", code=spell_code(link.code), lasts=lasts)
        await self.client.wait_until(lambda: (me := self.client.me) and me.link_code_open)
        self._link_code = Menu(self.app, heading, [Choice(words("key.back"), lambda: None)])
        self.app.open(self._link_code)

    def _ask_for_key(self) -> object:
        if not (self.client.me and self.client.me.has_recovery_key):
            return self._show_key()
        confirm(self.app, self.words("profile.ask_new_key"), self._show_key)
        return None

    async def _show_key(self) -> None:
        words = self.words
        key = spell_code((await self.client.query(requests.GetRecoveryKey(), RecoveryKey)).key)

        def copy() -> None:
            self.app.open(menu)  # it stays in sight, since a terminal may refuse to copy
            self.copy(key)

        choices = [Choice(words("key.back"), lambda: None), Choice(words("key.copy"), copy)]
        menu = Menu(self.app, words("profile.recovery_key", code=key), choices)
        self.app.open(menu)

    async def _ask_to_adopt(self, text: str) -> None:
        if not (code := text.strip()):
            return
        profile = await self.client.query(requests.GetProfile(), Profile)
        if profile.races:
            lost = self.words("profile.ask_adopt", name=profile.player.name, count=profile.races)
            confirm(self.app, lost, partial(self._adopt, code))
        else:
            await self._adopt(code)

    async def _adopt(self, code: str) -> None:
        await self.client.request(requests.Adopt(code=code))
        await self.opened()

    async def _forget(self) -> None:
        with suppress(ConnectionError):  # the server hangs up on a deleted player
            await self.client.request(requests.Forget())
