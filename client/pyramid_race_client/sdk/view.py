"""A room as one person sees it, kept up to date from the server's messages."""

from collections import deque
from collections.abc import Callable

from pyramid_race.cards import Card
from pyramid_race.deals import commitment, shuffle
from pyramid_race.protocol import updates
from pyramid_race.protocol.message import Message

CHAT_LINES = 200


class View:
    """The latest update of each kind. The last race's stay until the next is announced."""

    room: updates.Room

    def __init__(self, now_ms: Callable[[], int]) -> None:
        self._now_ms = now_ms
        self.watchers = updates.Watchers(count=0, members=[])
        self.you = updates.You(seat=None, waiting=False, verdict=None)
        self.chat: deque[updates.Chat] = deque(maxlen=CHAT_LINES)
        self._room_at_ms = 0
        self._begin(None)

    def _begin(self, race: updates.Race | None) -> None:
        self.race = race
        self.clock: updates.Clock | None = None
        self.pyramid: list[Card] | None = None
        self.progress: dict[int, updates.RacerProgress] = {}
        self.results: updates.Results | None = None
        self.reveal: updates.Reveal | None = None
        self.ratings: updates.Ratings | None = None
        self._clock_at_ms = 0

    def apply(self, message: Message) -> None:
        match message:
            case updates.Progress():
                self.progress.update((racer.seat, racer) for racer in message.racers)
            case updates.Room():
                self.room, self._room_at_ms = message, self._now_ms()
            case updates.Watchers():
                self.watchers = message
            case updates.You():
                self.you = message
            case updates.Race() if self.race and self.race.id == message.id:
                self.race = message
            case updates.Race():
                self._begin(message)
            case updates.Clock():
                self.clock, self._clock_at_ms = message, self._now_ms()
            case updates.Deal():
                self.pyramid = message.pyramid
            case updates.Results():
                self.results = message
            case updates.Reveal():
                self.reveal = message
            case updates.Ratings():
                self.ratings = message
            case updates.Chat():
                self.chat.append(message)

    def race_time_ms(self) -> int:
        if self.results:
            return self.results.duration_ms
        if self.clock is None:
            return 0
        if self.clock.wait_ms is None:
            return self.clock.time_ms
        running_ms = max(0, self._now_ms() - self._clock_at_ms - self.clock.wait_ms)
        return min(self.clock.time_ms + running_ms, self.clock.ends_ms)

    def countdown_ms(self) -> int | None:
        """Until the clock runs: 0 while it does, None while it stands still or there is no race."""
        if self.clock is None or self.clock.wait_ms is None or self.results:
            return None
        return max(0, self._clock_at_ms + self.clock.wait_ms - self._now_ms())

    def next_round_ms(self) -> int | None:
        """Until a series goes on, or None."""
        if self.room.next_round_ms is None:
            return None
        return max(0, self._room_at_ms + self.room.next_round_ms - self._now_ms())

    def live_standings(self) -> list[tuple[updates.Racer, updates.RacerProgress]]:
        """The leader first."""
        racers = self.race.racers if self.race else []
        lines = [
            (racer, self.progress[racer.seat]) for racer in racers if racer.seat in self.progress
        ]
        return sorted(lines, key=lambda line: (-line[1].score, line[0].seat))

    def commitment_holds(self, seen: list[Card]) -> bool | None:
        """Whether the reveal fits the commitment, its seed and the cards seen. None before it."""
        if self.race is None or self.reveal is None:
            return None
        deck, seed = self.reveal.deck, self.reveal.seed
        return (
            commitment(self.reveal.salt, deck) == self.race.commitment
            and all(list(deck[: len(cards)]) == cards for cards in (seen, self.pyramid or []))
            and (seed is None or shuffle(seed) == deck)
        )
