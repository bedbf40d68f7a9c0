"""Nothing that a client sends changes a game or disturbs another client."""

import json

import msgpack
import pytest
from websockets.asyncio.client import connect as open_websocket
from websockets.exceptions import ConnectionClosed, InvalidStatus

from pyramid_race.protocol.invites import socket_url
from tests.games import WIN
from tests.racing import Raw, play, race_of

DEEP = "[" * 2000 + "]" * 2000


@pytest.mark.parametrize(
    ("codec", "frame", "code"),
    [
        ("json", "", "malformed"),
        ("json", "{", "malformed"),
        ("json", "[1]", "malformed"),
        ("json", '{"type": 1}', "malformed"),
        ("json", '{"type": "say", "text": "\\ud800"}', "malformed"),
        ("json", '{"type": "ping", "x": ' + DEEP + "}", "malformed"),
        ("json", '{"type": "ping", "x": [[[[[[[[1]]]]]]]]}', "malformed"),
        ("json", b'{"type": "ping"}', "malformed"),
        ("json", '{"type": "fly"}', "unknown_type"),
        ("json", '{"type": "move", "race": "x", "seq": "1", "move": "draw"}', "invalid"),
        ("json", '{"type": "move", "race": "x", "seq": -1, "move": "draw"}', "invalid"),
        ("json", '{"type": "ready", "on": "yes"}', "invalid"),
        ("json", '{"type": "create", "options": {"turn": 2}}', "invalid"),
        ("json", '{"type": "hello"}', "already_greeted"),
        ("json", '{"type": "ready"}', "not_seated"),
        ("msgpack", b"\xc1", "malformed"),
        ("msgpack", b"\xdd\xff\xff\xff\xff", "malformed"),
        ("msgpack", b"\x91" * 4000, "malformed"),
        ("msgpack", "text", "malformed"),
        ("msgpack", msgpack.packb({"type": "join"}), "invalid"),
        (
            "msgpack",
            msgpack.packb({"type": "create", "options": {"countdown": float("nan")}}),
            "bad_option",
        ),
    ],
    ids=lambda value: ascii(value)[:30],
)
async def test_a_bad_message_gets_a_stable_code(connect, raw, codec, frame, code):
    (racer,) = await race_of(connect, 1)
    pest = await raw(codec=codec)
    await pest.ask("join", code=racer.view.room.code)
    await pest.websocket.send(frame)
    assert (await pest.next("error"))["code"] == code
    assert await pest.code_of("say", text="still here") is None
    await play(racer, WIN.moves)


async def test_requests_out_of_turn_are_refused(raw):
    client = await raw(None)
    assert await client.code_of("create") == await client.code_of("ready") == "hello_first"
    assert await client.code_of("hello", name=" ") == "bad_name"
    await client.hello()
    assert await client.code_of("move", race="x", seq=1, move="draw") == "not_in_room"
    await client.ask("create", watch=True)
    assert await client.code_of("start") == "no_racers"
    assert await client.code_of("rematch", race="x") == "wrong_race"


async def test_requests_sent_without_waiting_are_carried_out_in_order(raw):
    client = await raw(None)
    await client.send("hello")
    await client.send("create", options={"players": 1, "countdown": 0, "winnable": False})
    await client.send("ready")
    assert len((await client.next("game"))["cards"]) == 28


async def test_unknown_fields_are_ignored_and_a_bad_request_keeps_its_ref(raw):
    client = await raw()
    assert await client.ask("ping", colour="blue") == {"type": "ok", "ref": 2}
    assert await client.code_of("fly") == "unknown_type"


@pytest.mark.parametrize("pieces", [1, 3])
async def test_a_message_may_have_4096_bytes_and_no_more(raw, pieces):
    def padded(size):
        text = json.dumps({"type": "ping", "ref": 7}).ljust(size)
        return text if pieces == 1 else [text[:10], text[10:3000], text[3000:]]

    client = await raw()
    await client.websocket.send(padded(4096))
    await client.next("ok", ref=7)
    with pytest.raises(ConnectionClosed) as closed:
        await client.websocket.send(padded(4097))
        await client.receive()
    assert closed.value.rcvd.code == 1009


async def test_the_default_codec_is_msgpack_and_an_unknown_one_is_refused(server):
    async with open_websocket(socket_url(server.url)) as websocket:
        await Raw(websocket, "msgpack").hello()
    with pytest.raises(InvalidStatus) as refused:
        await Raw.open(server.url, "xml")
    assert b"pyramid.v1.json" in refused.value.response.body
