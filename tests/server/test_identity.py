"""Cookies, recovery keys, signing out, and devices kept in step. The cluster runs these too."""

import pytest
from websockets.exceptions import ConnectionClosed

from pyramid_race.protocol import requests
from pyramid_race.protocol.invites import spell_code
from pyramid_race_server.sessions import session
from pyramid_race_server.sessions.device import ROOM_CHECK_MS
from tests.racing import Raw


class Browser:
    """A cookie jar, and the tabs that share it."""

    def __init__(self, url, tabs, cookie=None):
        self.url, self.cookie, self._tabs = url, cookie, tabs

    async def open(self):
        headers = {"Cookie": self.cookie} if self.cookie else {}
        tab = await Raw.open(self.url, origin=self.url, additional_headers=headers)
        self._tabs.append(tab)
        self.cookie = tab.websocket.response.headers["Set-Cookie"].partition(";")[0]
        return tab

    async def hello(self, **fields):
        return await (await self.open()).hello(cookie=True, **fields)

    async def known_as(self, **fields):
        answer = await (await self.open()).ask("hello", cookie=True, known_only=True, **fields)
        return answer.get("code") or answer["player"]["name"]


@pytest.fixture
async def browser(server):
    tabs, url = [], server.url
    yield lambda cookie=None: Browser(url, tabs, cookie)
    for tab in tabs:
        tab.drop()


async def close_code(tab):
    with pytest.raises(ConnectionClosed) as closed:
        await tab.next("nothing")
    return closed.value.rcvd.code


async def test_the_cookie_brings_a_player_back_however_often_the_page_connects(browser, raw):
    phone = browser()
    assert await phone.known_as() == "no_such_player"
    first = await phone.hello(name="Ada")
    for _ in range(15):
        await phone.hello(token=first.welcome["token"])
    for _ in range(7):
        await phone.open()  # the connection fails before its hello
    back = await phone.hello()
    assert back.player == first.player
    for token in (first.welcome["token"], back.welcome["token"]):
        assert (await raw(token=token)).player == first.player
    assert (await (await phone.open()).hello(name="Without")).player != first.player


async def test_whoever_knew_the_cookie_earlier_does_not_become_its_next_player(browser, raw):
    shared, bob = browser(), await raw("Bob")
    await shared.open()
    planted = shared.cookie
    await shared.hello(name="Ada")
    copied_by_ada = shared.cookie
    assert await browser(planted).known_as() == "no_such_player"

    tab = await shared.hello(token=bob.welcome["token"])
    assert (tab.player, await shared.known_as()) == (bob.player, "Bob")
    assert await browser(copied_by_ada).known_as() == "no_such_player"
    await tab.ask("sign_out")
    assert await shared.known_as() == "no_such_player"


async def test_signing_out_ends_every_tab_of_that_device_only(browser, raw):
    phone = browser()
    first = await phone.hello(name="Ada")
    token, laptop = first.welcome["token"], await raw()
    await laptop.ask("adopt", code=(await first.ask("get_link_code"))["code"])
    by_cookie, by_token = await phone.hello(), await raw(token=token)

    assert (await by_cookie.ask("sign_out"))["type"] == "ok"
    assert [await close_code(tab) for tab in (first, by_cookie, by_token)] == [4004] * 3
    for each in (token, by_cookie.welcome["token"]):
        assert await phone.known_as(token=each) == "no_such_player"
    assert (await laptop.ask("get_profile"))["player"]["name"] == "Ada"


async def test_a_recovery_key_lasts_until_it_is_replaced_or_its_player_deleted(browser, raw):
    ada, phone = await raw("Ada", sync=True), browser()
    old, key = [(await ada.ask("get_recovery_key"))["key"] for _ in range(2)]
    await ada.until("me", has_recovery_key=True)
    tab = await phone.hello(name="Guest")
    assert await tab.code_of("adopt", code=old) == "bad_link_code"
    for device in (await raw(), tab):
        adopted = await device.ask("adopt", code=f" {spell_code(key).lower()}\n")
        assert adopted["player"]["id"] == ada.player
    assert await phone.known_as() == "Ada"

    await ada.ask("forget")
    assert await close_code(tab) == 4003
    assert await phone.known_as(token=adopted["token"]) == "no_such_player"
    assert await (await raw()).code_of("adopt", code=key) == "bad_link_code"


async def test_a_deletion_that_outlasts_its_request_is_answered_once(raw, monkeypatch):
    ada = await raw("Ada")
    monkeypatch.setattr(session, "REQUEST_SECONDS", 0)
    assert await ada.code_of("forget") is None
    assert await close_code(ada) == 4003


async def test_every_device_follows_name_mutes_and_link_code(server, raw):
    phone, laptop = await raw("Ada", sync=True), await raw(sync=True)
    silent = await raw(token=phone.welcome["token"])
    code = (await phone.ask("get_link_code"))["code"]
    await phone.until("me", link_code_open=True)
    await laptop.ask("adopt", code=code)
    await phone.next("me", link_code_open=False)

    await silent.ask("rename", name="Işık")
    await silent.ask("mute", player="bore")
    for device in (phone, laptop):
        assert (await device.until("me", muted=["bore"]))["player"]["name"] == "Işık"
    assert all(message["type"] != "me" for message in silent.heard)

    await silent.ask("get_link_code")
    await laptop.next("me", link_code_open=True)
    server.clock.skip(600)
    await laptop.next("me", link_code_open=False)


async def test_every_device_knows_the_players_room_while_they_have_a_place(server, raw, connect):
    host, phone = await connect("Host"), await raw("Ada", sync=True)
    laptop = await raw(token=phone.welcome["token"], sync=True)
    await host.create(players=3)
    code = host.view.room.code
    await phone.ask("join", code=code)
    await laptop.next("me", room=code)
    await phone.ask("leave")
    await laptop.next("me", room=None)

    await phone.ask("join", code=code)
    await laptop.next("me", room=code)
    await host.request(requests.Kick(player=phone.player))
    server.clock.skip(ROOM_CHECK_MS / 1000)
    await laptop.next("me", room=None)
