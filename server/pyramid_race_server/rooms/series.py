"""A series' arithmetic: points, teams, and who stays in a knockout."""

import math
from collections.abc import Iterable

from pyramid_race.protocol import updates
from pyramid_race.protocol.options import Options
from pyramid_race.scoring import places, score
from pyramid_race_server.rooms.state import Race, Series


def is_series(options: Options) -> bool:
    """Teams and a knockout need its table even for a single round."""
    return options.rounds > 1 or options.teams > 0 or options.format == "knockout"


def is_out(series: Series | None, player: str) -> bool:
    """Of a knockout. Whoever missed its first round is."""
    if series is None or not series.played:
        return False
    return player in series.out_after or player not in series.scores


def advancing(still_in: int, rounds_left: int) -> int:
    """The same share goes out after each round. Two are kept for the last, which one wins."""
    if rounds_left == 1:
        return 1
    return max(1, math.ceil(still_in ** (1 - 1 / rounds_left) - 1e-9))


def team_means(race: Race, scores: Iterable[tuple[int, int]]) -> list[int | None]:
    """From scores by seat, each team's mean, or None where nobody races for it."""
    by_team: list[list[int]] = [[] for _ in range(race.options.teams)]
    for seat, points in scores:
        if team := race.racers[seat].team:
            by_team[team - 1].append(points)
    return [sum(each) // len(each) if each else None for each in by_team]


def count_round(series: Series, race: Race, *, begun: bool = True) -> None:
    """A round that ended in its countdown knocks nobody out, unless it is the last."""
    rank_by = race.options.rank_by
    points = {seat: score(run.best, rank_by, race.limit_ms) for seat, run in race.runs.items()}
    for seat, racer in race.racers.items():
        player = racer.player
        series.scores.setdefault(player, [None] * series.played).append(points[seat])
        series.times_ms[player] = series.times_ms.get(player, 0) + race.runs[seat].best.time_ms
        if racer.bot:
            series.bots.add(player)
        if racer.ghost:
            series.ghosts[player] = racer.ghost.origin
        if racer.team:
            series.teams[player] = racer.team
            series.moved_to.pop(player, None)
        if racer.out:
            series.out_after.setdefault(player, 0)
    for team, mean in enumerate(team_means(race, points.items()), 1):
        series.team_scores.setdefault(team, []).append(mean)
    series.played += 1
    series.races.append(race.id)
    for scores in series.scores.values():
        scores += [None] * (series.played - len(scores))
    series.over = series.played == series.rounds
    if race.advancing is not None and (begun or series.over):
        _cut(series, race, race.advancing)


def order(series: Series) -> list[str]:
    """By how long they stayed in, then score, time and the later rounds; last by who came first."""

    def merit(player: str) -> tuple[float, int, int, list[int]]:
        losses = [-(points or 0) for points in reversed(series.scores[player])]
        stayed = series.out_after.get(player, math.inf)
        return -stayed, sum(losses), series.times_ms[player], losses

    return sorted(series.scores, key=merit)


def total(scores: Iterable[int | None]) -> int:
    return sum(filter(None, scores))


def team_totals(series: Series) -> list[updates.TeamTotal]:
    place = places({team: (-total(scores), 0) for team, scores in series.team_scores.items()})
    return [
        updates.TeamTotal(team=team, place=place[team], score=total(scores), scores=list(scores))
        for team, scores in sorted(series.team_scores.items(), key=lambda team: place[team[0]])
    ]


def _cut(series: Series, race: Race, staying: int) -> None:
    def merit(player: str) -> tuple[int, ...]:
        scores, racer = series.scores[player], race.seats.get(player)
        time_ms, seat = (race.runs[racer.seat].best.time_ms, racer.seat) if racer else (0, 0)
        missed = racer is None
        return missed, -(scores[-1] or 0), time_ms, -total(scores), series.times_ms[player], seat

    still_in = [player for player in series.scores if player not in series.out_after]
    for player in sorted(still_in, key=merit)[staying:]:
        series.out_after[player] = series.played
