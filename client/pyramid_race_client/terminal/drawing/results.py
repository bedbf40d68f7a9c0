"""The tables of a finished race and of a series."""

from collections.abc import Mapping, Sequence

from textual.geometry import Region

from pyramid_race.protocol.updates import Race, RatingChange, Results, Series, Total
from pyramid_race.scoring import Standing
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas, Label
from pyramid_race_client.terminal.drawing.names import team_label
from pyramid_race_client.terminal.drawing.rows import Column, Cursor, Row, paint_rows
from pyramid_race_client.terminal.drawing.standings import status_label
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.phrases import standing_time_text

Names = Mapping[str, Label]
"""By player."""


def paint_race_table(
    canvas: Canvas,
    words: Words,
    area: Region,
    race: Race,
    results: Results,
    *,
    title: str,
    names: Names,
    ratings: Sequence[RatingChange],
    detailed: bool,
    cursor: Cursor | None,
) -> int:
    """Returns the next y."""
    racers = {racer.seat: racer for racer in race.racers}
    changes = {change.seat: change for change in ratings}
    if detailed:
        figures = ["cleared", "penalty", "stock_left", "moves", "time"]
        figures += [*["credit"] * race.options.credit, "score"]
    else:
        deciding = {"time": [], "moves": ["moves"], "stock": ["stock_left"]}[race.options.rank_by]
        figures = [*["team"] * bool(race.options.teams), "cleared", *deciding, "time", "score"]
    figures += ["rating"] * (bool(changes) and (area.width >= 100 or not detailed))

    def figure(standing: Standing, name: str) -> str | Label:
        match name:
            case "team":
                return team_label(words, racers[standing.seat].team)
            case "time":
                return standing_time_text(standing.cleared, standing.time_ms)
            case "credit":
                return f"{standing.credit_ms / 1000:.1f}"
            case "score":
                return Label(str(standing.score), palette.STRONG)
            case "rating":
                change = changes.get(standing.seat)
                return f"{change.after} {change.after - change.before:+}" if change else ""
        return str(getattr(standing, name))

    columns = [
        Column("#", figures=True),
        Column(title, gives=True),
        Column(words("column.status")),
        *(Column(words(f"column.{name}"), figures=name != "team") for name in figures),
    ]
    rows = [
        (
            str(each.place),
            names[racers[each.seat].player],
            status_label(words, each.status, results.ending),
            *(figure(each, name) for name in figures),
        )
        for each in results.standings
    ]
    return paint_rows(canvas, area, columns, rows, cursor)


def paint_series_table(
    canvas: Canvas, words: Words, area: Region, series: Series, names: Names, cursor: Cursor | None
) -> int:
    """Returns the next y."""

    def note(total: Total) -> Label:
        if total.out_after is None:
            return team_label(words, total.team)
        key = "knockout.out_after" if total.out_after else "knockout.late"
        return Label(words(key, round=total.out_after), palette.MUTED)

    notes = [note(total) for total in series.totals]
    room = area.width - 40 - max(each.width for each in notes)
    latest = range(series.played)[-max(1, room // 7) :]
    columns = [
        Column("#", figures=True),
        Column(words("results.totals"), gives=True),
        Column(),
        *(Column(str(number + 1), figures=True) for number in latest),
        Column(words("column.total"), figures=True),
    ]
    rows: list[Row] = [
        (
            str(total.place),
            names[total.player],
            noted,
            *("–" if (score := total.scores[n]) is None else str(score) for n in latest),
            Label(str(total.score), palette.STRONG),
        )
        for total, noted in zip(series.totals, notes, strict=True)
    ]
    return paint_rows(canvas, area, columns, rows, cursor)


def paint_teams(
    canvas: Canvas, words: Words, area: Region, figures: Mapping[int, int], own: int | None = None
) -> int:
    """Each team's name and figure, in the order given, on as many lines as it takes.

    The user's `own` team is marked. Returns the next y.
    """
    x, y = area.x, area.y
    for team, figure in figures.items():
        label = team_label(words, team)._replace(badge=str(figure))
        if team == own:
            label = label._replace(text=f"▸{label.text}", ink=f"bold {label.ink}")
        if x > area.x and x + label.width > area.right:
            x, y = area.x, y + 1
        x = canvas.write_label(x, y, label, area.width) + 3
    return y + bool(figures)


def best_first(scores: Sequence[int]) -> dict[int, int]:
    """The teams' scores by team, from their list in order of team."""
    return dict(sorted(enumerate(scores, 1), key=lambda team: -team[1]))
