"""A room of bots that race, and race again, for as long as they are given turns."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from time import perf_counter

from msgspec.structs import replace

from pyramid_race.cards import HIDDEN, Card, Move
from pyramid_race.game import Game
from pyramid_race.layout import DECK_SIZE
from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.codec import MSGPACK
from pyramid_race.protocol.errors import Denied
from pyramid_race.protocol.invites import socket_url
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.options import Changes
from pyramid_race_client.load.tally import Tally
from pyramid_race_client.load.wire import Wire

_FRAMES_REMEMBERED = 256


class RacingRoom:
    """Its lobby options are the defaults, but for the seats and no countdown."""

    countdown = 0

    def __init__(self, base_url: str, players: int, tally: Tally, *, brief: bool = False) -> None:
        self.tally = tally
        self.code = ""
        self.racers: list[Racer] = []
        self.spectators: list[Spectator] = []
        self.unseen: dict[int, deque[tuple[requests.Move, float]]] = {}  # by spectators, by seat
        self._url = socket_url(base_url)
        self._players = players
        self._hello = requests.Hello(name="Bench", bot=True, brief=brief)
        self._listed: set[int] = set()  # the seats in the spectators' excerpt
        self._newly_listed: set[int] = set()
        self._oldest_moves: dict[bytes, float | None] = {}

    async def create(self) -> None:
        host = await self._connect(watch=False)
        await host.ask(
            requests.Create(options=Changes(players=self._players, countdown=self.countdown))
        )

    async def add(self, *, watch: bool) -> None:
        member = await self._connect(watch)
        await member.ask(requests.Join(code=self.code, watch=watch))

    async def start(self) -> None:
        host = self.racers[0]
        await host.ask(requests.Start())
        while host.game is None:
            await host.wait()

    async def leave(self) -> None:
        for racer in self.racers:
            racer.leaving = True
        for racer in self.racers:
            with suppress(Denied, ConnectionError):
                await racer.ask(requests.Leave())

    def close(self) -> None:
        for member in (*self.racers, *self.spectators):
            member.close()

    def new_racer(self) -> Racer:
        return Racer(self)

    def oldest_move_in(self, frame: bytes) -> float | None:
        """When the oldest move that a spectators' frame tells of was sent.

        They all get the same bytes, so only the first to arrive is decoded.
        """
        known = self._oldest_moves
        if frame not in known:
            if len(known) >= _FRAMES_REMEMBERED:
                del known[next(iter(known))]
            message = MSGPACK.decode_message(frame)
            if isinstance(message, updates.Race) and message.count:
                self._list(message.racers)
                return None  # not remembered, since the same excerpt may come again
            shown = self._mark_seen(message) if isinstance(message, updates.Progress) else []
            known[frame] = min(shown, default=None)
        return known[frame]

    def _list(self, racers: Iterable[updates.Racer]) -> None:
        before, self._listed = self._listed, {racer.seat for racer in racers}
        self._newly_listed |= self._listed - before

    def _mark_seen(self, progress: updates.Progress) -> list[float]:
        """Moves made outside the excerpt were not due to be shown, so they are not timed."""
        if progress.shown:
            self._list(progress.shown)
        sent_at = []
        for line in progress.racers:
            unseen, moves = self.unseen.get(line.seat), line.board and line.board.moves
            while (
                unseen and unseen[0][0].race == progress.race and unseen[0][0].seq <= (moves or 0)
            ):
                _, at = unseen.popleft()
                if line.seat not in self._newly_listed:
                    sent_at.append(at)
            self._newly_listed.discard(line.seat)
        return sent_at

    async def _connect(self, watch: bool) -> Member:
        member: Member
        if watch:
            self.spectators.append(member := Spectator(self))
        else:
            self.racers.append(member := self.new_racer())
        await member.connect(self._url, MSGPACK.subprotocol)
        await member.ask(self._hello)
        return member


class Member(Wire):
    def __init__(self, room: RacingRoom) -> None:
        super().__init__()
        self.room = room
        self.limits: answers.Limits | None = None
        self.asking = False

    async def ask(self, request: requests.Request) -> None:
        """Raises Denied or Dropped."""
        self.asking = True
        self.send_request(replace(request, ref=0))
        while self.asking:
            await self.wait()

    def send_request(self, request: requests.Request) -> None:
        self.send(MSGPACK.encode(request))

    def receive(self, message: bytes) -> None:
        self.follow(MSGPACK.decode_message(message))

    def follow(self, message: Message | None) -> None:
        match message:
            case answers.Error():
                if not self.wake(Denied(message.code, message.message, message.retry_ms)):
                    self.room.tally.errors[message.code] += 1
            case answers.Answer():
                if isinstance(message, answers.Welcome):
                    self.limits = message.limits
                self.asking = False
                self.wake()
            case updates.Snapshot():
                for part in message.messages:
                    self.follow(part)
            case updates.Room():
                self.room.code = message.code
            case updates.Removed():
                self.room.tally.errors[f"removed ({message.reason})"] += 1

    def dropped(self, why: str) -> None:
        self.room.tally.errors[why] += 1


class Spectator(Member):
    def receive(self, message: bytes) -> None:
        if self.asking:
            super().receive(message)
        elif sent_at := self.room.oldest_move_in(message):
            self.room.tally.spectator_lags.add(perf_counter() - sent_at)


class Racer(Member):
    """Removes whatever it can, and otherwise turns the stock.

    A room's racers therefore finish together, and none sits idle while the load is measured.
    """

    def __init__(self, room: RacingRoom) -> None:
        super().__init__(room)
        self.game: Game | None = None
        self.waiting = self.leaving = False
        self._race = ""
        self._seat = 0
        self._cards: list[Card] = []
        self._move: Move = ""
        self._sent_at = self._rest_until = 0.0

    def move(self) -> None:
        if self.game is None or (now := perf_counter()) < self._rest_until:
            return
        self._move, self.waiting = self.game.legal_moves()[0], True
        request = requests.Move(race=self._race, seq=self.game.moves + 1, move=self._move)
        if self.room.spectators:
            self.room.unseen[self._seat].append((request, now))
        self._sent_at = perf_counter()
        self.send_request(request)

    def follow(self, message: Message | None) -> None:
        match message:
            case updates.Moved():
                self._accept(message)
            case updates.Progress():
                pass
            case updates.OwnGame():
                self._race, self._seat, self._cards = message.race, message.seat, message.cards
                self.room.unseen[self._seat] = deque()
                self.waiting = False  # the room may have moved, and an answer been lost
                racing = message.status == "racing"
                self.game = Game(self._deck()).play_all(message.moves) if racing else None
                self.wake()
            case updates.Refused():
                self.waiting = False
                self._rest_until = perf_counter() + (message.retry_ms or 0) / 1000
                if self.game:  # else the race's time ran out while the move was on its way
                    self.room.tally.errors[message.code] += 1
            case updates.Results() if not self.leaving:
                self.room.tally.races += self is self.room.racers[0]
                self.send_request(requests.Ready())
            case _:
                super().follow(message)

    def dropped(self, why: str) -> None:
        self.game, self.waiting = None, False
        super().dropped(why)

    def _accept(self, moved: updates.Moved) -> None:
        tally, game = self.room.tally, self.game
        if game and moved.seq <= game.moves:  # it was sent again after the room moved
            return
        tally.acknowledgements.add(perf_counter() - self._sent_at)
        tally.moves += 1
        self.waiting = False
        if game and moved.shown:
            self._cards += moved.shown
            game = replace(game, deck=self._deck())
        self.game = game.play(self._move) if game and moved.status == "racing" else None

    def _deck(self) -> tuple[Card, ...]:
        return (*self._cards, *[HIDDEN] * (DECK_SIZE - len(self._cards)))
