"""Programs written against the release run unchanged on this server, in every kind of room."""

import asyncio
import re
import sys

import pytest

from pyramid_race.protocol.invites import socket_url
from pyramid_race_client import Client
from tests.cli.running import finish, run, start
from tests.cli.test_online import two_bots_race
from tests.client.crowds import crowd_in, resign_all
from tests.games import LOSS
from tests.serving import running_server


@pytest.fixture
def example(released, tmp_path):
    """The bot in the release's guide to its SDK. It prints a line for each standing."""
    guide = (released.folder / "docs/sdk.md").read_text()
    path = tmp_path / "greedy.py"
    path.write_text(re.search("```python\n(.*?)```", guide, re.DOTALL)[1])
    return path


def own_line(outcome):
    assert outcome.status == 0, outcome.err
    (line,) = [line.split() for line in outcome.out.splitlines() if " Greedy " in line]
    return line


@pytest.mark.parametrize("sdk", ["released", "current"])
async def test_the_example_of_the_sdk_races(server, released, example, sdk):
    python = released.python if sdk == "released" else (sys.executable,)
    assert own_line(await run(example, server.url, command=python))[2] in ("won", "stuck")


async def test_the_example_client_races(server, released):
    program = released.folder / "example_client.py"
    outcome = await run(program, socket_url(server.url), command=released.python)
    assert outcome.status == 0, outcome.err
    assert re.search("won|stuck", outcome.out)


async def test_bot_watch_and_verify_run(server, released, tmp_path):
    await two_bots_race(server.url, tmp_path, released.command)


@pytest.mark.parametrize(
    "options",
    [
        {"retry": True, "hints": True},
        {"start_by": "host", "teams": 2, "rounds": 2, "title": "Class 7b"},
        {"start_by": "host", "format": "knockout", "rounds": 2},
    ],
    ids=["retry and hints", "teams", "knockout"],
)
async def test_a_bot_plays_in_a_new_kind_of_room_beside_a_screen(
    connect, released, tmp_path, options
):
    host, screen = await connect("Host"), await connect(screen=True)
    invite = await host.create(players=3, countdown=0, **LOSS.options | options)
    await screen.join(invite)
    script = tmp_path / "moves.txt"
    script.write_text(" ".join(LOSS.moves) if "retry" in options else "draw")
    bot = await start("bot", invite, "--moves", script, "--json", command=released.command)
    for _ in range(rounds := options.get("rounds", 1)):
        await host.wait_until(lambda: host.view.headcount.ready == 1)
        await host.start()
        await resign_all([host])
        await host.wait_for_results()
    _, *results = (await finish(bot)).lines
    statuses = [
        line["status"] for each in results for line in each["standings"] if line["name"] == "Bot"
    ]
    # The script's end would resign, if the dead end had not ended the game first.
    assert statuses == ["stuck" if "retry" in options else "resigned"] * rounds


async def test_the_sdk_finishes_a_race_of_excerpts_and_sees_its_standing(released, example):
    async with running_server(max_per_address=0) as server:
        host = Client(server.url)
        async with host, crowd_in(await host.create(players=200, countdown=0), 110) as crowd:
            greedy = await start(example, host.view.room.invite, command=released.python)
            finished = asyncio.create_task(finish(greedy))
            await host.wait_until(lambda: host.view.headcount.ready == 1)
            await host.start()
            await resign_all([host, *crowd])
            outcome = await finished
    assert own_line(outcome)[0] == "1"
    assert len(outcome.out.splitlines()) < 100
