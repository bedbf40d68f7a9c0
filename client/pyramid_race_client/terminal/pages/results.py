"""How a race ended, and the ways on from it."""

from contextlib import suppress
from functools import partial

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race.protocol.answers import Profile, Review
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.invites import replay_url
from pyramid_race.rules import Rules
from pyramid_race_client.sdk.conversation import Disconnected
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.chart import paint_chart
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.results import (
    paint_race_table,
    paint_series_table,
    paint_teams,
)
from pyramid_race_client.terminal.drawing.rows import Cursor
from pyramid_race_client.terminal.drawing.standings import goal_of
from pyramid_race_client.terminal.page import Key, list_keys, sheet
from pyramid_race_client.terminal.pages.alone import queue_with_bots, start_unless_begun
from pyramid_race_client.terminal.pages.daily import DailyPage
from pyramid_race_client.terminal.pages.outcome import Outcome
from pyramid_race_client.terminal.pages.quick_match import join_queue
from pyramid_race_client.terminal.pages.review import reason_text
from pyramid_race_client.terminal.pages.room import RoomPage
from pyramid_race_client.terminal.phrases import clock_text, move_text, preset_of


class ResultsPage(RoomPage):
    """None of its keys is one that plays a card: a race can end under a racer's fingers."""

    ticks = True

    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._race_cursor, self._series_cursor = Cursor(), Cursor()
        self._switched = self._detailed = False
        self._finding = Label("")  # why the game was lost, or that it was a personal best
        self.changed()
        outcome = self._outcome
        if outcome.mine:
            self._race_cursor.index = outcome.results.standings.index(outcome.mine)
        players = [total.player for total in outcome.series.totals] if outcome.series else []
        self._series_cursor.index = players.index(self.you) if self.you in players else 0

    def changed(self) -> None:
        view = self.view
        if view.race and view.results:
            self._outcome: Outcome = Outcome(self.words, view, view.race, view.results, self.you)

    async def opened(self) -> None:
        race, mine = self._outcome.race.id, self._outcome.mine
        if mine is None or not self._outcome.results.record:
            return
        with suppress(Denied, Disconnected):  # the results are whole without it
            if mine.status == "won":
                profile = await self.client.query(requests.GetProfile(), Profile)
                if any(best.race == race for best in profile.bests):
                    self._finding = Label(f"★ {self.words('results.best')}", palette.GOOD)
            else:
                asked = requests.GetReview(race=race, seat=mine.seat)
                reason = reason_text(self.words, await self.client.query(asked, Review))
                self._finding = Label(reason, palette.FELT_TEXT)

    def title(self) -> str:
        return f"{self.words('phase.results')} · {super().title()}"

    def rules(self) -> Rules:
        return self._outcome.race.options.rules

    def hint(self) -> Label:
        words, view, room = self.words, self.view, self.view.room
        if seats := self.seat_hint():
            return seats
        if (wait_ms := view.next_round_ms()) is not None:
            return Label(words("series.next", time=clock_text(wait_ms)), palette.ACCENT)
        if self._between_rounds():
            waits_for = "you_start" if self.is_host else "host_starts"
            key = "series.paused" if room.paused else f"series.{waits_for}"
            return Label(words(key, round=self._outcome.race.round + 1), palette.ACCENT)
        if room.phase == "lobby":
            return Label(words("results.lobby_open"), palette.ACCENT)
        link = replay_url(self.client.welcome.base_url, self._outcome.race.id)
        shown = self._outcome.results.record and not self._report()
        return Label(f"{words('replay.title')}: {link}" if shown else "", palette.MUTED)

    def keys(self) -> list[Key]:
        words, outcome = self.words, self._outcome
        keys = self._ways_on() + self.host_keys()
        if outcome.results.record:
            if seat := self._chosen_seat():
                review = partial(self.open_review, outcome.race.id, seat, outcome.name_in(seat))
                keys.append(Key("v", words("review.title"), review))
            keys.append(Key("y", words("replay.title"), partial(self.open_replay, outcome.race.id)))
        if outcome.series:
            label = self._round_title() if self._series_first else words("results.totals")
            keys.append(Key("z", label, partial(setattr, self, "_switched", not self._switched)))
        more = [Key("e", words("results.figures"), self._switch_detail)]
        if report := outcome.results.report:
            more.append(Key("l", words("results.copy_report"), partial(self.copy, report)))
        if outcome.series and self._series_first:
            more += list_keys(self._series_cursor, len(outcome.series.totals))
        else:
            more += list_keys(self._race_cursor, len(outcome.results.standings))
        return keys + self.room_keys() + more

    def _ways_on(self) -> list[Key]:
        words, app, client, room = self.words, self.app, self.client, self.view.room
        seated = self.view.you.seat is not None
        rematch = Key("n m", words("key.rematch"), self._rematch)
        if room.kind == "daily":
            return [Key("n", words("daily.table"), self._open_daily)]
        if room.kind == "quick" and not app.spectator:
            preset = preset_of(room.options.rules) or "beginner"
            if any(member.level for member in room.seats):
                again = Key(
                    "n", words("results.race_again"), lambda: queue_with_bots(client, preset)
                )
            else:
                again = Key("n", words("results.again"), partial(join_queue, app, preset))
            return [again, *[rematch._replace(names="m")] * seated]
        keys = [] if seated else self.seat_keys()
        if self._between_rounds():
            return self._round_keys() + keys
        to_lobby = rematch._replace(label=words("phase.lobby"))
        if self.is_host:
            if seated and not app.has_company:
                again = Key("n", words("results.race_again"), self._race_again)
                keys = [again, to_lobby._replace(names="m")]
            else:
                keys.insert(0, to_lobby if room.phase == "lobby" else rematch)
            return [*keys, Key("s", words("key.same_deal"), partial(self._rematch, same_deal=True))]
        if room.phase == "lobby":
            return [to_lobby._replace(action=partial(app.set_results_read, True))]
        return [rematch] if seated and room.options.start_by == "ready" else keys

    def _round_keys(self) -> list[Key]:
        words, client, room = self.words, self.client, self.view.room
        by_ready, keys = room.options.start_by == "ready", []
        if self.is_host and not (by_ready and self.own_seat and not room.paused):
            label = words("series.start", round=self._outcome.race.round + 1)
            keys.append(Key("n", label, client.start))
        elif by_ready and (mine := self.own_seat):
            label = words("key.not_ready" if mine.ready else "key.ready")
            keys.append(Key("n", label, partial(client.ready, not mine.ready)))
        if self.is_host:
            if by_ready:
                pause = partial(client.request, requests.Pause(on=not room.paused))
                keys.append(
                    Key("b", words("series.resume" if room.paused else "series.pause"), pause)
                )
            stop = partial(self.ask_to_stop, "stop.series")
            keys.append(Key("f", words("key.stop_series"), stop))
        return keys

    def paint(self, canvas: Canvas, area: Region) -> None:
        area = sheet(area, 120)
        y = self._paint_summary(canvas, area) + 1
        bottom = self._paint_footer(canvas, area)
        if self._outcome.series is None:
            parts = (self._paint_race, self._paint_chart)
        elif self._series_first:
            parts = (self._paint_series, self._paint_race)
        else:
            parts = (self._paint_race, self._paint_series)
        y = parts[0](canvas, Region(area.x - 1, y, area.width + 2, max(0, bottom - y))) + 1
        if bottom - y > 2:
            parts[1](canvas, Region(area.x - 1, y, area.width + 2, bottom - y))

    def _paint_summary(self, canvas: Canvas, area: Region) -> int:
        words, outcome, finding = self.words, self._outcome, self._finding
        canvas.write(area.x, area.y, outcome.headline(), palette.ACCENT, width=area.width)
        y = area.y + 1
        if not outcome.ends_series:
            y = canvas.write_wrapped(area, y, finding.text, finding.ink)
        y = canvas.write_wrapped(area, y, " ".join(outcome.details()))
        if late := self.app.late_moves.get(outcome.race.id):
            moves = ", ".join(move_text(words, move) for move in late[:8]) + ", …" * (len(late) > 8)
            y = canvas.write_wrapped(area, y, words("race.too_late", moves=moves), palette.BAD)
        return paint_teams(
            canvas, words, area.shrink((y - area.y, 0, 0, 0)), outcome.teams, self.own_team
        )

    def _paint_footer(self, canvas: Canvas, area: Region) -> int:
        """Returns its top."""
        words, holds = self.words, self.client.commitment_holds
        lines = [Label(words("results.figures_taken"), palette.MUTED)] * self._detailed
        if report := self._report():
            lines.append(Label(f"{words('results.report')}: {report}", palette.FELT_TEXT))
        if holds is False:
            lines.append(Label(f"✕ {words('commitment.bad')}", f"bold {palette.BAD}"))
        elif holds:
            lines.append(Label(f"✓ {words('commitment.ok')}", palette.MUTED))
        elif self._outcome.race.daily:
            lines.append(Label(words("commitment.sealed"), palette.MUTED))
        top = area.bottom - len(lines)
        for y, line in enumerate(lines, top):
            canvas.write_label(area.x, y, line, area.width + 1)
        chat = chat_lines(self.chat[-6:], area.width)[-max(2, area.height // 8) :]
        paint_chat(canvas, Region(area.x, top - len(chat), area.width, len(chat)), chat)
        return top - len(chat)

    def _paint_race(self, canvas: Canvas, area: Region) -> int:
        outcome = self._outcome
        return paint_race_table(
            canvas,
            self.words,
            area,
            outcome.race,
            outcome.results,
            title=self._round_title() if outcome.series else self.words("column.name"),
            names=outcome.names,
            ratings=outcome.ratings,
            detailed=self._detailed,
            cursor=None if self._series_first else self._race_cursor,
        )

    def _paint_series(self, canvas: Canvas, area: Region) -> int:
        series, cursor = self._outcome.series, self._series_cursor if self._series_first else None
        assert series
        return paint_series_table(canvas, self.words, area, series, self._outcome.names, cursor)

    def _paint_chart(self, canvas: Canvas, area: Region) -> int:
        outcome, area = self._outcome, area.split_horizontal(min(area.height, 18))[0]
        points = {timeline.seat: timeline.points for timeline in outcome.results.timelines}
        others = (each for each in outcome.results.standings if each is not outcome.mine)
        inks = [(outcome.mine, palette.ACCENT), *zip(others, palette.SERIES, strict=False)]
        lines = [
            (outcome.names[outcome.players[each.seat]]._replace(ink=ink), points.get(each.seat, []))
            for each, ink in inks
            if each
        ]
        paint_chart(canvas, area, lines, goal_of(self.rules()))
        return area.bottom

    @property
    def _series_first(self) -> bool:
        return self._outcome.ends_series != self._switched

    def _round_title(self) -> str:
        return self.words(
            "series.last_round" if self._outcome.ends_series else "results.this_round"
        )

    def _between_rounds(self) -> bool:
        room = self.view.room
        return room.phase == "results" and bool(room.series and not room.series.winner)

    def _report(self) -> str | None:
        """Its link, where the race was part of an event."""
        outcome = self._outcome
        is_event = outcome.series or outcome.teams or outcome.race.count or self.view.room.title
        return outcome.results.report if is_event else None

    def _chosen_seat(self) -> int | None:
        outcome = self._outcome
        seats: list[int | None] = [each.seat for each in outcome.results.standings]
        cursor = self._race_cursor
        if outcome.series and self._series_first:
            seat_of = {player: seat for seat, player in outcome.players.items()}
            seats = [seat_of.get(total.player) for total in outcome.series.totals]
            cursor = self._series_cursor
        return seats[min(cursor.index, len(seats) - 1)] if seats else None

    def _switch_detail(self) -> None:
        self._detailed = not self._detailed
        self._switched = self._outcome.ends_series  # which brings the race's table to the top

    async def _rematch(self, *, same_deal: bool = False) -> None:
        await self.client.rematch(same_deal=same_deal)
        self.app.set_results_read(True)

    async def _race_again(self) -> None:
        await self._rematch()
        await self.client.wait_until(lambda: self.view.room.phase != "results")
        await start_unless_begun(self.client)

    async def _open_daily(self) -> None:
        await self.client.leave()
        self.app.open(DailyPage(self.app, self._outcome.race.daily))
