"""WebSocket frames: whole, in fragments, and shared between connections."""

import asyncio
import json

import pytest
from websockets.asyncio.client import connect
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from pyramid_race.protocol import answers
from pyramid_race.protocol.codec import JSON, MSGPACK
from pyramid_race.protocol.invites import socket_url
from pyramid_race_server.net import websocket as server_side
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


@pytest.mark.parametrize(("text", "code"), [(b"x" * 5000, 1009), (b'{"type": "\xff"}', 1007)])
async def test_a_frame_that_cannot_be_taken_closes_with_its_code_and_a_half_close(
    server, monkeypatch, text, code
):
    monkeypatch.setattr(server_side, "CLOSING_MS", 600_000)  # so only a half-close ends the read
    address = parse_uri(socket_url(server.url))
    client = ClientProtocol(address, subprotocols=["pyramid.v1.json"])
    reader, writer = await asyncio.open_connection(address.host, address.port)
    client.send_request(client.connect())
    writer.writelines([*client.data_to_send(), Frame(Opcode.TEXT, text).serialize(mask=True)])
    client.receive_data(await asyncio.wait_for(reader.read(), 30))
    writer.close()
    assert client.close_rcvd.code == code


async def test_messages_that_arrive_in_pieces_are_not_mixed_with_other_connections(raw):
    first, second, other = await raw("Ada"), await raw("Bo"), await raw("Cy")
    text = json.dumps({"type": "ping", "ref": 77, "padding": "x" * 200}).encode()
    whole = Frame(Opcode.TEXT, text).serialize(mask=True)
    fragments = [Frame(Opcode.TEXT, text[:9], fin=False), Frame(Opcode.CONT, text[9:])]
    pieces = {
        first: [whole[:1], whole[1:3], whole[3:100], whole[100:]],
        second: [b"", fragments[0].serialize(mask=True), b"", fragments[1].serialize(mask=True)],
    }
    for step in range(4):
        for client, data in pieces.items():
            client.websocket.transport.write(data[step])
            assert (await other.ask("ping"))["type"] == "ok"
    for client in pieces:
        await client.next("ok", ref=77)
