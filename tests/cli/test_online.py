import asyncio
import json
import sys
from urllib.parse import urlsplit

import pytest

from pyramid_race_cli.results import print_results
from pyramid_race_client import Client
from tests.cli.running import finish, run, start
from tests.client.crowds import crowd_in, resign_all
from tests.games import WIN
from tests.needs import ROOT, need_program
from tests.ports import free_port
from tests.racing import begin, play, race_of
from tests.serving import COMMAND, ServerProcess, fetch, running_server


async def two_bots_race(url, tmp_path, command=COMMAND):
    """One with a script that has a mistake in it, one that thinks, and a watcher."""
    script = tmp_path / "moves.txt"
    script.write_text(" ".join(["redeal", *WIN.moves]))
    lobby = ("--players", 2, "--countdown", 0, "--seed", WIN.seed)
    first = await start(
        "bot",
        "--server",
        url,
        "--name",
        "Script",
        "--moves",
        script,
        "--json",
        *lobby,
        command=command,
    )
    invite = json.loads(await first.stdout.readline())["invite"]
    watcher = await start("watch", invite, "--json", command=command)
    await watcher.stdout.readline()
    second = await run(
        "bot", invite.lower(), "--level", "easy", "--pace", 0, "--json", command=command
    )

    rejection, result = (await finish(first)).lines
    assert rejection == {"rejected": "redeal", "code": "stock_not_empty"}
    assert second.lines == [{"invite": invite}, result]
    assert (await finish(watcher)).lines[-1] == result
    (scripted,) = [line for line in result["standings"] if line["name"] == "Script"]
    assert WIN.end.items() <= scripted.items()
    assert (await run("verify", result["record"], "--json", command=command)).lines[0]["ok"]


async def test_bots_race_while_watch_prints(server, tmp_path):
    await two_bots_race(server.url, tmp_path)


async def test_a_bot_plays_a_whole_series(server):
    lobby = ("--players", 1, "--countdown", 0, "--rounds", 3)
    _, *results = (await run("bot", "--server", server.url, "--pace", 0, "--json", *lobby)).lines
    assert len({result["record"] for result in results}) == 3


async def test_a_bot_that_hosts_starts_once_the_people_are_ready(server, connect):
    bot = await start("bot", "--server", server.url, "--countdown", 0, "--pace", 0, "--json")
    person = await connect()
    await person.join(json.loads(await bot.stdout.readline())["invite"])
    await person.ready()
    await person.wait_for_start()
    await person.resign()
    assert len((await finish(bot)).lines[0]["standings"]) == 2


async def test_a_bot_that_hosts_starts_each_round_where_only_the_host_may(server, connect):
    lobby = ("--players", 2, "--rounds", 2, "--start-by", "host", "--countdown", 0)
    bot = await start("bot", "--server", server.url, "--pace", 0, "--json", *lobby)
    person = await connect()
    await person.join(json.loads(await bot.stdout.readline())["invite"])
    for _ in range(2):
        await person.wait_until(lambda: person.racing)
        await person.resign()
        await person.wait_for_results()
        await person.ready()
    first, second = (await finish(bot)).lines
    assert first["report"] == second["report"] == person.view.results.report is not None


async def test_bot_and_watch_print_every_standing_of_a_large_race():
    async with running_server(max_per_address=0) as server:
        lobby = ("--players", 200, "--countdown", 0)
        bot = await start("bot", "--server", server.url, "--pace", 0, "--json", *lobby)
        invite = json.loads(await bot.stdout.readline())["invite"]
        async with crowd_in(invite, 110) as crowd:
            watcher = await start("watch", invite, "--json")
            while b"snapshot" not in await watcher.stdout.readline():
                pass
            watched = asyncio.create_task(finish(watcher))
            await asyncio.gather(*(client.ready() for client in crowd[:-1]))
            assert crowd[-1].view.room.phase == "lobby"
            await crowd[-1].ready()
            await resign_all(crowd)
            (result,) = (await finish(bot)).lines
            assert (await watched).lines[-1] == result
            assert len(crowd[0].view.results.standings) < len(result["standings"]) == 111


