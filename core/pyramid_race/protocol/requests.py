"""Every message from a client to the server."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pyramid_race.protocol.options import Changes, Level
from pyramid_race.rules import Preset

Short = Annotated[str, Meta(max_length=64)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Day = Annotated[str, Meta(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}\Z")]


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Request(
    Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag=snake_case
):
    """A `ref` comes back in the one answer to the request."""

    ref: Count | None = None


class Hello(Request, frozen=True):
    name: str | None = None
    token: Short | None = None
    instance: Short = ""
    bot: bool = False
    legal: bool = False


class Ping(Request, frozen=True):
    pass


class Create(Request, frozen=True):
    options: Changes = Changes()
    watch: bool = False
    ghosts: Short | None = None


class Join(Request, frozen=True):
    code: Short
    watch: bool = False
    resume: bool = False


class Leave(Request, frozen=True):
    pass


class RoomRequest(Request, frozen=True):
    """Goes to the room that the connection is in."""


class Sit(RoomRequest, frozen=True):
    pass


class Stand(RoomRequest, frozen=True):
    pass


class Ready(RoomRequest, frozen=True):
    on: bool = True


class Configure(RoomRequest, frozen=True):
    options: Changes


class Start(RoomRequest, frozen=True):
    pass


class Stop(RoomRequest, frozen=True):
    race: Short


class AddBot(RoomRequest, frozen=True):
    level: Level = "medium"


class Kick(RoomRequest, frozen=True):
    player: Short


class Moderate(RoomRequest, frozen=True):
    locked: bool | None = None
    chat: bool | None = None


class ReplaceName(RoomRequest, frozen=True):
    player: Short
    name: str


class Move(RoomRequest, frozen=True):
    race: Short
    seq: Count
    move: Short


class Resign(RoomRequest, frozen=True):
    race: Short


class Rematch(RoomRequest, frozen=True):
    race: Short
    same_deal: bool = False


class Say(RoomRequest, frozen=True):
    text: str


class Queue(Request, frozen=True):
    preset: Preset = "beginner"
    bots: bool = False


class Unqueue(Request, frozen=True):
    pass


class Browse(Request, frozen=True):
    on: bool = True


class PlayDaily(Request, frozen=True):
    pass


class GetDaily(Request, frozen=True):
    day: Day | None = None


class GetReview(Request, frozen=True):
    race: Short
    seat: Count


class GetProfile(Request, frozen=True):
    before: Short | None = None


class GetLeaderboard(Request, frozen=True):
    preset: Preset = "beginner"


class Rename(Request, frozen=True):
    name: str


class Mute(Request, frozen=True):
    player: Short
    on: bool = True


class GetLinkCode(Request, frozen=True):
    pass


class Adopt(Request, frozen=True):
    code: Short


class Forget(Request, frozen=True):
    pass


class Admin(Request, frozen=True):
    secret: Annotated[str, Meta(max_length=256)]
    action: Literal["rooms", "close", "ban", "unban"]
    target: Short = ""
