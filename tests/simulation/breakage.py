"""Faults that belong to one room: an exception in its code, or a write that can never succeed."""

from operator import attrgetter

# Each step on the way from a room's change to the messages that tell of it.
_STEPS = (
    "room.emit",
    "journal.record",
    "journal.take_append",
    "journal.confirm",
    "journal.outbox.commit_ended",
    "on_stored",
    "_broadcaster.flush",
)


class Injected(Exception):
    """The only error that the server may log."""


class Breakage:
    def __init__(self, world):
        self.rooms = set()  # that have met such a fault; no other room may fail
        self.kept_waiting = set()  # healthy rooms whose events were in a commit that failed
        self._world = world
        self._unwritable = {}  # by room: whether it is only a race's record that fails

    def set_trap(self, runner):
        """One of the room's steps will raise once, before it does its work or after."""
        world = self._world
        step, afterwards = world.random.choice(_STEPS), world.chance(0.5)
        path, _, name = step.rpartition(".")
        owner = attrgetter(path)(runner) if path else runner
        healthy = type(owner)
        if healthy.__name__ == "Trapped":
            return

        def trap(owner, *arguments, **options):
            owner.__class__ = healthy
            if afterwards:
                getattr(owner, name)(*arguments, **options)
            world.seen[f"exception in: {step}"] += 1
            world.trace("fault", f"strikes {runner.code}", (step, afterwards))
            self.rooms.add(runner.code)
            raise Injected(step)

        # These objects have slots, so one alone can be given another method only by its class.
        owner.__class__ = type("Trapped", (healthy,), {"__slots__": (), name: trap})

    def check_commit(self, appends):
        """Raises if the store cannot take one of these. Such a room stays so for good."""
        world = self._world
        # More often in company, since what matters is what becomes of the others.
        if world.befalls("unwritable room", times=1 if len(appends) == 1 else 100):
            self._unwritable[world.random.choice(appends).room] = world.chance(0.5)
        failing = {
            append.room
            for append in appends
            if append.room in self._unwritable
            and (append.finished or not self._unwritable[append.room])
        }
        if failing:
            healthy = {append.room for append in appends} - failing
            world.seen["commits shared with an unwritable room"] += bool(healthy)
            self.rooms |= failing
            self.kept_waiting = (self.kept_waiting | healthy) - failing
            raise Injected(f"{sorted(failing)} cannot be stored")

    def committed(self, appends):
        if self.kept_waiting:
            self.kept_waiting -= {append.room for append in appends}

    def is_unwritable(self, code):
        return code in self._unwritable