async def test_results_that_stay_an_excerpt_say_so(server, connect, capsys):
    (racer,) = await race_of(connect, 1)
    await racer.resign()
    results = await racer.wait_for_results()
    await print_results(results, 500, f"{server.url}/gone", as_json=True)
    assert {"excerpt": True, "count": 500}.items() <= json.loads(capsys.readouterr().out).items()
    await print_results(results, 500, f"{server.url}/gone", as_json=False)
    assert "1 of the 500 racers" in capsys.readouterr().out


async def test_no_server_no_room_and_a_taken_port_are_plain_lines(server):
    assert (await run("bot", "--server", f"127.0.0.1:{free_port()}")).fails(
        1, "nothing is listening"
    )
    assert (await run("bot", f"{server.url}/r/FHJK2346")).fails(1, "no such room")
    assert (await run("serve", "--port", urlsplit(server.url).port)).fails(
        1, "address already in use"
    )


async def test_serve_says_how_to_join_and_admin_uses_its_local_secret(home, tmp_path, monkeypatch):
    async with ServerProcess(home) as server, Client(server.url, name="Ada\x1b") as host:
        assert f"play --server {server.url}" in server.banner
        assert "this computer only" in server.banner and "--lan" in server.banner
        invite = await host.create()
        listed = (await run("admin", "rooms", "--server", server.url)).out
        assert f"{host.welcome.player.id}  seat 1    Ada␛" in listed
        with monkeypatch.context() as stranger:
            stranger.setenv("PYRAMID_RACE_HOME", str(tmp_path / "elsewhere"))
            assert (await run("admin", "rooms", "--server", server.url)).fails(2, "no admin secret")
        assert (await run("admin", "close", invite, "--server", server.url)).status == 0
        await host.wait_until(lambda: host.removed)


async def test_a_setting_can_be_a_variable(home, monkeypatch):
    monkeypatch.setenv("PYRAMID_RACE_PUBLIC_URL", "https://race.example/")
    async with ServerProcess(home) as server, Client(server.url) as host:
        assert "this computer only" not in server.banner
        assert (await host.create()).startswith("https://race.example/r/")


async def test_a_server_that_is_told_to_stop_resumes_its_race_and_logs_no_secret(home):
    async with ServerProcess(home, "--log-level", "debug") as server, Client(server.url) as racer:
        await racer.create(countdown=0, **WIN.options)
        await racer.add_bot("easy")
        await begin([racer])
        await play(racer, WIN.moves[:10])
        assert await server.terminate() == 0
        stopped_at = racer.view.race_time_ms()
        await server.start()
        await racer.wait_until(lambda: racer.online and racer.view.clock.wait_ms == 0)
        assert racer.view.clock.time_ms == stopped_at
        await play(racer, WIN.moves[10:])
        await racer.wait_until(lambda: racer.view.progress[2].cleared)
    log = server.log.read_text()
    assert [json.loads(line)["event"] for line in log.splitlines()] == ["serving"] * 2
    assert racer.token not in log and WIN.seed not in log


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_an_installed_copy_runs_a_race(source, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def succeed(*command):
        outcome = await run(command=command)
        assert outcome.status == 0, outcome.err

    await succeed(sys.executable, "-m", "venv", "venv")
    if source == "wheel":
        await succeed("venv/bin/pip", "wheel", "--no-deps", str(ROOT))
        (package,) = map(str, tmp_path.glob("*.whl"))
    else:
        need_program("git")
        if not (ROOT / ".git").exists():
            pytest.skip("this copy is not a git checkout")
        package = f"git+{ROOT.as_uri()}"
    await succeed("venv/bin/pip", "install", "--no-compile", package)
    command = (str(tmp_path / "venv/bin/pyramid-race"),)
    async with ServerProcess(home, command=command) as server:
        await two_bots_race(server.url, tmp_path, command)
        assert b"main.js" in (await fetch(server.url)).body
