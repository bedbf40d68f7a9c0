"""What the server tells the people in a room."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_race.cards import Card, Deck, Move
from pyramid_race.deals import DealKind
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.options import Level, Options
from pyramid_race.record import ChosenDeal, Ending
from pyramid_race.scoring import RacerStatus, Standing

Phase: TypeAlias = Literal["lobby", "countdown", "racing", "results"]
RoomKind: TypeAlias = Literal["lobby", "quick", "daily"]
Verdict: TypeAlias = Literal["pending", "winnable", "not_winnable", "undecided"]
RemovalReason: TypeAlias = Literal["replaced", "kicked", "closed", "failed"]


class Member(Struct, frozen=True, kw_only=True, omit_defaults=True):
    player: str
    name: str
    tag: str
    bot: bool
    level: Level | None
    ghost: bool
    seat: int | None
    ready: bool
    connected: bool
    team: int | None = None


class Total(Struct, frozen=True, kw_only=True, omit_defaults=True):
    player: str
    name: str
    place: int
    score: int
    time_ms: int
    scores: list[int | None]
    tag: str = ""
    team: int | None = None
    out_after: int | None = None  # the round of a knockout after which they went out; 0 if late


class TeamTotal(Struct, frozen=True, kw_only=True):
    """A team's score in a round is the mean of those who raced it."""

    team: int
    place: int
    score: int
    scores: list[int | None]


class Series(Struct, frozen=True, kw_only=True, omit_defaults=True):
    played: int
    rounds: int
    totals: list[Total]
    winner: str | None
    teams: tuple[TeamTotal, ...] = ()
    still_in: int | None = None  # in a knockout
    count: int | None = None  # of all totals, where `totals` is an excerpt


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
    title: str | None = None
    paused: bool = False  # the next round waits for the host
    showing_results: bool = False  # the host has not moved on from the last race
    club: str | None = None  # the id of the club that keeps this room
    excerpt: bool = False  # `seats` lists only some; see `Headcount`


class Headcount(Message, frozen=True, kw_only=True):
    """Goes with an excerpt of the seats."""

    seated: int
    ready: int
    teams: tuple[int, ...] = ()  # the size of each


class Watchers(Message, frozen=True, kw_only=True):
    count: int
    members: list[Member]
    waiting: int = 0  # for a seat
    screens: int = 0


class You(Message, frozen=True, kw_only=True):
    seat: int | None
    waiting: bool
    verdict: Verdict | None
    place_in_line: int | None = None  # from 1, while waiting for a seat
    alias: str | None = None  # the name that the host has put in place of yours


class Racer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    seat: int
    player: str
    name: str
    tag: str
    bot: bool
    ghost: bool
    team: int | None = None
    out: bool = False  # of the knockout, though still racing


class Race(Message, frozen=True, kw_only=True):
    id: str
    round: int
    options: Options
    commitment: str
    chosen_deal: ChosenDeal | None
    rated: bool
    daily: str | None
    racers: list[Racer]
    deals: DealKind | None = None  # the kind that was dealt, unless the host chose the deal
    unrated: str | None = None  # why a quick match is not rated: "met_too_often"
    advancing: int | None = None  # how many stay in the knockout after this round
    count: int | None = None  # of all racers, where `racers` is an excerpt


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


class Advice(Struct, frozen=True, omit_defaults=True):
    """What the coach says of a move. `reason` names a message, and `cards` fill it in, in order."""

    move: Move
    reason: str
    cards: tuple[Card, ...] = ()


class Moved(Message, frozen=True, gc=False):
    race: str
    seq: int
    status: RacerStatus
    shown: tuple[Card, ...] = ()
    board: Board | None = None
    legal: list[Move] | None = None
    ref: int | None = None
    warning: Advice | None = None  # with the option `hints`, after an unsafe removal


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
    time_ms: int | None = None  # parts equal scores; absent where the bonus is hidden
    place: int | None = None  # in an excerpt
    place_in: int | None = None  # in an excerpt of a knockout, among those who are still in


class Progress(Message, frozen=True):
    race: str
    racers: list[RacerProgress]
    shown: tuple[Racer, ...] = ()  # a new excerpt, which replaces the race's `racers`
    teams: tuple[int, ...] = ()  # each team's score in this race so far
    racing: int | None = None  # how many still race, beside an excerpt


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
    too_fast: tuple[int, ...] = ()  # seats kept off ratings and the daily table for their speed
    report: str | None = None
    series: Series | None = None  # as it stood after this race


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


def removal(code: str, denied: Denied) -> Removed:
    """For one who believes that they are in this room, and is refused for good."""
    reasons: dict[str, RemovalReason] = {Code.KICKED: "kicked", Code.INTERNAL: "failed"}
    return Removed(code=code, reason=reasons.get(denied.code, "closed"))


RoomUpdate: TypeAlias = (
    Room
    | Headcount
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
