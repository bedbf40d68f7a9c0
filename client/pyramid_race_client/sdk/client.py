"""The SDK's one object: a player connected to a server."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from typing import Any, Literal, Self, TypeVar

import msgspec

from pyramid_race.game import Game
from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.codec import JSON, MSGPACK
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import base_url, parse_invite
from pyramid_race.protocol.message import Message
from pyramid_race.protocol.options import Changes, Level
from pyramid_race_client.sdk.conversation import Conversation
from pyramid_race_client.sdk.link import Link
from pyramid_race_client.sdk.view import View

_Answer = TypeVar("_Answer", bound=answers.Answer)
Listener = Callable[[Message | None], None]


class Client:
    """Use it as `async with Client(address) as client`, where `address` is a server or an invite.

    It reconnects and resumes by itself, for `give_up_after` seconds or, with None, for ever.
    Calls raise Denied when the server refuses, and Disconnected when the client has given up.
    `bot` and the arguments from `restart` on are the fields of the protocol's `hello`.
    """

    def __init__(
        self,
        address: str,
        *,
        name: str | None = None,
        token: str | None = None,
        bot: bool = False,
        codec: Literal["msgpack", "json"] = "msgpack",
        give_up_after: float | None = 120,
        restart: bool = False,
        brief: bool = False,
        screen: bool = False,
        sync: bool = False,
        known_only: bool = False,
    ) -> None:
        self.server = parse_invite(address)[0] if "/r/" in address.lower() else base_url(address)
        hello = requests.Hello(
            name=name,
            token=token,
            instance=secrets.token_hex(8),
            bot=bot,
            restart=restart,
            brief=brief,
            screen=screen,
            sync=sync,
            known_only=known_only,
        )
        wire_format = {"msgpack": MSGPACK, "json": JSON}[codec]
        self._link = Link(self.server, hello, wire_format, self._notify, give_up_after)
        self._conversation: Conversation = self._link.conversation
        self._listeners: list[Listener] = []
        self._task: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._link.run())
        try:
            await self.wait_until(lambda: self.online)
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Hangs up. A seat waits for its owner's token; `leave` gives it up."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    # What is known now

    @property
    def online(self) -> bool:
        return self._conversation.online

    @property
    def failure(self) -> Exception | None:
        """Why the client has stopped for good, once it has."""
        return self._conversation.failure

    @property
    def welcome(self) -> answers.Welcome:
        """The server's greeting, with `player` and `muted` kept current."""
        assert self._conversation.welcome, "the client has not connected"
        return self._conversation.welcome

    @property
    def me(self) -> answers.Me | None:
        """With `sync`: who you are and which room has a place for you, on any of your devices."""
        return self._conversation.me

    @property
    def token(self) -> str | None:
        """The secret that makes a later client this same player."""
        return self._conversation.hello.token

    @property
    def in_room(self) -> bool:
        return self._conversation.view is not None

    @property
    def removed(self) -> updates.Removed | None:
        """Set when the server put you out of the last room."""
        return self._conversation.removed

    @property
    def view(self) -> View:
        """Raises Denied outside a room."""
        if self._conversation.view is None:
            why = f" ({self.removed.reason})" if self.removed else ""
            raise Denied(Code.NOT_IN_ROOM, f"you are not in a room{why}")
        return self._conversation.view

    @property
    def queued(self) -> answers.Queued | None:
        return self._conversation.queued

    @property
    def seat(self) -> int | None:
        """Your seat in the current or last race, once it is dealt."""
        return own.seat if (own := self._conversation.own) else None

    @property
    def racing(self) -> bool:
        return (own := self._conversation.own) is not None and own.status == "racing"

    @property
    def game(self) -> Game:
        """Your cards, unanswered moves included; unseen ones are HIDDEN. Raises Denied if none."""
        if self._conversation.own is None:
            raise Denied(Code.NOT_RACING, "you have no game in this race")
        return self._conversation.own.game

    @property
    def warning(self) -> updates.Advice | None:
        """With the option `hints`: why your last accepted move was unsafe, if it was."""
        return own.warning if (own := self._conversation.own) else None

    @property
    def commitment_holds(self) -> bool | None:
        """Whether the server dealt what it had committed to. None until the reveal."""
        own = self._conversation.own
        return self.view.commitment_holds(own.cards if own else [])

    # Waiting

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Calls back after each message, and with None on any other change. Returns its undoing."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    async def wait_until(self, condition: Callable[[], object]) -> None:
        """Returns once the condition has held. It is tried after every message."""
        done = asyncio.get_running_loop().create_future()

        def check(_: Message | None) -> None:
            try:
                if not done.done() and condition():
                    done.set_result(None)
                elif self.failure:
                    _settle(done, self.failure)
            except Exception as error:
                _settle(done, error)

        stop = self.listen(check)
        try:
            check(None)
            await done
        finally:
            stop()

    async def wait_for_start(self) -> None:
        """Until you have a game in a race that is not over yet."""
        await self.wait_until(lambda: self.view.results is None and self.seat is not None)

    async def wait_for_results(self) -> updates.Results:
        """Those of the race under way, or else of the last one."""
        found: list[updates.Results] = []

        def arrived() -> bool:
            view = self.view
            if view.results and view.room.phase in ("results", "lobby"):
                found.append(view.results)
            return bool(found)

        await self.wait_until(arrived)
        return found[0]

    async def messages(self) -> AsyncIterator[Message]:
        """Every message from the first wait on."""
        inbox: asyncio.Queue[Message | None] = asyncio.Queue()
        stop = self.listen(inbox.put_nowait)
        try:
            while not (inbox.empty() and self.failure):
                if message := await inbox.get():
                    yield message
            raise self.failure
        finally:
            stop()

    # Asking

    async def request(self, request: requests.Request) -> answers.Answer:
        """Sends any request of protocol.md but `hello` and `move`, and returns its answer."""
        answer: asyncio.Future[answers.Answer] = asyncio.get_running_loop().create_future()
        self._conversation.ask(request, lambda outcome: _settle(answer, outcome))
        return await answer

    async def query(self, request: requests.Request, expected: type[_Answer]) -> _Answer:
        """As `request`, with the answer's type known to a type checker."""
        answer = await self.request(request)
        assert isinstance(answer, expected)
        return answer

    async def create(
        self, *, watch: bool = False, ghosts: str | None = None, **options: Any
    ) -> str:
        """Opens a lobby with these lobby options, and returns its invite."""
        await self.request(requests.Create(options=_changes(options), watch=watch, ghosts=ghosts))
        return self.view.room.invite

    async def join(self, invite: str, *, watch: bool = False) -> None:
        """Enters a room on this client's server, by link or by code."""
        await self.request(requests.Join(code=parse_invite(invite, self.server)[1], watch=watch))

    async def leave(self) -> None:
        await self.request(requests.Leave())

    async def ready(self, on: bool = True) -> None:
        await self.request(requests.Ready(on=on))

    async def configure(self, **options: Any) -> None:
        await self.request(requests.Configure(options=_changes(options)))

    async def start(self) -> None:
        await self.request(requests.Start())

    async def add_bot(self, level: Level = "medium") -> None:
        await self.request(requests.AddBot(level=level))

    async def say(self, text: str) -> None:
        await self.request(requests.Say(text=text))

    async def resign(self) -> None:
        await self.request(requests.Resign(race=self._race_id()))

    async def rematch(self, *, same_deal: bool = False) -> None:
        await self.request(requests.Rematch(race=self._race_id(), same_deal=same_deal))

    async def hint(self) -> updates.Advice | None:
        """With the option `hints`: the coach's move, or None if no move can still win."""
        return (await self.query(requests.GetHint(race=self._race_id()), answers.Hint)).advice

    async def table(self, start: int = 0, count: int = 50, *, name: str = "") -> answers.Table:
        """Up to 100 rows of the room's whole table, or of the racers whose name contains `name`."""
        page = requests.GetTable(start=start, count=count, name=name)
        return await self.query(page, answers.Table)

    def play(self, move: str, *, check: bool = True) -> asyncio.Future[bool]:
        """Shows a move in `game` at once and sends it; awaiting the answer is optional.

        The answer is True once the move is stored, and False if your race ended first. An illegal
        move raises IllegalMove here, unless `check` is off: then the answer raises Denied.
        """
        answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(lambda done: done.cancelled() or done.exception())

        def settle(error: Exception | None) -> None:
            too_late = isinstance(error, Denied) and error.code in (
                Code.NOT_RACING,
                Code.WRONG_RACE,
            )
            _settle(answer, False if too_late else error or True)

        try:
            self._conversation.play(move, settle, check=check)
        except Denied as denied:
            settle(denied)
        return answer

    def _race_id(self) -> str:
        if self.view.race is None:
            raise Denied(Code.WRONG_PHASE, "there has been no race yet")
        return self.view.race.id

    def _notify(self, message: Message | None) -> None:
        for listener in tuple(self._listeners):
            listener(message)


def _settle(future: asyncio.Future[Any], outcome: object) -> None:
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)


def _changes(options: dict[str, Any]) -> Changes:
    if unknown := sorted(options.keys() - set(Changes.__struct_fields__)):
        raise TypeError(f"no such lobby option: {', '.join(unknown)}")
    if isinstance(options.get("deck"), list | tuple):
        options["deck"] = " ".join(options["deck"])
    try:
        return msgspec.convert(options, Changes)
    except msgspec.ValidationError as error:
        raise Denied(Code.BAD_OPTION, str(error)) from None
