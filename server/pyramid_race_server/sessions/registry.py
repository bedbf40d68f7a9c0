"""All sessions that have said hello, by player."""

from collections import OrderedDict
from typing import Protocol

from pyramid_race_server.runtime.connection import Identity
from pyramid_race_server.runtime.notices import Notice


class Registered(Protocol):
    identity: Identity
    room_code: str | None

    def on_notice(self, notice: Notice) -> None: ...


class SessionRegistry:
    def __init__(self, max_sessions: int) -> None:
        self.count = 0
        self.by_player: dict[str, list[Registered]] = {}
        self._max_sessions = max_sessions
        self._expected_back: OrderedDict[str, None] = OrderedDict()

    def has_space_for(self, player: str | None) -> bool:
        """A full server still takes back those who dropped out of a room."""
        if self.count < self._max_sessions or player in self._expected_back:
            return True
        # The server may not have noticed the drop yet.
        return any(session.room_code for session in self.by_player.get(player or "", ()))

    def add(self, session: Registered) -> None:
        self.count += 1
        self.by_player.setdefault(session.identity.player, []).append(session)
        self._expected_back.pop(session.identity.player, None)

    def remove(self, session: Registered) -> None:
        player = session.identity.player
        self.count -= 1
        self.by_player[player].remove(session)
        if not self.by_player[player]:
            del self.by_player[player]
        if session.room_code:
            self._expected_back[player] = None
            if len(self._expected_back) > 1 + self._max_sessions // 10:
                self._expected_back.popitem(last=False)

    def notify(self, notice: Notice) -> None:
        for session in list(self.by_player.get(notice.player, ())):
            session.on_notice(notice)
