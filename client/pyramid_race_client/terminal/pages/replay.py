"""A finished race, played again with all boards in step."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from textual.geometry import Region

from pyramid_race.protocol.names import searchable
from pyramid_race.rules import Rules
from pyramid_race.text import BadText
from pyramid_race_client.terminal.board_grid import BoardGrid
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Action, Canvas, Label
from pyramid_race_client.terminal.drawing.names import name_labels, name_text
from pyramid_race_client.terminal.drawing.standings import RacerEntry, goal_of, paint_bar
from pyramid_race_client.terminal.drawing.table import Position
from pyramid_race_client.terminal.page import Key, Page, PageHost
from pyramid_race_client.terminal.phrases import preset_text, shown_status, time_text
from pyramid_race_client.terminal.playback import Playback

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
_FRAME_MS = 100


class ReplayPage(Page):
    key_rows = 1

    def __init__(
        self,
        host: PageHost,
        playback: Playback,
        race_ghosts: Action | None = None,
        review: Callable[[int, str], object] | None = None,
    ) -> None:
        super().__init__(host)
        self._playback = playback
        self._race_ghosts = race_ghosts
        self._review = review
        self._grid = BoardGrid(self.words)
        racers = playback.record.racers
        names = name_labels(self.words, racers)
        self._names = {racer.seat: name for racer, name in zip(racers, names, strict=True)}
        self._speed: float = 1
        self._ranked: tuple[int, list[RacerEntry]] | None = None
        self._seek(0, play=True)

    @property
    def time_ms(self) -> int:
        passed_ms = (monotonic() - self._since) * 1000 * self._speed * self.ticks
        return min(self._playback.duration_ms, self._from_ms + int(passed_ms))

    def title(self) -> str:
        words, record = self.words, self._playback.record
        parts = [words("replay.title"), preset_text(words, record.rules)]
        return " · ".join([*parts, record.finished_at[:10]])

    def corner(self) -> Label:
        text = f"{time_text(self.time_ms)} / {time_text(self._playback.duration_ms)}"
        return Label(text, palette.STRONG, f"{self._speed:g}×")

    def rules(self) -> Rules:
        return self._playback.record.rules

    def keys(self) -> list[Key]:
        words, entries, duration_ms = self.words, self._entries(), self._playback.duration_ms
        keys = [
            Key(
                "space",
                words("key.pause" if self.ticks else "key.play"),
                self._toggle,
                words("cap.space"),
            ),
            Key("right", words("key.step"), partial(self._step, 1), "←→"),
            Key("left", "", partial(self._step, -1)),
            Key("+ =", words("key.speed"), partial(self._change_speed, 1), "+−"),
            Key("-", "", partial(self._change_speed, -1)),
        ]
        if self._race_ghosts:
            keys.append(Key("g", words("replay.race"), self._race_ghosts))
        keys += [
            Key("home", "", partial(self._scrub, 0)),
            Key("end", "", partial(self._scrub, duration_ms)),
            *self._grid.keys(entries),
            self.back_key(),
            Key(
                "/",
                words("people.find"),
                lambda: self.host.ask(words("people.ask_find"), self._find),
            ),
        ]
        if self._review and entries:
            entry = self._grid.chosen(entries)
            keys.append(
                Key(
                    "v",
                    words("review.title"),
                    partial(self._review, entry.seat, name_text(entry.name)),
                )
            )
        for tenth in range(10):
            scrub = partial(self._scrub, duration_ms * tenth // 10)
            keys.append(Key(str(tenth), "" if tenth else words("key.jump"), scrub, "0–9"))
        return keys

    def paint(self, canvas: Canvas, area: Region) -> None:
        duration_ms = self._playback.duration_ms
        if self.ticks and self.time_ms >= duration_ms:
            self._seek(duration_ms, play=False)
            self.host.repaint()  # the bar of keys was painted already
        self._grid.paint(canvas, area, self._entries())
        canvas.fill(Region(0, area.bottom, area.width, 1), palette.PAGE)
        left, right = area.x + 1, area.right - 1
        paint_bar(canvas, left, area.bottom, right, self.time_ms / duration_ms, palette.GOLD)
        for x in range(left, right):
            scrub = partial(self._scrub, duration_ms * (x - left) // max(1, right - left - 1))
            canvas.on_click(Region(x, area.bottom, 1, 1), scrub, repeats=True, drags=True)

    def _entries(self) -> list[RacerEntry]:
        """Keys and painting both ask, so a running replay is ranked once a frame."""
        time_ms = self.time_ms
        if self.ticks:
            time_ms -= (time_ms - self._from_ms) % int(_FRAME_MS * self._speed)
        if self._ranked is None or self._ranked[0] != time_ms:
            goal, ending = goal_of(self.rules()), self._playback.record.ending
            entries = [
                RacerEntry(
                    s.seat,
                    s.place,
                    self._names[s.seat],
                    shown_status(s.status, ending),
                    game.cleared,
                    goal,
                    partial(Position.of, game),
                )
                for s, game in self._playback.at(time_ms)
            ]
            self._ranked = time_ms, entries
        return self._ranked[1]

    def _find(self, text: str) -> None:
        """The shortest name that holds the text, so that a whole name finds its owner."""
        sought = searchable(text)
        found = [
            seat for seat, name in self._names.items() if sought in searchable(name_text(name))
        ]
        if not found:
            raise BadText(self.words("people.nobody"))
        if sought:
            self._grid.show(min(found, key=lambda seat: len(self._names[seat].text)))

    def _seek(self, time_ms: int, *, play: bool) -> None:
        self._from_ms, self._since, self.ticks = time_ms, monotonic(), play

    def _scrub(self, time_ms: int) -> None:
        self._seek(time_ms, play=self.ticks)

    def _toggle(self) -> None:
        self._seek(self.time_ms % self._playback.duration_ms, play=not self.ticks)

    def _step(self, by: int) -> None:
        entries = self._entries()
        entry = self._grid.followed(entries) if entries else None
        self._seek(self._playback.step(self.time_ms, by, entry.seat if entry else None), play=False)

    def _change_speed(self, by: int) -> None:
        self._scrub(self.time_ms)
        self._speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self._speed) + by))]
