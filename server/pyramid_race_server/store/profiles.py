"""A player's figures, and their history a page at a time."""

import math

from sqlalchemy import Double, Text, bindparam, false, or_, select, tuple_, update

from pyramid_race.protocol.answers import PastRace, Player, Profile, tag_of
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.rules import ALL_RULES
from pyramid_race_server.store.daily import is_sealed
from pyramid_race_server.store.database import Row, Statement, Transaction
from pyramid_race_server.store.entries import RaceResult
from pyramid_race_server.store.ratings import ratings_of
from pyramid_race_server.store.schema import players, races, seats

PAGE = 20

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
_COUNT = Statement(
    update(players)
    .where(players.c.id == bindparam("player"))
    .values(
        races=players.c.races + 1,
        wins=players.c.wins + bindparam("won"),
        firsts=players.c.firsts + bindparam("first"),
        expires=None,
    )
)
_IMPROVE_BEST = Statement(
    update(players)
    .where(
        players.c.id == bindparam("player"),
        or_(players.c.best_time_ms.is_(None), players.c.best_time_ms > bindparam("time_ms")),
    )
    .values(best_time_ms=bindparam("time_ms"))
)


def on_race_finished(transaction: Transaction, result: RaceResult) -> None:
    contested = len(result.race.record.standings) > 1
    for player, standing in result.standings.items():
        won = standing.status == "won"
        # Where nobody cleared a card, all share first place, and nobody has earned it.
        first = contested and standing.place == 1 and standing.cleared > 0
        transaction.run(_COUNT, player=player, won=int(won), first=int(first))
        if won:
            transaction.run(_IMPROVE_BEST, player=player, time_ms=standing.time_ms)


def read_profile(transaction: Transaction, player: str, before: str | None, now: float) -> Profile:
    finished, race = (math.inf, "") if before is None else _read_bookmark(before)
    name, raced, wins, firsts, best = transaction.row(_FIGURES, player=player) or (
        "",
        0,
        0,
        0,
        None,
    )
    rows = transaction.rows(_HISTORY, player=player, finished=finished, race=race)
    return Profile(
        player=Player(player, name, tag_of(player)),
        races=raced,
        wins=wins,
        firsts=firsts,
        best_time_ms=best,
        ratings=ratings_of(transaction, player),
        history=[_past_race(transaction, row, now) for row in rows[:PAGE]],
        more="{!r}/{}".format(*rows[PAGE - 1][:2]) if len(rows) > PAGE else None,
    )


def _read_bookmark(text: str) -> tuple[float, str]:
    finished, _, race = text.partition("/")
    try:
        if race and math.isfinite(float(finished)):
            return float(finished), race
    except ValueError:
        pass
    raise Denied(Code.INVALID, "`before` must be the `more` of an earlier profile")


def _past_race(transaction: Transaction, row: Row, now: float) -> PastRace:
    _, race, place, status, cleared, time_ms, score, finished_at, rules, racers, rated, daily = row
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
        sealed=daily is not None and is_sealed(transaction, daily, now),
    )
