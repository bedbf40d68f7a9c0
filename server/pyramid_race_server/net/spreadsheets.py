"""Reports and season tables as CSV that a spreadsheet opens as it was meant."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

from pyramid_race.report import Report
from pyramid_race.season import SeasonTable

Cell = str | int | None


def report_csv(report: Report, separator: str = ",") -> bytes:
    rounds = (f"round_{number}" for number in range(1, len(report.races) + 1))
    header = ["place", "name", "tag", "team", "total", *rounds, "time_ms", "out_after", "kind"]
    rows = (
        [
            *(line.place, line.name, line.tag, line.team, line.total, *line.scores),
            *(line.time_ms, line.out_after),
            "ghost" if line.ghost else "bot" if line.bot else "person",
        ]
        for line in report.standings
    )
    return _csv(header, rows, separator)


def season_csv(table: SeasonTable, separator: str = ",") -> bytes:
    events = (f"event_{number}" for number in range(1, len(table.events) + 1))
    header = ["place", "name", "tag", "points", "events", "wins", *events]
    rows = (
        [one.place, one.name, one.tag, one.points, one.events, one.wins, *one.by_event]
        for one in table.standings
    )
    return _csv(header, rows, separator)


def _csv(header: list[str], rows: Iterable[Sequence[Cell]], separator: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(header)
    writer.writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel reads the file in the computer's legacy code page.
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """Puts an apostrophe wherever a formula could begin.

    That includes after a semicolon or a comma: where the computer's list separator is not the
    file's, a spreadsheet splits there, and does not honour the quotes around the cell.
    """
    safe, may_begin = [], True
    for character in cell:
        plain = unicodedata.normalize("NFKC", character)[0]  # full-width signs count too
        if may_begin and plain in "=+-@":
            safe.append("'")
        safe.append(character)
        unseen = plain in ' "' or unicodedata.category(plain) == "Cf"
        may_begin = plain in ";," or (may_begin and unseen)
    return "".join(safe)
