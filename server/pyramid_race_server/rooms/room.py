"""A room's stored state, together with what holds only while it runs."""

from random import Random

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal, shuffle
from pyramid_race.protocol.updates import Ratings, Verdict
from pyramid_race.rules import Rules
from pyramid_race_server.ids import new_player_id
from pyramid_race_server.rooms import events
from pyramid_race_server.rooms.modes import Lobby, mode_of
from pyramid_race_server.rooms.state import Member, Racer, State

FIRST_ARRIVAL_MS = 10_000


class RaceClock:
    """Maps the caller's monotonic `now` to race time. Only race time is ever stored."""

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

    def __init__(self, state: State, names: dict[str, str], random: Random, now: int) -> None:
        self.state = state
        self.names = names
        self.random = random
        self.fresh: list[events.Event] = []
        self.unwritten: list[bytes] = []
        self.absent_since = {
            player: now for player, member in state.members.items() if not member.ghost
        }
        self.newcomers: dict[str, int] = {}  # who has not yet shown that their join got through
        self.round_trips_ms: dict[str, int] = {}
        self.clock = RaceClock(state.race.time_ms if state.race else 0)
        self.waiting_since = now  # for racers to come back or be matched, or for the next round
        self.last_used = now
        # A room is opened or woken just before the person who asked for it comes in.
        self.expects_someone_until: int | None = now + FIRST_ARRIVAL_MS
        self.starting = False  # wanted, and held up only for a deal
        self.found_deal: tuple[Rules, Deal] | None = None
        self.verdict: tuple[Rules, Deck, Verdict] | None = None
        self.ratings: Ratings | None = None

    @property
    def mode(self) -> Lobby:
        return mode_of(self.state)

    @property
    def all_ready(self) -> bool:
        return all(
            member.automatic or (member.ready and self.is_connected(member.player))
            for member in self.state.seated()
        )

    def emit(self, event: events.Event) -> None:
        event.apply(self.state)
        self.fresh.append(event)
        self.unwritten.append(events.encode(event))  # now, before later events change its parts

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

    def wanted_deal(self) -> Rules | None:
        """The rules under which a winnable deal should be found now, ahead of the start."""
        state = self.state
        soon = state.phase == "lobby" or state.between_rounds or self.starting
        if not soon or not state.options.winnable or state.dealing.fixed or state.dealing.seed:
            return None
        rules = state.options.rules
        return None if self.found_deal and self.found_deal[0] == rules else rules

    def wanted_verdict(self) -> tuple[Rules, Deck] | None:
        """A chosen deal of which the host has yet to be told whether it can be won."""
        if self.state.phase != "lobby" or self.state.dealing.chosen is None:
            return None
        deal = self.chosen_deal()
        assert deal
        wanted = (self.state.options.rules, deal.deck)
        return None if self.verdict and self.verdict[:2] == wanted else wanted
