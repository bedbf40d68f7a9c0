"""`pyramid-race watch`"""

import argparse
import asyncio

from msgspec.structs import replace

from pyramid_race.protocol.answers import Welcome
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.names import clean_name
from pyramid_race.protocol.updates import Results
from pyramid_race_cli import flags, screen
from pyramid_race_cli.output import print_json
from pyramid_race_cli.results import print_results
from pyramid_race_client.sdk.client import Client
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.session import Session, leave_room, login_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_invite(parser, required=True)
    parser.add_argument("--name", help="what the others call you (default: your login name)")
    screen.add_language(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    server, code = flags.read_invite(args)
    assert server and code
    name = login_name() if args.name is None else clean_name(args.name)
    if not args.json and screen.take_terminal():
        return asyncio.run(_watch_on_screen(server, code, name, screen.read_words(args)))
    asyncio.run(_watch_to_the_end(server, code, name, as_json=args.json))
    return 0


async def _watch_on_screen(server: str, code: str, name: str, words: Words) -> int:
    async with Session(server, name, data_folder=None) as session:
        await session.client.join(code, watch=True)

        from pyramid_race_client.terminal.app import Terminal
        from pyramid_race_client.terminal.router import Router

        return await screen.show(
            Terminal(words, session, Router().route, screen.fetch_record, spectator=True)
        )


async def _watch_to_the_end(server: str, code: str, name: str, *, as_json: bool) -> None:
    """Ends with the results of the race that is on, or just over; in a lobby, of the next."""
    client = Client(server, name=name)
    heard: asyncio.Queue[Message | None] = asyncio.Queue()
    client.listen(heard.put_nowait)
    async with client:
        await client.join(code, watch=True)
        end = asyncio.create_task(_next_results(client))
        end.add_done_callback(lambda _: heard.put_nowait(None))
        try:
            while not (end.done() and heard.empty()):
                if (message := await heard.get()) and as_json:
                    print_json(_without_secrets(message))
            await print_results(*end.result(), server, as_json)
        finally:
            end.cancel()
            await leave_room(client)


async def _next_results(client: Client) -> tuple[Results, int]:
    """With the number of racers."""
    view = client.view
    if view.room.phase == "lobby":
        last = view.race.id if view.race else None
        await client.wait_until(lambda: (race := client.view.race) and race.id != last)
    return await client.wait_for_results(), client.view.racer_count


def _without_secrets(message: Message) -> Message:
    return replace(message, token=None) if isinstance(message, Welcome) else message
