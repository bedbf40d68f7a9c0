"""A room's latest chat. It lives in memory only."""

from msgspec.structs import replace

from pyramid_race.protocol.answers import tag_of
from pyramid_race.protocol.updates import Chat
from pyramid_race_server.rooms.room import Room

LINES_KEPT = 50


class ChatLog:
    def __init__(self) -> None:
        self._lines: list[tuple[Chat, str | None]] = []  # with the race whose racers must not hear

    def add(self, room: Room, player: str, text: str) -> Chat:
        race = None if room.state.is_racing(player) else room.state.live_race
        name, tag = room.name_of(player), tag_of(player)
        line = Chat(player=player, name=name, tag=tag, text=text, spectator=race is not None)
        self._lines.append((line, race.id if race else None))
        del self._lines[:-LINES_KEPT]
        return line

    def rename(self, player: str, name: str) -> None:
        """A deleted player, whose name is empty, takes their lines with them."""
        self._lines = [
            (replace(line, name=name) if line.player == player else line, hidden_in)
            for line, hidden_in in self._lines
            if name or line.player != player
        ]

    def hidden_in(self, race: str) -> list[Chat]:
        return [line for line, hidden_in in self._lines if hidden_in == race]

    def visible(self, racing_in: str | None) -> list[Chat]:
        return [line for line, hidden_in in self._lines if not racing_in or hidden_in != racing_in]
