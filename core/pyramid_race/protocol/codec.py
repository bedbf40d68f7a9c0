"""Messages to frames and back, as MessagePack or JSON."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from types import ModuleType
from typing import Any, TypeVar

import msgspec

from pyramid_race.protocol import answers, clubs, requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.names import printable
from pyramid_race.protocol.requests import Request
from pyramid_race.text import quote

MAX_NESTING = 8

_Base = TypeVar("_Base", bound=msgspec.Struct)
_ABSTRACT = (Request, requests.RoomRequest, Message, answers.Answer)


def _by_type(base: type[_Base], *modules: ModuleType) -> dict[str, type[_Base]]:
    return {
        str(found.__struct_config__.tag): found
        for module in modules
        for found in vars(module).values()
        if isinstance(found, type) and issubclass(found, base) and found not in _ABSTRACT
    }


REQUESTS = _by_type(Request, requests, clubs)
MESSAGES = _by_type(Message, updates, answers, clubs)


def answers_to(request: type[Request]) -> tuple[type[Message], ...]:
    """What may answer a request, apart from `Error`, which may answer any."""
    return (answers.ANSWERS | clubs.ANSWERS).get(request, (answers.Ok,))


class BadRequest(Denied):
    """A frame that is no request. `ref` is set where it could still be read."""

    def __init__(self, code: Code, message: str, ref: object = None) -> None:
        super().__init__(code, message)
        self.ref = ref if type(ref) is int and 0 <= ref <= 2**31 else None


class Codec:
    def __init__(self, name: str, wire_format: ModuleType) -> None:
        self.name = name
        self.subprotocol = f"pyramid.v1.{name}"
        self.binary = name == "msgpack"
        self.encode: Callable[[Any], bytes] = wire_format.Encoder().encode
        self._decode_plain = wire_format.Decoder().decode
        self._decode_message = wire_format.Decoder(reduce(or_, MESSAGES.values())).decode

    def decode_request(self, data: bytes, max_nesting: int = MAX_NESTING) -> Request:
        """Raises BadRequest, whatever the bytes."""
        try:
            fields = self._decode_plain(data)
        except (ValueError, RecursionError, OverflowError, TypeError):
            raise BadRequest(Code.MALFORMED, f"the frame is not valid {self.name}") from None
        if type(fields) is not dict or type(name := fields.get("type")) is not str:
            raise BadRequest(Code.MALFORMED, "a message is a map with a text field 'type'")
        ref = fields.get("ref")
        if _deeper_than(fields, max_nesting):
            raise BadRequest(Code.MALFORMED, f"nested more than {max_nesting} deep", ref)
        if name not in REQUESTS:
            raise BadRequest(Code.UNKNOWN_TYPE, f"there is no message {quote(name)}", ref)
        try:
            return msgspec.convert(fields, REQUESTS[name])
        except msgspec.ValidationError as error:
            raise BadRequest(Code.INVALID, printable(f"{name}: {error}")[:200], ref) from None

    def decode_message(self, data: bytes | str) -> Message | None:
        """None for a type that only a later server knows. Raises ValueError for a broken frame."""
        try:
            try:
                message: Message = self._decode_message(data)
            except msgspec.ValidationError as error:
                return _known_part(self._decode_plain(data), error)
        except (RecursionError, OverflowError, TypeError):
            raise ValueError(f"the frame is not valid {self.name}") from None
        return message


def _known_part(fields: object, error: Exception) -> updates.Snapshot | None:
    if not isinstance(fields, dict):
        raise error
    if not _is_known(fields):
        return None
    if fields["type"] != "snapshot" or not isinstance(fields.get("messages"), list):
        raise error
    known = [part for part in fields["messages"] if _is_known(part)]
    return msgspec.convert({"messages": known}, updates.Snapshot)


def _is_known(fields: object) -> bool:
    return isinstance(fields, dict) and str(fields.get("type")) in MESSAGES


def _deeper_than(container: dict[Any, Any] | list[Any], levels: int) -> bool:
    if levels == 0:
        return True
    for item in container.values() if isinstance(container, dict) else container:
        if type(item) in (dict, list) and _deeper_than(item, levels - 1):
            return True
    return False


MSGPACK = Codec("msgpack", msgspec.msgpack)
JSON = Codec("json", msgspec.json)
CODECS = {codec.subprotocol: codec for codec in (MSGPACK, JSON)}
