"""One room's share of each group commit."""

from pyramid_race_server.rooms import events
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.store.entries import Append, FinishedRace

EVENTS_PER_CHECKPOINT = 1000  # moves aside: a race's are bounded, and a checkpoint holds them all
_SPARE_ALIASES = 500


class RoomJournal:
    """Set the attributes to say what the next append must do besides storing the new events."""

    __slots__ = (
        "_epoch",
        "_next",
        "_room",
        "_since_checkpoint",
        "checkpoint_due",
        "closed",
        "finished",
        "sleep_until",
    )

    def __init__(self, room: Room, epoch: int, next_event: int) -> None:
        self.checkpoint_due = next_event == 0
        self.finished: tuple[FinishedRace, ...] = ()
        self.sleep_until: float | None = None
        self.closed = False
        self._room = room
        self._epoch = epoch
        self._next = next_event
        self._since_checkpoint = 0

    def count(self, happened: list[events.Event]) -> None:
        for event in happened:
            self._since_checkpoint += not isinstance(event, events.Moved)
            self.checkpoint_due |= isinstance(event, events.Announced)
        self.checkpoint_due |= self._since_checkpoint >= EVENTS_PER_CHECKPOINT

    def take(self) -> Append:
        room, first, restart = self._room, self._next, self.checkpoint_due
        entries, room.unwritten = room.unwritten, []
        if restart:
            self._forget_the_departed()
            entries = [events.encode(events.Checkpoint(room.state))]
            self.checkpoint_due, self._since_checkpoint = False, 0
        self._next += len(entries)
        finished, self.finished = self.finished, ()
        return Append(
            room.state.code,
            self._epoch,
            first,
            entries,
            restart,
            finished,
            self.sleep_until,
            self.closed,
        )

    def _forget_the_departed(self) -> None:
        room, named = self._room, self._room.state.named_players()
        room.names = {player: name for player, name in room.names.items() if player in named}
        # Some are kept, so that a rude name stays replaced when its owner comes back.
        departed = [player for player in room.state.aliases if player not in named]
        for player in departed[:-_SPARE_ALIASES]:
            del room.state.aliases[player]
