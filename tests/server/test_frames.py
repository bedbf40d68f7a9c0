"""WebSocket frames: whole, in fragments, and shared between connections."""

import json

import pytest
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

from pyramid_race.protocol import answers
from pyramid_race.protocol.codec import JSON, MSGPACK
from pyramid_race.protocol.invites import socket_url
from pyramid_race_server.net.websocket import build_frame


@pytest.mark.parametrize(("codec", "opcode"), [(JSON, Opcode.TEXT), (MSGPACK, Opcode.BINARY)])
def test_frames_are_built_as_the_library_builds_them(codec, opcode):
    for length in (*range(200), *range(65_450, 65_550)):
        message = answers.Error("invalid", "x" * length)
        expected = Frame(opcode, codec.encode(message)).serialize(mask=False)
        assert build_frame(message, codec) == expected


async def test_whole_frames_and_fragments_mix_on_one_connection(server):
    async with connect(socket_url(server.url), subprotocols=["pyramid.v1.json"]) as websocket:
        for ref, pieces in enumerate([1, 1, 3, 1]):
            text = json.dumps({"type": "ping", "ref": ref})
            await websocket.send(text if pieces == 1 else [text[:5], text[5:9], text[9:]])
            assert json.loads(await websocket.recv()) == {"type": "ok", "ref": ref}
            await (await websocket.ping())
    assert websocket.close_code == 1000
