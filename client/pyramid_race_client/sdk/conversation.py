"""The client's side of the protocol, across any number of connections. It does no I/O."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.requests import Request
from pyramid_race.text import BadText, parse_move
from pyramid_race_client.sdk.prediction import Prediction, Settle
from pyramid_race_client.sdk.view import View

Answered = Callable[[answers.Answer | Exception], None]

# How long a request that the server puts off is tried again before its caller is told.
PATIENCE_MS = 15_000
# Doing these twice would show, so they are not sent again when their answer is lost.
_NOT_REPEATABLE = (
    requests.AddBot,
    requests.Say,
    requests.MakeHost,
    requests.ShuffleTeams,
    requests.Adopt,
    requests.SignOut,
    requests.Forget,
)


class Disconnected(ConnectionError):
    """The server cannot be reached, or the client has left it for good."""


class Wire(Protocol):
    def send(self, request: Request) -> None: ...
    def now_ms(self) -> int: ...
    def call_later(self, delay_ms: int, callback: Callable[[], None]) -> None: ...


@dataclass(slots=True)
class _Question:
    request: Request
    answered: Answered
    give_up_ms: int | None
    sent: bool = False
    first_sent_at: tuple[str | None, bool] | None = None  # the conversation's `_stage` then


class Conversation:
    """Call `opened`, `receive` and `closed` as the link comes and goes; it does the resuming."""

    def __init__(self, wire: Wire, hello: requests.Hello) -> None:
        self._wire = wire
        self.hello = hello
        self.welcome: answers.Welcome | None = None
        self.me: answers.Me | None = None
        self.failure: Exception | None = None
        self.online = False
        self.view: View | None = None
        self.own: Prediction | None = None
        self.removed: updates.Removed | None = None
        self.queued: answers.Queued | None = None
        self.listing: answers.Listing | None = None
        self._questions: dict[int, _Question] = {}
        self._refs = 0
        self._link = 0  # counts opens and closes, so that a timer can tell that it is out of date
        self._holding_moves = False
        self._watching = False
        self._ticket: requests.Queue | None = None
        self._following: requests.Follow | None = None
        self._browsing = False

    def opened(self) -> None:
        self._link += 1
        known_only = self.hello.known_only and self.hello.token is not None
        self._ask_now(replace(self.hello, known_only=known_only), self._greeted)

    def closed(self) -> None:
        self._link += 1
        self.online = self._holding_moves = False
        for ref, question in list(self._questions.items()):
            if question.give_up_ms is None:
                del self._questions[ref]
            elif question.sent and isinstance(question.request, _NOT_REPEATABLE):
                del self._questions[ref]
                question.answered(Disconnected("the connection dropped before the answer came"))
            question.sent = False

    def fail(self, failure: Exception) -> None:
        """Ends the conversation, and tells everyone who waits."""
        self.failure = self.failure or failure
        self._link += 1
        self.online = False
        questions, self._questions = self._questions, {}
        for question in questions.values():
            question.answered(self.failure)
        if self.own:
            self.own.take_back(self.failure)

    def ask(self, request: Request, answered: Answered) -> None:
        """Sends a request now, or as soon as the link is back."""
        if self.failure:
            answered(self.failure)
            return
        question = self._note(request, answered, self._wire.now_ms() + PATIENCE_MS)
        if self.online:
            self._put(question)

    def play(self, move: str, settle: Settle, *, check: bool = True) -> None:
        """Shows a move at once and sends it. Raises Denied, or what `Game.play` raises."""
        if self.failure:
            raise self.failure
        if self.own is None or self.own.status != "racing":
            raise Denied(Code.NOT_RACING, "you are not racing")
        with suppress(BadText):
            move = parse_move(move)
        request = self.own.play(move, settle, check=check)
        if self.online and not self._holding_moves:
            self._wire.send(request)

    def receive(self, message: Message) -> None:
        match message:
            case updates.Moved():
                if self.own and self.own.race == message.race and not self.own.confirm(message):
                    self._rejoin()
            case updates.Refused():
                self._refused(message)
            case answers.Answer():
                self._answer(message)
            case updates.Snapshot():
                self._snapshot(message)
            case updates.Removed(code=""):  # another connection took the place in the queue
                self._ticket = self.queued = None
            case updates.Removed():
                if self.view and self.view.room.code == message.code:
                    self._exit_room(message)
            case updates.OwnGame():
                self._own_game(message)
            case answers.Queued():
                self.queued = message
            case answers.Me():
                self.me = message
                self._identify(message)
            case answers.Listing():
                self.listing = message
            case _ if self.view:
                self.view.apply(message)
                if isinstance(message, updates.Race) and self.own and self.own.race != message.id:
                    self._drop_game()

    def _note(self, request: Request, answered: Answered, give_up_ms: int | None) -> _Question:
        self._refs += 1
        question = _Question(replace(request, ref=self._refs), answered, give_up_ms)
        self._questions[self._refs] = question
        return question

    def _ask_now(self, request: Request, answered: Answered) -> None:
        """For the steps of resuming: tried for as long as this link lasts, and no longer."""
        self._put(self._note(request, answered, None))

    def _put(self, question: _Question) -> None:
        question.sent = True
        question.first_sent_at = question.first_sent_at or self._stage
        self._wire.send(question.request)

    @property
    def _stage(self) -> tuple[str | None, bool]:
        """The room's latest race, and whether it is under way."""
        view = self.view
        return (view.race.id, view.results is None) if view and view.race else (None, False)

    def _took_effect(self, question: _Question) -> bool:
        """Sent again, such a request would be refused, or would start or stop the next thing."""
        if question.first_sent_at is None or self.view is None:
            return False
        race, under_way = question.first_sent_at
        match question.request:
            case requests.Start():
                return not under_way and self._stage[0] not in (race, None)
            case requests.Stop():
                return under_way and self._stage != question.first_sent_at
            case requests.Resign():
                resigned = self.own is not None and self.own.status == "resigned"
                return under_way and (resigned or self._stage[0] != race)
        return False

    def _later(self, delay_ms: int, callback: Callable[[], None]) -> None:
        link = self._link
        self._wire.call_later(delay_ms, lambda: callback() if link == self._link else None)

    def _identify(self, you: answers.Identity | answers.Me) -> None:
        if self.welcome:
            self.welcome = replace(self.welcome, player=you.player, muted=you.muted)

    def _answer(self, answer: answers.Answer) -> None:
        if isinstance(answer, answers.Identity):
            self._identify(answer)
            self.hello = replace(self.hello, token=answer.token or self.hello.token)
        question = self._questions.get(answer.ref or 0)
        if question is None:
            return
        if isinstance(answer, answers.Error) and answer.retry_ms is not None:
            retry_at = self._wire.now_ms() + answer.retry_ms
            if question.give_up_ms is None or retry_at < question.give_up_ms:
                self._later(answer.retry_ms, lambda: self._put(question))
                return
        del self._questions[answer.ref or 0]
        if isinstance(answer, answers.Error):
            question.answered(Denied(answer.code, answer.message, answer.retry_ms))
        else:
            self._remember(question.request)
            question.answered(answer)

    def _remember(self, granted: Request) -> None:
        """Keeps what must be asked for again on the next connection."""
        match granted:
            case requests.Join() | requests.Create():
                self._watching = granted.watch
            case requests.Sit() | requests.Stand():
                self._watching = isinstance(granted, requests.Stand)
            case requests.Follow():
                self._following = granted if granted.player else None
            case requests.Leave() | requests.Adopt():
                self._exit_room(None)
                self._ticket = self.queued = None
            case requests.Queue() if self.queued:
                self._exit_room(None)
                self._ticket = granted
            case requests.Unqueue():
                self._ticket = self.queued = None
            case requests.Browse():
                self._browsing = granted.on

    def _greeted(self, answer: answers.Answer | Exception) -> None:
        if not isinstance(answer, answers.Welcome):
            self.fail(answer if isinstance(answer, Exception) else Disconnected("no welcome came"))
            return
        self.welcome = answer
        self.hello = replace(self.hello, token=answer.token or self.hello.token)
        if self._browsing:
            self._ask_now(requests.Browse(), lambda _: None)
        if self._ticket:
            self._ask_now(self._ticket, self._queued_again)
        if self.view:
            self._rejoin()
        else:
            self._go_online()

    def _queued_again(self, answer: answers.Answer | Exception) -> None:
        if isinstance(answer, Denied):
            self._ticket = self.queued = None

    def _rejoin(self) -> None:
        assert self.view
        code = self.view.room.code

        def rejoined(answer: answers.Answer | Exception) -> None:
            if isinstance(answer, Denied):
                self.receive(updates.removal(code, answer))
            elif self._following and not self.failure:
                self._ask_now(self._following, lambda _: None)
            if not self.online and not self.failure:
                self._go_online()

        self._ask_now(requests.Join(code=code, watch=self._watching, resume=True), rejoined)

    def _go_online(self) -> None:
        self.online = True
        self._resend_moves()
        for ref, question in list(self._questions.items()):
            if question.sent:
                continue
            if self._took_effect(question):
                self._answer(answers.Ok(ref=ref))
            else:
                self._put(question)

    def _snapshot(self, snapshot: updates.Snapshot) -> None:
        self._note_cards()
        before, self.view = self.view, View(self._wire.now_ms)
        self.removed = self.queued = self._ticket = None
        own = None
        for message in snapshot.messages:
            self.view.apply(message)
            own = message if isinstance(message, updates.OwnGame) else own
        if before:
            self.view._inherit(before)
        if before is None or before.room.code != self.view.room.code:
            self._following = None
        if own:
            self._own_game(own)
            self._resend_moves()
        else:
            self._drop_game()

    def _own_game(self, own: updates.OwnGame) -> None:
        if self.own and self.own.race == own.race:
            self._note_cards()
            self.own.restore(own)
        elif self.view and self.view.race:
            self._drop_game()
            self.own = Prediction(self.view.race.options, own)

    def _note_cards(self) -> None:
        """Before the server restates the game, since the reveal must fit both statements."""
        if self.view and self.own:
            self.view._saw(self.own.cards)

    def _refused(self, refused: updates.Refused) -> None:
        if self.own is None or self.own.race != refused.race or refused.code == Code.OUT_OF_ORDER:
            return
        if refused.retry_ms is None:
            self.own.refuse(refused)
        elif not self._holding_moves:
            self._holding_moves = True
            self._later(refused.retry_ms, self._resend_moves)

    def _resend_moves(self) -> None:
        """A second's worth at a time. More could be taken for a flood, at every try."""
        self._holding_moves = False
        if self.own and self.online and self.welcome:
            unanswered, most = list(self.own.unanswered), self.welcome.limits.messages_per_second
            for request in unanswered[:most]:
                self._wire.send(request)
            if len(unanswered) > most:
                self._holding_moves = True
                self._later(1000, self._resend_moves)

    def _drop_game(self) -> None:
        own, self.own = self.own, None
        if own:
            own.take_back(Denied(Code.NOT_RACING, "that race is over for you"))

    def _exit_room(self, removed: updates.Removed | None) -> None:
        self.view, self.removed = None, removed
        self._drop_game()
