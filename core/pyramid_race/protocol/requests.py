"""Every message from a client to the server."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pyramid_race.deals import DealKind
from pyramid_race.protocol.options import Changes, Level
from pyramid_race.rules import Preset

Short = Annotated[str, Meta(max_length=64)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
Day = Annotated[str, Meta(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}\Z")]

QUICK_MATCH_BOTS: tuple[Level, ...] = ("easy", "medium", "hard")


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
    restart: bool = False  # the client knows that move, so a dead end need not end its game
    sync: bool = False  # send `me` after the welcome, and whenever it changes
    cookie: bool = False  # the browser's cookie may stand in for the token, and is tied to it
    known_only: bool = False  # refuse with `no_such_player` rather than make a new player
    brief: bool = False  # an excerpt will do wherever a list of racers is long
    screen: bool = False  # a projector: it sees rooms as a spectator does, but is nobody in them


class Ping(Request, frozen=True):
    pass


class Create(Request, frozen=True):
    options: Changes = Changes()
    watch: bool = False
    ghosts: Short | None = None
    preset: Preset | None = None  # as in `Queue`; one in `options` goes before it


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
    play_out: bool = False


class AddBot(RoomRequest, frozen=True):
    level: Level = "medium"


class Kick(RoomRequest, frozen=True):
    player: Short


class MakeHost(RoomRequest, frozen=True):
    player: Short


class AddSeats(RoomRequest, frozen=True):
    """One for each person who is waiting."""


class Pause(RoomRequest, frozen=True):
    on: bool = True


class SetTeam(RoomRequest, frozen=True):
    player: Short
    team: Count


class ShuffleTeams(RoomRequest, frozen=True):
    pass


class GetTable(RoomRequest, frozen=True):
    start: Count = 0
    count: Annotated[int, Meta(ge=1, le=100)] = 50
    name: Short = ""
    results: bool = False


class Follow(RoomRequest, frozen=True):
    player: Short | None = None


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


class GetHint(RoomRequest, frozen=True):
    race: Short


class Resign(RoomRequest, frozen=True):
    race: Short


class Rematch(RoomRequest, frozen=True):
    race: Short
    same_deal: bool = False


class Say(RoomRequest, frozen=True):
    text: str


class Queue(Request, frozen=True):
    """The other fields shape a race against `bots`; a match between people ignores them."""

    preset: Preset = "beginner"
    bots: bool = False
    levels: Annotated[tuple[Level, ...], Meta(min_length=1, max_length=3)] = QUICK_MATCH_BOTS
    deals: DealKind = "no_guess"
    retry: bool = False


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


class GetRecoveryKey(Request, frozen=True):
    """The new key replaces any earlier one."""


class Adopt(Request, frozen=True):
    """`code` is a link code or a recovery key."""

    code: Short


class SignOut(Request, frozen=True):
    """This device's token and cookie stop working. The player stays, for their other devices."""


class Forget(Request, frozen=True):
    pass


class Admin(Request, frozen=True):
    secret: Annotated[str, Meta(max_length=256)]
    action: Literal["rooms", "close", "ban", "unban"]
    target: Short = ""
