"""The daily deal, each player's one try at it, and the day's table."""

from datetime import date

import msgspec
from sqlalchemy import and_, bindparam, func, insert, or_, select, true, update

from pyramid_race.deals import commitment
from pyramid_race.protocol.answers import Daily, DailyResult, DailyReveal, Player, tag_of
from pyramid_race.rules import Rules
from pyramid_race_server.store.database import Database, Row, Statement, Transaction, insert_new
from pyramid_race_server.store.days import end_of
from pyramid_race_server.store.entries import DailyDeal, RaceResult, Try
from pyramid_race_server.store.schema import daily_deals, players, races, rooms
from pyramid_race_server.store.schema import daily_tries as tries

TABLE_LINES = 100

_THE_DAY = tries.c.day == bindparam("on")
_THE_TRY = and_(_THE_DAY, tries.c.player == bindparam("by"))
_HAS_RESULT = tries.c.score.is_not(None)
_ON_TABLE = and_(
    _HAS_RESULT,
    tries.c.too_fast.is_not(true()),
    tries.c.player.not_in(select(players.c.id).where(players.c.banned == true()).correlate(None)),
)
_RESULT = ("race", "status", "cleared", "time_ms", "score", "too_fast")

_DEAL = Statement(select(daily_deals.c.deal).where(daily_deals.c.day == bindparam("day")))
_OFFER = insert_new(daily_deals)
_BEGIN = Statement(
    insert(tries)
    .inline()
    .values(day=bindparam("on"), player=bindparam("by"), room=bindparam("code")),
    " ON CONFLICT DO NOTHING",
)
_TRY = Statement(select(tries.c.room, _HAS_RESULT, tries.c.too_fast).where(_THE_TRY))
_FINISH = Statement(
    update(tries).where(_THE_TRY, ~_HAS_RESULT).values({name: bindparam(name) for name in _RESULT})
)
_ANY_RUNNING = Statement(
    select(tries.c.room)
    .join(rooms, rooms.c.code == tries.c.room)
    .where(
        _THE_DAY,
        ~_HAS_RESULT,
        or_(rooms.c.sleep_until.is_(None), rooms.c.sleep_until > bindparam("now")),
    )
    .limit(1)
)
_LINES = (
    select(
        players.c.id,
        players.c.name,
        tries.c.status,
        tries.c.cleared,
        select(races.c.id).where(races.c.id == tries.c.race).scalar_subquery(),  # if still kept
        tries.c.score,
        tries.c.time_ms,
    )
    .join_from(tries, players, players.c.id == tries.c.player)
    .where(_ON_TABLE)
)
_TABLE = Statement(
    _LINES.where(_THE_DAY)
    .order_by(tries.c.score.desc(), tries.c.time_ms, tries.c.player)
    .limit(TABLE_LINES)
)
_OWN_LINE = Statement(_LINES.where(_THE_TRY))
_COUNT = select(func.count()).select_from(tries).where(_THE_DAY, _ON_TABLE)
_ENTRANTS = Statement(_COUNT)
_AHEAD = Statement(
    _COUNT.where(
        tries.c.score >= bindparam("score"),
        or_(tries.c.score > bindparam("score"), tries.c.time_ms < bindparam("time_ms")),
    )
)
_DAYS_TRIED = Statement(
    select(tries.c.day)
    .where(tries.c.player == bindparam("by"), tries.c.day <= bindparam("on"))
    .order_by(tries.c.day.desc())
)


