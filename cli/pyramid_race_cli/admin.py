"""`pyramid-race admin`"""

import argparse
import asyncio
import os
from urllib.parse import urlsplit

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.invites import DEFAULT_PORT, base_url, parse_invite
from pyramid_race.protocol.names import printable
from pyramid_race_cli import admin_secret, flags
from pyramid_race_cli.failures import Unusable
from pyramid_race_cli.output import print_json
from pyramid_race_client import Client
from pyramid_race_server.net.addresses import is_loopback

_DONE = {"close": "Closed", "ban": "Banned", "unban": "No longer banned:"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The secret is PYRAMID_RACE_ADMIN_SECRET or, for a server on this machine, "
        "the one that it keeps in your data folder."
    )
    parser.add_argument("action", choices=("rooms", "close", "ban", "unban"))
    parser.add_argument("target", nargs="?", default="", help="a room's code, or a player's id")
    parser.add_argument(
        "--server",
        metavar="URL",
        default=f"http://127.0.0.1:{DEFAULT_PORT}",
        help="default: %(default)s",
    )
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    server, target = base_url(args.server), args.target
    if (args.action == "rooms") == bool(target):
        needs = {"rooms": "no target", "close": "a room's code"}.get(args.action, "a player's id")
        raise Unusable(f"admin {args.action} takes {needs}")
    if args.action == "close":
        target = parse_invite(target, server)[1]
    secret = os.environ.get("PYRAMID_RACE_ADMIN_SECRET", "")
    if not secret and is_loopback(urlsplit(server).hostname or ""):
        secret = admin_secret.find()  # never sent to another machine unasked
    if not secret:
        raise Unusable("no admin secret: set PYRAMID_RACE_ADMIN_SECRET to the server's")
    answer = asyncio.run(
        _ask(server, requests.Admin(secret=secret, action=args.action, target=target))
    )
    if isinstance(answer, answers.Rooms):
        _print_rooms(answer.rooms, args.json)
    elif args.json:
        print_json({"ok": True})
    else:
        print(f"{_DONE[args.action]} {target}")
    return 0


async def _ask(server: str, request: requests.Admin) -> answers.Answer:
    async with Client(server, name="Operator", bot=True, give_up_after=5) as client:
        return await client.request(request)


def _print_rooms(rooms: list[answers.InspectedRoom], as_json: bool) -> None:
    if not rooms and not as_json:
        print("No rooms are in use.")
    for room in rooms:
        if as_json:
            print_json(room)
            continue
        print(f"{room.code}  {'public' if room.public else 'private'} {room.kind}, {room.phase}")
        for member in room.members:
            role = f"seat {member.seat}" if member.seat else "watching"
            marks = (
                " (bot)" * member.bot
                + " (ghost)" * member.ghost
                + " (away)" * (not member.connected)
            )
            print(f"  {member.player}  {role:9} {printable(member.name)}{marks}")
