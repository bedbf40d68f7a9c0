"""Every racer's cards side by side, or one racer's large: for spectators and replays."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.geometry import Region

from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label, width_of
from pyramid_race_client.terminal.drawing.names import name_text
from pyramid_race_client.terminal.drawing.rows import Cursor
from pyramid_race_client.terminal.drawing.standings import RacerEntry, paint_standings, status_ink
from pyramid_race_client.terminal.drawing.table import SCALES, Table, lay_felt, scale_for
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.page import Key, step_keys

_MARGIN_X, _MARGIN_Y = 3, 2  # around a board in its tile, with the name above it
_CROWD = 32  # beyond this, nobody finds a board by its seat


class BoardGrid:
    """Its methods take the entries of the moment, the leader first.

    `on_choice` hears of each seat that the user chooses, and None for the leader.
    """

    def __init__(
        self, words: Words, on_choice: Callable[[int | None], object] = lambda _: None
    ) -> None:
        self._words = words
        self._on_choice = on_choice
        self.count = 0  # of all racers, where the entries are only some of them
        self._seat: int | None = None  # None is whoever leads
        self._large = False
        self._rows = Cursor()

    def chosen(self, entries: Sequence[RacerEntry]) -> RacerEntry:
        return next((entry for entry in entries if entry.seat == self._seat), entries[0])

    def followed(self, entries: Sequence[RacerEntry]) -> RacerEntry | None:
        return self.chosen(entries) if self._large or len(entries) == 1 else None

    def hint(self, entries: Sequence[RacerEntry]) -> Label:
        if not entries or (entry := self.followed(entries)) is None:
            return Label("")
        key = "watch.leader" if self._seat is None and len(entries) > 1 else "watch.following"
        return Label(self._words(key, name=name_text(entry.name)), palette.GOLD)

    def keys(self, entries: Sequence[RacerEntry]) -> list[Key]:
        if len(entries) < 2:
            return []
        words, step = self._words, partial(self._step, entries)
        follow = partial(self._follow, self.chosen(entries).seat)
        return [
            Key("enter", words("key.all"), self._show_all)
            if self._large
            else Key("enter", words("key.follow"), follow),
            Key("l", words("key.leader"), partial(self._follow, None)),
            *step_keys(step, len(entries), words("column.name")),
            Key("tab", "", partial(step, 1)),
        ]

    def paint(self, canvas: Canvas, area: Region, entries: Sequence[RacerEntry]) -> Region | None:
        """Returns what is left of the side panel, if there is one."""
        if not entries:
            return None
        if (entry := self.followed(entries)) is None:
            self._paint_all(canvas, area, entries)
            return None
        felt, side = lay_felt(canvas, area)
        Table(self._words, entry.position()).paint(canvas, felt)
        if side.width <= 0:
            return None
        standings, rest = side.shrink((1, 0, 0, 0)).split_horizontal(-(side.height // 5) or 1)
        paint_standings(
            canvas, self._words, standings, entries, entry.seat, self._follow, self.count
        )
        return rest

    def _paint_all(self, canvas: Canvas, area: Region, entries: Sequence[RacerEntry]) -> None:
        chosen, tiles = self.chosen(entries), self._in_order(entries)
        columns, rows = _arrange(len(entries), area)
        self._rows.index = tiles.index(chosen) // columns if self._seat else 0
        shown = self._rows.window(-(-len(entries) // columns), rows)
        width, height = (area.width + 1) // columns, area.height // rows
        visible = tiles[shown.start * columns : shown.stop * columns]
        for number, entry in enumerate(visible):
            row, column = divmod(number, columns)
            tile = Region(area.x + column * width, area.y + row * height, width - 1, height)
            self._paint_tile(canvas, tile, entry, entry is chosen)
        if hidden := max(self.count, len(entries)) - len(visible):
            more = f" ↑↓ {self._words('more', count=self._words.number(hidden))} "
            x = area.right - width_of(more)
            canvas.write(x, area.bottom - 1, more, palette.GOLD, palette.PAGE)

    def _paint_tile(self, canvas: Canvas, tile: Region, entry: RacerEntry, chosen: bool) -> None:
        head, felt = tile.split_horizontal(1)
        canvas.fill(felt, palette.FELT)
        canvas.fill(head, palette.CHOSEN if chosen else palette.FELT_SHADOW)
        x = canvas.write(head.x + 1, head.y, str(entry.place), palette.MUTED) + 1
        end = canvas.write_right(head.right - 1, head.y, str(entry.cleared), palette.STRONG)
        name = entry.name._replace(ink=palette.ACCENT) if chosen else entry.name
        canvas.write_label(x, head.y, name, end - x - 1)
        Table(self._words, entry.position()).paint(canvas, felt.shrink((0, 1, 0, 1)))
        if entry.status != "racing":
            status = f" {self._words(f'status.{entry.status}')} "
            x = felt.x + max(0, felt.width - len(status)) // 2
            canvas.write(x, felt.bottom - 1, status, status_ink(entry.status), palette.PAGE)
        canvas.on_click(tile, partial(self._follow, entry.seat))

    def _in_order(self, entries: Sequence[RacerEntry]) -> Sequence[RacerEntry]:
        """By seat, so that no board jumps when its racer overtakes; in a crowd, by place."""
        if self._large or max(self.count, len(entries)) > _CROWD:
            return entries
        return sorted(entries, key=lambda entry: entry.seat)

    def _step(self, entries: Sequence[RacerEntry], by: int) -> object:
        seats = [entry.seat for entry in self._in_order(entries)]
        index = seats.index(self.chosen(entries).seat) + by
        self._seat = seats[
            index % len(seats) if abs(by) == 1 else max(0, min(len(seats) - 1, index))
        ]
        return self._on_choice(self._seat)

    def show(self, seat: int | None) -> None:
        self._seat, self._large = seat, True

    def _follow(self, seat: int | None) -> object:
        self.show(seat)
        return self._on_choice(seat)

    def _show_all(self) -> None:
        self._large = False


def _arrange(count: int, area: Region) -> tuple[int, int]:
    """The columns and rows that give the largest cards; with too many boards, the most boards."""
    most_columns = max(1, (area.width + 1) // (SCALES[-1].width + _MARGIN_X))
    most_rows = max(1, area.height // (SCALES[-1].height + _MARGIN_Y))

    def merit(grid: tuple[int, int]) -> tuple[int, int, int]:
        width, height = (area.width + 1) // grid[0] - _MARGIN_X, area.height // grid[1] - 1
        return SCALES.index(scale_for(width, height)), grid[0] * grid[1], grid[1]

    grids = [(columns, -(-count // columns)) for columns in range(1, most_columns + 1)]
    fitting = (grid for grid in grids if grid[1] <= most_rows)
    return min(fitting, key=merit, default=(most_columns, most_rows))
