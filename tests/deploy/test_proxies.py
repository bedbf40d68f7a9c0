import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager
from urllib.request import Request, urlopen

import pytest
from playwright.async_api import expect

from pyramid_race_server.settings import Settings
from tests.browser.clicking import accept_invite, chromium, race_by_clicks
from tests.deploy.proxies import DOMAIN, NGINX_SITE, caddy, make_certificate, nginx, run_caddy
from tests.games import WIN
from tests.ports import free_port
from tests.racing import Raw, play, race_of
from tests.serving import fetch, running_server


@pytest.fixture
def folder(tmp_path_factory):
    """Short enough for a Unix socket's path."""
    return tmp_path_factory.mktemp("proxy")


@asynccontextmanager
async def behind_nginx(folder, *, idle_seconds=60, **settings):
    """Gives the public URL."""
    port = free_port()
    url = f"https://{DOMAIN}:{port}/pyramid"
    async with (
        running_server(public_url=url, trusted_proxy=("127.0.0.1",), **settings) as server,
        nginx(folder, port, server.url, idle_seconds=idle_seconds),
    ):
        yield url


def by_address(url):
    return url.replace(DOMAIN, "127.0.0.1")


async def test_a_browser_races_through_nginx_with_tls_under_a_sub_path(folder):
    make_certificate(folder)
    asked, errors = [], []
    async with (
        behind_nginx(folder) as url,
        chromium(f"--host-resolver-rules=MAP {DOMAIN} 127.0.0.1") as browser,
    ):

        async def visitor():
            page = await browser.new_page(ignore_https_errors=True, reduced_motion="reduce")
            page.on("request", lambda request: asked.append(request.url))
            page.on("websocket", lambda socket: asked.append(socket.url))
            page.on("console", lambda line: line.type == "error" and errors.append(line.text))
            return page

        racer, friend = await visitor(), await visitor()
        await race_by_clicks(racer, url)
        await accept_invite(friend, racer.url, "Grace")
        await expect(friend.locator("main.results")).to_contain_text("Ada")
        await friend.get_by_role("link", name="Replay").click()
        await expect(friend.locator(".transport")).to_be_visible()
        (cookie,) = await friend.context.cookies()
        assert cookie["secure"] and cookie["httpOnly"]
        devtools = await friend.context.new_cdp_session(friend)
        manifest = (await devtools.send("Page.getAppManifest"))["manifest"]
        assert manifest["startUrl"] == f"{url}/"
        decode = "(src) => Object.assign(new Image(), { src }).decode()"
        await friend.evaluate(decode, manifest["icons"][0]["url"])
    socket_url = f"{url.replace('https', 'wss')}/ws"
    assert socket_url in asked
    assert {each for each in asked if not each.startswith(url)} == {socket_url}
    assert errors == []


async def test_an_idle_lobby_outlasts_the_proxys_patience(folder):
    """Scaled down from 60 s. A server that does not ping shows when the patience has run out."""
    (shipped_seconds,) = re.findall(r"proxy_read_timeout (\d+)s", NGINX_SITE)
    assert 4 * Settings().ping_seconds <= int(shipped_seconds)
    trusting, lobbies = make_certificate(folder), []
    async with AsyncExitStack() as stack:
        for ping_seconds in (2, 120):
            proxy = behind_nginx(folder, idle_seconds=5, ping_seconds=ping_seconds)
            url = await stack.enter_async_context(proxy)
            host = await Raw.open(by_address(url), ssl=trusting, ping_interval=None)
            stack.callback(host.drop)
            await (await host.hello(name="Ada")).ask("create")
            assert (await host.until("room"))["invite"].startswith(f"{url}/")
            lobbies.append(host)
        pinged, silent = lobbies
        await silent.websocket.wait_closed()
        assert await pinged.code_of("say", text="Still here") is None


async def test_metrics_are_not_served_through_nginx(folder):
    trusting = make_certificate(folder)
    async with behind_nginx(folder) as url:

        def get(path):
            with urlopen(by_address(url) + path, context=trusting) as response:
                return response.status

        assert await asyncio.to_thread(get, "/healthz") == 200
        with pytest.raises(OSError, match="HTTP Error 40"):
            await asyncio.to_thread(get, "/metrics")


async def test_no_error_log_holds_an_invite_while_the_server_is_down(folder, capfd):
    trusting, down = make_certificate(folder), f"http://127.0.0.1:{free_port()}"
    secure, plain = free_port(), free_port()

    def get(url, status=50):
        with pytest.raises(OSError, match=f"HTTP Error {status}"):
            urlopen(url, context=trusting)

    async with nginx(folder, secure, down), caddy(folder, plain, down):
        for path in ("ws", "r/FHJK2346"):
            await asyncio.to_thread(get, f"https://127.0.0.1:{secure}/pyramid/{path}")
        await asyncio.to_thread(get, f"https://127.0.0.1:{secure}/r/FHJK2346", 404)
        invite = f"http://127.0.0.1:{plain}/r/FHJK2346"
        await asyncio.to_thread(get, Request(invite, headers={"Referer": invite}))
    logged = capfd.readouterr().err
    assert "connect() failed" in logged and "http.log.error" in logged
    assert "FHJK2346" not in logged


def test_caddy_validates_its_file(folder):
    assert b"Valid configuration" in run_caddy("validate", folder, DOMAIN, "node1:1 node2:1")


async def test_a_race_through_caddy_while_one_of_its_servers_is_down(folder, connect):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    async with (
        running_server(public_url=url, trusted_proxy=("127.0.0.1",)) as server,
        caddy(folder, port, f"http://127.0.0.1:{free_port()}", server.url),
    ):
        racers = await race_of(lambda name: connect(name, url), 2)
        for racer in racers:
            await play(racer, WIN.moves)
        results = await racers[0].wait_for_results()
        assert (await fetch(results.record)).status == 200
        assert (await fetch(f"{url}/metrics")).status >= 400
        for racer in racers:
            await racer.close()
