"""The server's short cut through the usual frames must agree with the library's parser."""

import json

from hypothesis import example, given
from hypothesis import strategies as st
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode
from websockets.protocol import SERVER, Protocol

from pyramid_race.protocol.invites import socket_url
from pyramid_race_server.net.frames import BINARY, PING, PONG, TEXT, build, read_usual

MOST_BYTES = 512


def parsed(data):
    parser = Protocol(SERVER, max_size=MOST_BYTES)
    parser.receive_data(data)
    return [(frame.opcode, frame.data, frame.fin) for frame in parser.events_received()]


def test_whatever_it_reads_the_library_reads_alike():
    body, read = bytes(range(1, 256)) * 3, 0
    for head in range(1 << 16):
        data = head.to_bytes(2) + body
        if usual := read_usual(data, 0, MOST_BYTES):
            opcode, payload, end = usual
            assert parsed(data[:end]) == [(opcode, payload, True)]
            read += 1
    assert read == 4 * 126 + 2


@given(st.sampled_from([TEXT, BINARY]), st.integers(0, 2 * MOST_BYTES), st.binary(max_size=3))
@example(TEXT, 125, b"")
@example(TEXT, 126, b"")
@example(BINARY, MOST_BYTES, b"")
@example(BINARY, MOST_BYTES + 1, b"")
def test_a_message_is_read_once_it_is_whole_and_within_the_limit(opcode, length, before):
    payload = b"x" * length
    data = before + Frame(Opcode(opcode), payload).serialize(mask=True)

    expected = (opcode, payload, len(data)) if length <= MOST_BYTES else None
    assert read_usual(data + b"\x81", len(before), MOST_BYTES) == expected
    assert not any(read_usual(data[:cut], len(before), MOST_BYTES) for cut in range(len(data)))


def test_frames_are_built_as_the_library_builds_them():
    cases = [(opcode, length) for opcode in (TEXT, BINARY, PING, PONG) for length in (0, 4, 125)]
    for opcode, length in [*cases, (TEXT, 126), (BINARY, 70_000)]:
        payload = b"x" * length
        assert build(opcode, payload) == Frame(Opcode(opcode), payload).serialize(mask=False)


async def test_usual_frames_and_fragments_mix_on_one_connection(server):
    async with connect(socket_url(server.url), subprotocols=["pyramid.v1.json"]) as websocket:
        for ref, pieces in enumerate([1, 1, 3, 1]):
            text = json.dumps({"type": "ping", "ref": ref})
            await websocket.send(text if pieces == 1 else [text[:5], text[5:9], text[9:]])
            assert json.loads(await websocket.recv()) == {"type": "ok", "ref": ref}
            await (await websocket.ping())
    assert websocket.close_code == 1000
