"""All that a room must remember across a restart.

These structs are stored (see `events`), so a new field needs a default, and none may be renamed.
"""

import sys
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from pyramid_race.deals import Deal, DealKind
from pyramid_race.game import Game
from pyramid_race.move_log import TimedMove
from pyramid_race.protocol.options import Level, Options
from pyramid_race.protocol.updates import Phase, RoomKind
from pyramid_race.record import ChosenDeal, Ending
from pyramid_race.rules import Preset
from pyramid_race.scoring import RacerStatus, Run, to_ms


class Ghost(Struct, frozen=True):
    """A recorded racer. `origin` is the player whose name it shows, unless it was a bot.

    Its moves stay in the record that `source` names, by race and seat. Format 1 has a `script`.
    """

    origin: str | None
    script: list[TimedMove] = []
    source: tuple[str, int] | None = None
    status: RacerStatus = "resigned"  # how its game ended


class Member(Struct):
    player: str
    bot: bool = False
    level: Level | None = None
    ghost: Ghost | None = None
    seat: int | None = None
    ready: bool = False
    team: int | None = None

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
    team: int | None = None
    out: bool = False  # of the knockout, when the race began

    @property
    def automatic(self) -> bool:
        return self.level is not None or self.ghost is not None


class Race(Struct, dict=True):
    """`runs`, `seats` and `racing` are derived from the fields, and not stored."""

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
    unrated: str | None = None
    advancing: int | None = None
    host: str | None = None  # when it was announced

    def __post_init__(self) -> None:
        options = self.options
        # All rooms share one text for each card, which saves memory and cache misses.
        self.deal = replace(self.deal, deck=tuple(map(sys.intern, self.deal.deck)))
        start = Game(self.deal.deck, options.rules, options.undo, retry=options.retry)
        self.limit_ms = to_ms(self.options.time_limit)
        self.seats = {racer.player: racer for racer in self.racers.values()}
        self.racing = {seat: r for seat, r in self.racers.items() if r.status == "racing"}
        self.runs = {seat: Run(start) for seat in self.racers}
        for seat, racer in self.racers.items():
            run = self.runs[seat]
            for timed in racer.log:
                run.play(timed.move, timed.time_ms, timed.credit_ms)
            racer.log = run.log

    @property
    def ends_ms(self) -> int:
        return self.limit_ms if self.window_ends_ms is None else self.window_ends_ms

    @property
    def deal_kind(self) -> DealKind | None:
        """As its racers are told: nothing is promised of a deal that the host chose."""
        return None if self.chosen_deal else self.deal.kind

    def end_game(self, seat: int, status: RacerStatus) -> None:
        self.racers[seat].status = status
        self.racing.pop(seat, None)


class Series(Struct):
    """By player: a score for each round played so far, and the time in all."""

    rounds: int
    played: int = 0
    scores: dict[str, list[int | None]] = {}
    times_ms: dict[str, int] = {}
    over: bool = False
    host: str | None = None  # when it began
    races: list[str] = []  # the rounds' ids, but for those played under format 1
    teams: dict[str, int] = {}  # in the last round that each raced
    moved_to: dict[str, int] = {}  # by the host, since that round
    team_scores: dict[int, list[int | None]] = {}
    out_after: dict[str, int] = {}  # in a knockout: the round, or 0 for a latecomer
    bots: set[str] = set()
    ghosts: dict[str, str | None] = {}  # each with its origin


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
    title: str | None = None
    paused: bool = False
    showing_results: bool = False  # until the host moves on
    last_series: Series | None = None  # the one that `race` belonged to, once back in the lobby
    team_sizes: dict[int, int] = {}
    unrated: str | None = None

    @property
    def series_of_race(self) -> Series | None:
        return self.series or self.last_series

    @property
    def live_race(self) -> Race | None:
        return self.race if self.phase in ("countdown", "racing") else None

    @property
    def between_rounds(self) -> bool:
        return self.phase == "results" and self.series is not None and not self.series.over

    @property
    def is_full(self) -> bool:
        return len(self.seats) >= self.options.players

    @property
    def bots(self) -> int:
        """How many of the server's own have a seat."""
        return sum(self.members[player].level is not None for player in self.seats.values())

    def seated(self) -> list[Member]:
        return [self.members[self.seats[seat]] for seat in sorted(self.seats)]

    def free_seat(self) -> int | None:
        if self.live_race or self.is_full:
            return None
        return next(seat for seat in range(1, len(self.seats) + 2) if seat not in self.seats)

    def set_team(self, member: Member, team: int | None) -> None:
        if member.team:
            self.team_sizes[member.team] -= 1
        if team:
            self.team_sizes[team] = self.team_sizes.get(team, 0) + 1
        member.team = team

    def team_for(self, player: str) -> int | None:
        """The team that they already have in this series, or else the smallest."""
        teams = range(1, self.options.teams + 1)
        series = self.series
        earlier = series.moved_to.get(player) or series.teams.get(player) if series else None
        return earlier or min(teams, key=lambda team: self.team_sizes.get(team, 0), default=None)

    def drop_shown_seed(self) -> None:
        """Once a race or series is over its seed is shown, and anyone could work out the next."""
        if self.dealing.seed_uses and not self.live_race and not self.between_rounds:
            self.dealing = replace(self.dealing, seed=None, seed_uses=0)

    def is_racing(self, player: str) -> bool:
        racer = self.race.seats.get(player) if self.race else None
        return racer is not None and racer.status == "racing"

    def named_players(self) -> set[str]:
        """Everyone whose name the room may have to show."""
        present = self._present()
        origins = {each.ghost.origin for each in present if each.ghost and each.ghost.origin}
        series = self.series_of_race
        in_series = {*series.scores, *filter(None, series.ghosts.values())} if series else set()
        return {each.player for each in present} | origins | in_series

    def ghosts(self) -> list[Ghost]:
        return [each.ghost for each in self._present() if each.ghost]

    def ghosts_of(self, player: str) -> list[str]:
        ghosts = (each for each in self._present() if each.ghost and each.ghost.origin == player)
        in_series = self.series_of_race.ghosts.items() if self.series_of_race else ()
        return sorted({each.player for each in ghosts} | {g for g, of in in_series if of == player})

    def _present(self) -> list[Member | Racer]:
        return [*self.members.values(), *(self.race.racers.values() if self.race else ())]
