"""Sends one race's racers, progress and results: whole, or as each viewer's excerpt."""

from collections.abc import Callable, Iterable

from pyramid_race.protocol import updates
from pyramid_race_server.rooms.lists import Focus, Lists
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race
from pyramid_race_server.runtime.connection import Connection, takes_whole
from pyramid_race_server.runtime.outbox import Outbox
from pyramid_race_server.runtime.viewer_group import ExcerptGroup, ViewerGroup

EXCERPT_GAP_MS = 1000

_GroupKey = tuple[Focus, str | None, bool]


class RaceFeed:
    """A viewer is a player's id, or a screen's key."""

    __slots__ = (
        "_excerpts",
        "_excerpts_due_at",
        "_excerpts_stale",
        "_keys",
        "_outbox",
        "_racers",
        "_room",
        "_spectators",
        "changed_seats",
        "lists",
        "race",
    )

    def __init__(self, room: Room, race: Race, lists: Lists, outbox: Outbox) -> None:
        self.race = race
        self.lists = lists
        self.changed_seats: set[int] = set()
        self._room = room
        self._outbox = outbox
        self._racers = ViewerGroup(racing=True)
        self._spectators = ViewerGroup(racing=False)
        self._excerpts: dict[_GroupKey, ExcerptGroup] = {}
        self._keys: dict[str, _GroupKey] = {}
        self._excerpts_stale = False
        self._excerpts_due_at = 0

    @property
    def has_news(self) -> bool:
        return bool(self.changed_seats) or self._excerpts_stale

    @property
    def shows_cards(self) -> bool:
        """Whether anyone may be looking at more than which pyramid cards are gone."""
        return bool(self._spectators.connections or self._excerpts)

    def add(self, viewer: str, connection: Connection, follows: str | None = None) -> None:
        self.remove(viewer)
        if takes_whole(connection, self.lists.race_length):
            self._whole_group(viewer).connections[viewer] = connection
            return
        own = viewer if viewer in self.race.seats else None
        key = (tuple(filter(None, (own, follows))), own, connection.identity.brief)
        if key not in self._excerpts:
            self._excerpts[key] = ExcerptGroup(*key, self.lists)
        self._keys[viewer] = key
        self._excerpts[key].connections[viewer] = connection

    def remove(self, viewer: str) -> None:
        self._racers.connections.pop(viewer, None)
        self._spectators.connections.pop(viewer, None)
        if key := self._keys.pop(viewer, None):
            del self._excerpts[key].connections[viewer]
            if not self._excerpts[key].connections:
                del self._excerpts[key]

    def follow(self, viewer: str, connection: Connection, player: str | None) -> None:
        if viewer in self._keys:
            self.add(viewer, connection, player)
            for message in (self.announcement(viewer), *self.everything(viewer)):
                self._outbox.post((connection,), message)

    def announcement(self, viewer: str) -> updates.Race:
        key = self._keys.get(viewer)
        return self.lists.race_excerpt(self._excerpts[key].shown) if key else self.lists.race()

    def everything(self, viewer: str) -> list[updates.RoomUpdate]:
        if not self.race.dealt:
            return []
        if key := self._keys.get(viewer):
            return self._excerpts[key].everything(self.lists)
        progress = self._whole_group(viewer).everything(self._room, self.race)
        return [progress, self.lists.results] if self.race.ending else [progress]

    def announce(self) -> None:
        self._post_whole(self.lists.race)
        for group in self._excerpts.values():
            self._outbox.post(group.connections.values(), self.lists.race_excerpt(group.shown))

    def rename(self) -> None:
        """An excerpt is sent again only if the name is in it."""
        self._excerpts_stale = bool(self._excerpts)
        self._post_whole(self.lists.race)
        if self.race.ending:
            self._post_whole(lambda: self.lists.results)

    def release(self, players: Iterable[str]) -> None:
        """These racers' games are over, so they now see what a spectator does."""
        racers = self._racers.connections
        moving = {player: racers.pop(player) for player in players if player in racers}
        self._spectators.connections |= moving
        if moving and self.race.ending:
            self._spectators.forget()
        elif moving and self.race.dealt:
            self._outbox.post(moving.values(), self._spectators.everything(self._room, self.race))

    def flush(self, now: int, *, at_once: bool = False) -> None:
        if self.changed_seats:
            for group in (self._racers, self._spectators):
                if news := group.news(self._room, self.race, self.changed_seats):
                    self._outbox.post(group.connections.values(), news)
            self.changed_seats.clear()
            self._excerpts_stale = bool(self._excerpts)
            self.lists.rank_again()
        if self._excerpts_stale and (at_once or now >= self._excerpts_due_at):
            self._excerpts_stale, self._excerpts_due_at = False, now + EXCERPT_GAP_MS
            for excerpt in self._excerpts.values():
                for message in excerpt.news(self.lists):
                    self._outbox.post(excerpt.connections.values(), message)

    def send_results(self, now: int) -> None:
        self.changed_seats.update(self.race.racers)
        self.flush(now, at_once=True)
        self._post_whole(lambda: self.lists.results)

    def _whole_group(self, viewer: str) -> ViewerGroup:
        return self._racers if self._room.state.is_racing(viewer) else self._spectators

    def _post_whole(self, build: Callable[[], updates.RoomUpdate]) -> None:
        if viewers := self._racers.connections | self._spectators.connections:
            self._outbox.post(viewers.values(), build())
