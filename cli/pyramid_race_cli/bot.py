"""`pyramid-race bot`"""

import argparse
import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, get_args

from pyramid_race.protocol import updates
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.names import printable
from pyramid_race.protocol.options import Level
from pyramid_race.text import parse_moves
from pyramid_race_cli import flags
from pyramid_race_cli.failures import Unusable
from pyramid_race_cli.files import read_file
from pyramid_race_cli.output import print_json
from pyramid_race_cli.results import print_results
from pyramid_race_client import Client
from pyramid_race_client.bots.playing import play_game, play_script, unless_overtaken

BETWEEN_ROUNDS_SECONDS = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_invite(parser, required=False)
    parser.add_argument("--name", metavar="N", default="Bot", help="default: Bot")
    parser.add_argument(
        "--level", choices=get_args(Level), default="medium", help="default: medium"
    )
    parser.add_argument(
        "--pace",
        type=flags.seconds,
        metavar="SECONDS",
        help="wait between moves (default: as a person)",
    )
    parser.add_argument("--moves", metavar="FILE", help="send these moves unchecked, then resign")
    flags.add_json(parser)
    flags.add_lobby(parser)


def run(args: argparse.Namespace) -> int:
    server, code = flags.read_invite(args)
    if server is None:
        raise Unusable("give an invite to join, or --server URL to open a lobby")
    deal = flags.read_deal(args)
    options = flags.read_lobby(args, deal)
    play: Callable[[Client], Awaitable[None]]
    if args.moves is None:
        play = partial(
            play_game, level=args.level, pace=args.pace, deck=deal.deck if deal else None
        )
    else:
        moves, rejected = read_file(args.moves, parse_moves), partial(_print_rejection, args.json)
        play = partial(play_script, moves=moves, pace=args.pace or 0, rejected=rejected)
    asyncio.run(_race(args, server, code, options, play))
    return 0


async def _race(
    args: argparse.Namespace,
    server: str,
    code: str | None,
    options: dict[str, Any],
    play: Callable[[Client], Awaitable[None]],
) -> None:
    async with Client(server, name=args.name, bot=True) as client:
        await (client.join(code) if code else client.create(**options))
        if client.view.you.seat is None and not args.json:
            print("No seat is free yet; waiting for one.", flush=True)
        await client.wait_until(lambda: client.view.you.seat)
        _print_invite(client, args.json)
        reporter = _Reporter(client, args.json)
        client.listen(reporter.hear)
        printing = asyncio.create_task(reporter.print_all())
        try:
            while True:
                await client.wait_until(
                    lambda: reporter.done or client.racing or _next_step(client)
                )
                if reporter.done:
                    break
                if client.racing:
                    await play(client)
                elif step := _next_step(client):
                    await unless_overtaken(step())
        finally:
            if client.online:
                await asyncio.wait([asyncio.ensure_future(client.leave())], timeout=5)
            reporter.unprinted.put_nowait(None)
            await printing


def _next_step(client: Client) -> Callable[[], Awaitable[None]] | None:
    """Gets ready. As host it also starts a race that would not start by itself: guests cannot."""
    room, me = client.view.room, client.welcome.player.id
    if room.phase in ("countdown", "racing"):
        return None
    if any(member.player == me and not member.ready for member in room.seats):
        return client.ready
    if room.host != me:
        return None
    by_host = room.options.start_by == "host"
    if room.phase == "results":
        rounds_left = room.series is not None and room.series.winner is None
        return partial(_start_next_round, client) if by_host and rounds_left else None
    if client.view.headcount.seated >= room.options.players:
        return partial(_start, client) if by_host else None
    people = any(not member.bot for member in room.seats)
    return partial(_start, client) if people and _all_ready(client) else None


def _all_ready(client: Client) -> bool:
    return client.view.headcount.ready == client.view.headcount.seated


async def _start(client: Client) -> None:
    before = client.view.room
    await client.start()
    await client.wait_until(lambda: client.view.room != before)


async def _start_next_round(client: Client) -> None:
    """Once all are ready, or have had time to read the results."""
    with suppress(TimeoutError):
        async with asyncio.timeout(BETWEEN_ROUNDS_SECONDS):
            await client.wait_until(lambda: _all_ready(client))
    if client.view.room.host == client.welcome.player.id:
        await _start(client)


class _Reporter:
    """Prints the results of each race that the bot was in, however fast the next one comes."""

    def __init__(self, client: Client, as_json: bool) -> None:
        self.done = False
        self.unprinted: asyncio.Queue[tuple[updates.Results, int] | None] = asyncio.Queue()
        self._client = client
        self._as_json = as_json
        self._reported: set[str] = set()

    def hear(self, message: Message | None) -> None:
        client = self._client
        if self.done or not isinstance(message, updates.Room | updates.Snapshot):
            return
        view = client.view
        if view.results and client.seat and view.results.race not in self._reported:
            self._reported.add(view.results.race)
            self.unprinted.put_nowait((view.results, view.racer_count))
        over = view.room.series is None or view.room.series.winner is not None
        self.done = bool(self._reported) and over

    async def print_all(self) -> None:
        """Beside the play, so that fetching a record takes no time from the next round."""
        while entry := await self.unprinted.get():
            await print_results(*entry, self._client.server, self._as_json)


def _print_invite(client: Client, as_json: bool) -> None:
    invite = client.view.room.invite
    if as_json:
        print_json({"invite": invite})
        return
    print(f"Seated. Invite: {printable(invite)}", flush=True)
    if client.welcome.local_only:
        print(
            "It works on the server's computer only; serve with --lan or --public-url.", flush=True
        )


def _print_rejection(as_json: bool, move: str, denied: Denied) -> None:
    if as_json:
        print_json({"rejected": move, "code": denied.code})
    else:
        print(f"{move} was refused: {printable(denied.message)}", flush=True)
