"""Holds a room's messages back until the events that they reflect are stored."""

from collections.abc import Callable, Iterable

from pyramid_race.protocol.message import Message
from pyramid_race.protocol.updates import Removed
from pyramid_race_server.runtime.connection import Connection, OutgoingMessage

_Item = tuple[tuple[Connection, ...], OutgoingMessage] | Callable[[], None]


class Outbox:
    """Messages leave in the order posted. `hold` must be called before posting of new events."""

    __slots__ = ("_behind_commit", "_behind_next")

    def __init__(self) -> None:
        self._behind_commit: list[_Item] | None = None
        self._behind_next: list[_Item] | None = None

    def hold(self) -> None:
        """There are events that no commit has taken yet."""
        if self._behind_next is None:
            self._behind_next = []

    def post(self, connections: Iterable[Connection], message: Message) -> None:
        self.then((tuple(connections), OutgoingMessage(message)))

    def commit_began(self) -> None:
        self._behind_commit, self._behind_next = self._behind_next, None

    def commit_ended(self) -> None:
        items, self._behind_commit = self._behind_commit, None
        for item in items or ():
            _deliver(item)

    def discard(self) -> list[Connection]:
        """The events will never be stored, so nobody may hear of them.

        Returns those who were to hear that they are out of the room.
        """
        items = [*(self._behind_commit or ()), *(self._behind_next or ())]
        self._behind_commit = self._behind_next = None
        posts = [item for item in items if isinstance(item, tuple)]
        return [each for to, sent in posts if isinstance(sent.message, Removed) for each in to]

    def then(self, item: _Item) -> None:
        """Sends the message, or calls back, once all that was posted so far has left."""
        if self._behind_next is not None:
            self._behind_next.append(item)
        elif self._behind_commit is not None:
            self._behind_commit.append(item)
        else:
            _deliver(item)


def _deliver(item: _Item) -> None:
    if isinstance(item, tuple):
        connections, outgoing = item
        for connection in connections:
            connection.send(outgoing)
    else:
        item()
