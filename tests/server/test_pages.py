"""HTTP, origins, and addresses."""

import asyncio
import gzip
import json
import logging
import re
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import connect as open_websocket
from websockets.exceptions import InvalidStatus

from pyramid_race_client import Client
from pyramid_race_server.logs import Formatter
from pyramid_race_server.net import addresses
from pyramid_race_server.settings import Settings
from tests.games import WIN
from tests.proxy import Proxy
from tests.racing import Raw, begin, denied, play, race_of
from tests.serving import fetch, running_server


@pytest.mark.parametrize(
    ("path", "root"), [("/", "./"), ("/r/FHJK2346", "../"), ("/r/fhjk%202346/", "../../")]
)
async def test_a_page_links_relatively_under_a_strict_policy(server, path, root):
    page = await fetch(server.url + path)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    script = re.search(rf'src="{re.escape(root)}(static/\w+/main\.js)"', page.body.decode())[1]
    plain, packed = (
        await fetch(f"{server.url}/{script}"),
        await fetch(f"{server.url}/{script}", Accept_Encoding="gzip"),
    )
    assert gzip.decompress(packed.body) == plain.body
    assert "immutable" in packed.headers["Cache-Control"]


@pytest.mark.parametrize(
    "path",
    [
        "/static/x/../../__init__.py",
        "/static/x/..%2f__init__.py",
        "/static/x/../py.typed",
        "/static/x//etc/hostname",
        "/static/x/%00",
        "/static/x/index.html",
        "/../pyproject.toml",
        "/races/unknown.json",
        "/r/short/qr.svg",
    ],
)
async def test_a_path_outside_the_clients_folder_is_not_found(server, path):
    assert (await fetch(server.url + path)).status == 404


async def test_http_is_read_only(server):
    assert (await fetch(f"{server.url}/healthz")).body == b"ok\n"
    head = await fetch(f"{server.url}/healthz", "HEAD")
    assert (head.status, head.headers["Content-Length"]) == (200, "3")
    assert (await fetch(f"{server.url}/healthz", "DELETE")).status == 405


async def test_requests_are_read_as_http_prescribes(server):
    for size in (9000, 40_000):
        assert (await fetch(server.url, Cookie="x" * size)).status == 431
    for accepted, encoding in {
        "gzip;q=0": None,
        "br, GZIP; q=0.5": "gzip",
        "x-gzipped": None,
    }.items():
        page = await fetch(server.url, Accept_Encoding=accepted)
        assert page.headers["Content-Encoding"] == encoding
    assert (await fetch(server.url, If_None_Match="*")).status == 304
    assert (await fetch(f"{server.url}/nothing", If_None_Match="*")).status == 404
    for path in ("", "/", "?daily", "/healthz"):
        reader, writer = await asyncio.open_connection(*server.url[7:].split(":"))
        writer.write(f"GET {server.url}{path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        assert (await reader.read()).startswith(b"HTTP/1.1 200")
        writer.close()


async def test_a_record_opens_only_after_its_race_and_holds_no_secret(server, connect):
    (racer,) = await race_of(connect, 1)
    await racer.say("between us")
    url = f"{server.url}/races/{racer.view.race.id}.json"
    assert (await fetch(url)).status == 404
    await play(racer, WIN.moves)
    assert (await racer.wait_for_results()).record == url
    record = (await fetch(url)).body.decode()
    assert json.loads(record)["deck"] == WIN.deck
    for secret in (
        racer.token,
        racer.welcome.player.id,
        racer.view.room.code,
        "between us",
        "127.0.0.1",
    ):
        assert secret not in record


async def test_only_the_servers_own_and_allowed_origins_may_connect():
    async with running_server(
        public_url="https://race.example/cards", allow_origin=("https://club.example",)
    ) as server:
        for origin in (server.url, "https://race.example", "https://club.example"):
            (await (await Raw.open(server.url, origin=origin)).hello()).drop()
        for origin in (
            "https://evil.example",
            "http://race.example",
            f"{server.url}.evil.example",
            "null",
        ):
            with pytest.raises(InvalidStatus, match="403"):
                await Raw.open(server.url, origin=origin)


async def test_an_invite_made_behind_a_proxy_opens_through_it():
    async with Proxy(prefix="/cards") as proxy, running_server(public_url=proxy.url) as server:
        proxy.target = server.url
        async with Client(server.url) as host:
            invite = await host.create(countdown=0, **WIN.options)
            assert invite.startswith(f"{proxy.url}/r/")
            assert b"<svg" in (await fetch(f"{invite}/qr.svg")).body
            async with Client(invite) as friend:
                await friend.join(invite)
                await begin([host, friend])
                await host.resign()
                await play(friend, WIN.moves)
                assert (await fetch((await friend.wait_for_results()).record)).status == 200


@pytest.mark.parametrize(
    ("found", "routed", "best"),
    [
        ({"docker0": "192.168.9.1", "eth0": "10.0.0.7", "wlan0": "192.168.1.20"}, None, "wlan0"),
        ({"VirtualBox Host-Only Adapter": "192.168.56.1", "Wi-Fi": "10.0.0.7"}, None, "Wi-Fi"),
        ({"Ethernet 2": "192.168.56.1", "Wi-Fi": "10.0.0.7"}, "10.0.0.7", "Wi-Fi"),
        ({"bridge100": "192.168.64.1", "en0": "172.20.0.5"}, "172.20.0.5", "en0"),
        ({"utun3": "10.8.0.2", "en0": "192.168.1.20"}, "10.8.0.2", "en0"),
    ],
)
def test_lan_links_carry_the_nearby_networks_address(monkeypatch, found, routed, best):
    adapters = [
        SimpleNamespace(name="{A-GUID}", nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in ({"lo": "127.0.0.1"} | found).items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "_default_route_address", lambda: routed)
    offered = addresses.link_bases(Settings(lan=True), 8765)
    assert offered[0] == f"http://{found[best]}:8765"
    assert set(offered) == {f"http://{ip}:8765" for ip in found.values()}
    assert addresses.link_bases(Settings(), 8765) == ["http://127.0.0.1:8765"]


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted"),
    [
        ("192.0.2.9", ["198.51.100.1"], "192.0.2.9"),
        ("10.0.0.1", ["198.51.100.66, 198.51.100.1", "10.0.0.2"], "198.51.100.1"),
        ("::ffff:10.0.0.1", ["2001:db8::1:2"], "20010db800000000::/64"),
        ("10.0.0.1", ["192.0.2.1:5000, 10.0.0.2:80"], "192.0.2.1"),
        ("10.0.0.1", ["[2001:db8::1]:5000"], "20010db800000000::/64"),
        ("10.0.0.1", ["nonsense"], "10.0.0.1"),
    ],
)
def test_a_forwarded_address_counts_only_from_a_named_proxy(peer, forwarded, counted):
    assert (
        addresses.share_of(addresses.Proxies(["10.0.0.0/8"]).client_of(peer, forwarded)) == counted
    )


async def test_metrics_count_what_happened(server, connect):
    (racer,) = await race_of(connect, 1)
    await play(racer, WIN.moves[:10])
    with denied("stock_not_empty"):
        await racer.play("redeal", check=False)
    families = text_string_to_metric_families((await fetch(f"{server.url}/metrics")).body.decode())
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for f in families
        for sample in f.samples
    }
    assert samples["pyramid_connections",] == samples["pyramid_rooms",] == 1
    assert (
        samples["pyramid_moves_total",] == samples["pyramid_acknowledgement_seconds_count",] == 10
    )
    assert samples["pyramid_refusals_total", "stock_not_empty"] == 1
    assert samples["pyramid_commit_seconds_count",] > 0


