"""Identities. The store sees only hashes of tokens, cookies, link codes and recovery keys."""

from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import bindparam, delete, func, or_, select, update

from pyramid_race.protocol.answers import Profile
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.store import clubs, devices, reports
from pyramid_race_server.store.database import (
    Database,
    Row,
    Statement,
    Transaction,
    among,
    insert_new,
)
from pyramid_race_server.store.days import DAY_SECONDS
from pyramid_race_server.store.entries import Account, PlayerStatus, StoreUnavailable
from pyramid_race_server.store.profiles import read_profile
from pyramid_race_server.store.schema import (
    bests,
    daily_tries,
    link_codes,
    meetings,
    mutes,
    players,
    ratings,
    seats,
    tokens,
)

MAX_MUTED = 200
# How long an identity that never raced is kept after it was last seen.
PERSON_SECONDS = 90 * DAY_SECONDS
BOT_SECONDS = DAY_SECONDS
# Added to that time, so that a hello needs a write only once in so long.
_SLACK_SECONDS = 3600
# A cookie is tied anew once this many newer values have come, long before the tied one drops out.
_FRESH_COOKIE_VALUES = 4

_PLAYER = bindparam("player", type_=players.c.id.type)
_THE_PLAYER = players.c.id == _PLAYER
_ACCOUNT = players.c["id", "name", "banned", "bot", "expires"]

