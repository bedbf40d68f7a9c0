"""What differs from one host's machine to another: its event loop, network and installation."""

import asyncio
import socket
import sys
from urllib.parse import urlsplit

import pytest

from pyramid_race_cli import installation
from pyramid_race_server.net import addresses, listening
from pyramid_race_server.settings import CannotStart
from pyramid_race_server.tasks import Tasks
from tests.serving import fetch, running_server


async def test_answers_are_not_held_back_on_asyncios_own_loop(server, connect):
    await connect("Ada")
    (transport,) = server.connections.transports
    assert transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_the_listener_outlives_a_connection_that_is_reset_during_accept(monkeypatch):
    loop, tasks = asyncio.get_running_loop(), Tasks()
    accept, faults = loop.sock_accept, [ConnectionResetError(), OSError("name no longer available")]

    async def faulty_accept(listener):
        if faults:
            raise faults.pop()
        return await accept(listener)

    class Greeter(asyncio.Protocol):
        def connection_made(self, transport):
            transport.write(b"hello")
            transport.close()

    monkeypatch.setattr(loop, "sock_accept", faulty_accept)
    with listening.bind("127.0.0.1", 0) as listener:
        tasks.spawn(listening.keep_accepting(listener, Greeter, tasks))
        reader, writer = await asyncio.open_connection(*listener.getsockname())
        assert await reader.read() == b"hello"
        writer.close()
        await tasks.cancel_all()


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
@pytest.mark.parametrize("host", ["::", "::0", "[::]"])
async def test_a_server_on_all_ipv6_addresses_opens_its_ipv4_links(monkeypatch, host):
    monkeypatch.setattr(addresses, "_lan_addresses", list)
    async with running_server(host=host) as server:
        assert server.base_url.startswith("http://127.0.0.1:")
        assert (await fetch(server.base_url)).status == 200


async def test_a_port_in_use_is_named(server):
    with pytest.raises(CannotStart, match=r"port \d+: address already in use; see --port"):
        listening.bind("127.0.0.1", urlsplit(server.url).port)


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """A virtual environment with the command, and a link to that in a folder of the user's."""
    prefix = tmp_path / "my env"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin/pyramid-race").touch(0o755)
    (tmp_path / "pyramid-race").symlink_to(prefix / "bin/pyramid-race")
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(sys, "executable", str(prefix / "bin/python"))
    return prefix


def test_the_hinted_command_works_in_another_terminal(environment, monkeypatch):
    def hint(started, path):
        monkeypatch.setattr(sys, "argv", [str(started)])
        monkeypatch.setenv("PATH", str(path))
        return installation.own_command()

    inside, linked = environment / "bin/pyramid-race", environment.parent / "pyramid-race"
    assert hint(linked, linked.parent) == "pyramid-race"  # pipx
    assert hint(inside, inside.parent) == f"'{inside}'"  # uvx
    assert hint("__main__.py", "") == f"'{environment}/bin/python' -m pyramid_race_cli"
    monkeypatch.chdir(environment)
    assert hint(inside, "") == "bin/pyramid-race"


@pytest.mark.parametrize(
    ("marker", "hint"),
    [
        ("pipx_metadata.json", 'pipx inject pyramid-race "redis"'),
        ("uv-receipt.toml", 'uv tool install with --with "redis"'),
        ("pyvenv.cfg", 'uvx or uv run the option --with "redis"'),
        ("nothing", '/bin/python\' -m pip install "redis"'),
    ],
)
def test_a_driver_is_to_be_installed_as_the_program_was(environment, marker, hint):
    (environment / marker).write_text("home = /usr/bin\nuv = 0.9\n")
    assert installation.how_to_install("redis").endswith(hint)
