"""The 48 rule sets."""

from itertools import product
from typing import Annotated, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import force_setattr

from pyramid_race.declared import declared_options, option

Goal: TypeAlias = Literal["relaxed", "strict"]
Turn: TypeAlias = Literal[1, 3]
Stock: TypeAlias = Literal["closed", "pair", "open"]
Redeals: TypeAlias = Literal[0, 1, 2, 3]
Preset: TypeAlias = Literal["beginner", "classic", "one_pass", "hard"]


class RuleOptions(Struct, frozen=True):
    """The options that make a rule set. `Rules` and a lobby's `Options` both inherit them."""

    goal: Annotated[Goal, option("relaxed: clear the pyramid; strict: all 52 cards")] = "relaxed"
    turn: Annotated[Turn, option("cards that one draw turns")] = 1
    stock: Annotated[
        Stock,
        option(
            "closed: only the waste's top plays; pair: it may pair with the card under it; "
            "open: the stock's top plays too",
            default_text="closed, or pair under strict",
        ),
    ] = "closed"
    redeals: Annotated[Redeals, option("times that the waste may become the stock again")] = 2


CHOICES = {name: rule.choices for name, rule in declared_options(RuleOptions).items()}


class Rules(RuleOptions, frozen=True):
    """One rule set. Raises ValueError for a value that is not among an option's choices."""

    stock: Stock = None  # type: ignore[assignment]  # the default depends on the goal

    def __post_init__(self) -> None:
        if self.stock is None:
            force_setattr(self, "stock", default_stock(self.goal))
        for name, choices in CHOICES.items():
            if (given := getattr(self, name)) not in choices:
                raise ValueError(f"{name} is one of {', '.join(map(str, choices))}, not {given!r}")

    def __str__(self) -> str:
        """Databases hold these names, so a new option may add to one only when off its default."""
        return f"{self.goal}-{self.turn}-{self.stock}-{self.redeals}"


def default_stock(goal: Goal) -> Stock:
    """Strict needs `pair`: with `closed` only about one deal in twenty can be won."""
    return "pair" if goal == "strict" else "closed"


ALL_RULES = tuple(Rules(*values) for values in product(*CHOICES.values()))

PRESETS: dict[Preset, Rules] = {
    "beginner": Rules("relaxed", 1, "closed", 2),
    "classic": Rules("strict", 1, "pair", 2),
    "one_pass": Rules("relaxed", 1, "pair", 0),
    "hard": Rules("relaxed", 3, "pair", 2),
}
