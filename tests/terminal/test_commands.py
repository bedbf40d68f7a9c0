"""`play`, `watch` and `replay` as real processes, on a pseudo-terminal and off one."""

import asyncio
import json
import os
import re
import signal
import sys
from contextlib import asynccontextmanager, suppress

import msgspec
import pytest

from tests.ports import free_port
from tests.racing import play
from tests.serving import COMMAND
from tests.store.samples import record_of
from tests.terminal.driving import PATIENCE_SECONDS, WIN, deck, race

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


class Window:
    def __init__(self, process, keyboard):
        self.process, self._keyboard = process, keyboard
        self._output = b""
        self._changed = asyncio.Event()

    def read(self):
        with suppress(OSError):
            self._output += os.read(self._keyboard, 1 << 16)
        self._changed.set()

    @property
    def text(self):
        """All that was ever drawn."""
        return re.sub(r"\x1b\[[0-9;?<>=$]*[a-zA-Z]", "", self._output.decode(errors="replace"))

    async def shows(self, text):
        with suppress(TimeoutError):
            async with asyncio.timeout(2 * PATIENCE_SECONDS):
                while text not in self.text:
                    self._changed.clear()
                    await self._changed.wait()
        assert text in self.text

    def type(self, keys):
        os.write(self._keyboard, keys.encode())


@asynccontextmanager
async def window(*arguments):
    keyboard, screen = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    process = await asyncio.create_subprocess_exec(
        *COMMAND, *arguments, stdin=screen, stdout=screen, stderr=screen, env=environment
    )
    opened = Window(process, keyboard)
    asyncio.get_running_loop().add_reader(keyboard, opened.read)
    try:
        yield opened
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        asyncio.get_running_loop().remove_reader(keyboard)
        os.close(keyboard)
        os.close(screen)


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")


async def start(*arguments):
    pipe, nothing = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    return await asyncio.create_subprocess_exec(
        *COMMAND, *arguments, stdin=nothing, stdout=pipe, stderr=pipe
    )


async def run(*arguments):
    process = await start(*arguments)
    output, errors = await process.communicate()
    return process.returncode, output.decode(), errors.decode()


@needs_pty
async def test_play_alone_races_bots_and_gets_its_seat_back_after_a_crash(tmp_path):
    file = tmp_path / "deck.txt"
    file.write_text(" ".join(deck("8s 5d Kh Qs 2c 2d 2h", stock="Ac Js 4c")))
    command = ("play", "--deck", str(file), "--countdown", "0")
    async with window(*command) as first:
        await first.shows("play --lan")
        first.type("\r")
        await first.shows("Resign")
        first.type("k2\x1b85 a\x1bqa ")  # Esc runs into the key after it
        await first.shows("Jack")  # only the server knows this card, so the moves are stored
        first.process.kill()
    async with window(*command) as second:
        await second.shows("Foundation 5")
        second.type("\x11")
        await second.shows("Quit in mid-race?")
        second.type("y")
        assert await second.process.wait() == 0


@needs_pty
async def test_a_closed_window_gets_its_seat_back_on_a_server(server, connect):
    host = await connect("Bo")
    invite = await host.create(countdown=0)
    async with window("play", invite.lower(), "--lang", "tr") as first:
        await first.shows("Hazırım")
        await host.start()
        await first.shows("Çekil")
        first.process.send_signal(signal.SIGHUP)
        await host.wait_until(
            lambda: 2 in host.view.progress and not host.view.progress[2].connected
        )
    async with window("play", "--server", server.url) as second:
        await second.shows("Resign")
        await host.wait_until(lambda: host.view.progress[2].connected)


@needs_pty
async def test_replay_of_a_link_leads_to_a_race_against_its_ghosts(server, connect):
    host = await connect("Bo")
    await race(host, **WIN.options)
    await play(host, WIN.moves)
    link = (await host.wait_for_results()).record
    async with window("replay", link) as replay:
        await replay.shows("Race this deal")
        replay.type("g")
        await replay.shows("Bo Ghost")
    async with window("play", "--ghosts", link.removesuffix(".json"), "--name", "Cy") as game:
        await game.shows("Bo Ghost")


@needs_pty
async def test_an_unknown_room_is_one_plain_line_before_any_screen(server):
    async with window("play", f"{server.url}/r/FFFFFFFF") as refused:
        assert await refused.process.wait() == 1
        await refused.shows("\n")
        assert re.fullmatch(r"pyramid-race: [^\n]+\n", refused.text)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("play", 2, "needs a terminal"),
        ("play ABCD", 2, "bare code needs a server"),
        ("play {nowhere}/r/ABCD", 1, "cannot reach a server"),
        ("play {nowhere}/r/ABCD --undo", 2, "its host sets them"),
        ("play --server {nowhere} --lan", 2, "--lan is for"),
        ("play --ghosts {nowhere}", 2, "not a finished race's link"),
        ("watch {nowhere}/r/ABCD --json", 1, "cannot reach a server"),
    ],
)
async def test_a_failure_is_one_plain_line(arguments, status, cause):
    found = await run(*arguments.format(nowhere=f"http://127.0.0.1:{free_port()}").split())
    assert (found[0], found[1], found[2].count("\n")) == (status, "", 1)
    assert cause in found[2]


async def test_watch_prints_each_message_and_ends_with_the_next_race(server, connect, home):
    host = await connect("Bo")
    invite = await race(host, **WIN.options)
    await host.resign()
    await host.wait_for_results()
    await host.rematch(same_deal=True)
    watcher = await start("watch", invite, "--json")
    await host.wait_until(lambda: host.view.watchers.count)
    await host.start()
    await host.wait_for_start()
    await play(host, WIN.moves)
    output, errors = await watcher.communicate()
    *messages, result = map(json.loads, output.splitlines())
    assert (watcher.returncode, errors) == (0, b"")
    assert {"welcome", "snapshot", "deal", "progress", "results", "reveal"} <= {
        message["type"] for message in messages
    }
    assert "token" not in messages[0]
    assert result["standings"][0]["status"] == "won"
    assert result["record"] == (await host.wait_for_results()).record
    assert not (home / "identities").exists()


async def test_replay_off_a_terminal_is_plain_text_and_refuses_a_broken_record(tmp_path):
    file = tmp_path / "race.json"
    record = msgspec.json.encode(record_of(("Ada\x1b[2J", WIN.moves, 500)))
    file.write_bytes(record)
    status, output, _ = await run("replay", str(file))
    assert status == 0
    assert "   0.500  Qd+Ac   Ada␛[2J (seat 1)" in output
    assert "\x1b" not in output
    file.write_bytes(record.replace(b"Qd+Ac", b"Qd+As"))
    status, _, errors = await run("replay", str(file))
    assert status == 1
    assert "move 1 of seat 1 cannot be played" in errors
