"""The usual WebSocket frames, without the cost of a parser for each connection."""

from websockets.frames import Frame, Opcode

try:
    from websockets.speedups import apply_mask
except ImportError:  # built without its C extension
    from websockets.utils import apply_mask

TEXT, BINARY, PING, PONG = map(int, (Opcode.TEXT, Opcode.BINARY, Opcode.PING, Opcode.PONG))

_FINAL = _MASKED = 0x80
_WIDE = 126  # in place of a length: two bytes of length follow
_SHORT_HEADS = {
    opcode: [bytes((_FINAL | opcode, length)) for length in range(_WIDE)]
    for opcode in (TEXT, BINARY, PING, PONG)
}


def build(opcode: int, payload: bytes) -> bytes:
    """A server's frames are not masked, so one serves every listener."""
    if len(payload) < _WIDE:
        return _SHORT_HEADS[opcode][len(payload)] + payload
    return Frame(Opcode(opcode), payload).serialize(mask=False)


def read_usual(data: bytes, at: int, most_bytes: int) -> tuple[int, bytes, int] | None:
    """The opcode, payload and end of a whole and valid message, ping or pong at this offset.

    None for anything else: a fragment, a close, a fault, or a frame that has not all arrived.
    """
    if len(data) < at + 2:
        return None
    opcode, length, start = data[at] - _FINAL, data[at + 1] - _MASKED, at + 6
    if length == _WIDE and opcode in (TEXT, BINARY):
        length, start = int.from_bytes(data[at + 2 : at + 4]), at + 8
    elif opcode not in _SHORT_HEADS or not 0 <= length < _WIDE:
        return None
    end = start + length
    if end > len(data) or length > most_bytes:
        return None
    return opcode, apply_mask(data[start:end], data[start - 4 : start]), end
