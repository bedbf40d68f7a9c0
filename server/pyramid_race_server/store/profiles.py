"""A player's figures, and their history a page at a time."""

import math
from collections import defaultdict

from sqlalchemy import Double, Text, bindparam, false, func, or_, select, tuple_, update

from pyramid_race.protocol.answers import Best, PastRace, Player, Profile, tag_of
from pyramid_race.rules import ALL_RULES
from pyramid_race_server.store.daily import is_sealed, place_on_table, streak
from pyramid_race_server.store.database import Row, Statement, Transaction, among, insert_or_replace
from pyramid_race_server.store.days import day_of
from pyramid_race_server.store.entries import RaceResult
from pyramid_race_server.store.paging import PAGE, next_bookmark, read_bookmark
from pyramid_race_server.store.ratings import ratings_of
from pyramid_race_server.store.reports import report_ids
from pyramid_race_server.store.schema import bests, players, races, seats

_RULES = {str(rules): rules for rules in ALL_RULES}
_FIGURES = Statement(
    select(*players.c["name", "races", "wins", "firsts", "best_time_ms"]).where(
        players.c.id == bindparam("player")
    )
)
_HISTORY = Statement(
    select(
        *seats.c["finished", "race", "place", "status", "cleared", "time_ms", "score"],
        *races.c["finished_at", "rules", "racers", "rated", "daily"],
    )
    .join_from(seats, races, races.c.id == seats.c.race)
    .where(
        seats.c.player == bindparam("player"),
        seats.c.ghost == false(),
        tuple_(seats.c.finished, seats.c.race)
        < tuple_(bindparam("finished", type_=Double), bindparam("race", type_=Text)),
    )
    .order_by(seats.c.finished.desc(), seats.c.race.desc())
    .limit(PAGE + 1)
)
# By the race's time and not its id, with which SQLite would read every seat for every player.
_FASTER_WIN = select(func.min(seats.c.time_ms)).where(
    seats.c.player == players.c.id,
    seats.c.ghost == false(),
    seats.c.finished == bindparam("finished"),
    seats.c.status == "won",
    or_(players.c.best_time_ms.is_(None), seats.c.time_ms < players.c.best_time_ms),
)
_COUNT_RACE = Statement(
    update(players)
    .where(among(players.c.id, "ids"))
    .values(
        races=players.c.races + 1,
        wins=players.c.wins + bindparam("won"),
        firsts=players.c.firsts + bindparam("first"),
        best_time_ms=func.coalesce(_FASTER_WIN.scalar_subquery(), players.c.best_time_ms),
        expires=None,
    )
)
_BESTS = Statement(
    select(*bests.c["rules", "time_ms", "race"]).where(bests.c.player == bindparam("player"))
)
_BEST_TIMES = Statement(
    select(bests.c.player, bests.c.time_ms).where(
        among(bests.c.player, "ids"), bests.c.rules == bindparam("rules")
    )
)
_SET_BEST = insert_or_replace(bests)


def on_race_finished(transaction: Transaction, result: RaceResult) -> None:
    record = result.race.record
    contested = len(record.standings) > 1
    groups: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for player, standing in result.standings.items():
        # Where nobody cleared a card, all share first place, and nobody has earned it.
        earned_first = contested and standing.place == 1 and standing.cleared > 0
        groups[int(standing.status == "won"), int(earned_first)].append(player)
    for (won, first), ids in groups.items():
        transaction.run(_COUNT_RACE, ids=ids, won=won, first=first, finished=result.race.now)
    if not (record.undo or record.hints or record.chosen_deal):
        _improve_bests(transaction, result)


def _improve_bests(transaction: Transaction, result: RaceResult) -> None:
    record, rules = result.race.record, str(result.race.record.rules)
    wins = {player: own for player, own in result.standings.items() if own.status == "won"}
    times = transaction.mapping(_BEST_TIMES, ids=list(wins), rules=rules) if wins else {}
    faster = {p: own for p, own in wins.items() if own.time_ms < times.get(p, math.inf)}
    too_fast = RaceResult(result.race, faster).too_fast()
    transaction.run_many(
        _SET_BEST,
        (
            {"player": player, "rules": rules, "time_ms": own.time_ms, "race": record.id}
            for player, own in faster.items()
            if player not in too_fast
        ),
    )


def read_profile(transaction: Transaction, player: str, before: str | None, now: float) -> Profile:
    finished, race = read_bookmark(before)
    name, raced, wins, firsts, best = transaction.row(_FIGURES, player=player) or (
        "",
        0,
        0,
        0,
        None,
    )
    rows = transaction.rows(_HISTORY, player=player, finished=finished, race=race)
    reports = report_ids(transaction, [row[1] for row in rows])
    return Profile(
        player=Player(player, name, tag_of(player)),
        races=raced,
        wins=wins,
        firsts=firsts,
        best_time_ms=best,
        ratings=ratings_of(transaction, player),
        history=[_past_race(transaction, player, row, reports, now) for row in rows[:PAGE]],
        more=next_bookmark(rows),
        bests=_bests(transaction, player),
        streak=streak(transaction, player, day_of(now)),
    )


def _bests(transaction: Transaction, player: str) -> tuple[Best, ...]:
    """The fastest first."""
    rows = sorted(transaction.rows(_BESTS, player=player), key=lambda row: row[1])
    return tuple(Best(rules=_RULES[rules], time_ms=time, race=race) for rules, time, race in rows)


def _past_race(
    transaction: Transaction, player: str, row: Row, reports: dict[str, str], now: float
) -> PastRace:
    _, race, place, status, cleared, time_ms, score, finished_at, rules, racers, rated, daily = row
    if daily is not None:
        place, racers = place_on_table(transaction, daily, player) or (place, racers)
    return PastRace(
        race=race,
        finished_at=finished_at,
        rules=_RULES[rules],
        racers=racers,
        place=place,
        status=status,
        cleared=cleared,
        time_ms=time_ms,
        score=score,
        rated=bool(rated),
        daily=daily,
        sealed=is_sealed(transaction, daily, now),
        report=reports[race] if daily is None else None,
    )
