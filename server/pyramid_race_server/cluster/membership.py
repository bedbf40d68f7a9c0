"""A node's name, its pace, and its way to the Redis that the cluster shares."""

import re
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.settings import CannotStart

REDIS_TROUBLE = (RedisError, OSError)  # a TimeoutError is an OSError
_LONGEST_BEAT_SECONDS = 0.5


def out_of_reach(retry_ms: int = 500) -> Denied:
    return Denied(Code.UNAVAILABLE, "another node cannot be reached just now", retry_ms)


class Membership:
    """Times are seconds on the event loop's clock. Raises CannotStart for a mistyped URL."""

    def __init__(self, url: str, lease_ms: int) -> None:
        self.node = secrets.token_hex(6)  # new at each start, so nothing of a last run is its own
        self.lease = lease_ms / 1000
        self.beat = min(self.lease / 5, _LONGEST_BEAT_SECONDS)
        self.patience = self.lease / 2  # for one answer from Redis
        self._pool = _read_url(url)
        self.redis = Redis.from_pool(self._pool)
        given = self._pool.connection_kwargs
        place = given.get("path") or f"{given.get('host', 'localhost')}:{given.get('port', 6379)}"
        self.description = f"Redis at {place}"
        self._prefix = f"pyramid:{given.get('db', 0)}"  # channels know no database numbers

    def key(self, name: str) -> str:
        """The cluster's name for a key or a channel."""
        return f"{self._prefix}:{name}"

    def own_connection(self) -> AbstractConnection:
        """Outside the pool, and not yet open."""
        connection: AbstractConnection = self._pool.make_connection()  # type: ignore[no-untyped-call]
        return connection

    def cannot_start(self, error: BaseException) -> CannotStart:
        refused = isinstance(error, ResponseError)
        needs = "; a cluster needs Redis 6.2 or later, with streams, scripts and pub/sub" * refused
        return CannotStart(f"cannot use {self.description}: {cause_of(error)}{needs}")


def cause_of(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error.__context__, ConnectionRefusedError):
        return "nothing is listening there"
    # A pipeline's error begins by quoting its command, which may hold a player's name.
    return str(error).rpartition(" of pipeline caused error: ")[2].partition("\n")[0]


def _read_url(url: str) -> ConnectionPool:
    # A silent retry would hide that messages were lost, and the callers keep their own time.
    options: dict[str, Any] = {
        "protocol": 2,
        "retry": Retry(NoBackoff(), 0),
        "socket_timeout": None,
    }
    with suppress(ValueError, TypeError, RedisError):  # their messages quote the URL
        parts = urlsplit(url.strip())
        # A bare / or # in a password spills the rest of it into parts that errors show.
        whole = parts.scheme == "unix" or re.fullmatch(r"(/\d*)?", parts.path)
        if whole and "@" not in parts.query + parts.fragment:
            pool = ConnectionPool.from_url(url.strip(), **options)
            pool.make_connection()  # type: ignore[no-untyped-call]  # refuses unknown parameters
            return pool
    raise CannotStart(
        "the Redis URL should read redis://:PASSWORD@HOST:PORT/NUMBER, "
        "with any @, / or % in the password written as %40, %2F or %25"
    )
