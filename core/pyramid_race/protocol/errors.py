"""Stable codes for everything that the server can refuse."""

from enum import IntEnum, StrEnum


class Code(StrEnum):
    """Moves are also refused with the game's own `Refusal` codes."""

    MALFORMED = "malformed"
    UNKNOWN_TYPE = "unknown_type"
    INVALID = "invalid"
    HELLO_FIRST = "hello_first"
    ALREADY_GREETED = "already_greeted"
    TOO_FAST = "too_fast"
    TOO_MANY = "too_many"
    SERVER_FULL = "server_full"
    DRAINING = "draining"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"
    BANNED = "banned"
    FORBIDDEN = "forbidden"
    PRIVATE_SERVER = "private_server"
    BAD_NAME = "bad_name"
    BAD_TITLE = "bad_title"
    BAD_OPTION = "bad_option"
    BAD_LINK_CODE = "bad_link_code"
    NO_SUCH_ROOM = "no_such_room"
    NO_SUCH_RACE = "no_such_race"
    NO_SUCH_PLAYER = "no_such_player"
    NO_SUCH_CLUB = "no_such_club"
    NOT_IN_ROOM = "not_in_room"
    LOCKED = "locked"
    KICKED = "kicked"
    ROOM_FULL = "room_full"
    NO_SEAT_FREE = "no_seat_free"
    NOT_HOST = "not_host"
    NOT_OWNER = "not_owner"
    NOT_SEATED = "not_seated"
    NO_RACERS = "no_racers"
    WRONG_PHASE = "wrong_phase"
    IN_RATED_RACE = "in_rated_race"
    TOO_MANY_BOTS = "too_many_bots"
    HINTS_OFF = "hints_off"
    CHAT_OFF = "chat_off"
    BAD_CHAT = "bad_chat"
    SEALED = "sealed"
    DAILY_DONE = "daily_done"
    BAD_MOVE = "bad_move"
    WRONG_RACE = "wrong_race"
    NOT_RACING = "not_racing"
    OUT_OF_ORDER = "out_of_order"
    PAUSED = "paused"
    TOO_MANY_MOVES = "too_many_moves"


class Close(IntEnum):
    """WebSocket close codes of our own."""

    NO_HELLO = 4000
    FLOOD = 4001
    BANNED = 4002
    FORGOTTEN = 4003
    SIGNED_OUT = 4004


class Denied(Exception):
    """A request that the server turns down. With `retry_ms`, it may succeed if sent again then."""

    def __init__(self, code: str, message: str, retry_ms: int | None = None) -> None:
        super().__init__(code, message, retry_ms)
        self.code = code
        self.message = message
        self.retry_ms = retry_ms

    def __str__(self) -> str:
        return self.message
