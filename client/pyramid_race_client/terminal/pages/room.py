"""What the pages of a room share: its title and clock, chat, people and leaving."""

from pyramid_race.protocol import requests
from pyramid_race.protocol.updates import Chat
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
from pyramid_race_client.terminal.pages.people import PeoplePage
from pyramid_race_client.terminal.phrases import clock_text, preset_text

HURRY_MS = 30_000


class RoomPage(OnlinePage):
    @property
    def view(self) -> View:
        return self.client.view

    @property
    def is_host(self) -> bool:
        return self.view.room.host == self.you

    @property
    def chat(self) -> list[Chat]:
        return heard(self.client)

    def rules(self) -> Rules:
        return (self.view.race or self.view.room).options.rules

    def title(self) -> str:
        words, view, race = self.words, self.view, self.view.race
        parts = [words("daily.title") if race and race.daily else preset_text(words, self.rules())]
        if race and race.options.rounds > 1:
            parts.append(words("series.round", round=race.round, rounds=race.options.rounds))
        if race and race.rated:
            parts.append(words("race.rated"))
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
        return None

    def seconds_to_go(self) -> int:
        return -(-(self.view.countdown_ms() or 0) // 1000)

    def entries(self) -> list[RacerEntry]:
        """The leader first."""
        view = self.view
        racers = view.race.racers if view.race else []
        goal = goal_of(self.rules())
        scores = sorted((line.score for line in view.progress.values()), reverse=True) or [0]
        names = name_labels(self.words, racers, self.you, view.room.seats)
        entries = []
        for racer, name in zip(racers, names, strict=True):
            if (line := view.progress.get(racer.seat)) is None:
                entries.append(
                    RacerEntry(racer.seat, len(scores), name, "racing", 0, goal, Position())
                )
                continue
            status = (
                "disconnected" if line.status == "racing" and not line.connected else line.status
            )
            position = Position(view.pyramid or FACE_DOWN, line.gone, line.board)
            place = scores.index(line.score) + 1
            entries.append(
                RacerEntry(racer.seat, place, name, status, line.cleared, goal, position)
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
            keys.append(Key("p", words("people.title"), lambda: app.open(PeoplePage(app))))
            keys.append(Key("i", words("invite.title"), lambda: app.open(InvitePage(app))))
        if self.chat:
            keys.append(Key("h", words("chat.history"), lambda: app.open(ChatPage(app))))
        return keys

    def seat_keys(self) -> list[Key]:
        """For someone without a seat."""
        if self.app.spectator or self.view.room.kind != "lobby":
            return []
        if self.view.you.waiting:
            return [Key("o", self.words("key.only_watch"), self.stand)]
        return [Key("o", self.words("key.sit"), lambda: self.client.request(requests.Sit()))]

    def stand(self) -> object:
        return self.client.request(requests.Stand())

    def ask_to_stop(self, question: str = "stop.race") -> None:
        if race := self.view.race:
            stop = requests.Stop(race=race.id)
            confirm(self.app, self.words(question), lambda: self.client.request(stop))

    def _ask_to_leave(self) -> object:
        if self.app.spectator:
            return self.app.ask_to_quit()
        if not self.client.racing:
            return self.client.leave()
        confirm(self.app, self.words("leave.racing"), self.client.leave)
        return None