async def test_metrics_are_for_this_machine_or_a_token(server):
    assert (await fetch(f"{server.url}/metrics", X_Forwarded_For="198.51.100.1")).status == 404
    async with running_server(metrics_token="sesame") as guarded:
        assert (await fetch(f"{guarded.url}/metrics")).status == 404
        assert (await fetch(f"{guarded.url}/metrics", Authorization="Bearer sesame")).status == 200


@pytest.mark.parametrize("as_json", [True, False])
def test_a_log_line_is_one_line_and_quotes_no_exception(as_json):
    try:
        raise KeyError(WIN.seed)
    except KeyError as error:
        fields = {
            "msg": "room failed",
            "exc_info": (KeyError, error, error.__traceback__),
            "room": "a\n\x1b",
        }
    line = Formatter(as_json=as_json).format(logging.makeLogRecord(fields | {"levelname": "ERROR"}))
    assert (line.isprintable(), "KeyError" in line, WIN.seed in line) == (True, True, False)


async def set_cookie(server, origin, sent=None):
    headers = {"Cookie": sent} if sent else {}
    url = server.url.replace("http", "ws") + "/ws"
    async with open_websocket(
        url, origin=origin, additional_headers=headers, proxy=None
    ) as websocket:
        values = {socket.cookie for socket in server.connections.sockets()}
        return websocket.response.headers.get("Set-Cookie"), values


async def test_only_the_servers_own_pages_get_a_cookie_and_each_time_a_new_secret():
    async with running_server(
        public_url="https://race.example/cards", allow_origin=("https://club.example",)
    ) as server:
        header, values = await set_cookie(server, "https://race.example")
        pair, *attributes = header.split("; ")
        assert pair.startswith("__Host-") and values == {pair.partition("=")[2]}
        assert {"HttpOnly", "SameSite=Strict", "Secure", "Path=/"} < set(attributes)
        name, _, first = pair.partition("=")
        for sent, kept in (
            (first, [first]),
            (first[:-1], []),
            (".".join([first] * 50), [first] * 11),
        ):
            header, _ = await set_cookie(server, "https://race.example", f'a="b; {name}={sent}')
            new, *earlier = header.partition(";")[0].removeprefix(f"{name}=").split(".")
            assert new != first and earlier == kept
        for origin in ("https://club.example", None):
            header, values = await set_cookie(server, origin, pair)
            assert header is None and None in values
        header, _ = await set_cookie(server, server.url, pair)
        assert "Secure" not in header and first not in header


async def test_two_servers_on_one_host_name_their_cookies_differently(server):
    async with running_server() as other:
        headers = [(await set_cookie(each, each.url))[0] for each in (server, other)]
    assert len({header.partition("=")[0] for header in headers}) == 2
