"""A lobby's options, and changes to them."""

from functools import cache
from operator import attrgetter
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict, force_setattr, replace

from pyramid_race.deals import DealKind
from pyramid_race.declared import declared_options, option
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.rules import (
    CHOICES,
    PRESETS,
    Goal,
    Preset,
    Redeals,
    RuleOptions,
    Rules,
    Stock,
    Turn,
    default_stock,
)
from pyramid_race.scoring import RankBy

Spectate: TypeAlias = Literal["open", "guarded", "off"]
StartBy: TypeAlias = Literal["ready", "host"]
Teams: TypeAlias = Literal[0, 2, 3, 4, 5, 6, 7, 8]
Format: TypeAlias = Literal["points", "knockout"]
Level: TypeAlias = Literal["easy", "medium", "hard", "perfect"]

MAX_PLAYERS = 1000
PUBLIC_FINISH_WINDOW = 60

_shared_rules = cache(Rules)  # one object for all rooms stays in the processor's cache
_rule_values = attrgetter(*CHOICES)


class Options(RuleOptions, frozen=True, kw_only=True):
    """What everyone in a room may know of its settings: the rules, and these. Times are seconds."""

    players: Annotated[int, option("seats", range=(1, MAX_PLAYERS))] = 8
    time_limit: Annotated[int | float, option("for each race", range=(1, 3600))] = 300
    countdown: Annotated[int | float, option("before the start", range=(0, 60))] = 3
    finish_window: Annotated[
        int | float | None, option("what the others get once a person has won", range=(0, 3600))
    ] = None
    rank_by: Annotated[RankBy, option("what decides equal cards")] = "time"
    undo: Annotated[bool, option("let racers take moves back")] = False
    spectate: Annotated[Spectate, option("which cards spectators see")] = "open"
    winnable: Annotated[bool, option("deal only what is proven winnable")] = True
    rounds: Annotated[int, option("races in a series", range=(1, 20))] = 1
    credit: Annotated[bool, option("credit racers for network delay")] = False
    public: Annotated[bool, option("list the lobby for anyone to join")] = False
    deals: Annotated[DealKind, option("the kind of deal; no_guess is called Fair")] = "no_guess"
    retry: Annotated[bool, option("let racers start the deal again while the clock runs")] = False
    hints: Annotated[bool, option("let racers ask the coach")] = False
    start_by: Annotated[StartBy, option("what starts a race or a round")] = "ready"
    teams: Annotated[Teams, option("teams that share the racers; 0 is none")] = 0
    format: Annotated[Format, option("how the rounds of a series count")] = "points"

    def __post_init__(self) -> None:
        if not self.winnable:  # as stored or sent by a version that had no `deals`
            force_setattr(self, "deals", "any")

    @property
    def rules(self) -> Rules:
        return _shared_rules(*_rule_values(self))


OPTIONS = declared_options(Options)
RANGES = {name: declared.range for name, declared in OPTIONS.items() if declared.range}


# Written out so that type checkers see its fields. A test holds it against `Options`.
class Changes(Struct, frozen=True, kw_only=True):
    """What to change. A `preset` sets the rules that are not given.

    A null `seed` or `deck` returns to the server's own deals."""

    goal: Goal | UnsetType = UNSET
    turn: Turn | UnsetType = UNSET
    stock: Stock | UnsetType = UNSET
    redeals: Redeals | UnsetType = UNSET
    players: int | UnsetType = UNSET
    time_limit: int | float | UnsetType = UNSET
    countdown: int | float | UnsetType = UNSET
    finish_window: int | float | UnsetType | None = UNSET
    rank_by: RankBy | UnsetType = UNSET
    undo: bool | UnsetType = UNSET
    spectate: Spectate | UnsetType = UNSET
    winnable: bool | UnsetType = UNSET
    rounds: int | UnsetType = UNSET
    credit: bool | UnsetType = UNSET
    public: bool | UnsetType = UNSET
    deals: DealKind | UnsetType = UNSET
    retry: bool | UnsetType = UNSET
    hints: bool | UnsetType = UNSET
    start_by: StartBy | UnsetType = UNSET
    teams: Teams | UnsetType = UNSET
    format: Format | UnsetType = UNSET
    preset: Preset | UnsetType = UNSET
    title: str | UnsetType | None = UNSET
    seed: str | UnsetType | None = UNSET
    deck: str | UnsetType | None = UNSET


def change_options(options: Options, changes: Changes) -> Options:
    """The options after a change, with the defaults that follow from it. Raises Denied."""
    given: dict[str, Any] = {
        name: value
        for name, value in asdict(changes).items()
        if name in OPTIONS and value is not UNSET
    }
    for name, (low, high) in RANGES.items():
        if (value := given.get(name)) is not None and not low <= value <= high:
            raise Denied(Code.BAD_OPTION, f"{name} must be from {low} to {high}, not {value}")
    if changes.seed and changes.deck:
        raise Denied(Code.BAD_OPTION, "give a seed or a deck, not both")
    if changes.preset is not UNSET:
        given = asdict(PRESETS[changes.preset]) | given
    given |= _deal_terms(options, changes)
    new = replace(options, **given)
    if new.goal != options.goal:
        given.setdefault("stock", default_stock(new.goal))
    if new.public and not options.public:
        if new.spectate == "open":
            given.setdefault("spectate", "guarded")
        if new.rank_by == "time" and new.finish_window is None:
            given.setdefault("finish_window", PUBLIC_FINISH_WINDOW)
    new = replace(options, **given)
    if new.public and new.spectate == "open":
        raise Denied(Code.BAD_OPTION, "spectate cannot be open in a public lobby")
    if new.teams and new.format == "knockout":
        raise Denied(Code.BAD_OPTION, "teams and a knockout do not combine")
    return new


def _deal_terms(options: Options, changes: Changes) -> dict[str, Any]:
    """`winnable` is the older way to say `deals`, and the two always agree."""
    deals = options.deals if changes.deals is UNSET else changes.deals
    if changes.winnable is not UNSET and changes.winnable == (deals == "any"):
        if changes.deals is not UNSET:
            raise Denied(Code.BAD_OPTION, f"deals {deals} contradicts winnable; give one of them")
        deals = "no_guess" if changes.winnable else "any"
    return {"deals": deals, "winnable": deals != "any"}
