"""Who listens to a room, what they have been told, and what they are told next."""

from msgspec.structs import replace

from pyramid_race.cards import DRAW, REDEAL
from pyramid_race.protocol import updates
from pyramid_race.protocol.message import Message
from pyramid_race_server.live.chat_log import ChatLog
from pyramid_race_server.live.listener import Listener, Parcel
from pyramid_race_server.live.outbox import Outbox
from pyramid_race_server.live.side import Side
from pyramid_race_server.rooms import events, views
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Race


class Audience:
    """A turning point of the race goes out at once. All else is noted, and sent by `flush`."""

    __slots__ = (
        "_base_url",
        "_changed_yous",
        "_chat",
        "_delivered_clock",
        "_outbox",
        "_racers",
        "_room",
        "_spectators",
        "_told_clock",
        "_told_roles",
        "_told_you",
        "changed_seats",
        "listeners",
        "room_changed",
        "watchers_changed",
    )

    def __init__(self, room: Room, outbox: Outbox, base_url: str) -> None:
        self.listeners: dict[str, Listener] = {}
        self.room_changed = False
        self.watchers_changed = False
        self.changed_seats: set[int] = set()
        self._room = room
        self._outbox = outbox
        self._base_url = base_url
        self._racers = Side(racing=True)
        self._spectators = Side(racing=False)
        self._told_you: dict[str, updates.You] = {}
        self._changed_yous: set[str] = set()
        self._told_roles = self._roles()
        self._told_clock = self._clock_terms()
        self._delivered_clock: updates.Clock | None = None
        self._chat = ChatLog()

    @property
    def has_news(self) -> bool:
        return bool(self.changed_seats) or self.room_changed or self.watchers_changed

    def add(self, listener: Listener) -> None:
        player = listener.caller.player
        self.remove(player)
        self.listeners[player] = self._side_of(player).listeners[player] = listener

    def remove(self, player: str) -> Listener | None:
        self._racers.listeners.pop(player, None)
        self._spectators.listeners.pop(player, None)
        self._told_you.pop(player, None)
        self.note_member(player)
        return self.listeners.pop(player, None)

    def tell(self, listener: Listener, message: Message) -> None:
        self._outbox.post((listener,), Parcel(message))

    def tell_all(self, message: Message) -> None:
        self._outbox.post(self.listeners.values(), Parcel(message))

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

    def note_move(self, moved: events.Moved) -> bool:
        """Whether anyone could see it: a draw is nothing to a room of racers alone."""
        if moved.move in (DRAW, REDEAL) and not self._spectators.listeners:
            return False
        self.changed_seats.add(moved.seat)
        return True

    def note_name(self, player: str) -> None:
        self.room_changed = self.watchers_changed = True
        self._chat.rename(player, self._room.name_of(player))
        if (race := self._room.state.race) and player in race.seats:
            self.tell_all(views.race(self._room, race))
            if race.ending:
                self.tell_all(views.results(self._room, race, self._base_url))

    def say(self, player: str, text: str) -> None:
        line = self._chat.add(self._room, player, text)
        hearers = self._spectators.listeners if line.spectator else self.listeners
        self._outbox.post(hearers.values(), Parcel(line))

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
        if events.Dealt in kinds or self._clock_terms() != self._told_clock:
            self._tell_clock(race, now)
        for event in happened:
            if isinstance(event, events.Retired) and race.dealt:
                self._tell_game(race, race.racers[event.seat].player)
        if events.Dealt in kinds:
            for player in race.seats:
                self._tell_game(race, player)
        if kinds & {events.Moved, events.Retired}:
            self._release_finished(race)
        if events.Finished in kinds:
            if race.options.spectate == "off":
                self.tell_all(views.deal(race, for_racer=False))
            self.changed_seats.update(race.racers)
            self._flush_progress(race)
            self.tell_all(views.results(room, race, self._base_url))
            if reveal := views.reveal(room, race):
                self.tell_all(reveal)
        if kinds & {events.Announced, events.Dealt, events.Finished, events.Reopened}:
            self.room_changed = True
            self._changed_yous.add(room.state.host or "")
            self.flush(now)

    def flush(self, now: int) -> None:
        room = self._room
        if self.changed_seats and room.state.race:
            self._flush_progress(room.state.race)
        if self._changed_yous:
            for player in sorted(self._changed_yous & self.listeners.keys()):
                self._tell_you(player)
            self._changed_yous.clear()
        if self.watchers_changed:
            self.tell_all(views.watchers(room))
        if self.room_changed:
            self._told_roles = self._roles()
            self.tell_all(views.room(room, self._base_url, now))
        self.room_changed = self.watchers_changed = False

    def catch_up(self, listener: Listener, now: int) -> None:
        """Shows one listener what its own request did, ahead of the others' next flush."""
        self._tell_you(listener.caller.player)
        if self.watchers_changed:
            self.tell(listener, views.watchers(self._room))
        if self.room_changed:
            self.tell(listener, views.room(self._room, self._base_url, now))

    def send_snapshot(self, listener: Listener, now: int) -> None:
        room, player = self._room, listener.caller.player
        self._told_you[player] = you = views.you(room, player)
        parts: list[updates.RoomUpdate | None]
        parts = [views.room(room, self._base_url, now), views.watchers(room), you]
        race, side = room.state.race, self._side_of(player)
        if race:
            racer = race.seats.get(player)
            parts.append(views.race(room, race))
            if race.dealt:
                parts.append(views.deal(race, for_racer=racer is not None))
            parts.append(clock := views.clock(room, race, now))
            self._remember_delivery(clock)
            if race.dealt:
                if racer:
                    parts.append(views.own_game(race, racer, legal=listener.caller.legal))
                parts.append(side.everything(room, race))
            if race.ending:
                parts += [views.results(room, race, self._base_url), views.reveal(room, race)]
                parts.append(room.ratings)
        parts += self._chat.visible(race.id if race and side is self._racers else None)
        self.tell(listener, updates.Snapshot([part for part in parts if part]))

    def announce_stall(self) -> None:
        """The one message that does not wait for the store, so it repeats only what is known."""
        race, clock = self._room.state.live_race, self._delivered_clock
        if race and clock and clock.race == race.id:
            parcel = Parcel(replace(clock, time_ms=self._room.clock.time_ms, wait_ms=None))
            for listener in self.listeners.values():
                listener.send(parcel)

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
                if event.player not in members and (listener := self.remove(event.player)):
                    self.tell(listener, updates.Removed(code=code, reason="kicked"))
                # A crowd comes and goes without a new `room` for everyone each time.
                self.room_changed |= self._roles() != self._told_roles
                self.watchers_changed = True
                self._changed_yous.add(event.player)
            case events.HostChanged():
                self.room_changed = self.watchers_changed = True
                self._changed_yous.update(p for p, you in self._told_you.items() if you.verdict)
                self._changed_yous.add(event.player or "")
            case events.Paused():
                pass
            case _:
                self.room_changed = True
                self._changed_yous.add(self._room.state.host or "")

    def _side_of(self, player: str) -> Side:
        return self._racers if self._room.state.is_racing(player) else self._spectators

    def _roles(self) -> tuple[str | None, dict[int, str]]:
        return self._room.state.host, dict(self._room.state.seats)

    def _clock_terms(self) -> tuple[int | None, int] | None:
        race = self._room.state.live_race
        return (self._room.clock.runs_at, race.ends_ms) if race else None

    def _tell_clock(self, race: Race, now: int) -> None:
        self._told_clock = self._clock_terms()
        self.tell_all(clock := views.clock(self._room, race, now))
        self._remember_delivery(clock)

    def _remember_delivery(self, clock: updates.Clock) -> None:
        self._outbox.then(lambda: setattr(self, "_delivered_clock", clock))

    def _tell_you(self, player: str) -> None:
        you = views.you(self._room, player)
        if you != self._told_you.get(player):
            self._told_you[player] = you
            self.tell(self.listeners[player], you)

    def _tell_game(self, race: Race, player: str) -> None:
        if listener := self.listeners.get(player):
            self.tell(
                listener, views.own_game(race, race.seats[player], legal=listener.caller.legal)
            )

    def _begin_race(self, race: Race) -> None:
        self._racers, self._spectators = Side(racing=True), Side(racing=False)
        self.changed_seats.clear()
        for player, listener in self.listeners.items():
            self._side_of(player).listeners[player] = listener
        self.tell_all(views.race(self._room, race))

    def _deal(self, race: Race) -> None:
        racers = [each for player, each in self.listeners.items() if player in race.seats]
        others = [each for player, each in self.listeners.items() if player not in race.seats]
        self._outbox.post(racers, Parcel(views.deal(race, for_racer=True)))
        self._outbox.post(others, Parcel(views.deal(race, for_racer=False)))
        self.changed_seats.update(race.racers)

    def _release_finished(self, race: Race) -> None:
        """A racer whose game is over now sees and hears what a spectator does."""
        done = [p for p in self._racers.listeners if race.seats[p].status != "racing"]
        if not done:
            return
        moving = {player: self._racers.listeners.pop(player) for player in done}
        self._spectators.listeners |= moving
        if race.ending:
            self._spectators.forget()
        elif race.dealt:
            self._outbox.post(
                moving.values(), Parcel(self._spectators.everything(self._room, race))
            )
        for line in self._chat.hidden_in(race.id):
            self._outbox.post(moving.values(), Parcel(line))

    def _flush_progress(self, race: Race) -> None:
        for side in (self._racers, self._spectators):
            if news := side.news(self._room, race, self.changed_seats):
                self._outbox.post(side.listeners.values(), Parcel(news))
        self.changed_seats.clear()
