"""How a race ended, and the ways on from it."""

from functools import partial

from textual.geometry import Region

from pyramid_race.protocol import requests
from pyramid_race.protocol.invites import replay_url
from pyramid_race.protocol.updates import Race, Results, Series
from pyramid_race.scoring import Standing
from pyramid_race_client.terminal.app import Terminal
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.chart import paint_chart
from pyramid_race_client.terminal.drawing.chat import chat_lines, paint_chat
from pyramid_race_client.terminal.drawing.names import name_labels
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, paint_rows
from pyramid_race_client.terminal.drawing.standings import goal_of, status_ink
from pyramid_race_client.terminal.page import Key, list_keys, sheet
from pyramid_race_client.terminal.pages.daily import DailyPage
from pyramid_race_client.terminal.pages.room import RoomPage
from pyramid_race_client.terminal.phrases import clock_text, preset_of, time_text

_FIGURES = ("cleared", "penalty", "stock_left", "moves", "time")


class ResultsPage(RoomPage):
    """None of its keys is one that plays a card: a race can end under a racer's fingers."""

    ticks = True

    def __init__(self, app: Terminal) -> None:
        super().__init__(app)
        self._cursor = Cursor()
        self._show_totals = False
        self.changed()
        if mine := self._mine():
            self._cursor.index = self._results.standings.index(mine)

    def changed(self) -> None:
        """Holds on to the race, which the view drops as soon as the next is announced."""
        view = self.view
        if view.race and view.results:
            self._race: Race = view.race
            self._results: Results = view.results
            racers = view.race.racers
            labels = name_labels(self.words, racers, self.you, view.room.seats)
            self._names = {racer.seat: name for racer, name in zip(racers, labels, strict=True)}

    def title(self) -> str:
        return f"{self.words('phase.results')} · {super().title()}"

    def hint(self) -> Label:
        words, view = self.words, self.view
        if (wait_ms := view.next_round_ms()) is not None:
            return Label(words("series.next", time=clock_text(wait_ms)), palette.ACCENT)
        if view.room.phase == "lobby":
            return Label(words("results.lobby_open"), palette.ACCENT)
        if view.you.waiting:
            return Label(words("lobby.waiting_for_seat"), palette.GOLD)
        link = replay_url(self.client.welcome.base_url, self._race.id)
        return Label(f"{words('replay.title')}: {link}" * bool(self._results.record), palette.MUTED)

    def keys(self) -> list[Key]:
        words, race, standings = self.words, self._race, self._results.standings
        keys = self._ways_on()
        if self._results.record and standings:
            seat = standings[min(self._cursor.index, len(standings) - 1)].seat
            review = partial(self.open_review, race.id, seat, self._names[seat].text)
            keys.append(Key("v", words("review.title"), review))
            keys.append(Key("y", words("replay.title"), partial(self.open_replay, race.id)))
        if self._series():
            label = words("results.this_round" if self._show_totals else "results.totals")
            keys.append(Key("z", label, self._switch_table))
        count = (
            len(series.totals)
            if self._show_totals and (series := self._series())
            else len(standings)
        )
        return keys + self.room_keys() + list_keys(self._cursor, count)

    def _ways_on(self) -> list[Key]:
        words, client, room = self.words, self.client, self.view.room
        mine = next((seat for seat in room.seats if seat.player == self.you), None)
        if room.kind == "daily":
            return [Key("n", words("daily.table"), self._open_daily)]
        if room.kind == "quick" and not self.app.spectator:
            again = requests.Queue(preset=preset_of(room.options.rules) or "beginner")
            rematch = Key("m", words("key.rematch"), partial(self._rematch, False))
            keys = [Key("n", words("results.again"), partial(client.request, again))]
            return keys + [rematch] * bool(mine)
        if room.phase == "lobby":
            return [Key("n", words("phase.lobby"), partial(self.app.set_results_read, True))]
        keys = [] if mine else self.seat_keys()
        if room.next_round_ms is not None:
            if mine:
                label = words("key.not_ready" if mine.ready else "key.ready")
                keys.append(Key("n", label, partial(client.ready, not mine.ready)))
            if self.is_host:
                keys.append(
                    Key("f", words("key.stop_series"), partial(self.ask_to_stop, "stop.series"))
                )
        elif mine or self.is_host:
            keys.insert(0, Key("n", words("key.rematch"), partial(self._rematch, False)))
            if self.is_host:
                keys.append(Key("s", words("key.same_deal"), partial(self._rematch, True)))
        return keys

    def paint(self, canvas: Canvas, area: Region) -> None:
        area = sheet(area, 120)
        y = self._paint_headline(canvas, area) + 1
        lines = chat_lines(self.chat[-6:], area.width)[-max(2, area.height // 8) :]
        bottom = area.bottom - 1 - len(lines)
        paint_chat(canvas, Region(area.x, bottom, area.width, len(lines)), lines)
        self._paint_fairness(canvas, area, area.bottom - 1)
        rest = Region(area.x - 1, y, area.width + 2, bottom - y)
        series = self._series()
        if series and self._show_totals:
            self._paint_totals(canvas, rest, series, self._cursor)
            return
        y = self._paint_standings(canvas, rest) + 1
        rest = Region(rest.x, y, rest.width, max(0, bottom - y))
        if not series:
            self._paint_chart(canvas, rest.split_horizontal(min(rest.height, 18))[0])
        elif rest.height > 2:
            self._paint_totals(canvas, rest, series, None)

    def _paint_headline(self, canvas: Canvas, area: Region) -> int:
        words, standings, series = self.words, self._results.standings, self._series()
        first = [self._names[each.seat].text for each in standings if each.place == 1]
        mine = self._mine()
        if series and series.winner:
            name = next((t.name for t in series.totals if t.player == series.winner), "")
            headline = words("series.winner", name=name or words("role.anonymous"))
        elif len(standings) == 1 and mine:
            headline = words(f"done.{mine.status}")
        elif len(first) != 1:
            headline = words("results.tie")
        elif mine and mine.place == 1:
            headline = words("results.you_win")
        else:
            headline = words("results.winner", name=first[0])
        canvas.write(area.x, area.y, headline, palette.ACCENT, width=area.width)
        details = []
        if mine and len(standings) > 1:
            if mine.status != "timeout":  # then the ending says why
                details.append(words(f"done.{mine.status}"))
            details.append(words("results.place", place=mine.place, count=len(standings)))
        if self._results.ending != "finished":
            details.append(words(f"ending.{self._results.ending}"))
        for change in self.view.ratings.changes if self.view.ratings else []:
            if mine and change.seat == mine.seat:
                after = f"{change.after}{'?' * change.provisional}"
                details.append(words("results.rating", before=change.before, after=after))
        return canvas.write_wrapped(area, area.y + 1, " ".join(dict.fromkeys(details)))

    def _paint_fairness(self, canvas: Canvas, area: Region, y: int) -> None:
        holds = self.client.commitment_holds
        if holds is False:
            text, ink = f"✕ {self.words('commitment.bad')}", f"bold {palette.BAD}"
        elif holds:
            text, ink = f"✓ {self.words('commitment.ok')}", palette.MUTED
        else:
            text, ink = self.words("commitment.sealed") * bool(self._race.daily), palette.MUTED
        canvas.write(area.x, y, text, ink, width=area.width + 1)

    def _paint_standings(self, canvas: Canvas, area: Region) -> int:
        words = self.words
        names = [*_FIGURES, *["credit"] * self._race.options.credit, "score"]
        changes = {c.seat: c for c in self.view.ratings.changes} if self.view.ratings else {}
        names += ["rating"] * (bool(changes) and area.width >= 100)
        columns = [
            Column("#", figures=True),
            Column(words("column.name"), gives=True),
            Column(words("column.status")),
            *(Column(words(f"column.{name}"), figures=True) for name in names),
        ]

        def figure(standing: Standing, name: str) -> str | Label:
            match name:
                case "time":
                    return time_text(standing.time_ms)
                case "credit":
                    return f"{standing.credit_ms / 1000:.1f}"
                case "score":
                    return Label(str(standing.score), palette.STRONG)
                case "rating":
                    change = changes.get(standing.seat)
                    return f"{change.after} {change.after - change.before:+}" if change else ""
            return str(getattr(standing, name))

        rows = [
            (
                str(each.place),
                self._names[each.seat],
                Label(words(f"status.{each.status}"), status_ink(each.status)),
                *(figure(each, name) for name in names),
            )
            for each in self._results.standings
        ]
        return paint_rows(canvas, area, columns, rows, self._cursor)

    def _paint_totals(
        self, canvas: Canvas, area: Region, series: Series, cursor: Cursor | None
    ) -> None:
        words = self.words
        latest = range(series.played)[-max(1, (area.width - 36) // 7) :]
        columns = [
            Column("#", figures=True),
            Column(words("results.totals"), gives=True),
            *(Column(str(number + 1), figures=True) for number in latest),
            Column(words("column.total"), figures=True),
        ]
        names = {racer.player: self._names[racer.seat] for racer in self._race.racers}
        rows = [
            (
                str(total.place),
                names.get(total.player) or total.name or words("role.anonymous"),
                *("–" if (score := total.scores[n]) is None else str(score) for n in latest),
                Label(str(total.score), palette.STRONG),
            )
            for total in series.totals
        ]
        paint_rows(canvas, area, columns, rows, cursor)

    def _paint_chart(self, canvas: Canvas, area: Region) -> None:
        points = {timeline.seat: timeline.points for timeline in self._results.timelines}
        mine, standings = self._mine(), self._results.standings
        lines = [(self._names[mine.seat], points.get(mine.seat, []))] if mine else []
        others = (standing.seat for standing in standings if standing is not mine)
        for seat, ink in zip(others, palette.SERIES, strict=False):
            lines.append((self._names[seat]._replace(ink=ink), points.get(seat, [])))
        paint_chart(canvas, area, lines, goal_of(self._race.options.rules))

    def _series(self) -> Series | None:
        series = self.view.room.series
        return series if series and series.totals else None

    def _mine(self) -> Standing | None:
        seats = {racer.seat for racer in self._race.racers if racer.player == self.you}
        return next((each for each in self._results.standings if each.seat in seats), None)

    def _switch_table(self) -> None:
        self._show_totals = not self._show_totals

    async def _rematch(self, same_deal: bool) -> None:
        await self.client.rematch(same_deal=same_deal)
        self.app.set_results_read(True)

    async def _open_daily(self) -> None:
        await self.client.leave()
        self.app.open(DailyPage(self.app))
