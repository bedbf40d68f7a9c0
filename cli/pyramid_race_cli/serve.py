"""`pyramid-race serve`"""

import argparse
import asyncio
import gc
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pyramid_race_cli import admin_secret, settings_flags
from pyramid_race_cli.capacity import run_at_capacity
from pyramid_race_cli.failures import Failure
from pyramid_race_cli.files import default_database
from pyramid_race_cli.hosting import make_server
from pyramid_race_cli.installation import how_to_install, own_command
from pyramid_race_server.logs import log_to_stderr
from pyramid_race_server.server import Server
from pyramid_race_server.settings import CannotStart, Settings

_DRIVERS = {"PostgreSQL": "psycopg[binary]", "Redis": "redis"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings_flags.add_settings(parser)


def run(args: argparse.Namespace) -> int:
    settings = settings_flags.read_settings(args)
    if not settings.database:
        settings = replace(settings, database=default_database())
        Path(settings.database).parent.mkdir(parents=True, exist_ok=True)
    settings = replace(settings, admin_secret=settings.admin_secret or admin_secret.keep())
    as_json = settings.log_format == "json" or (not settings.log_format and not sys.stderr.isatty())
    log_to_stderr(settings.log_level, as_json=as_json)
    try:
        run_at_capacity(_serve(settings))
    except CannotStart as error:
        raise Failure(_with_hint(str(error))) from None
    return 0


def _with_hint(refusal: str) -> str:
    for service, package in _DRIVERS.items():
        if refusal.startswith(f"{service} needs a driver"):
            return f"{service} needs a driver: {how_to_install(package)}"
    return refusal


async def _serve(settings: Settings) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with make_server(settings) as server:
        gc.freeze()  # what start-up made is here to stay, and need not be searched for cycles
        gc.set_threshold(20_000, 20, 50)  # rarer collections save about 9% of a move's CPU
        print(_how_to_join(server, settings), flush=True)
        await stop.wait()


def _how_to_join(server: Server, settings: Settings) -> str:
    lines = [
        f"pyramid-race is running at {server.base_url}",
        "",
        f"  In a browser:   open {server.base_url}",
        f"  In a terminal:  {own_command()} play --server {server.base_url}",
        "",
    ]
    if server.base_url != server.url:
        lines.append(f"On this computer it also answers at {server.url}")
    if server.other_urls:
        lines += [
            "If friends cannot open it, they may be on another of this computer's networks:",
            *(f"  {url}" for url in server.other_urls),
            "To put one of these in invites, add --public-url URL.",
        ]
    if server.services.local_only and settings.lan:
        lines.append("No local network was found, so links work on this computer only.")
    elif server.services.local_only:
        lines += [
            "Links work on this computer only. For friends on your network add --lan;",
            "behind a tunnel or proxy add --public-url URL.",
        ]
    return "\n".join(
        [*lines, f"Races are kept in {server.services.store.blocking.description}. Ctrl-C stops."]
    )
