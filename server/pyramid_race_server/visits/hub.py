"""What all visits share."""

from __future__ import annotations

from collections import OrderedDict
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING

from pyramid_race.protocol.errors import Close
from pyramid_race_server.limits import Limits
from pyramid_race_server.live.directory import Directory
from pyramid_race_server.live.notices import Banned, Notice, Renamed
from pyramid_race_server.live.surroundings import Surroundings
from pyramid_race_server.solving.solver import Solver
from pyramid_race_server.storage import Storage
from pyramid_race_server.tasks import Tasks

if TYPE_CHECKING:
    from pyramid_race_server.visits.visit import Visit


@dataclass(kw_only=True)
class Hub:
    around: Surroundings
    directory: Directory
    storage: Storage
    solver: Solver
    limits: Limits
    tasks: Tasks
    random: Random
    local_only: bool
    version: str
    greeted: int = 0
    _visits: dict[str, list[Visit]] = field(default_factory=dict)
    _expected_back: OrderedDict[str, None] = field(default_factory=OrderedDict)

    def __post_init__(self) -> None:
        self.directory.on_notice = self._notice
        self.directory.on_room_gone = self.limits.room_gone

    def has_space_for(self, player: str | None) -> bool:
        """A full server still takes back those who dropped out of a room."""
        if self.greeted < self.around.settings.max_connections or player in self._expected_back:
            return True
        return any(visit.code for visit in self._visits.get(player or "", ()))  # drop not yet seen

    def add(self, visit: Visit) -> None:
        self.greeted += 1
        self._visits.setdefault(visit.caller.player, []).append(visit)
        self._expected_back.pop(visit.caller.player, None)

    def remove(self, visit: Visit) -> None:
        player = visit.caller.player
        self.greeted -= 1
        self._visits[player].remove(visit)
        if not self._visits[player]:
            del self._visits[player]
        if visit.code:
            self._expected_back[player] = None
            if len(self._expected_back) > 1 + self.around.settings.max_connections // 10:
                self._expected_back.popitem(last=False)

    def _notice(self, notice: Notice) -> None:
        for visit in list(self._visits.get(notice.player, ())):
            if isinstance(notice, Renamed):
                visit.rename(notice.name)
            elif isinstance(notice, Banned):
                visit.hang_up(Close.BANNED, "banned from this server")
            else:
                visit.hang_up(Close.FORGOTTEN, "this player was deleted")
