"""Rate limits, and each address's share of the server."""

from collections import Counter, OrderedDict

from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.settings import Settings

HOUR_MS = 3_600_000
_ADDRESSES_KEPT = 50_000


class TokenBucket:
    """Holds up to `burst` tokens, and is refilled at `count` for each `period_ms`."""

    def __init__(self, count: int, period_ms: int, burst: int) -> None:
        self._per_ms = count / period_ms
        self._burst = burst
        self._left = float(burst)
        self._updated_at: int | None = None

    def wait_ms(self, now: int) -> int:
        """How long to wait for a token; 0 if one is left."""
        if self._updated_at is not None:
            self._left = min(self._burst, self._left + (now - self._updated_at) * self._per_ms)
        self._updated_at = now
        return 0 if self._left >= 1 else int((1 - self._left) / self._per_ms) + 1

    def take(self, now: int) -> int:
        """Takes a token and returns 0, or returns how long to wait for one."""
        wait_ms = self.wait_ms(now)
        if not wait_ms:
            self._left -= 1
        return wait_ms


class _Hourly:
    """A token bucket for each address, for as many addresses as were seen lately."""

    def __init__(self, count: int, what: str, enabled: bool) -> None:
        self._count = count
        self._what = what
        self._enabled = enabled
        self._by_address: OrderedDict[str, TokenBucket] = OrderedDict()

    def check(self, address: str, now: int) -> None:
        """Raises Denied if the address has used up its share."""
        if (bucket := self._by_address.get(address)) and (wait_ms := bucket.wait_ms(now)):
            raise Denied(Code.TOO_FAST, f"too many {self._what}; try again in a while", wait_ms)

    def count(self, address: str, now: int) -> None:
        if self._enabled:
            bucket = self._by_address.pop(address, None)
            bucket = bucket or TokenBucket(self._count, HOUR_MS, self._count)
            bucket.take(now)
            self._by_address[address] = bucket
            if len(self._by_address) > _ADDRESSES_KEPT:
                self._by_address.popitem(last=False)

    def take(self, address: str, now: int) -> None:
        self.check(address, now)
        self.count(address, now)


class Tally:
    """How many of something each address holds just now. A `most` of 0 is no limit."""

    def __init__(self, most: int) -> None:
        self.total = 0
        self._most = most
        self._held: Counter[str] = Counter()

    def is_full(self, address: str) -> bool:
        return 0 < self._most <= self._held[address]

    def add(self, address: str) -> None:
        self.total += 1
        self._held[address] += 1

    def remove(self, address: str) -> None:
        self.total -= 1
        self._held[address] -= 1
        if not self._held[address]:
            del self._held[address]


class Limits:
    def __init__(self, settings: Settings) -> None:
        per_address = settings.max_per_address > 0
        # Sockets include page loads, of which a browser makes several at once.
        self.sockets = Tally(4 * settings.max_per_address)
        self.connections = Tally(settings.max_per_address)
        self.guesses = _Hourly(settings.guesses_per_hour, "wrong codes", per_address)
        self.downloads = _Hourly(settings.downloads_per_hour, "downloads", per_address)
        self._rooms = Tally(settings.max_rooms_per_address * per_address)
        self._new_rooms = _Hourly(settings.new_rooms_per_hour, "new rooms", per_address)
        self._new_players = _Hourly(settings.new_players_per_address, "new players", per_address)
        self._all_new_players = _Hourly(settings.new_players_per_hour, "new players", True)
        self._openers: dict[str, str] = {}

    def take_new_player(self, address: str, now: int) -> None:
        self._new_players.take(address, now)
        self._all_new_players.take("", now)

    def take_new_room(self, address: str, now: int) -> None:
        if self._rooms.is_full(address):
            raise Denied(Code.TOO_MANY, "your address has too many rooms open")
        self._new_rooms.take(address, now)

    def room_opened(self, code: str, address: str) -> None:
        if code not in self._openers:
            self._openers[code] = address
            self._rooms.add(address)

    def room_gone(self, code: str) -> None:
        if code in self._openers:
            self._rooms.remove(self._openers.pop(code))
