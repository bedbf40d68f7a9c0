"""All that a room must remember across a restart.

These structs are stored (see `events`), so a new field needs a default, and none may be renamed.
"""

from collections.abc import Sequence

from msgspec import Struct

from pyramid_race.deals import Deal
from pyramid_race.game import Game
from pyramid_race.move_log import TimedMove
from pyramid_race.protocol.options import Level, Options
from pyramid_race.protocol.updates import Phase, RoomKind
from pyramid_race.record import ChosenDeal, Ending
from pyramid_race.rules import Preset
from pyramid_race.scoring import RacerStatus, Run, to_ms


class Ghost(Struct, frozen=True):
    """A recorded racer. `origin` is the player whose name it shows, unless it was a bot."""

    origin: str | None
    script: list[TimedMove]


class Member(Struct):
    player: str
    bot: bool = False
    level: Level | None = None
    ghost: Ghost | None = None
    seat: int | None = None
    ready: bool = False

    @property
    def automatic(self) -> bool:
        """Run by the server: always ready, never host, and no reason to keep a room open."""
        return self.level is not None or self.ghost is not None

    @property
    def person(self) -> bool:
        return not self.bot and self.ghost is None


class Racer(Struct):
    seat: int
    player: str
    bot: bool = False
    level: Level | None = None
    ghost: Ghost | None = None
    status: RacerStatus = "racing"
    log: Sequence[TimedMove] = ()


class Race(Struct, dict=True):
    """`runs` and `seats` are derived from the fields, and not stored."""

    id: str
    round: int
    options: Options
    deal: Deal
    salt: str
    chosen_deal: ChosenDeal | None
    rated: bool
    racers: dict[int, Racer]
    dealt: bool = False
    time_ms: int = 0
    window_ends_ms: int | None = None
    ending: Ending | None = None

    def __post_init__(self) -> None:
        start = Game(self.deal.deck, self.options.rules, self.options.undo)
        self.limit_ms = to_ms(self.options.time_limit)
        self.seats = {racer.player: racer for racer in self.racers.values()}
        self.runs = {seat: Run(start) for seat in self.racers}
        for seat, racer in self.racers.items():
            run = self.runs[seat]
            for timed in racer.log:
                run.play(timed.move, timed.time_ms, timed.credit_ms)
            racer.log = run.log

    @property
    def ends_ms(self) -> int:
        return self.limit_ms if self.window_ends_ms is None else self.window_ends_ms

    def still_racing(self) -> list[Racer]:
        return [racer for racer in self.racers.values() if racer.status == "racing"]


class Series(Struct):
    """By player: a score for each round played so far, and the time in all."""

    rounds: int
    played: int = 0
    scores: dict[str, list[int | None]] = {}
    times_ms: dict[str, int] = {}
    over: bool = False


class Dealing(Struct, frozen=True):
    """Where deals come from. `fixed` serves the next race only, and goes before `seed`."""

    seed: str | None = None
    seed_uses: int = 0
    fixed: Deal | None = None
    fixed_as: ChosenDeal | None = None
    salt: str | None = None  # shared by all tries at one daily deal

    @property
    def chosen(self) -> ChosenDeal | None:
        if self.fixed:
            return self.fixed_as
        return None if self.seed is None else "seed"


class State(Struct):
    """Players' own names lie beside this, so that they can be deleted; `aliases` are the room's."""

    code: str
    kind: RoomKind
    options: Options
    dealing: Dealing = Dealing()
    creator: str | None = None
    preset: Preset | None = None
    day: str | None = None
    phase: Phase = "lobby"
    host: str | None = None
    members: dict[str, Member] = {}  # longest present first
    seats: dict[int, str] = {}
    waiting: dict[str, None] = {}  # an ordered set
    aliases: dict[str, str] = {}
    kicked: set[str] = set()
    admitted: set[str] | None = None  # while locked, those who may come back
    chat: bool = True
    series: Series | None = None
    race: Race | None = None

    @property
    def live_race(self) -> Race | None:
        return self.race if self.phase in ("countdown", "racing") else None

    @property
    def between_rounds(self) -> bool:
        return self.phase == "results" and self.series is not None and not self.series.over

    @property
    def is_full(self) -> bool:
        return len(self.seats) >= self.options.players

    def seated(self) -> list[Member]:
        return [self.members[self.seats[seat]] for seat in sorted(self.seats)]

    def free_seat(self) -> int | None:
        if self.live_race or self.is_full:
            return None
        return next(seat for seat in range(1, len(self.seats) + 2) if seat not in self.seats)

    def is_racing(self, player: str) -> bool:
        racer = self.race.seats.get(player) if self.race else None
        return racer is not None and racer.status == "racing"

    def named_players(self) -> set[str]:
        """Everyone whose name the room may have to show."""
        present = self._present()
        origins = {each.ghost.origin for each in present if each.ghost and each.ghost.origin}
        return (
            {each.player for each in present}
            | origins
            | set(self.series.scores if self.series else ())
        )

    def ghosts_of(self, player: str) -> list[str]:
        ghosts = (each for each in self._present() if each.ghost and each.ghost.origin == player)
        return sorted({each.player for each in ghosts})

    def _present(self) -> list[Member | Racer]:
        return [*self.members.values(), *(self.race.racers.values() if self.race else ())]
