"""`pyramid-race replay`"""

import argparse
import asyncio
from contextlib import suppress

from pyramid_race.protocol.names import printable
from pyramid_race.text import BadText
from pyramid_race_cli import play, screen
from pyramid_race_cli.failures import Failure, Unusable
from pyramid_race_cli.output import draw_game
from pyramid_race_cli.records import add_record, load_record
from pyramid_race_cli.results import print_standings
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.playback import Playback


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record(parser)
    screen.add_language(parser)


def run(args: argparse.Namespace) -> int:
    try:
        playback = Playback(load_record(args.record))
    except BadText as error:
        raise Failure(f"this record cannot be replayed: {error}") from None
    if not screen.take_terminal():
        _print_race(playback)
        return 0
    return asyncio.run(_show(playback, _ghost_race(args.record), screen.read_words(args)))


def _ghost_race(source: str) -> play.Plan | None:
    """Ghosts run on the server that keeps the record, which a file does not name."""
    if "://" in source:
        with suppress(Unusable, BadText):
            server, race = play.split_race_url(source)
            return play.Plan(server, name=None, lobby={}, ghosts=race)
    return None


async def _show(playback: Playback, ghost_race: play.Plan | None, words: Words) -> int:
    from pyramid_race_client.terminal.pages.replay import ReplayPage
    from pyramid_race_client.terminal.shell import Shell

    shell = Shell(words)
    challenged = asyncio.Event()

    def race_ghosts() -> None:
        challenged.set()
        shell.exit()

    shell.pages.append(ReplayPage(shell, playback, race_ghosts if ghost_race else None))
    status = await screen.show(shell)
    return await play.play(ghost_race, words) if ghost_race and challenged.is_set() else status


def _print_race(playback: Playback) -> None:
    record = playback.record
    print(f"Race {printable(record.id)}, {record.rules}, finished {printable(record.finished_at)}")
    print(f"\n{draw_game(playback.start)}\n")
    moves = [(timed, racer) for racer in record.racers for timed in racer.moves]
    for timed, racer in sorted(moves, key=lambda entry: entry[0].time_ms):
        name = printable(racer.name) or "Anonymous"
        print(f"{timed.time_ms / 1000:8.3f}  {printable(timed.move):6}  {name} (seat {racer.seat})")
    print()
    print_standings(record.standings)
