"""A room's stored state, together with what holds only while it runs."""

from itertools import islice
from random import Random

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, DealOrder, shuffle
from pyramid_race.move_log import TimedMove
from pyramid_race.protocol.updates import Ratings, Verdict
from pyramid_race.rules import Rules
from pyramid_race_server.ids import new_player_id
from pyramid_race_server.rooms import events
from pyramid_race_server.rooms.club_roles import ClubRoles
from pyramid_race_server.rooms.modes import Lobby, mode_of
from pyramid_race_server.rooms.scripts import Scripts
from pyramid_race_server.rooms.state import Ghost, Member, Racer, State

FIRST_ARRIVAL_MS = 10_000
RESUME_MS = 3000
TAKEOVER_RESUME_MS = 1000  # that pause is so short that racers are still looking at their cards


class RaceClock:
    """Maps the caller's monotonic `now` to race time. Only race time is ever stored."""

    __slots__ = ("runs_at", "time_ms")

    def __init__(self, time_ms: int = 0, runs_at: int | None = None) -> None:
        self.time_ms = time_ms
        self.runs_at = runs_at  # None while it stands still

    def read(self, now: int) -> int:
        if self.runs_at is None or now < self.runs_at:
            return self.time_ms
        return self.time_ms + now - self.runs_at

    def wait_ms(self, now: int) -> int | None:
        return None if self.runs_at is None else max(0, self.runs_at - now)

    def when(self, time_ms: int) -> int:
        assert self.runs_at is not None
        return self.runs_at + time_ms - self.time_ms


class Room:
    """Commands (see `commands`) change `state` only through `emit`.

    The other attributes begin afresh after a restart: everyone is absent since now, and a race
    stands still until its racers are back.
    """

    __slots__ = (
        "__weakref__",
        "absent_since",
        "check_absence_at",
        "clock",
        "club",
        "expects_someone_until",
        "found_deal",
        "fresh",
        "ghost_moves",
        "last_used",
        "names",
        "newcomers",
        "random",
        "ratings",
        "resume_ms",
        "round_trips_ms",
        "scripts",
        "start_delayed_until",
        "starting",
        "state",
        "unwritten",
        "verdict",
        "waiting_since",
        "watching",
    )

    def __init__(self, state: State, names: dict[str, str], random: Random, now: int) -> None:
        self.state = state
        self.names = names
        self.random = random
        self.fresh: list[events.Event] = []
        self.unwritten: list[bytes] = []
        self.absent_since = {
            player: now for player, member in state.members.items() if not member.automatic
        }
        self.check_absence_at: int | None = now  # nobody's absence runs out before then
        self.watching: dict[str, None] = {}  # who is connected and has no seat, in order
        self.newcomers: dict[str, int] = {}  # who has not yet shown that their join got through
        self.round_trips_ms: dict[str, int] = {}
        self.clock = RaceClock(state.race.time_ms if state.race else 0)
        self.waiting_since = now  # for racers to come back or be matched, or for the next round
        self.resume_ms = RESUME_MS  # the longest countdown after the next pause
        self.last_used = now
        # A room is opened or woken just before the person who asked for it comes in.
        self.expects_someone_until: int | None = now + FIRST_ARRIVAL_MS
        self.starting = False  # wanted, and held up only for a deal or by a limit
        self.start_delayed_until: int | None = None
        self.found_deal: tuple[DealOrder, Deal] | None = None
        self.verdict: tuple[Rules, Deck, Verdict] | None = None
        self.ratings: Ratings | None = None
        self.club: ClubRoles | None = None
        self.ghost_moves: dict[tuple[str, int], list[TimedMove]] = {}  # by `Ghost.source`
        self.scripts = Scripts()

    @property
    def mode(self) -> Lobby:
        return mode_of(self.state)

    @property
    def all_ready(self) -> bool:
        """The last to sit down is asked first, as the likeliest not to be."""
        members = self.state.members
        return all(
            members[player].ready and player not in self.absent_since
            for player in reversed(self.state.seats.values())
        )

    @property
    def has_people(self) -> bool:
        return any(not member.automatic for member in self.state.members.values())

    def emit(self, event: events.Event) -> None:
        event.apply(self.state)
        self.fresh.append(event)
        self.unwritten.append(events.encode(event))  # now, before later events change its parts

    def seat(self, player: str, seat: int | None, *, waiting: bool = False) -> None:
        self.emit(events.Seated(player, seat, waiting))
        self.note_presence(player)

    def note_presence(self, player: str) -> None:
        """Keeps `watching` true, so that no view has to go through all members."""
        if self.is_connected(player) and self.state.members[player].seat is None:
            self.watching[player] = None
        else:
            self.watching.pop(player, None)

    def moves_of(self, ghost: Ghost) -> list[TimedMove]:
        """None, if its record has been deleted since."""
        return self.ghost_moves.get(ghost.source, []) if ghost.source else ghost.script

    def is_club_host(self, player: str) -> bool:
        return self.club is not None and player in self.club.hosts

    def may_host(self, player: str) -> bool:
        return self.club is None or player in self.club.hosts

    def is_connected(self, player: str) -> bool:
        return player in self.state.members and player not in self.absent_since

    def name_of(self, player: str) -> str:
        """Empty for a player who has been deleted."""
        if player in self.state.aliases:
            return self.state.aliases[player]
        entry: Member | Racer | None = self.state.members.get(player)
        if entry is None and self.state.race:
            entry = self.state.race.seats.get(player)
        origin = entry.ghost.origin if entry and entry.ghost else None
        if entry is None and (series := self.state.series_of_race):
            origin = series.ghosts.get(player)
        return self.names.get(origin or player, "")

    def new_id(self) -> str:
        return new_player_id(self.random)

    def chosen_deal(self) -> Deal | None:
        """The next race's deal, unless the server is to pick it."""
        dealing = self.state.dealing
        if dealing.fixed or dealing.seed is None:
            return dealing.fixed
        seed = f"{dealing.seed}/{dealing.seed_uses + 1}" if dealing.seed_uses else dealing.seed
        return Deal(shuffle(seed), seed)

    def wanted_deal(self) -> DealOrder | None:
        """The deal that should be found now, ahead of the start."""
        state, options = self.state, self.state.options
        soon = state.phase == "lobby" or state.between_rounds or self.starting
        if not soon or options.deals == "any" or state.dealing.fixed or state.dealing.seed:
            return None
        if self.found_deal:
            order = self.found_deal[0]
            suits = (order.rules, order.kind) == (options.rules, options.deals)
            if suits and (not order.reusable or self._is_solitary):
                return None
        return DealOrder(options.rules, options.deals, reusable=self._is_solitary)

    @property
    def _is_solitary(self) -> bool:
        """Whether the next race has only the server's own racers, and at most one other."""
        state = self.state
        if state.options.public or not (state.is_full or self.starting):
            return False
        others = (p for p in state.seats.values() if not state.members[p].automatic)
        return len(list(islice(others, 2))) < 2

    def wanted_verdict(self) -> tuple[Rules, Deck] | None:
        """A chosen deal of which the host has yet to be told whether it can be won."""
        if self.state.phase != "lobby" or self.state.dealing.chosen is None:
            return None
        deal = self.chosen_deal()
        assert deal
        wanted = (self.state.options.rules, deal.deck)
        return None if self.verdict and self.verdict[:2] == wanted else wanted