class Dailies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def deal(self, day: str) -> DailyDeal | None:
        with self._database.reading() as transaction:
            return _deal(transaction, day)

    def offer_deal(self, day: str, deal: DailyDeal) -> DailyDeal:
        """The day's deal: the first that anyone offered."""
        with self._database.writing() as transaction:
            transaction.run(_OFFER, day=day, deal=msgspec.json.encode(deal))
            return _deal(transaction, day) or deal

    def begin_try(self, day: str, player: str, room: str) -> Try:
        """The player's try of that day: the first that they began."""
        with self._database.writing() as transaction:
            transaction.run(_BEGIN, on=day, by=player, code=room)
            room, done, _ = transaction.row(_TRY, on=day, by=player) or (room, False, None)
        return Try(room, bool(done))

    def summary(self, day: str, player: str, rules: Rules, now: float) -> Daily:
        """`rules` stand in for a day without a deal. Raises ValueError if `day` is none."""
        with self._database.reading() as transaction:
            sealed = is_sealed(transaction, day, now)
            dealt = _deal(transaction, day)
            table = _table(transaction, day, sealed)
            yours = next((line for line in table if line.player.id == player), None)
            room, done, too_fast = transaction.row(_TRY, on=day, by=player) or (None, False, False)
            return Daily(
                day=day,
                rules=dealt.rules if dealt else rules,
                closes_in_ms=max(0, round((end_of(day) - now) * 1000)),
                commitment=commitment(dealt.salt, dealt.deal.deck) if dealt else None,
                tried="done" if done else "racing" if room else "no",
                entrants=transaction.column(_ENTRANTS, on=day)[0],
                table=table,
                yours=yours or _own_line(transaction, day, player, sealed),
                reveal=DailyReveal(dealt.salt, dealt.deal.deck, dealt.deal.seed)
                if dealt and not sealed
                else None,
                streak=streak(transaction, player, day),
                too_fast=bool(too_fast),
            )


def is_sealed(transaction: Transaction, day: str | None, now: float) -> bool:
    """`day` is None for a race that is no daily try."""
    if day is None:
        return False
    return now < end_of(day) or transaction.row(_ANY_RUNNING, on=day, now=now) is not None


def streak(transaction: Transaction, player: str, day: str) -> int:
    """Days in a row with a try, up to this day or, since it may still be tried, the one before."""
    tried = map(date.fromisoformat, transaction.column(_DAYS_TRIED, on=day, by=player))
    length, later = 0, date.fromisoformat(day)
    for each in tried:
        if (later - each).days > 1:
            break
        length, later = length + 1, each
    return length


def place_on_table(transaction: Transaction, day: str, player: str) -> tuple[int, int] | None:
    """The place of a try, out of how many. One that is kept off the table comes after them all."""
    if transaction.row(_TRY, on=day, by=player) is None:
        return None
    entrants = transaction.column(_ENTRANTS, on=day)[0]
    line = _own_line(transaction, day, player, sealed=True)
    return (line.place, entrants) if line else (entrants + 1, entrants + 1)


def on_race_finished(transaction: Transaction, result: RaceResult) -> None:
    """Only the first result of a try that was begun counts."""
    record = result.race.record
    if not record.daily:
        return
    too_fast = result.too_fast()
    for player, standing in result.standings.items():
        transaction.run(
            _FINISH,
            on=record.daily,
            by=player,
            race=record.id,
            status=standing.status,
            cleared=standing.cleared,
            time_ms=standing.time_ms,
            score=standing.score,
            too_fast=player in too_fast,
        )


def _deal(transaction: Transaction, day: str) -> DailyDeal | None:
    found = transaction.row(_DEAL, day=day)
    return msgspec.json.decode(found[0], type=DailyDeal) if found else None


def _table(transaction: Transaction, day: str, sealed: bool) -> list[DailyResult]:
    places: dict[Row, int] = {}  # equal in score and time share one
    return [
        _line(row, places.setdefault(row[-2:], number), sealed)
        for number, row in enumerate(transaction.rows(_TABLE, on=day), 1)
    ]


def _own_line(transaction: Transaction, day: str, player: str, sealed: bool) -> DailyResult | None:
    if (row := transaction.row(_OWN_LINE, on=day, by=player)) is None:
        return None
    ahead = transaction.column(_AHEAD, on=day, score=row[-2], time_ms=row[-1])[0]
    return _line(row, ahead + 1, sealed)


def _line(row: Row, place: int, sealed: bool) -> DailyResult:
    player, name, status, cleared, race, score, time_ms = row
    return DailyResult(
        place=place,
        player=Player(player, name, tag_of(player)),
        status=status,
        cleared=cleared,
        time_ms=time_ms,
        score=score,
        race=None if sealed else race,
    )
