"""A room's connections, what they have been sent, and what they are sent next."""

from msgspec.structs import replace

from pyramid_race.cards import DRAW, REDEAL
from pyramid_race.protocol import updates
from pyramid_race.protocol.message import Message
from pyramid_race_server.rooms import events, views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race
from pyramid_race_server.runtime.chat_log import ChatLog
from pyramid_race_server.runtime.connection import Connection, OutgoingMessage
from pyramid_race_server.runtime.outbox import Outbox
from pyramid_race_server.runtime.viewer_group import ViewerGroup


class Broadcaster:
    """A turning point of the race goes out at once. All else is noted, and sent by `flush`."""

    def __init__(self, room: Room, outbox: Outbox, base_url: str) -> None:
        self.connections: dict[str, Connection] = {}
        self.room_changed = False
        self.watchers_changed = False
        self.changed_seats: set[int] = set()
        self._room = room
        self._outbox = outbox
        self._base_url = base_url
        self._racers = ViewerGroup(racing=True)
        self._spectators = ViewerGroup(racing=False)
        self._sent_you: dict[str, updates.You] = {}
        self._changed_yous: set[str] = set()
        self._sent_roles = self._roles()
        self._sent_clock = self._clock_terms()
        self._delivered_clock: updates.Clock | None = None
        self._chat = ChatLog()

    @property
    def has_news(self) -> bool:
        return bool(self.changed_seats) or self.room_changed or self.watchers_changed

    def add(self, connection: Connection) -> None:
        player = connection.identity.player
        self.remove(player)
        self.connections[player] = self._group_of(player).connections[player] = connection

    def remove(self, player: str) -> Connection | None:
        self._racers.connections.pop(player, None)
        self._spectators.connections.pop(player, None)
        self._sent_you.pop(player, None)
        self.note_member(player)
        return self.connections.pop(player, None)

    def send(self, connection: Connection, message: Message) -> None:
        self._outbox.post((connection,), message)

    def broadcast(self, message: Message) -> None:
        self._outbox.post(self.connections.values(), message)

    def note_member(self, player: str) -> None:
        """Something about this person has changed."""
        state = self._room.state
        self._changed_yous.add(player)
        if (member := state.members.get(player)) and member.seat:
            self.room_changed = True
        else:
            self.watchers_changed = True
        if state.race and state.race.dealt and player in state.race.seats:
            self.changed_seats.add(state.race.seats[player].seat)

    def note_move(self, moved: events.Event) -> bool:
        """Whether anyone could see it: a draw is nothing to a room of racers alone."""
        assert isinstance(moved, events.Moved)
        if moved.move in (DRAW, REDEAL) and not self._spectators.connections:
            return False
        self.changed_seats.add(moved.seat)
        return True

    def note_name(self, player: str) -> None:
        self.room_changed = self.watchers_changed = True
        self._chat.rename(player, self._room.name_of(player))
        if (race := self._room.state.race) and player in race.seats:
            self.broadcast(views.race(self._room, race))
            if race.ending:
                self.broadcast(views.results(self._room, race, self._base_url))

    def say(self, player: str, text: str) -> None:
        line = self._chat.add(self._room, player, text)
        recipients = self._spectators.connections if line.spectator else self.connections
        self._outbox.post(recipients.values(), line)

    def report(self, happened: list[events.Event], now: int) -> None:
        """Follows up a command's events. The room is already in its state after them all."""
        room, race = self._room, self._room.state.race
        kinds = set(map(type, happened))
        for event in happened:
            self._note(event)
        if race is None:
            return
        if events.Announced in kinds:
            self._begin_race(race)
        if events.Dealt in kinds:
            self._deal(race)
        if events.Dealt in kinds or self._clock_terms() != self._sent_clock:
            self._send_clock(race, now)
        for event in happened:
            if isinstance(event, events.Retired) and race.dealt:
                self._send_game(race, race.racers[event.seat].player)
        if events.Dealt in kinds:
            for player in race.seats:
                self._send_game(race, player)
        if kinds & {events.Moved, events.Retired}:
            self._release_finished(race)
        if events.Finished in kinds:
            if race.options.spectate == "off":
                self.broadcast(views.deal(race, for_racer=False))
            self.changed_seats.update(race.racers)
            self._flush_progress(race)
            self.broadcast(views.results(room, race, self._base_url))
            if reveal := views.reveal(room, race):
                self.broadcast(reveal)
        if kinds & {events.Announced, events.Dealt, events.Finished, events.Reopened}:
            self.room_changed = True
            self._changed_yous.add(room.state.host or "")
            self.flush(now)

    def flush(self, now: int) -> None:
        room = self._room
        if self.changed_seats and room.state.race:
            self._flush_progress(room.state.race)
        if self._changed_yous:
            for player in sorted(self._changed_yous & self.connections.keys()):
                self._send_you(player)
            self._changed_yous.clear()
        if self.watchers_changed:
            self.broadcast(views.watchers(room))
        if self.room_changed:
            self._sent_roles = self._roles()
            self.broadcast(views.room(room, self._base_url, now))
        self.room_changed = self.watchers_changed = False

    def catch_up(self, connection: Connection, now: int) -> None:
        """Shows one connection what its own request did, ahead of the others' next flush."""
        self._send_you(connection.identity.player)
        if self.watchers_changed:
            self.send(connection, views.watchers(self._room))
        if self.room_changed:
            self.send(connection, views.room(self._room, self._base_url, now))

    def send_snapshot(self, connection: Connection, now: int) -> None:
        room, player = self._room, connection.identity.player
        self._sent_you[player] = you = views.you(room, player)
        parts: list[updates.RoomUpdate | None]
        parts = [views.room(room, self._base_url, now), views.watchers(room), you]
        race, group = room.state.race, self._group_of(player)
        if race:
            racer = race.seats.get(player)
            parts.append(views.race(room, race))
            if race.dealt:
                parts.append(views.deal(race, for_racer=racer is not None))
            parts.append(clock := views.clock(room, race, now))
            self._remember_delivery(clock)
            if race.dealt:
                if racer:
                    parts.append(views.own_game(race, racer, legal=connection.identity.legal))
                parts.append(group.everything(room, race))
            if race.ending:
                parts += [views.results(room, race, self._base_url), views.reveal(room, race)]
                parts.append(room.ratings)
        parts += self._chat.visible(race.id if race and group is self._racers else None)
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
        match event:
            case events.Moved() | events.Retired():
                self.changed_seats.add(event.seat)
            case events.Joined():
                self.watchers_changed = True
            case events.Aliased():
                self.note_name(event.player)
            case events.Seated() | events.Left():
                code, members = self._room.state.code, self._room.state.members
                if event.player not in members and (connection := self.remove(event.player)):
                    self.send(connection, updates.Removed(code=code, reason="kicked"))
                # A crowd comes and goes without a new `room` for everyone each time.
                self.room_changed |= self._roles() != self._sent_roles
                self.watchers_changed = True
                self._changed_yous.add(event.player)
            case events.HostChanged():
                self.room_changed = self.watchers_changed = True
                self._changed_yous.update(p for p, you in self._sent_you.items() if you.verdict)
                self._changed_yous.add(event.player or "")
            case events.Paused():
                pass
            case _:
                self.room_changed = True
                self._changed_yous.add(self._room.state.host or "")

    def _group_of(self, player: str) -> ViewerGroup:
        return self._racers if self._room.state.is_racing(player) else self._spectators

    def _roles(self) -> tuple[str | None, dict[int, str]]:
        return self._room.state.host, dict(self._room.state.seats)

    def _clock_terms(self) -> tuple[int | None, int] | None:
        race = self._room.state.live_race
        return (self._room.clock.runs_at, race.ends_ms) if race else None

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

    def _begin_race(self, race: Race) -> None:
        self._racers, self._spectators = ViewerGroup(racing=True), ViewerGroup(racing=False)
        self.changed_seats.clear()
        for player, connection in self.connections.items():
            self._group_of(player).connections[player] = connection
        self.broadcast(views.race(self._room, race))

    def _deal(self, race: Race) -> None:
        racers = [each for player, each in self.connections.items() if player in race.seats]
        others = [each for player, each in self.connections.items() if player not in race.seats]
        self._outbox.post(racers, views.deal(race, for_racer=True))
        self._outbox.post(others, views.deal(race, for_racer=False))
        self.changed_seats.update(race.racers)

    def _release_finished(self, race: Race) -> None:
        """A racer whose game is over now sees and hears what a spectator does."""
        done = [p for p in self._racers.connections if race.seats[p].status != "racing"]
        if not done:
            return
        moving = {player: self._racers.connections.pop(player) for player in done}
        self._spectators.connections |= moving
        if race.ending:
            self._spectators.forget()
        elif race.dealt:
            self._outbox.post(moving.values(), self._spectators.everything(self._room, race))
        for line in self._chat.hidden_in(race.id):
            self._outbox.post(moving.values(), line)

    def _flush_progress(self, race: Race) -> None:
        for group in (self._racers, self._spectators):
            if news := group.news(self._room, race, self.changed_seats):
                self._outbox.post(group.connections.values(), news)
        self.changed_seats.clear()
