"""`pyramid-race verify`"""

import argparse

from pyramid_race.protocol.names import printable
from pyramid_race.record import Record
from pyramid_race.verify import verify
from pyramid_race_cli import flags
from pyramid_race_cli.failures import Failure
from pyramid_race_cli.output import print_json
from pyramid_race_cli.records import add_record, load_record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    record = load_record(args.record)
    problems = verify(record)
    if args.json:
        print_json({"ok": not problems, "problems": problems})
        return 1 if problems else 0
    if problems:
        more = f" (and {len(problems) - 1} more; --json lists all)" if problems[1:] else ""
        raise Failure(f"the record does not hold: {problems[0]}{more}")
    moves = sum(len(racer.moves) for racer in record.racers)
    print(f"The record holds: its deal, every move ({moves}), the scores and the places.")
    print(f"Commitment: {record.commitment}\n")
    _print_standings(record)
    return 0


def _print_standings(record: Record) -> None:
    # The name comes last, so that its width and direction cannot disturb the columns.
    print("Place  Status    Cleared  Moves        Time  Score  Name")
    for line in record.standings:
        name = printable(line.name[:64]) or "Anonymous"
        kind = " (ghost)" if line.ghost else " (bot)" if line.bot else ""
        print(
            f"{line.place:5}  {line.status:8}  {line.cleared:7}  {line.moves:5}  "
            f"{line.time_ms / 1000:8.3f} s  {line.score:5}  {name}{kind}"
        )
