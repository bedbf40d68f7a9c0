"""What the server sends outside a room, mostly as the answer to a request."""

from typing import Literal

from msgspec import Struct

from pyramid_race.cards import Deck, Move
from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.options import Options
from pyramid_race.protocol.updates import Member, Phase, RoomKind
from pyramid_race.rules import Preset, Rules
from pyramid_race.scoring import RacerStatus


class Answer(Message, frozen=True, kw_only=True):
    ref: int | None = None


class Ok(Answer, frozen=True):
    pass


class Error(Answer, frozen=True):
    code: str
    message: str
    retry_ms: int | None = None


class Player(Struct, frozen=True):
    id: str
    name: str
    tag: str


def tag_of(player_id: str) -> str:
    """Four characters that tell players of the same name apart."""
    return player_id[:4]


class Limits(Struct, frozen=True, kw_only=True):
    message_bytes: int
    messages_per_second: int
    message_burst: int
    name_length: int
    chat_length: int
    moves_per_game: int


class Welcome(Answer, frozen=True):
    version: str
    player: Player
    muted: list[str]
    limits: Limits
    base_url: str
    local_only: bool
    private: bool
    token: str | None = None
    client_version: str = ""  # of the browser client's files, as in /static/VERSION/


class Identity(Answer, frozen=True):
    player: Player
    muted: list[str]
    token: str | None = None


class Me(Message, frozen=True, kw_only=True):
    """Who you are and where, sent to each of your devices that said hello with `sync`."""

    player: Player
    muted: list[str]
    room: str | None  # the code of the room in which you last took a place, while you have it
    link_code_open: bool  # false once your link code is used or has expired
    has_recovery_key: bool


class RecoveryKey(Answer, frozen=True):
    key: str


class Hint(Answer, frozen=True):
    """`advice` is None where no move can still win."""

    race: str
    seq: int  # the number of moves made when it was given
    advice: updates.Advice | None


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One racer of a `Table`. The figures are those of the race under way or just over."""

    player: str
    name: str
    tag: str
    place: int  # in the lobby, their position in the list
    seat: int | None = None
    bot: bool = False
    ghost: bool = False
    connected: bool = False
    ready: bool = False
    team: int | None = None
    out: bool = False
    status: RacerStatus | None = None
    cleared: int = 0
    score: int = 0
    time_ms: int | None = None
    total: int | None = None  # at the results of a series, which `place` then goes by
    place_in: int | None = None  # in a knockout's race, among those who are still in


class Table(Answer, frozen=True):
    """`count` is the number of rows in all, or of those that match the name."""

    count: int
    rows: list[Row]


class LinkCode(Answer, frozen=True):
    code: str
    expires_ms: int


class Queued(Message, frozen=True):
    preset: Preset
    offer_bots: bool
    here: int = 0  # other people who are online


class ListedRoom(Struct, frozen=True, kw_only=True):
    code: str
    kind: RoomKind
    phase: Phase
    options: Options
    names: list[str]
    seated: int
    watchers: int


class Listing(Message, frozen=True):
    rooms: list[ListedRoom]


class Rating(Struct, frozen=True, kw_only=True):
    preset: Preset
    rating: int
    provisional: bool
    races: int


class PastRace(Struct, frozen=True, kw_only=True):
    """`sealed` marks a try at a daily deal whose record is not open yet."""

    race: str
    finished_at: str
    rules: Rules
    racers: int
    place: int
    status: RacerStatus
    cleared: int
    time_ms: int
    score: int
    rated: bool
    daily: str | None
    sealed: bool
    report: str | None = None  # its id


class Best(Struct, frozen=True, kw_only=True):
    """A player's fastest win under one rule set, without undo, hints or a chosen deal."""

    rules: Rules
    time_ms: int
    race: str


class Profile(Answer, frozen=True):
    """`wins` counts games won, `firsts` first places among two or more; `more` pages on."""

    player: Player
    races: int
    wins: int
    firsts: int
    best_time_ms: int | None
    ratings: list[Rating]
    history: list[PastRace]
    more: str | None
    bests: tuple[Best, ...] = ()
    streak: int = 0  # as in `Daily`


class Leader(Struct, frozen=True, kw_only=True):
    place: int
    player: Player
    rating: int
    races: int


class Leaderboard(Answer, frozen=True):
    preset: Preset
    leaders: list[Leader]


class DailyResult(Struct, frozen=True, kw_only=True):
    """`race` is None while the day is sealed."""

    place: int
    player: Player
    status: RacerStatus
    cleared: int
    time_ms: int
    score: int
    race: str | None


class DailyReveal(Struct, frozen=True):
    salt: str
    deck: Deck
    seed: str | None


class Daily(Answer, frozen=True):
    """`tried` is about the asker; `yours` is their line of the table, however far down."""

    day: str
    rules: Rules
    closes_in_ms: int
    commitment: str | None
    tried: Literal["no", "racing", "done"]
    entrants: int
    table: list[DailyResult]
    yours: DailyResult | None
    reveal: DailyReveal | None
    streak: int = 0  # days in a row on which you tried the deal, up to this day or the one before
    too_fast: bool = False  # your try is kept off the table for its speed


class TurningPoint(Struct, frozen=True, kw_only=True):
    """After move `number` (from 1) the deal was lost. `line` wins from just before that move."""

    number: int
    move: Move
    line: list[Move]


class Mistake(Struct, frozen=True, kw_only=True):
    """Move `number` (from 1) was the last to lead from needing no guess to needing one."""

    number: int
    advice: updates.Advice
    better: Move | None  # a safe move that could have been made instead


class Review(Answer, frozen=True):
    """One racer's game, looked back on.

    `line` is the shortest win found from the start, `par` its length, and `par_proven` says that
    none is shorter. `winnable` is None where the budget ran out. `moves` are the racer's own.
    `outcome` is `won`; `alive` (their last position could still be won, by `finish`); `lost` (see
    `turning_point`); `unwinnable` (the deal itself); or `unknown` (the budget ran out).
    """

    race: str
    seat: int
    rules: Rules
    deck: Deck
    moves: list[Move]
    winnable: bool | None
    par: int | None
    par_proven: bool
    line: list[Move] | None
    outcome: Literal["won", "alive", "lost", "unwinnable", "unknown"]
    turning_point: TurningPoint | None
    finish: list[Move] | None
    mistake: Mistake | None = None


class InspectedRoom(Struct, frozen=True, kw_only=True):
    code: str
    kind: RoomKind
    phase: Phase
    public: bool
    members: list[Member]


class Rooms(Answer, frozen=True):
    rooms: list[InspectedRoom]


ANSWERS: dict[type[requests.Request], tuple[type[Message], ...]] = {
    requests.Hello: (Welcome,),
    requests.Move: (updates.Moved, updates.Refused),
    requests.GetHint: (Hint,),
    requests.GetTable: (Table,),
    requests.GetRecoveryKey: (RecoveryKey,),
    requests.GetDaily: (Daily,),
    requests.GetReview: (Review,),
    requests.GetProfile: (Profile,),
    requests.GetLeaderboard: (Leaderboard,),
    requests.Rename: (Identity,),
    requests.Mute: (Identity,),
    requests.GetLinkCode: (LinkCode,),
    requests.Adopt: (Identity,),
    requests.Admin: (Rooms, Ok),
}
