"""The 48 rule sets."""

from itertools import product
from typing import Literal, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import force_setattr

Goal: TypeAlias = Literal["relaxed", "strict"]
Turn: TypeAlias = Literal[1, 3]
Stock: TypeAlias = Literal["closed", "pair", "open"]
Redeals: TypeAlias = Literal[0, 1, 2, 3]
Preset: TypeAlias = Literal["beginner", "classic", "one_pass", "hard"]

CHOICES = {
    "goal": get_args(Goal),
    "turn": get_args(Turn),
    "stock": get_args(Stock),
    "redeals": get_args(Redeals),
}


class Rules(Struct, frozen=True):
    """One rule set. Raises ValueError for a value that is not among an option's choices."""

    goal: Goal = "relaxed"
    turn: Turn = 1
    stock: Stock = None  # type: ignore[assignment]  # the default depends on the goal
    redeals: Redeals = 2

    def __post_init__(self) -> None:
        if self.stock is None:
            force_setattr(self, "stock", default_stock(self.goal))
        for option, choices in CHOICES.items():
            if (given := getattr(self, option)) not in choices:
                raise ValueError(
                    f"{option} is one of {', '.join(map(str, choices))}, not {given!r}"
                )

    def __str__(self) -> str:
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
