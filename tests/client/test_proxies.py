"""The proxy is a listener on loopback that notes each request and turns it away."""

import asyncio
import os

import pytest

from pyramid_race.protocol.invites import is_nearby
from pyramid_race_cli.failures import Failure
from pyramid_race_cli.records import load_record
from pyramid_race_client import Client, Disconnected
from tests.racing import race_of

FAR = "http://race.example"


@pytest.fixture
async def use_proxy(monkeypatch):
    """`use_proxy(scheme)` names it in the environment, and gives the requests that reach it."""
    asked = []

    async def refuse(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).decode().partition(" HTTP/")[0])
        writer.write(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    def use(scheme, after_port=""):
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        port = listener.sockets[0].getsockname()[1]
        start = scheme and f"{scheme}://"
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"{start}ada:hunter2@127.0.0.1:{port}{after_port}")
        return asked

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as listener:
        yield use


def test_this_computer_and_its_network_are_nearby():
    nearby = "127.0.0.1 [::1] localhost 192.168.1.9 10.0.0.2 100.64.0.1 [fd00::1] ada-pc ada.local"
    assert all(is_nearby(f"http://{host}:8765") for host in nearby.split())
    assert not any(is_nearby(f"https://{host}") for host in ("race.example", "8.8.8.8"))


@pytest.mark.parametrize("scheme", ["http", "socks5h"])
async def test_a_nearby_server_is_reached_directly(use_proxy, connect, scheme):
    asked = use_proxy(scheme)
    (racer,) = await race_of(connect, 1)
    await racer.resign()
    results = await racer.wait_for_results()
    assert (await asyncio.to_thread(load_record, results.record)).id == results.race
    assert asked == []


@pytest.mark.parametrize("scheme", ["http", ""])
async def test_a_distant_server_is_asked_for_through_the_proxy(use_proxy, scheme):
    asked = use_proxy(scheme)
    with pytest.raises(Disconnected, match=r"through this system's proxy.*502"):
        await Client(FAR).__aenter__()
    with pytest.raises(Failure, match="502"):
        await asyncio.to_thread(load_record, f"{FAR}/races/a")
    assert asked == ["CONNECT race.example:80", f"GET {FAR}/races/a.json"]


@pytest.mark.parametrize(
    ("proxy", "cause"), [(["socks5h"], "SOCKS"), (["gopher"], "gopher"), (["http", "x"], "port")]
)
async def test_a_proxy_that_cannot_be_used_is_named_without_its_password(use_proxy, proxy, cause):
    use_proxy(*proxy)
    with pytest.raises(Disconnected, match=cause) as connecting:
        await Client(FAR).__aenter__()
    with pytest.raises(Failure, match=cause) as fetching:
        await asyncio.to_thread(load_record, f"{FAR}/races/a")
    assert "hunter2" not in f"{connecting.value} {fetching.value}"
