"""A race's results, for scripts and for people."""

import sys
from typing import Any

from msgspec import to_builtins

from pyramid_race.protocol import updates
from pyramid_race.protocol.names import printable
from pyramid_race.scoring import Standing


def result_json(results: updates.Results) -> dict[str, Any]:
    return {"standings": to_builtins(results.standings), "record": results.record}


def print_results(results: updates.Results) -> None:
    print_standings(results.standings)
    if results.record:
        print(f"Record: {printable(results.record)}", flush=True)


def print_standings(standings: list[Standing]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for title in (
        "#",
        "Name",
        "Status",
        "Cleared",
        "Penalty",
        "Stock + waste",
        "Moves",
        "Time",
        "Score",
    ):
        table.add_column(
            title, justify="left" if title in ("Name", "Status") else "right", overflow="fold"
        )
    for line in standings:
        mark = " (ghost)" if line.ghost else " (bot)" * line.bot
        figures = (line.cleared, line.penalty, line.stock_left, line.moves)
        table.add_row(
            str(line.place),
            Text((printable(line.name) or "Anonymous") + mark),
            line.status,
            *map(str, figures),
            f"{line.time_ms / 1000:.2f} s",
            str(line.score),
        )
    Console(width=None if sys.stdout.isatty() else 140).print(table)
