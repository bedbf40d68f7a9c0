"""A room's connections, what they have been sent, and what they are sent next."""

from msgspec.structs import replace

from pyramid_race.cards import DRAW, REDEAL
from pyramid_race.protocol import updates
from pyramid_race.protocol.message import Message
from pyramid_race_server.rooms import events, views
from pyramid_race_server.rooms.lists import Lists
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race
from pyramid_race_server.runtime.chat_log import ChatLog
from pyramid_race_server.runtime.connection import Connection, OutgoingMessage
from pyramid_race_server.runtime.outbox import Outbox
from pyramid_race_server.runtime.race_feed import RaceFeed
from pyramid_race_server.runtime.room_feed import RoomFeed

_NEW_LISTS = {events.Announced, events.Finished, events.SeriesEnded}
_TURNING_POINTS = {events.Announced, events.Dealt, events.Finished, events.Reopened}


class Broadcaster:
    """A turning point of the race goes out at once. All else is noted, and sent by `flush`."""

    __slots__ = (
        "_base_url",
        "_changed_yous",
        "_chat",
        "_delivered_clock",
        "_host",
        "_outbox",
        "_race_feed",
        "_room",
        "_room_feed",
        "_seated",
        "_sent_clock",
        "_sent_watchers",
        "_sent_you",
        "_watchers_changed",
        "brief",
        "connections",
        "lists",
        "room_changed",
        "screens",
    )

    def __init__(self, room: Room, outbox: Outbox, base_url: str) -> None:
        self.connections: dict[str, Connection] = {}  # by `Identity.viewer`
        self.screens = self.brief = 0  # how many of them are such
        self.lists = Lists(room, base_url)
        self.room_changed = False
        self._watchers_changed = False
        self._room = room
        self._outbox = outbox
        self._base_url = base_url
        self._room_feed = RoomFeed(room)
        race = room.state.race
        self._race_feed = RaceFeed(room, race, self.lists, outbox) if race else None
        self._sent_you: dict[str, updates.You] = {}
        self._changed_yous: set[str] = set()
        self._sent_watchers: updates.Watchers | None = None
        self._seated = set(room.state.seats.values())
        self._host = room.state.host
        self._sent_clock = self._clock_terms()
        self._delivered_clock: updates.Clock | None = None
        self._chat = ChatLog()

    @property
    def has_news(self) -> bool:
        feed = self._race_feed
        return (feed is not None and feed.has_news) or self.room_changed or self._watchers_changed

    def add(self, connection: Connection) -> None:
        viewer = connection.identity.viewer
        self.remove(viewer)
        self.connections[viewer] = connection
        self.screens += connection.identity.screen
        self.brief += connection.identity.brief
        if self._race_feed:
            self._race_feed.add(viewer, connection)

    def remove(self, viewer: str) -> Connection | None:
        if self._race_feed:
            self._race_feed.remove(viewer)
        self._room_feed.forget(viewer)
        self._sent_you.pop(viewer, None)
        self.note_member(viewer)
        if connection := self.connections.pop(viewer, None):
            self.screens -= connection.identity.screen
            self.brief -= connection.identity.brief
        return connection

    def follow(self, connection: Connection, player: str | None) -> None:
        if self._race_feed:
            self._race_feed.follow(connection.identity.viewer, connection, player)

    def send(self, connection: Connection, message: Message) -> None:
        self._outbox.post((connection,), message)

    def broadcast(self, message: Message) -> None:
        self._outbox.post(self.connections.values(), message)

    def note_member(self, player: str) -> None:
        """Something about this person has changed."""
        self._changed_yous.add(player)
        if (member := self._room.state.members.get(player)) and member.seat:
            self.room_changed = True
        else:
            self._watchers_changed = True
        if (feed := self._race_feed) and feed.race.dealt and player in feed.race.seats:
            feed.changed_seats.add(feed.race.seats[player].seat)

    def note_move(self, moved: events.Event) -> bool:
        """Whether anyone could see it: a draw is nothing to a room of racers alone."""
        assert isinstance(moved, events.Moved) and self._race_feed
        if moved.move in (DRAW, REDEAL) and not self._race_feed.shows_cards:
            return False
        self._race_feed.changed_seats.add(moved.seat)
        return True

    def note_name(self, player: str) -> None:
        self.room_changed = self._watchers_changed = True
        self._changed_yous.add(player)
        self._chat.rename(player, self._room.name_of(player))
        feed, series = self._race_feed, self._room.state.series_of_race
        if feed and (player in feed.race.seats or (series and player in series.scores)):
            self._renew_lists()
            feed.rename()

    def say(self, player: str, text: str) -> None:
        line, is_racing = self._chat.add(self._room, player, text), self._room.state.is_racing
        hearing = (c for v, c in self.connections.items() if not (line.spectator and is_racing(v)))
        self._outbox.post(hearing, line)

    def report(self, happened: list[events.Event], now: int) -> None:
        """Follows up a command's events. The room is already in its state after them all."""
        if not happened and self._clock_terms() == self._sent_clock:
            return
        room, race = self._room, self._room.state.race
        kinds = set(map(type, happened))
        if events.Announced in kinds:
            self._race_feed = None
        if kinds & _NEW_LISTS:
            self._renew_lists()
        for event in happened:
            self._note(event)
        if race is None:
            return
        feed = self._race_feed or self._begin_race(race)
        if events.Dealt in kinds:
            self._deal(feed)
        if events.Dealt in kinds or self._clock_terms() != self._sent_clock:
            self._send_clock(race, now)
        retired = (race.racers[e.seat].player for e in happened if isinstance(e, events.Retired))
        for player in race.seats if events.Dealt in kinds else retired if race.dealt else ():
            self._send_game(race, player)
        self._release_finished(feed, happened)
        if events.Finished in kinds and race.options.spectate == "off":
            self.broadcast(views.deal(race, for_racer=False))
        if kinds & {events.Finished, events.SeriesEnded}:
            feed.send_results(now)
            if reveal := views.reveal(room, race):
                self.broadcast(reveal)
        if kinds & _TURNING_POINTS:
            self.room_changed = True
            self._changed_yous.add(room.state.host or "")
            feed.flush(now, at_once=True)
            self.flush(now)

    def flush(self, now: int) -> None:
        if self._race_feed:
            self._race_feed.flush(now)
        if self._watchers_changed:
            self._changed_yous.update(views.line_for_seats(self._room))
        if self._changed_yous:
            for player in sorted(self._changed_yous & self.connections.keys()):
                self._send_you(player)
            self._changed_yous.clear()
        if self._watchers_changed:
            watchers = views.watchers(self._room, self.screens)
            if watchers != self._sent_watchers:
                self.broadcast(watchers)
            self._sent_watchers = watchers
        if self.room_changed:
            for post in self._room_feed.news(self.connections, self.lists, now):
                self._outbox.post(*post)
        self.room_changed = self._watchers_changed = False

    def catch_up(self, connection: Connection, now: int) -> None:
        """Shows one connection what its own request did, ahead of the others' next flush."""
        self._send_you(connection.identity.viewer)
        if self._watchers_changed:
            self.send(connection, self._watchers_for_one())
        for message in self._room_for_one(connection, now) if self.room_changed else ():
            self.send(connection, message)

    def send_snapshot(self, connection: Connection, now: int) -> None:
        room, viewer = self._room, connection.identity.viewer
        self._sent_you[viewer] = you = views.you(room, viewer)
        parts: list[updates.RoomUpdate | None]
        parts = [*self._room_for_one(connection, now), self._watchers_for_one(), you]
        if feed := self._race_feed:
            race, racer = feed.race, feed.race.seats.get(viewer)
            parts.append(feed.announcement(viewer))
            if race.dealt:
                parts.append(views.deal(race, for_racer=racer is not None))
            parts.append(clock := views.clock(room, race, now))
            self._remember_delivery(clock)
            if race.dealt and racer:
                parts.append(views.own_game(race, racer, legal=connection.identity.legal))
            parts += feed.everything(viewer)
            if race.ending:
                parts += [views.reveal(room, race), room.ratings]
        parts += self._chat.visible(feed.race.id if feed and room.state.is_racing(viewer) else None)
        self.send(connection, updates.Snapshot([part for part in parts if part]))

    def announce_stall(self) -> None:
        """The one message that does not wait for the store, so it repeats only what is known."""
        race, clock = self._room.state.live_race, self._delivered_clock
        if race and clock and clock.race == race.id:
            stopped = replace(clock, time_ms=self._room.clock.time_ms, wait_ms=None)
            outgoing = OutgoingMessage(stopped)
            for connection in self.connections.values():
                connection.send(outgoing)

    def _note(self, event: events.Event) -> None:
        state = self._room.state
        match event:
            case events.Moved() | events.Retired():
                if self._race_feed:
                    self._race_feed.changed_seats.add(event.seat)
            case events.Joined():
                self._watchers_changed = True
            case events.Aliased():
                self.note_name(event.player)
            case events.Seated() | events.Left():
                self._note_seat(event.player)
            case events.HostChanged() | events.HandedOver():
                self.room_changed = self._watchers_changed = True
                self._changed_yous.update((self._host or "", event.player or ""))
                self._host = state.host
            case events.Paused():
                pass
            case _:
                self.room_changed = True
                self._changed_yous.add(state.host or "")

    def _note_seat(self, player: str) -> None:
        """A crowd of spectators comes and goes without a new `room` for everyone each time."""
        state, member = self._room.state, self._room.state.members.get(player)
        gone = [player] if member is None else []
        if self.screens and player in state.kicked:
            gone += (v for v, each in self.connections.items() if each.identity.player == player)
        for connection in filter(None, map(self.remove, gone)):
            self.send(connection, updates.Removed(code=state.code, reason="kicked"))
        seated = member is not None and member.seat is not None
        self.room_changed |= seated or player in self._seated or player == self._host
        (self._seated.add if seated else self._seated.discard)(player)
        self._watchers_changed = True
        self._changed_yous.add(player)

    def _renew_lists(self) -> None:
        self.lists = Lists(self._room, self._base_url)
        if self._race_feed:
            self._race_feed.lists = self.lists

    def _room_for_one(self, connection: Connection, now: int) -> list[updates.RoomUpdate]:
        posts = self._room_feed.news({connection.identity.viewer: connection}, self.lists, now)
        return [message for _, message in posts]

    def _watchers_for_one(self) -> updates.Watchers:
        """Where that puts one connection ahead of the others, the next flush skips nothing."""
        watchers = views.watchers(self._room, self.screens)
        if watchers != self._sent_watchers:
            self._sent_watchers = None
        return watchers

    def _clock_terms(self) -> tuple[int | None, int, int] | None:
        race, clock = self._room.state.live_race, self._room.clock
        return (clock.runs_at, clock.time_ms, race.ends_ms) if race else None

    def _send_clock(self, race: Race, now: int) -> None:
        self._sent_clock = self._clock_terms()
        self.broadcast(clock := views.clock(self._room, race, now))
        self._remember_delivery(clock)

    def _remember_delivery(self, clock: updates.Clock) -> None:
        self._outbox.then(lambda: setattr(self, "_delivered_clock", clock))

    def _send_you(self, player: str) -> None:
        you = views.you(self._room, player)
        if you != self._sent_you.get(player):
            self._sent_you[player] = you
            self.send(self.connections[player], you)

    def _send_game(self, race: Race, player: str) -> None:
        if connection := self.connections.get(player):
            self.send(
                connection,
                views.own_game(race, race.seats[player], legal=connection.identity.legal),
            )

    def _begin_race(self, race: Race) -> RaceFeed:
        self._race_feed = feed = RaceFeed(self._room, race, self.lists, self._outbox)
        for viewer, connection in self.connections.items():
            feed.add(viewer, connection)
        feed.announce()
        return feed

    def _deal(self, feed: RaceFeed) -> None:
        race = feed.race
        racers = [each for player, each in self.connections.items() if player in race.seats]
        others = [each for player, each in self.connections.items() if player not in race.seats]
        self._outbox.post(racers, views.deal(race, for_racer=True))
        self._outbox.post(others, views.deal(race, for_racer=False))
        feed.changed_seats.update(race.racers)

    def _release_finished(self, feed: RaceFeed, happened: list[events.Event]) -> None:
        """A racer whose game is over now sees and hears what a spectator does."""
        race = feed.race
        seats = {each.seat for each in happened if isinstance(each, events.Moved | events.Retired)}
        done = [race.racers[seat].player for seat in sorted(seats) if seat not in race.racing]
        feed.release(done)
        listening = [self.connections[player] for player in done if player in self.connections]
        for line in self._chat.hidden_in(race.id) if listening else ():
            self._outbox.post(listening, line)
