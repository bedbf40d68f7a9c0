"""Stored ratings, one for each player and preset, and the leaderboards."""

from itertools import combinations

from sqlalchemy import bindparam, delete, false, select, true, tuple_, update

from pyramid_race.protocol.answers import Leader, Leaderboard, Player, Rating, tag_of
from pyramid_race.rules import PRESETS, Preset
from pyramid_race_server.store.database import (
    Database,
    Statement,
    Transaction,
    among,
    insert_or_replace,
)
from pyramid_race_server.store.days import DAY_SECONDS, day_of
from pyramid_race_server.store.entries import RaceResult
from pyramid_race_server.store.schema import meetings, players, ratings, seats
from pyramid_race_server.store.skill import (
    MEETINGS_A_DAY,
    Skill,
    opponents_that_count,
    pair_of,
    rate,
)

LEADERS = 100

_SKILL = (ratings.c.mu, ratings.c.sigma, ratings.c.races)
_THE_PRESET = ratings.c.preset == bindparam("preset")
_SKILLS = Statement(
    select(ratings.c.player, *_SKILL).where(among(ratings.c.player, "ids"), _THE_PRESET)
)
_OWN_SKILLS = Statement(
    select(ratings.c.preset, *_SKILL).where(ratings.c.player == bindparam("player"))
)
_SET_SKILL = insert_or_replace(ratings)
_SET_CHANGE = Statement(
    update(seats)
    .where(seats.c.race == bindparam("of_race"), seats.c.seat == bindparam("in_seat"))
    .values({name: bindparam(name) for name in ("rating_before", "rating_after", "provisional")})
)
_MEETINGS = Statement(
    select(meetings.c.one, meetings.c.other, meetings.c.races).where(
        meetings.c.day == bindparam("day"),
        among(meetings.c.one, "ids"),
        among(meetings.c.other, "ids"),
    )
)
_SET_MEETINGS = insert_or_replace(meetings)
_DROP_MEETINGS = Statement(
    delete(meetings).where(
        tuple_(*meetings.primary_key).in_(
            select(*meetings.primary_key)
            .where(meetings.c.day < bindparam("day"))
            .limit(bindparam("batch"))
        )
    )
)
_LEADERS = Statement(
    select(players.c.id, players.c.name, *_SKILL)
    .join_from(ratings, players, players.c.id == ratings.c.player)
    .where(_THE_PRESET, ratings.c.established == true(), players.c.banned == false())
    .order_by(ratings.c.mu.desc(), ratings.c.player.desc())
    .limit(LEADERS)
)


class Ratings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, player: str, preset: Preset) -> float:
        """The rating as shown; a newcomer's if they have none."""
        with self._database.reading() as transaction:
            return _skills(transaction, preset, [player])[player].rating

    def any_pair_counts(self, players: list[str], now: float) -> bool:
        """False if every two of them have already been rated against each other enough today."""
        with self._database.reading() as transaction:
            met = _meetings(transaction, day_of(now), players)
        return any(met.get(pair_of(*two), 0) < MEETINGS_A_DAY for two in combinations(players, 2))

    def leaderboard(self, preset: Preset) -> Leaderboard:
        """The best established players. Equal ratings share a place."""
        with self._database.reading() as transaction:
            rows = transaction.rows(_LEADERS, preset=preset)
        leaders = []
        places: dict[int, int] = {}
        for number, (player, name, mu, sigma, races) in enumerate(rows, 1):
            rating = Skill(mu, sigma).rating
            leaders.append(
                Leader(
                    place=places.setdefault(rating, number),
                    player=Player(player, name, tag_of(player)),
                    rating=rating,
                    races=races,
                )
            )
        return Leaderboard(preset=preset, leaders=leaders)


def ratings_of(transaction: Transaction, player: str) -> list[Rating]:
    skills = {row[0]: Skill(*row[1:]) for row in transaction.rows(_OWN_SKILLS, player=player)}
    return [
        Rating(preset=preset, rating=skill.rating, provisional=skill.provisional, races=skill.races)
        for preset in PRESETS
        if (skill := skills.get(preset))
    ]


def on_race_finished(transaction: Transaction, result: RaceResult) -> None:
    record, preset = result.race.record, result.race.preset
    rated = record.rated and not (record.undo or record.chosen_deal or record.daily)
    if not rated or not preset:
        return
    too_fast = result.too_fast()
    standings = {p: own for p, own in result.standings.items() if not own.bot and p not in too_fast}
    if len(standings) < 2:
        return
    day, ids = day_of(result.race.now), list(standings)
    before = _skills(transaction, preset, ids)
    met = _meetings(transaction, day, ids)
    places = {player: standing.place for player, standing in standings.items()}
    spent = {pair for pair, races in met.items() if races >= MEETINGS_A_DAY}
    opponents = opponents_that_count(before, places, spent)
    pairs = {pair_of(player, other) for player in ids for other in opponents[player]}
    for one, other in pairs:
        races = met.get((one, other), 0) + 1
        transaction.run(_SET_MEETINGS, day=day, one=one, other=other, races=races)
    for player, skill in rate(before, places, opponents).items():
        transaction.run(
            _SET_SKILL,
            player=player,
            preset=preset,
            mu=skill.mu,
            sigma=skill.sigma,
            races=skill.races,
            established=not skill.provisional,
        )
        transaction.run(
            _SET_CHANGE,
            of_race=record.id,
            in_seat=standings[player].seat,
            rating_before=before[player].rating,
            rating_after=skill.rating,
            provisional=skill.provisional,
        )


def drop_old_meetings(transaction: Transaction, now: float, batch: int) -> int:
    # An hour's grace, for a result that was held up across midnight.
    return transaction.run(_DROP_MEETINGS, day=day_of(now - DAY_SECONDS / 24), batch=batch)


def _meetings(transaction: Transaction, day: str, ids: list[str]) -> dict[tuple[str, str], int]:
    rows = transaction.rows(_MEETINGS, day=day, ids=ids)
    return {(one, other): races for one, other, races in rows}


def _skills(transaction: Transaction, preset: Preset, ids: list[str]) -> dict[str, Skill]:
    rows = transaction.rows(_SKILLS, ids=ids, preset=preset)
    return dict.fromkeys(ids, Skill()) | {row[0]: Skill(*row[1:]) for row in rows}
