"""A room as one person sees it, kept up to date from the server's messages."""

from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from pyramid_race.cards import Card
from pyramid_race.deals import commitment, shuffle
from pyramid_race.protocol import updates
from pyramid_race.protocol.message import Message
from pyramid_race.scoring import CARD_SCORE, places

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
        self._headcount: updates.Headcount | None = None
        self._begin(None)

    def _begin(self, race: updates.Race | None) -> None:
        self.race = race
        self.clock: updates.Clock | None = None
        self.pyramid: list[Card] | None = None
        self.progress: dict[int, updates.RacerProgress] = {}
        self.results: updates.Results | None = None
        self.reveal: updates.Reveal | None = None
        self.ratings: updates.Ratings | None = None
        self.team_scores: tuple[int, ...] = ()
        self._still_racing: int | None = None
        self._clock_at_ms = 0
        # All that the server has claimed of this deck, so that it cannot take a claim back.
        self._commitments = {race.commitment} if race else set()
        self._dealt: set[tuple[Card, ...]] = set()

    def apply(self, message: Message) -> None:
        match message:
            case updates.Progress():
                self._apply_progress(message)
            case updates.Room():
                self.room, self._room_at_ms = message, self._now_ms()
            case updates.Headcount():
                self._headcount = message
            case updates.Watchers():
                self.watchers = message
            case updates.You():
                self.you = message
            case updates.Race() if self.race and self.race.id == message.id:
                self.race = message
                self._commitments.add(message.commitment)
                self._drop_unlisted()
            case updates.Race():
                self._begin(message)
            case updates.Clock():
                self.clock, self._clock_at_ms = message, self._now_ms()
            case updates.Deal():
                self.pyramid = message.pyramid
                self._saw(message.pyramid or [])
            case updates.Results():
                self.results = message
            case updates.Reveal():
                self.reveal = message
            case updates.Ratings():
                self.ratings = message
            case updates.Chat():
                self.chat.append(message)

    def _apply_progress(self, progress: updates.Progress) -> None:
        if progress.shown and self.race:
            self.race = replace(self.race, racers=list(progress.shown))
        self.progress.update((racer.seat, racer) for racer in progress.racers)
        self._drop_unlisted()
        self.team_scores = progress.teams or self.team_scores
        if progress.racing is not None:
            self._still_racing = progress.racing

    def _drop_unlisted(self) -> None:
        if self.race and self.race.count is not None:
            for seat in self.progress.keys() - {racer.seat for racer in self.race.racers}:
                del self.progress[seat]

    def _saw(self, cards: list[Card]) -> None:
        self._dealt.add(tuple(cards))

    def _inherit(self, before: "View") -> None:
        """Takes what a snapshot does not repeat from the view that it replaces."""
        if before.room.code == self.room.code and not self.chat:
            self.chat = before.chat  # the server keeps no chat across a restart
        if before.race and self.race and before.race.id == self.race.id:
            self._commitments |= before._commitments
            self._dealt |= before._dealt

    @property
    def headcount(self) -> updates.Headcount:
        """Of all who are seated, also where `room.seats` is an excerpt."""
        room = self.room
        if room.excerpt:
            return self._headcount or updates.Headcount(seated=len(room.seats), ready=0)
        teams = [member.team for member in room.seats]
        return updates.Headcount(
            seated=len(room.seats),
            ready=sum(member.ready for member in room.seats),
            teams=tuple(teams.count(team + 1) for team in range(room.options.teams)),
        )

    @property
    def racer_count(self) -> int:
        """Of the whole race, also where `race.racers` is an excerpt."""
        return self.race.count or len(self.race.racers) if self.race else 0

    @property
    def still_racing(self) -> int:
        """How many of `racer_count` have a game that is not over."""
        if self._still_racing is not None:
            return self._still_racing
        return sum(racer.status == "racing" for racer in self.progress.values())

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
        racers, place = self.race.racers if self.race else [], self.live_places()
        lines = [
            (racer, self.progress[racer.seat]) for racer in racers if racer.seat in self.progress
        ]
        return sorted(lines, key=lambda line: (place[line[0].seat], line[0].seat))

    def live_places(self) -> dict[int, int]:
        """By seat. Racers with as many cards share a place while one's bonus is hidden."""
        racers = self.progress.values()
        hidden = {racer.score for racer in racers if racer.time_ms is None}

        def merit(racer: updates.RacerProgress) -> tuple[int, int]:
            without_bonus = racer.score - racer.score % CARD_SCORE
            if without_bonus in hidden:
                return -without_bonus, 0
            return -racer.score, racer.time_ms or 0

        among_listed = places({racer.seat: merit(racer) for racer in racers})
        return {racer.seat: racer.place or among_listed[racer.seat] for racer in racers}

    def commitment_holds(self, seen: list[Card]) -> bool | None:
        """Whether the reveal fits the commitment, its seed and the cards seen. None before it."""
        if self.race is None or self.reveal is None:
            return None
        deck, seed = self.reveal.deck, self.reveal.seed
        return (
            self._commitments == {commitment(self.reveal.salt, deck)}
            and all(deck[: len(cards)] == cards for cards in (tuple(seen), *self._dealt))
            and (seed is None or shuffle(seed) == deck)
        )
