import asyncio
import json
from asyncio.subprocess import PIPE

import pytest

from pyramid_race_cli.main import main
from tests.ports import free_port
from tests.serving import COMMAND, running_server


async def bench(url, flags):
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "bench", "--server", url, *flags.split(), stdout=PIPE, stderr=PIPE
    )
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()


async def test_it_counts_what_the_server_accepted_and_stays_within_its_limits(server):
    status, out, err = await bench(server.url, "--rooms 2 --players 3 --pace 0 --seconds 1 --json")

    figures, metrics = json.loads(out), server.services.metrics
    assert (status, err) == (0, "")
    assert figures["moves"] == metrics.moves > 0
    assert figures["errors"] == metrics.refusals.total() == 0
    assert 0 < figures["p50_ms"] <= figures["p99_ms"] <= figures["max_ms"]
    assert figures["pace"] > 1 / server.services.settings.messages_per_second
    assert not any(room.room.state.live_race for room in server.manager.rooms.values())


async def test_it_reports_to_people(server):
    status, out, _ = await bench(server.url, "--rooms 1 --players 1 --seconds 0.2")

    assert status == 0
    assert "Moves accepted     1 " in out
    assert "Errors             none" in out


async def test_refused_moves_are_errors():
    async with running_server(max_moves=0) as server:
        status, out, _ = await bench(server.url, "--rooms 1 --players 1 --seconds 0.2 --json")

    figures = json.loads(out)
    assert status == 1
    assert (figures["moves"], figures["p50_ms"]) == (0, None)
    assert figures["error_causes"] == {"too_many_moves": 1}


@pytest.mark.parametrize(
    "limit", ["max_per_address", "max_rooms_per_address", "new_players_per_address"]
)
async def test_a_limit_on_the_address_is_named_with_its_remedy(limit):
    async with running_server(**{limit: 2}) as server:
        status, out, err = await bench(server.url, "--rooms 60 --players 1")

    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert "the server refused" in err
    assert "--max-per-address 0" in err


async def test_no_server_there():
    status, _, err = await bench(f"127.0.0.1:{free_port()}", "")

    assert status == 1
    assert err.endswith("nothing is listening there\n")


async def test_a_path_that_is_no_server(server):
    status, _, err = await bench(f"{server.url}/elsewhere", "")

    assert status == 1
    assert "HTTP 404" in err


def test_there_is_no_default_target(capsys):
    assert main(["bench"]) == 2
    assert "--server" in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags",
    [
        "--rooms 0",
        "--rooms 1.5",
        "--players 1001",
        "--spectators -1",
        "--pace nan",
        "--seconds 0",
        "--seconds inf",
        "--rooms 1000 --spectators 1000",
    ],
)
def test_unusable_flags(flags, capsys):
    assert main(["bench", "--server", f"127.0.0.1:{free_port()}", *flags.split()]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
