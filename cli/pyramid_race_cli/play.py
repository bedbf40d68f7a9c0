"""`pyramid-race play`"""

import argparse
import asyncio
import re
from contextlib import AsyncExitStack
from typing import Any, NamedTuple

from pyramid_race.protocol.invites import base_url
from pyramid_race.protocol.names import clean_name
from pyramid_race.text import quote
from pyramid_race_cli import flags, screen
from pyramid_race_cli.failures import Unusable
from pyramid_race_cli.files import data_folder
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.session import FINISH_WINDOW_SECONDS, Session, lobby_options


class Plan(NamedTuple):
    """Where to play: without a `server`, on one of our own. `lobby` holds a new lobby's options."""

    server: str | None
    name: str | None
    lobby: dict[str, Any]
    code: str | None = None
    ghosts: str | None = None
    lan: bool = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_invite(parser, required=False)
    parser.add_argument("--name", help="what the others call you (default: your login name)")
    parser.add_argument("--lan", action="store_true", help="open your own server to this network")
    parser.add_argument("--ghosts", metavar="URL", help="race a finished race's deal and racers")
    screen.add_language(parser)
    window = f"{FINISH_WINDOW_SECONDS} in a private lobby"
    flags.add_lobby(parser, retry="yes in a private lobby", finish_window=window)


def run(args: argparse.Namespace) -> int:
    return asyncio.run(play(_read_plan(args), screen.read_words(args)))


def _read_plan(args: argparse.Namespace) -> Plan:
    server, code = flags.read_invite(args)
    lobby = flags.read_lobby(args, flags.read_deal(args))
    ghosts = None
    if args.ghosts is not None:
        if server:
            raise Unusable("--ghosts names its own server, and goes with no invite or --server")
        server, ghosts = split_race_url(args.ghosts)
    if code and lobby:
        raise Unusable("lobby options are for a new lobby; with an invite, its host sets them")
    if server and args.lan:
        raise Unusable("--lan is for a server of your own: no invite, --server or --ghosts with it")
    name = None if args.name is None else clean_name(args.name)
    return Plan(server, name, lobby, code, ghosts, args.lan)


def split_race_url(url: str) -> tuple[str, str]:
    """The server and the race's id."""
    found = re.fullmatch(r"(.+)/races/([^/.?#]+)(?:\.json|/)?(?:[?#].*)?", url.strip())
    if found is None:
        raise Unusable(f"{quote(url)} is not a finished race's link (http://HOST:PORT/races/ID)")
    return base_url(found[1]), found[2]


async def play(plan: Plan, words: Words) -> int:
    has_terminal = screen.take_terminal()
    async with AsyncExitStack() as stack:
        server, identity_key = plan.server, None
        if server is None:
            _insist_on(has_terminal)
            from pyramid_race_cli.hosting import own_server

            own = await stack.enter_async_context(own_server(lan=plan.lan))
            server, identity_key = own.url, own.identity_key
        # A server that is not there is the likelier mistake, so it is named first.
        folder = data_folder() if has_terminal else None
        session = await stack.enter_async_context(Session(server, plan.name, folder, identity_key))
        _insist_on(has_terminal)
        await _enter(session, plan)

        from pyramid_race_client.terminal.app import Terminal
        from pyramid_race_client.terminal.router import Router

        app = Terminal(
            words,
            session,
            Router().route,
            screen.fetch_record,
            hosting=plan.server is None,
            chosen=plan.lobby,
        )
        return await screen.show(app)


def _insist_on(has_terminal: bool) -> None:
    if not has_terminal:
        raise Unusable("play needs a terminal; from a script, use `bot` or `watch --json`")


async def _enter(session: Session, plan: Plan) -> None:
    client = session.client
    if plan.code:
        await client.join(plan.code)
        return
    wants_new_lobby = plan.lobby or plan.ghosts
    if await session.return_to_room() and (_in_a_race(session) or not wants_new_lobby):
        return
    if wants_new_lobby or plan.server is None:
        await client.create(ghosts=plan.ghosts, **lobby_options(**plan.lobby))


def _in_a_race(session: Session) -> bool:
    room = session.client.view.room
    return room.phase in ("countdown", "racing") or bool(room.series and not room.series.winner)
