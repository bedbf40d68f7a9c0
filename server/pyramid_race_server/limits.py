"""Rate limits, and each player's and each address's share of the server."""

import asyncio
import math
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import CODE_LENGTH
from pyramid_race_server.settings import Settings

MINUTE_MS = 60_000
HOUR_MS = 3_600_000
PLAYERS_AN_ADDRESS = 150  # an address may do the work of this many players
SHARES = 20  # a player may use this fraction of what their address may
# Of what is held and given back, they may hold this fraction: a program may run many rooms.
HELD_SHARES = 5
_BUCKETS_KEPT = 50_000


def _share(count: int, shares: int) -> int:
    """A limit that is small already is not divided."""
    return max(count // shares, min(count, 10))


class TokenBucket:
    """Holds up to `burst` tokens, and is refilled at `count` for each `period_ms`."""

    __slots__ = ("_burst", "_left", "_per_ms", "_updated_at")

    def __init__(self, count: float, period_ms: int, burst: float) -> None:
        self._per_ms = count / period_ms
        self._burst = burst
        self._left = float(burst)
        self._updated_at: int | None = None

    def wait_ms(self, now: int, cost: float = 1) -> int:
        """How long to wait for the tokens; 0 if they are there. A full bucket pays for anything."""
        if self._updated_at is not None:
            self._left = min(self._burst, self._left + (now - self._updated_at) * self._per_ms)
        self._updated_at = now
        if self._left >= cost:
            return 0
        return math.ceil((min(cost, self._burst) - self._left) / self._per_ms)

    def take(self, now: int) -> int:
        """Takes a token and returns 0, or returns how long to wait for one."""
        wait_ms = self.wait_ms(now)
        if not wait_ms:
            self._left -= 1
        return wait_ms

    def spend(self, now: int, cost: float) -> None:
        """For a cost that is known only afterwards. It may leave a small debt."""
        self.wait_ms(now)
        self._left = max(-self._burst / 10, self._left - cost)


class _Buckets:
    """A token bucket for each of the keys that were seen lately. A `count` of 0 is no limit."""

    def __init__(self, count: float, period_ms: int, burst: float) -> None:
        self._terms = (count, period_ms, burst)
        self._by_key: OrderedDict[str, TokenBucket] = OrderedDict()

    def wait_ms(self, key: str | None, now: int, cost: float) -> int:
        bucket = None if key is None else self._by_key.get(key)
        return bucket.wait_ms(now, cost) if bucket else 0

    def spend(self, key: str | None, now: int, cost: float) -> None:
        if self._terms[0] and key is not None:
            if key not in self._by_key:
                self._by_key[key] = TokenBucket(*self._terms)
            self._by_key.move_to_end(key)
            self._by_key[key].spend(now, cost)
            if len(self._by_key) > _BUCKETS_KEPT:
                self._by_key.popitem(last=False)


class Quota:
    """A limit for each address, and a smaller one for each player, who so meets theirs first.

    Without a `player`, only the address's limit applies.
    """

    def __init__(self, what: str, addresses: _Buckets, players: _Buckets) -> None:
        self._what = what
        self._addresses = addresses
        self._players = players

    @classmethod
    def hourly(cls, what: str, count: int) -> "Quota":
        share = _share(count, SHARES)
        return cls(what, _Buckets(count, HOUR_MS, count), _Buckets(share, HOUR_MS, share))

    def wait_ms(self, address: str, now: int, player: str | None, cost: float) -> int:
        own_wait_ms = self._players.wait_ms(player, now, cost)
        return max(own_wait_ms, self._addresses.wait_ms(address, now, cost))

    def check(self, address: str, now: int, player: str | None = None, cost: float = 1) -> None:
        """Raises Denied if that much is not left."""
        if wait_ms := self.wait_ms(address, now, player, cost):
            raise Denied(Code.TOO_FAST, f"too many {self._what}; try again in a while", wait_ms)

    def count(
        self, address: str | None, now: int, player: str | None = None, cost: float = 1
    ) -> None:
        self._players.spend(player, now, cost)
        self._addresses.spend(address, now, cost)

    def take(self, address: str, now: int, player: str | None = None, cost: float = 1) -> None:
        self.check(address, now, player, cost)
        self.count(address, now, player, cost)


class Tally:
    """How many of something each address or player holds just now. A `most` of 0 is no limit."""

    def __init__(self, most: int) -> None:
        self.total = 0
        self._most = most
        self._held: Counter[str] = Counter()

    def is_full(self, holder: str) -> bool:
        return 0 < self._most <= self._held[holder]

    def add(self, holder: str) -> None:
        self.total += 1
        self._held[holder] += 1

    def remove(self, holder: str) -> None:
        self.total -= 1
        self._held[holder] -= 1
        if not self._held[holder]:
            del self._held[holder]


class Limits:
    def __init__(self, settings: Settings) -> None:
        per_address = settings.max_per_address > 0
        # Sockets include page loads, of which a browser makes several at once.
        self.sockets = Tally(4 * settings.max_per_address)
        self.connections = Tally(settings.max_per_address)
        self._connections_a_player = _share(settings.max_per_address, HELD_SHARES)
        self.guesses = Quota.hourly("wrong codes", settings.guesses_per_hour * per_address)
        self._recent_guesses = _Buckets(1, 10 * MINUTE_MS, 1)
        self.downloads = Quota.hourly("downloads", settings.downloads_per_hour * per_address)
        work, chat = settings.work_per_minute, settings.chat_per_minute
        shared = work * PLAYERS_AN_ADDRESS * per_address
        self.work = Quota(
            "costly requests",
            _Buckets(shared, MINUTE_MS, 3 * shared),
            _Buckets(work, MINUTE_MS, 3 * work),
        )
        no_limit = _Buckets(0, MINUTE_MS, 0)
        self.chat = Quota(
            "chat lines and new names", no_limit, _Buckets(chat, MINUTE_MS, chat // 3)
        )
        rooms = settings.max_rooms_per_address * per_address
        self._rooms, self._own_rooms = Tally(rooms), Tally(_share(rooms, HELD_SHARES))
        self._new_rooms = Quota.hourly("new rooms", settings.new_rooms_per_hour * per_address)
        new_players = settings.new_players_per_address * per_address
        self._new_players = Quota.hourly("new players", new_players)
        self._all_new_players = Quota.hourly("new players", settings.new_players_per_hour)
        self._openers: dict[str, tuple[str, str]] = {}
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def pay_afterwards(
        self, address: str, player: str, now_ms: Callable[[], int]
    ) -> AsyncIterator[Callable[[float], None]]:
        """Yields what charges the work. Raises Denied if the player has used theirs up.

        A player's jobs run one at a time, since they could otherwise all begin before any is paid.
        """
        async with self._turns.setdefault(player, asyncio.Lock()):
            self.work.check(address, now_ms(), player, cost=0)
            yield lambda cost: self.work.count(address, now_ms(), player, cost)

    def take_new_player(self, address: str, now: int) -> None:
        self._new_players.take(address, now)
        self._all_new_players.take("", now)

    def count_wrong_invite(self, address: str, now: int, player: str, code: str) -> None:
        """The address pays once for a code, since a whole class may try one outdated invite."""
        guess = f"{address} {code[:CODE_LENGTH]}"
        if not (repeated := self._recent_guesses.wait_ms(guess, now, 1)):
            self._recent_guesses.spend(guess, now, 1)
        self.guesses.count(None if repeated else address, now, player)

    def check_connections(self, held: int) -> None:
        """Raises Denied if a player who holds this many may not open another."""
        if 0 < self._connections_a_player <= held:
            raise Denied(Code.TOO_MANY, "you have too many connections open")

    def take_new_room(self, address: str, now: int, player: str) -> None:
        if self._own_rooms.is_full(player):
            raise Denied(Code.TOO_MANY, "you have too many rooms open")
        if self._rooms.is_full(address):
            raise Denied(Code.TOO_MANY, "your address has too many rooms open")
        self._new_rooms.take(address, now, player)

    def room_opened(self, code: str, address: str, player: str) -> None:
        if code not in self._openers:
            self._openers[code] = (address, player)
            self._rooms.add(address)
            self._own_rooms.add(player)

    def room_gone(self, code: str) -> None:
        if code in self._openers:
            address, player = self._openers.pop(code)
            self._rooms.remove(address)
            self._own_rooms.remove(player)
