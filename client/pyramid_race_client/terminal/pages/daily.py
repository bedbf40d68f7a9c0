"""The daily deal: one try, and the day's table."""

from datetime import date, timedelta
from functools import partial
from time import monotonic

from textual.geometry import Region

from pyramid_race.deals import commitment
from pyramid_race.protocol import requests
from pyramid_race.protocol.answers import Daily, DailyResult
from pyramid_race.rules import Rules
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.names import player_label
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.drawing.standings import goal_of, status_label
from pyramid_race_client.terminal.page import Key, list_keys, sheet
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.phrases import clock_text, preset_text, standing_time_text


class DailyPage(OnlinePage):
    ticks = True

    def __init__(self, app: Terminal, day: str | None = None) -> None:
        super().__init__(app)
        self._first_day = day
        self._daily: Daily | None = None
        self._today = ""
        self._closes = 0.0
        self._cursor = Cursor()

    async def opened(self) -> None:
        await self._load(None)
        if self._first_day not in (None, self._today):
            await self._load(self._first_day)

    def title(self) -> str:
        return self.words("daily.title")

    def rules(self) -> Rules | None:
        return self._daily.rules if self._daily else None

    def hint(self) -> Label:
        daily = self._daily
        if daily and daily.reveal and daily.commitment:
            holds = commitment(daily.reveal.salt, daily.reveal.deck) == daily.commitment
            verdict = self.words("commitment.ok" if holds else "commitment.bad")
            return Label(verdict, palette.MUTED if holds else palette.BAD)
        return Label(
            self.words("commitment.sealed") * bool(daily and daily.entrants), palette.MUTED
        )

    def keys(self) -> list[Key]:
        words, daily = self.words, self._daily
        if daily is None:
            return [self.back_key()]
        keys, lines = [], _lines(daily)
        if daily.tried == "racing" or (daily.tried == "no" and daily.day == self._today):
            keys.append(
                Key("enter", words(f"daily.play_{daily.tried}"), partial(self._play, daily))
            )
        if daily.yours:
            keys.append(Key("s", words("daily.share"), partial(self._share, daily, daily.yours)))
        if lines and (race := lines[min(self._cursor.index, len(lines) - 1)].race):
            keys.append(Key("y enter", words("replay.title"), partial(self.open_replay, race)))
        keys.append(Key("left", words("daily.day"), partial(self._turn, daily, -1), "←→"))
        if daily.day < self._today:
            keys.append(Key("right", "", partial(self._turn, daily, 1)))
        return [*keys, *list_keys(self._cursor, len(lines)), self.back_key()]

    def paint(self, canvas: Canvas, area: Region) -> None:
        words, daily, area = self.words, self._daily, sheet(area, 90)
        if daily is None:
            canvas.write(area.x, area.y, words("loading"), palette.MUTED)
            return
        canvas.write(
            area.x, area.y, f"{daily.day} · {preset_text(words, daily.rules)}", palette.ACCENT
        )
        today = daily.day == self._today
        if today:
            left = clock_text(int((self._closes - monotonic()) * 1000))
            canvas.write_right(area.right, area.y, words("daily.closes", time=left), palette.MUTED)
        if daily.yours:
            about = [self._summary(daily, daily.yours)]
        else:
            about = [words("home.daily.help" if today else "daily.past")]
            if today and daily.streak:
                about.append(words("daily.streak", count=daily.streak))
        y = canvas.write_wrapped(area, area.y + 1, " · ".join(about))
        y = (
            canvas.write_wrapped(area, y, words("results.too_fast") * daily.too_fast, palette.BAD)
            + 1
        )
        if not daily.table:
            canvas.write(area.x, y, words("daily.nobody"), palette.MUTED)
            return
        columns = [
            Column("#", figures=True),
            Column(words("column.name"), gives=True),
            Column(words("column.status")),
            *(
                Column(words(f"column.{name}"), figures=True)
                for name in ("cleared", "time", "score")
            ),
        ]
        rows = [
            (
                str(line.place),
                player_label(words, line.player, self.you),
                status_label(words, line.status),
                str(line.cleared),
                standing_time_text(line.cleared, line.time_ms),
                str(line.score),
            )
            for line in _lines(daily)
        ]
        paint_rows(canvas, area.shrink((y - area.y, 0, 0, 0)), columns, rows, self._cursor)

    def _summary(self, daily: Daily, yours: DailyResult) -> str:
        """Names no card, so it spoils nothing."""
        streak = f" · {self.words('daily.streak', count=daily.streak)}" * (daily.streak > 1)
        summary = self.words(
            "daily.summary" if yours.cleared else "daily.summary_no_cards",
            day=daily.day,
            cleared=yours.cleared,
            goal=goal_of(daily.rules),
            time=standing_time_text(yours.cleared, yours.time_ms),
            place=yours.place,
            entrants=daily.entrants,
        )
        return summary + streak

    async def _play(self, shown: Daily) -> None:
        """The day is checked first: after midnight, `play_daily` would spend the new day's try."""
        client, room = self.client, self.app.session.room_elsewhere
        now = await client.query(requests.GetDaily(), Daily)
        if now.day == shown.day:
            play = partial(client.request, requests.PlayDaily())
            self.app.do(play if now.tried == "racing" else partial(self.app.leave_for, play))
        elif (
            room and (await client.query(requests.GetDaily(day=shown.day), Daily)).tried == "racing"
        ):
            await client.join(room, watch=True)
        else:
            await self._load(None)
            self.app.show_notice(self.words("daily.new_day"), palette.GOLD)

    def _share(self, daily: Daily, yours: DailyResult) -> None:
        welcome = self.client.welcome
        link = "" if welcome.local_only else f" {welcome.base_url}"
        self.copy(self._summary(daily, yours) + link)

    def _turn(self, daily: Daily, by: int) -> object:
        return self._load(str(date.fromisoformat(daily.day) + timedelta(by)))

    async def _load(self, day: str | None) -> None:
        self._daily = daily = await self.client.query(requests.GetDaily(day=day), Daily)
        self._cursor = Cursor()
        if day is None:
            self._today, self._closes = daily.day, monotonic() + daily.closes_in_ms / 1000


def _lines(daily: Daily) -> list[DailyResult]:
    """The table, and your own line below it if it is further down."""
    return daily.table + [line for line in [daily.yours] if line and line not in daily.table]
