"""A racer's own game: what the server has confirmed, and the moves still on their way."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from pyramid_race.cards import HIDDEN, Deck, Move
from pyramid_race.game import Game
from pyramid_race.layout import DECK_SIZE
from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.options import Options
from pyramid_race.refusals import IllegalMove
from pyramid_race.text import BadText

Settle = Callable[[Exception | None], None]


@dataclass(slots=True)
class _Unanswered:
    request: requests.Move
    settle: Settle


class Prediction:
    """`game` is `confirmed` with the unanswered moves played on top."""

    def __init__(self, options: Options, own: updates.OwnGame) -> None:
        self.race = own.race
        self.seat = own.seat
        self._options = options
        self._unanswered: deque[_Unanswered] = deque()
        self.warning: updates.Advice | None = None
        self.game: Game
        self.restore(own)

    @property
    def unanswered(self) -> list[requests.Move]:
        return [entry.request for entry in self._unanswered]

    def restore(self, own: updates.OwnGame) -> None:
        """Takes the server's word, and settles the moves that it turns out to have."""
        self.status = own.status
        self.cards = list(own.cards)
        self.moves = list(own.moves)
        options = self._options
        start = Game(self._deck(), options.rules, options.undo, retry=options.retry)
        self.confirmed = start.play_all(own.moves)
        while self._unanswered and (oldest := self._unanswered[0].request).seq <= len(own.moves):
            if own.moves[oldest.seq - 1] == oldest.move:
                self._unanswered.popleft().settle(None)
            else:
                self.take_back(Denied(Code.OUT_OF_ORDER, "the game was played on elsewhere"))
        self._settle_rest()

    def play(self, move: Move, settle: Settle, *, check: bool) -> requests.Move:
        """Raises BadText or IllegalMove if told to check."""
        if check:
            self.game = self.game.play(move)
        seq = len(self.moves) + len(self._unanswered) + 1
        request = requests.Move(race=self.race, seq=seq, move=move)
        self._unanswered.append(_Unanswered(request, settle))
        return request

    def confirm(self, moved: updates.Moved) -> bool:
        """False if an answer was missed, so that only a snapshot can put things right."""
        if moved.seq <= len(self.moves):
            return True
        if moved.seq > len(self.moves) + 1 or not self._unanswered:
            return False
        entry = self._unanswered.popleft()
        if moved.shown:
            self.cards += moved.shown
            self.confirmed = replace(self.confirmed, deck=self._deck())
        self.confirmed = self.confirmed.play(entry.request.move)
        self.moves.append(entry.request.move)
        self.status, self.warning = moved.status, moved.warning
        self._settle_rest()
        entry.settle(None)
        return True

    def refuse(self, refused: updates.Refused) -> None:
        oldest = self._unanswered[0].request if self._unanswered else None
        if oldest and (oldest.seq, oldest.move) == (refused.seq, refused.move):
            self.take_back(Denied(refused.code, refused.message))

    def take_back(self, why: Exception) -> None:
        dropped, self._unanswered = self._unanswered, deque()
        self.game = self.confirmed
        for entry in dropped:
            entry.settle(why)

    def _settle_rest(self) -> None:
        if self.status != "racing":
            self.take_back(Denied(Code.NOT_RACING, "your game is over"))
        self.game = self.confirmed
        # A move sent unchecked may be illegal; the server's refusal is on its way.
        with suppress(BadText, IllegalMove):
            for entry in self._unanswered:
                self.game = self.game.play(entry.request.move)

    def _deck(self) -> Deck:
        return (*self.cards, *(HIDDEN,) * (DECK_SIZE - len(self.cards)))
