"""A race's results, for scripts and for people."""

import asyncio
import sys
from contextlib import suppress

from pyramid_race.protocol import updates
from pyramid_race.protocol.invites import record_url
from pyramid_race.protocol.names import printable
from pyramid_race.scoring import Standing
from pyramid_race_cli.failures import Failure, Unusable
from pyramid_race_cli.output import print_json
from pyramid_race_cli.records import load_record


async def print_results(results: updates.Results, racers: int, server: str, as_json: bool) -> None:
    """A large race's results come as an excerpt, so its standings are taken from its record."""
    standings = results.standings
    if len(standings) < racers:
        with suppress(Failure, Unusable):
            record = await asyncio.to_thread(load_record, record_url(server, results.race))
            standings = record.standings
    is_excerpt = len(standings) < racers
    if as_json:
        result = {"standings": standings, "record": results.record, "report": results.report}
        print_json(result | {"excerpt": True, "count": racers} if is_excerpt else result)
        return
    print_standings(standings)
    if is_excerpt:
        print(f"These are {len(standings)} of the {racers} racers; the record has them all.")
    for label, url in (("Record", results.record), ("Report", results.report)):
        if url:
            print(f"{label}: {printable(url)}")
    sys.stdout.flush()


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
