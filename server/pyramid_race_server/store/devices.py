"""The hashes of tokens and cookies, grouped by the device that holds them.

A device goes by the hash of its first token. Callers lock the player before they change one.
"""

from itertools import zip_longest

from sqlalchemy import bindparam, delete, func, select

from pyramid_race_server.store.database import Statement, Transaction, insert_new
from pyramid_race_server.store.schema import tokens

MAX_DEVICES = 50
COOKIE_VALUES = 12  # as many as a browser's cookie holds
# Of a device's cookie values, and of its later tokens. Tabs that open together each add one.
_KEPT_A_DEVICE = 8

DEVICE = func.coalesce(tokens.c.device, tokens.c.hash)
_THE_PLAYER = tokens.c.player == bindparam("player")
_VALUES = [f"value_{number}" for number in range(COOKIE_VALUES)]
_PRESENTED = tokens.c.hash.in_([bindparam(name) for name in _VALUES])
_OF_ITS_KIND = (
    _THE_PLAYER,
    tokens.c.device == bindparam("device"),
    tokens.c.cookie == bindparam("cookie"),
)

_ADD = insert_new(tokens)
_EXISTS = Statement(select(tokens.c.hash).where(_THE_PLAYER, bindparam("device") == DEVICE))
_TIED = Statement(select(tokens.c.hash, DEVICE).where(_PRESENTED))
_UNTIE = Statement(delete(tokens).where(_PRESENTED))
_DROP = Statement(delete(tokens).where(_THE_PLAYER, bindparam("device") == DEVICE))
_DROP_OLD_DEVICES = Statement(
    delete(tokens).where(
        _THE_PLAYER,
        DEVICE.not_in(
            select(DEVICE)
            .where(_THE_PLAYER)
            .group_by(DEVICE)
            .order_by(func.max(tokens.c.added).desc())
            .limit(MAX_DEVICES)
        ),
    )
)
_DROP_OLD_SECRETS = Statement(
    delete(tokens).where(
        *_OF_ITS_KIND,
        tokens.c.hash.not_in(
            select(tokens.c.hash)
            .where(*_OF_ITS_KIND)
            .order_by(tokens.c.added.desc())
            .limit(_KEPT_A_DEVICE)
        ),
    )
)


def add_device(transaction: Transaction, player: str, token_hash: bytes, now: float) -> None:
    transaction.run(_ADD, hash=token_hash, player=player, added=now, device=None, cookie=False)


def drop_old_devices(transaction: Transaction, player: str) -> None:
    transaction.run(_DROP_OLD_DEVICES, player=player)


def drop_device(transaction: Transaction, player: str, device: bytes) -> None:
    transaction.run(_DROP, player=player, device=device)


def add_secret(
    transaction: Transaction, player: str, device: bytes, hash: bytes, now: float, *, cookie: bool
) -> None:
    """Gives a device another token or cookie value, unless it has been signed out meanwhile."""
    if transaction.row(_EXISTS, player=player, device=device):
        transaction.run(_ADD, hash=hash, player=player, added=now, device=device, cookie=cookie)
        transaction.run(_DROP_OLD_SECRETS, player=player, device=device, cookie=cookie)


def tied_values(transaction: Transaction, cookie: list[bytes]) -> dict[bytes, bytes]:
    """The device of each of the cookie's values that has one, in the cookie's order."""
    tied = transaction.mapping(_TIED, **_by_name(cookie))
    return {value: tied[value] for value in cookie if value in tied}


def untie(transaction: Transaction, cookie: list[bytes]) -> None:
    transaction.run(_UNTIE, **_by_name(cookie))


def _by_name(cookie: list[bytes]) -> dict[str, bytes]:
    return {str(name): value or b"" for name, value in zip_longest(_VALUES, cookie[:COOKIE_VALUES])}
