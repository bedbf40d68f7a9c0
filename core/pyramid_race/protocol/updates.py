"""What the server tells the people in a room."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.cards import Card, Deck, Move
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.options import Level, Options
from pyramid_race.record import ChosenDeal, Ending
from pyramid_race.scoring import RacerStatus, Standing

Phase: TypeAlias = Literal["lobby", "countdown", "racing", "results"]
RoomKind: TypeAlias = Literal["lobby", "quick", "daily"]
Verdict: TypeAlias = Literal["pending", "winnable", "not_winnable", "undecided"]
RemovalReason: TypeAlias = Literal["replaced", "kicked", "closed", "failed"]


class Member(Struct, frozen=True, kw_only=True):
    player: str
    name: str
    tag: str
    bot: bool
    level: Level | None
    ghost: bool
    seat: int | None
    ready: bool
    connected: bool


class Total(Struct, frozen=True, kw_only=True):
    player: str
    name: str
    place: int
    score: int
    time_ms: int
    scores: list[int | None]


class Series(Struct, frozen=True, kw_only=True):
    played: int
    rounds: int
    totals: list[Total]
    winner: str | None


class Room(Message, frozen=True, kw_only=True):
    code: str
    invite: str
    kind: RoomKind
    phase: Phase
    options: Options
    chosen_deal: ChosenDeal | None
    host: str | None
    seats: list[Member]
    locked: bool
    chat: bool
    series: Series | None
    next_round_ms: int | None


class Watchers(Message, frozen=True, kw_only=True):
    count: int
    members: list[Member]


class You(Message, frozen=True, kw_only=True):
    seat: int | None
    waiting: bool
    verdict: Verdict | None


class Racer(Struct, frozen=True, kw_only=True):
    seat: int
    player: str
    name: str
    tag: str
    bot: bool
    ghost: bool


class Race(Message, frozen=True, kw_only=True):
    id: str
    round: int
    options: Options
    commitment: str
    chosen_deal: ChosenDeal | None
    rated: bool
    daily: str | None
    racers: list[Racer]


class Clock(Message, frozen=True, kw_only=True):
    """Race time when sent. It runs after `wait_ms`, and stands still while that is None."""

    race: str
    time_ms: int
    wait_ms: int | None
    ends_ms: int
    closing: bool


class Deal(Message, frozen=True, kw_only=True):
    race: str
    pyramid: list[Card] | None


class Board(Struct, frozen=True, gc=False):
    """All of a game but its pyramid. None is a count that a guarded spectator may not see."""

    waste: tuple[Card, ...]
    stock: int | None
    stock_top: Card | None
    foundation: tuple[Card, ...] | None
    redeals_left: int | None
    moves: int | None


class OwnGame(Message, frozen=True, kw_only=True, tag="game"):
    race: str
    seat: int
    status: RacerStatus
    cards: list[Card]
    moves: list[Move]
    board: Board | None = None
    legal: list[Move] | None = None


class Moved(Message, frozen=True, gc=False):
    race: str
    seq: int
    status: RacerStatus
    shown: tuple[Card, ...] = ()
    board: Board | None = None
    legal: list[Move] | None = None
    ref: int | None = None


class Refused(Message, frozen=True, kw_only=True):
    race: str
    seq: int
    move: str
    code: str
    message: str
    card: Card | None = None
    retry_ms: int | None = None
    board: Board | None = None
    legal: list[Move] | None = None
    ref: int | None = None


class RacerProgress(Struct, frozen=True, omit_defaults=True, gc=False):
    seat: int
    status: RacerStatus
    connected: bool
    cleared: int
    gone: int
    score: int
    board: Board | None = None


class Progress(Message, frozen=True):
    race: str
    racers: list[RacerProgress]


class Timeline(Struct, frozen=True):
    seat: int
    points: list[tuple[int, int]]


class Results(Message, frozen=True, kw_only=True):
    race: str
    ending: Ending
    duration_ms: int
    standings: list[Standing]
    timelines: list[Timeline]
    record: str | None


class Reveal(Message, frozen=True, kw_only=True):
    race: str
    salt: str
    deck: Deck
    seed: str | None


class RatingChange(Struct, frozen=True, kw_only=True):
    seat: int
    before: int
    after: int
    provisional: bool


class Ratings(Message, frozen=True, kw_only=True):
    race: str
    changes: list[RatingChange]


class Chat(Message, frozen=True, kw_only=True):
    player: str
    name: str
    tag: str
    text: str
    spectator: bool


class Removed(Message, frozen=True, kw_only=True):
    code: str
    reason: RemovalReason


RoomUpdate: TypeAlias = (
    Room
    | Watchers
    | You
    | Race
    | Clock
    | Deal
    | OwnGame
    | Progress
    | Results
    | Reveal
    | Ratings
    | Chat
)


class Snapshot(Message, frozen=True):
    """Forget the room, then apply these in order."""

    messages: list[RoomUpdate]
