"""How one race changes its players' ratings. docs/ratings.md gives the reasons."""

from collections.abc import Container, Mapping
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

ESTABLISHED_AFTER = 10
MEETINGS_A_DAY = 3
_START_MU = 25.0
_START_RATING = 1500
_POINTS_A_MU = 40
# Beating provisional players, who may be one's own second tabs, leads no higher than this.
_UNPROVEN_RATING = 1700
_UNPROVEN_MU = _START_MU + (_UNPROVEN_RATING - _START_RATING) / _POINTS_A_MU


class Skill(Struct, frozen=True):
    """openskill's estimate and its uncertainty, after so many races that counted."""

    mu: float = _START_MU
    sigma: float = _START_MU / 3
    races: int = 0

    @property
    def rating(self) -> int:
        return round(_START_RATING + _POINTS_A_MU * (self.mu - _START_MU))

    @property
    def provisional(self) -> bool:
        return self.races < ESTABLISHED_AFTER


def pair_of(one: str, other: str) -> tuple[str, str]:
    return (one, other) if one < other else (other, one)


def opponents_that_count(
    skills: Mapping[str, Skill], places: Mapping[str, int], spent: Container[tuple[str, str]]
) -> dict[str, list[str]]:
    """For each player, whom they are rated against. `spent` pairs have met enough today."""

    def counts(player: str, other: str) -> bool:
        if other == player or pair_of(player, other) in spent:
            return False
        return skills[player].provisional or not _is_cheap_win(skills, places, player, other)

    return {player: [other for other in places if counts(player, other)] for player in places}


def rate(
    skills: Mapping[str, Skill], places: Mapping[str, int], opponents: Mapping[str, list[str]]
) -> dict[str, Skill]:
    """Each player's new skill, as if only their opponents had raced. Omits those with none."""
    model = _model()

    @cache
    def race_among(field: tuple[str, ...]) -> dict[str, Skill]:
        teams = [[model.rating(skills[player].mu, skills[player].sigma)] for player in field]
        rated = model.rate(teams, ranks=[places[player] for player in field])
        return {
            player: Skill(new.mu, new.sigma, skills[player].races + 1)
            for player, (new,) in zip(field, rated, strict=True)
        }

    def against(player: str, others: list[str]) -> Skill:
        return race_among(tuple(sorted([player, *others])))[player] if others else skills[player]

    def new_skill(player: str, others: list[str]) -> Skill:
        proven = [other for other in others if not _is_cheap_win(skills, places, player, other)]
        new, ceiling = against(player, others), max(_UNPROVEN_MU, against(player, proven).mu)
        return replace(new, mu=min(new.mu, ceiling))

    return {player: new_skill(player, others) for player, others in opponents.items() if others}


def _is_cheap_win(
    skills: Mapping[str, Skill], places: Mapping[str, int], player: str, other: str
) -> bool:
    """Whether the other is provisional, and finished behind the player or level with them."""
    return skills[other].provisional and places[other] >= places[player]


@cache
def _model() -> "PlackettLuce":
    from openskill.models import PlackettLuce  # most servers never rate a race

    return PlackettLuce(mu=_START_MU, sigma=_START_MU / 3, beta=_START_MU / 6, tau=_START_MU / 300)
