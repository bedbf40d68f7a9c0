"""What requests cost, in units of work. docs/limits.md says how much work a player may ask for.

A unit stands for about a millisecond of CPU, 200 KB sent to others, or 50 bytes stored for good.
"""

from pyramid_race.protocol import clubs, requests
from pyramid_race.record import Record

QUERY = 2.0  # a call of the store's
HINT = 1.0

_OUTSIDE_ROOMS: dict[type, float] = {
    requests.Hello: 0,  # limited by address, since there is no player yet
    requests.Ping: 0,
    requests.Leave: 0,
    requests.Unqueue: 0,
    requests.Create: 15,
    requests.Queue: 10,
    requests.PlayDaily: 10,
    requests.GetReview: 5,
    clubs.KeepClub: 50,
}


def outside_rooms(request: requests.Request) -> float:
    if isinstance(request, requests.Create) and request.ghosts:
        return 4 * _OUTSIDE_ROOMS[requests.Create]  # it seats them, and keeps their moves
    return _OUTSIDE_ROOMS.get(type(request), QUERY)


def lines(count: int) -> float:
    """For sending this many lines of a list, over all connections."""
    return 0.2 + count / 2000


def listing(count: int) -> float:
    """For building this many lines for one connection."""
    return count / 50


def race(racers: int, bots: int, ghost_moves: int, lines_sent: int) -> float:
    """For all of a race but its people's moves. Most of a small one's is its record."""
    return 30 + racers / 5 + bots + ghost_moves / 20 + 4 * lines(lines_sent)


def reading(record: Record) -> float:
    return sum(len(racer.moves) for racer in record.racers) / 2000


def download(size: int) -> float:
    """Dearer than a broadcast, since a download stays in memory until its client has read it."""
    return size / 100_000