_ADD = insert_new(players)
_ADD_LINK_CODE = insert_new(link_codes)
_ADD_MUTE = insert_new(mutes)
_LOCK = Statement(select(*_ACCOUNT).where(_THE_PLAYER).with_for_update())
_FIND = Statement(
    select(*_ACCOUNT, devices.DEVICE)
    .join_from(tokens, players, players.c.id == tokens.c.player)
    .where(tokens.c.hash == bindparam("hash"))
)
_KEEP = Statement(
    update(players)
    .where(_THE_PLAYER, players.c.expires.is_not(None))
    .values(expires=bindparam("until"))
)
_NAMES = Statement(select(players.c.id, players.c.name).where(among(players.c.id, "ids")))
_RENAME = Statement(update(players).where(_THE_PLAYER).values(name=bindparam("to")))
_BAN = Statement(update(players).where(_THE_PLAYER).values(banned=bindparam("on"), expires=None))
_MUTED = Statement(select(mutes.c.other).where(mutes.c.player == _PLAYER))
_UNMUTE = Statement(
    delete(mutes).where(mutes.c.player == _PLAYER, mutes.c.other == bindparam("other"))
)
_LINKED = Statement(
    select(link_codes.c.player).where(
        link_codes.c.hash == bindparam("hash"), link_codes.c.expires > bindparam("now")
    )
)
_USE_LINK_CODE = Statement(delete(link_codes).where(link_codes.c.hash == bindparam("hash")))
_DROP_LINK_CODES = Statement(delete(link_codes).where(link_codes.c.player == _PLAYER))
_DROP_EXPIRED_LINK_CODES = Statement(
    delete(link_codes).where(
        link_codes.c.hash.in_(
            select(link_codes.c.hash)
            .where(link_codes.c.expires <= bindparam("now"))
            .limit(bindparam("batch"))
        )
    )
)
_WITH_KEY = Statement(
    select(*_ACCOUNT).where(players.c.recovery_key == bindparam("hash")).with_for_update()
)
_SET_KEY = Statement(
    update(players).where(_THE_PLAYER).values(recovery_key=bindparam("hash"), expires=None)
)
_ENTER_ROOM = Statement(
    update(players)
    .where(_THE_PLAYER, players.c.room.is_distinct_from(bindparam("code")))
    .values(room=bindparam("code"))
)
_LEAVE_ROOM = Statement(
    update(players).where(_THE_PLAYER, players.c.room == bindparam("code")).values(room=None)
)
_STATUS = Statement(
    select(
        players.c.name,
        players.c.room,
        select(func.max(link_codes.c.expires))
        .where(link_codes.c.player == _PLAYER)
        .scalar_subquery(),
        players.c.recovery_key.is_not(None),
    ).where(_THE_PLAYER)
)
_EXPIRED = Statement(
    select(players.c.id)
    .where(players.c.expires <= bindparam("now"))
    .limit(bindparam("batch"))
    .with_for_update(skip_locked=True)
)
_ERASE = [
    Statement(delete(column.table).where(among(column, "ids")))
    for column in (
        players.c.id,  # first, to wait for any result that is being stored for them
        tokens.c.player,
        link_codes.c.player,
        mutes.c.player,
        mutes.c.other,
        seats.c.player,
        ratings.c.player,
        bests.c.player,
        daily_tries.c.player,
    )
]
_ERASE_MEETINGS = Statement(
    delete(meetings).where(or_(meetings.c.one == _PLAYER, meetings.c.other == _PLAYER))
)


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, id: str, name: str, token_hash: bytes, bot: bool, now: float) -> None:
        with self._database.writing() as transaction:
            if transaction.run(
                _ADD,
                id=id,
                name=name,
                bot=bot,
                banned=False,
                expires=_expiry(bot, now) + _SLACK_SECONDS,
                races=0,
                wins=0,
                firsts=0,
                best_time_ms=None,
                recovery_key=None,
                room=None,
            ):
                devices.add_device(transaction, id, token_hash, now)

    def find(self, token_hash: bytes, now: float) -> Account | None:
        """The token's owner, who now counts as seen."""
        with self._database.reading() as transaction:
            if (found := transaction.row(_FIND, hash=token_hash)) is None:
                return None
            player, name, banned, bot, expires, device = found
            account = Account(player, name, bool(banned), _muted(transaction, player), device)
        if expires is not None and expires < _expiry(bot, now):
            # Someone who cannot be marked as seen, on a full disk, can still return to their race.
            with suppress(StoreUnavailable), self._database.writing() as transaction:
                transaction.run(_KEEP, player=player, until=_expiry(bot, now) + _SLACK_SECONDS)
        return account

    def find_by_cookie(self, cookie: list[bytes], token_hash: bytes, now: float) -> Account | None:
        """The owner of the cookie's newest value that has one. Their device gains the token."""
        with self._database.reading() as transaction:
            value = next(iter(devices.tied_values(transaction, cookie)), None)
        if account := self.find(value, now) if value else None:
            with self._database.writing() as transaction:
                transaction.row(_LOCK, player=account.id)
                devices.add_secret(
                    transaction, account.id, account.device, token_hash, now, cookie=False
                )
        return account

    def of_cookie(self, cookie: list[bytes]) -> str | None:
        """The id of the cookie's owner. Nothing is written."""
        with self._database.reading() as transaction:
            value = next(iter(devices.tied_values(transaction, cookie)), None)
            found = transaction.row(_FIND, hash=value) if value else None
        return found[0] if found else None

    def tie_cookie(self, id: str, device: bytes, cookie: list[bytes], now: float) -> None:
        """Makes the cookie lead to this device alone.

        Only its first value is ever tied. The server has just drawn that one, so nobody who knew
        the cookie earlier, or planted it, knows it.
        """
        with self._database.reading() as transaction:
            tied = devices.tied_values(transaction, cookie)
        of_others = [value for value, owner in tied.items() if owner != device]
        if of_others or not any(value in tied for value in cookie[:_FRESH_COOKIE_VALUES]):
            with self._database.writing() as transaction:
                transaction.row(_LOCK, player=id)
                devices.untie(transaction, of_others)
                devices.add_secret(transaction, id, device, cookie[0], now, cookie=True)

    def names(self, ids: Iterable[str]) -> dict[str, str]:
        """Deleted players are absent."""
        with self._database.reading() as transaction:
            return transaction.mapping(_NAMES, ids=list(ids))

    def rename(self, id: str, name: str) -> None:
        """Past records keep the name that they were raced under."""
        with self._database.writing() as transaction:
            transaction.run(_RENAME, player=id, to=name)

    def muted(self, id: str) -> list[str]:
        with self._database.reading() as transaction:
            return _muted(transaction, id)

    def mute(self, id: str, other: str, on: bool) -> list[str]:
        """Returns all whom the player has muted. Raises Denied if the list is full."""
        with self._database.writing() as transaction:
            if transaction.row(_LOCK, player=id) is None:
                return []
            transaction.run(_ADD_MUTE if on else _UNMUTE, player=id, other=other)
            muted = _muted(transaction, id)
            if len(muted) > MAX_MUTED:
                raise Denied(Code.TOO_MANY, f"you can mute at most {MAX_MUTED} players")
            return muted

    def add_link_code(self, id: str, code_hash: bytes, expires: float) -> None:
        """It replaces the player's earlier code."""
        with self._database.writing() as transaction:
            if transaction.row(_LOCK, player=id):
                transaction.run(_DROP_LINK_CODES, player=id)
                transaction.run(_ADD_LINK_CODE, hash=code_hash, player=id, expires=expires)

    def set_recovery_key(self, id: str, key_hash: bytes) -> None:
        """It replaces the player's earlier key, and keeps them from expiring."""
        with self._database.writing() as transaction:
            transaction.run(_SET_KEY, player=id, hash=key_hash)

    def adopt(self, code_hash: bytes, token_hash: bytes, now: float) -> Account | None:
        """Gives the player of a recovery key, or of a link code that this uses up, a new device."""
        with self._database.writing() as transaction:
            found = transaction.row(_WITH_KEY, hash=code_hash)
            if not (found := found or _use_link_code(transaction, code_hash, now)):
                return None
            player, name, banned, bot, _ = found
            devices.add_device(transaction, player, token_hash, now)
            devices.drop_old_devices(transaction, player)
            transaction.run(_KEEP, player=player, until=_expiry(bot, now) + _SLACK_SECONDS)
            return Account(player, name, bool(banned), _muted(transaction, player), token_hash)

    def sign_out(self, id: str, device: bytes, cookie: list[bytes]) -> None:
        """Ends the device's tokens, and every value of its cookie."""
        with self._database.writing() as transaction:
            transaction.row(_LOCK, player=id)
            devices.drop_device(transaction, id, device)
            devices.untie(transaction, cookie)

    def status(self, id: str) -> PlayerStatus | None:
        with self._database.reading() as transaction:
            if (found := transaction.row(_STATUS, player=id)) is None:
                return None
            name, room, expires, has_key = found
            return PlayerStatus(name, _muted(transaction, id), room, expires or 0, bool(has_key))

    def enter_room(self, id: str, code: str) -> bool:
        """False if this was already the player's room."""
        with self._database.writing() as transaction:
            return bool(transaction.run(_ENTER_ROOM, player=id, code=code))

    def leave_room(self, id: str, code: str) -> bool:
        """False if this was no longer the player's room."""
        with self._database.writing() as transaction:
            return bool(transaction.run(_LEAVE_ROOM, player=id, code=code))

    def forget(self, id: str) -> None:
        """Deletes all that is known of the player. Their races keep an anonymous racer."""
        with self._database.writing() as transaction:
            _erase(transaction, [id])
            transaction.run(_ERASE_MEETINGS, player=id)

    def ban(self, id: str, on: bool) -> bool:
        """False if there is no such player."""
        with self._database.writing() as transaction:
            return bool(transaction.run(_BAN, player=id, on=on))

    def profile(self, id: str, before: str | None, now: float) -> Profile:
        """Raises Denied unless `before` is None or an earlier profile's `more`."""
        with self._database.reading() as transaction:
            return read_profile(transaction, id, before, now)


def drop_expired_link_codes(transaction: Transaction, now: float, batch: int) -> int:
    return transaction.run(_DROP_EXPIRED_LINK_CODES, now=now, batch=batch)


def drop_unused_players(transaction: Transaction, now: float, batch: int) -> int:
    if unused := transaction.column(_EXPIRED, now=now, batch=batch):
        _erase(transaction, unused)
    return len(unused)


def _use_link_code(transaction: Transaction, code_hash: bytes, now: float) -> Row | None:
    linked = transaction.row(_LINKED, hash=code_hash, now=now)
    found = linked and transaction.row(_LOCK, player=linked[0])
    return found if found and transaction.run(_USE_LINK_CODE, hash=code_hash) else None


def _erase(transaction: Transaction, ids: list[str]) -> None:
    for statement in _ERASE:
        transaction.run(statement, ids=ids)
    reports.erase_players(transaction, ids)
    clubs.erase_players(transaction, ids)


def _expiry(bot: bool, now: float) -> float:
    return now + (BOT_SECONDS if bot else PERSON_SECONDS)


def _muted(transaction: Transaction, player: str) -> list[str]:
    return sorted(transaction.column(_MUTED, player=player))
