"""What goes into the store and what comes out, free of any database library."""

from msgspec import Struct

from pyramid_race.deals import Deal
from pyramid_race.pace import is_too_fast
from pyramid_race.protocol.updates import RatingChange
from pyramid_race.rules import Rules
from pyramid_race.scoring import Standing
from pyramid_race_server.rooms.outcome import FinishedRace


class StoreRefused(Exception):
    """This database cannot be used. The message is one plain line, without any password."""


class StoreUnavailable(Exception):
    """The database is away or cannot write. The call may or may not have taken effect."""


class Sealed(Exception):
    """A try at a daily deal whose day, or whose day's last try, is not over."""


class RaceResult(Struct, frozen=True):
    """What subscribers hear of a finished race. `standings` go by player, without ghosts."""

    race: FinishedRace
    standings: dict[str, Standing]

    def too_fast(self) -> set[str]:
        """The players whose pace was beyond any person's."""
        moves = {racer.seat: racer.moves for racer in self.race.record.racers}
        return {player for player, own in self.standings.items() if is_too_fast(moves[own.seat])}


class Append(Struct, frozen=True, gc=False):
    """One room's share of a commit. `first` numbers the first of `events`.

    `first` 0 in `epoch` 0 creates the room. With `restart`, `events[0]` holds the room's whole
    state, and earlier events go. With `sleep_until` the room is no longer live, but can be claimed
    until then. `closed` deletes it.
    """

    room: str
    epoch: int
    first: int
    events: list[bytes]
    restart: bool = False
    finished: tuple[FinishedRace, ...] = ()
    sleep_until: float | None = None
    closed: bool = False


class Receipt(Struct, frozen=True):
    """`stale` names the rooms whose appends were skipped. `ratings` is keyed by race id."""

    stale: set[str]
    ratings: dict[str, list[RatingChange]]


class StoredRoom(Struct, frozen=True):
    """A claimed room: its events since the last restart, and the number of the next."""

    code: str
    epoch: int
    next: int
    events: list[bytes]


class Account(Struct, frozen=True):
    id: str
    name: str
    banned: bool
    muted: list[str]
    device: bytes = b""  # the one whose token, cookie or code led to this account


class PlayerStatus(Struct, frozen=True):
    """What a player's devices are kept in step on. They may have left `room` since."""

    name: str
    muted: list[str]
    room: str | None
    link_code_expires: float  # 0 without a code
    has_recovery_key: bool


class DailyDeal(Struct, frozen=True):
    deal: Deal
    salt: str
    rules: Rules


class Try(Struct, frozen=True):
    """A player's one try at a daily deal: its room's code, and whether it has a result."""

    room: str
    done: bool
