"""What a live room needs from the rest of the server."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from pyramid_race.cards import Deck
from pyramid_race.deals import Deal
from pyramid_race.protocol.options import Level
from pyramid_race.protocol.updates import Verdict
from pyramid_race.rules import Rules
from pyramid_race_server.clock import Clock
from pyramid_race_server.live.group_commit import GroupCommit
from pyramid_race_server.live.listings import Listings
from pyramid_race_server.metrics import Metrics
from pyramid_race_server.settings import Settings


class Solver(Protocol):
    """Both call back later, never from within the call."""

    def find_deal(self, rules: Rules, found: Callable[[Deal], None]) -> None: ...
    def judge(self, rules: Rules, deck: Deck, judged: Callable[[Verdict], None]) -> None: ...


class Bots(Protocol):
    def has_space(self, count: int) -> bool: ...

    def keep(self, code: str, bots: dict[str, Level]) -> None:
        """Runs exactly these players in this room."""


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    settings: Settings
    base_url: str
    clock: Clock
    metrics: Metrics
    journal: GroupCommit
    listings: Listings
    solver: Solver
    bots: Bots
