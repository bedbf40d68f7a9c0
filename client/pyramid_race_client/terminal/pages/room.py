"""What the pages of a room share: its title and clock, chat, people and leaving."""

from functools import partial

from pyramid_race.protocol import requests
from pyramid_race.protocol.updates import Chat, Member
from pyramid_race.rules import Rules
from pyramid_race_client.sdk.view import View
from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Label
from pyramid_race_client.terminal.drawing.names import name_labels
from pyramid_race_client.terminal.drawing.standings import RacerEntry, goal_of
from pyramid_race_client.terminal.drawing.table import FACE_DOWN, Position
from pyramid_race_client.terminal.menu import confirm
from pyramid_race_client.terminal.page import Key
from pyramid_race_client.terminal.pages.chat import ChatPage, ask_to_chat, heard
from pyramid_race_client.terminal.pages.invite import InvitePage
from pyramid_race_client.terminal.pages.online import OnlinePage
from pyramid_race_client.terminal.pages.outcome import unrated_text
from pyramid_race_client.terminal.pages.people import PeoplePage
from pyramid_race_client.terminal.phrases import clock_text, preset_text, shown_status

HURRY_MS = 30_000


class RoomPage(OnlinePage):
    @property
    def view(self) -> View:
        return self.client.view

    @property
    def is_host(self) -> bool:
        return self.view.room.host == self.you

    @property
    def own_seat(self) -> Member | None:
        return next((seat for seat in self.view.room.seats if seat.player == self.you), None)

    @property
    def own_team(self) -> int | None:
        return seat.team if (seat := self.own_seat) else None

    @property
    def chat(self) -> list[Chat]:
        return heard(self.client)

    def rules(self) -> Rules:
        return (self.view.race or self.view.room).options.rules

    def title(self) -> str:
        words, view, race = self.words, self.view, self.view.race
        parts = [view.room.title or preset_text(words, self.rules())]
        if race and race.daily:
            parts = [words("daily.title"), race.daily]
        elif race and race.options.hints and race.options.players == 1:
            parts = [words("home.practice")]
        if race and race.options.rounds > 1:
            parts.append(words("series.round", round=race.round, rounds=race.options.rounds))
        if race and (race.rated or race.unrated):
            parts.append(words("race.rated" if race.rated else "race.unrated"))
        if race and race.deals and not race.daily:
            parts.append(words(f"option.deals.{race.deals}"))
        if view.watchers.count:
            parts.append(words("watching", count=view.watchers.count))
        return " · ".join(parts)

    def clock(self) -> Label:
        """The time that is left."""
        view = self.view
        if view.clock is None:
            return Label("")
        left_ms = view.clock.ends_ms - view.race_time_ms()
        text = clock_text(left_ms)
        if view.clock.closing:
            text = self.words("race.closing", time=text)
        hurry = view.clock.closing or left_ms <= HURRY_MS
        return Label(text, f"bold {palette.BAD}" if hurry else palette.STRONG)

    def pause_hint(self) -> Label | None:
        view = self.view
        if view.clock and view.clock.wait_ms is None:
            return Label(self.words("connection.paused"), palette.ACCENT)
        if view.countdown_ms() and view.race and view.race.chosen_deal:
            return Label(self.words(f"chosen_deal.{view.race.chosen_deal}"), palette.FELT_TEXT)
        if view.countdown_ms() and view.race and view.race.unrated:
            return Label(unrated_text(self.words, view.race), palette.FELT_TEXT)
        return None

    def seat_hint(self) -> Label | None:
        """For someone who waits for a seat, or for a host who can add some."""
        words, view, place = self.words, self.view, self.view.you.place_in_line
        if self.host_keys():
            return Label(words("seat.wanted", count=self._without_seat()), palette.ACCENT)
        if not view.you.waiting:
            return None
        if place and place <= view.room.options.players - view.headcount.seated:
            return Label(words("seat.next_race"), palette.GOLD)
        key = "seat.waiting" if place is None else "seat.next" if place == 1 else "seat.in_line"
        return Label(words(key, place=place), palette.GOLD)

    def host_keys(self) -> list[Key]:
        if not (self.is_host and self._without_seat() > 0):
            return []
        add = partial(self.client.request, requests.AddSeats())
        return [Key("+ =", self.words("key.add_seats"), add)]

    def _without_seat(self) -> int:
        """How many of those who wait will not get into the next race."""
        view = self.view
        return view.headcount.seated + view.watchers.waiting - view.room.options.players

    def seconds_to_go(self) -> int:
        return -(-(self.view.countdown_ms() or 0) // 1000)

    def entries(self) -> list[RacerEntry]:
        """The leader first."""
        view, goal = self.view, goal_of(self.rules())
        racers, places = view.race.racers if view.race else [], view.live_places()
        entries = []
        for racer, name in zip(racers, name_labels(self.words, racers, self.you), strict=True):
            if racer.out:
                name = name._replace(badge=f"{name.badge} {self.words('knockout.out')}".strip())
            if (line := view.progress.get(racer.seat)) is None:
                entries.append(RacerEntry(racer.seat, 1, name, "racing", 0, goal, Position))
                continue
            offline = line.status == "racing" and not line.connected
            status = "disconnected" if offline else shown_status(line.status)
            position = partial(Position, view.pyramid or FACE_DOWN, line.gone, line.board)
            entries.append(
                RacerEntry(
                    racer.seat, places[racer.seat], name, status, line.cleared, goal, position
                )
            )
        return sorted(entries, key=lambda entry: (entry.place, entry.seat))

    def room_keys(self) -> list[Key]:
        words, app, room = self.words, self.app, self.view.room
        keys = []
        if room.chat and room.kind != "daily":
            keys.append(Key("c", words("key.chat"), lambda: ask_to_chat(app)))
        if self.is_host and room.phase in ("countdown", "racing"):
            keys.append(Key("f", words("key.stop"), self.ask_to_stop))
        keys.append(Key("x", words("key.leave"), self._ask_to_leave))
        if room.kind != "daily":
            keys.append(Key("p", words("people.title"), lambda: app.open(self.people_page())))
            keys.append(Key("/", words("people.find") * room.excerpt, self._find_name))
            keys.append(Key("i", words("invite.title"), lambda: app.open(InvitePage(app))))
        if self.chat:
            keys.append(Key("h", words("chat.history"), lambda: app.open(ChatPage(app))))
        return keys

    def people_page(self) -> PeoplePage:
        return PeoplePage(self.app)

    def _find_name(self) -> None:
        self.app.open(page := self.people_page())
        page.ask_to_find()

    def seat_keys(self) -> list[Key]:
        """For someone without a seat."""
        if self.app.spectator or self.view.room.kind != "lobby":
            return []
        if self.view.you.waiting:
            return [Key("o", self.words("key.only_watch"), self.stand)]
        return [Key("o", self.words("key.sit"), lambda: self.client.request(requests.Sit()))]

    def stand(self) -> object:
        stand = partial(self.client.request, requests.Stand())
        if self.view.you.seat is None or not self.view.watchers.waiting:
            return stand()
        confirm(self.app, self.words("leave.stand"), stand)
        return None

    def ask_to_stop(self, question: str = "stop.race") -> None:
        if race := self.view.race:
            stop = requests.Stop(race=race.id)
            confirm(self.app, self.words(question), lambda: self.client.request(stop))

    def _ask_to_leave(self) -> object:
        return (
            self.app.ask_to_quit() if self.app.spectator else self.app.leave_for(self.client.leave)
        )
