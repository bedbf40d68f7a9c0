"""Everything that an operator can set. `serve` makes a flag and a variable of each field."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any

from pyramid_race.protocol.codec import MAX_NESTING
from pyramid_race.protocol.invites import DEFAULT_PORT


def _setting(default: object, metavar: str, summary: str, least: float = 0, **more: bool) -> Any:
    metadata = {"metavar": metavar, "help": summary, "least": least, **more}
    return field(default=default, metadata=metadata)


def _limit(default: int, summary: str, least: int = 1) -> Any:
    return _setting(default, "N", summary, least, limit=True)


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = _setting("", "H", "address to listen on (default: 127.0.0.1, or all with --lan)")
    port: int = _setting(DEFAULT_PORT, "P", "port to listen on; 0 takes a free one")
    lan: bool = _setting(False, "", "open the server to the local network")
    public_url: str = _setting("", "URL", "the address behind a proxy or tunnel, for links")
    trusted_proxy: tuple[str, ...] = _setting(
        (), "ADDRESS", "a proxy's address or network, whose X-Forwarded-For is believed"
    )
    allow_origin: tuple[str, ...] = _setting(
        (), "ORIGIN", "another site whose pages may open WebSockets, as https://HOST"
    )
    private: bool = _setting(False, "", "no quick match, listing, daily deal or leaderboards")
    database: str = _setting(
        "", "PATH_OR_URL", "a SQLite file or postgresql:// URL (default: in your data folder)"
    )
    durable: bool = _setting(False, "", "have SQLite flush every commit, against power cuts")
    keep_days: float = _setting(0.0, "DAYS", "delete older records (default: keep them all)")
    commit_gap_ms: int = _setting(4, "MS", "least time between commits; twice that when busy")
    redis: str = _setting("", "URL", "be a node of the cluster that shares this Redis")
    lease_ms: int = _setting(5000, "MS", "silence after which a node's rooms are taken over", 500)
    admin_secret: str = _setting(
        "", "TEXT", "the secret for `admin` (default: one kept in your data folder)"
    )
    metrics_token: str = _setting(
        "", "TEXT", "the bearer token for /metrics (default: only this machine may read it)"
    )
    log_level: str = _setting("info", "debug|info|warning|error", "the least that is logged")
    log_format: str = _setting("", "json|text", "default: text on a terminal, else json")

    max_per_address: int = _limit(1500, "connections from one address; 0 lifts all its limits", 0)
    max_rooms_per_address: int = _limit(500, "rooms in use that one address opened")
    new_rooms_per_hour: int = _limit(30_000, "rooms that one address may open in an hour")
    new_players_per_address: int = _limit(3000, "new identities from one address in an hour")
    guesses_per_hour: int = _limit(600, "wrong invites, link codes and secrets from one address")
    downloads_per_hour: int = _limit(20_000, "records, reports and QR codes for one address")
    work_per_minute: int = _limit(600, "units of work for one player; 0 lifts the limit", 0)
    max_connections: int = _limit(20_000, "connections in all")
    max_rooms: int = _limit(5000, "rooms in use in all")
    new_players_per_hour: int = _limit(100_000, "new identities in all in an hour")
    max_room_members: int = _limit(5000, "people in one room")
    max_bots: int = _limit(10_000, "the server's own bots that race at one time", 0)
    max_lag_ms: int = _limit(500, "event-loop lag above which no new room opens")
    max_message_bytes: int = _limit(4096, "size of one message", 512)
    max_nesting: int = _limit(MAX_NESTING, "depth of one message", 2)
    messages_per_second: int = _limit(50, "messages from one connection; four times that at once")
    chat_per_minute: int = _limit(
        30, "chat lines and renames from one player; a third of that at once", 3
    )
    max_moves: int = _limit(1000, "moves in one game")
    max_write_bytes: int = _limit(1 << 20, "unsent data at which a client is cut off", 1 << 14)
    max_solver_queue: int = _limit(128, "solver jobs above which a player may have only one")
    solver_seconds: int = _limit(4, "the solver's budget for one review or verdict")
    hello_seconds: int = _limit(10, "time from connecting to saying hello")
    ping_seconds: int = _limit(15, "between pings; a link that misses one is dropped")
    idle_room_seconds: int = _limit(4 * 3600, "time after which an unused lobby is emptied")

    @property
    def listen_host(self) -> str:
        """An address is given in its shortest spelling, and without a link's brackets."""
        host = self.host or ("0.0.0.0" if self.lan else "127.0.0.1")
        try:
            return str(ip_address(host.strip("[]")))
        except ValueError:
            return host

    @property
    def message_burst(self) -> int:
        return 4 * self.messages_per_second


class CannotStart(Exception):
    """The server cannot run with these settings. The message is one plain line."""
