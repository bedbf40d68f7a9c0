"""The real SQLite store, in memory, behind a disk that is slow and fails."""

from functools import cache

from pyramid_race_server.store.async_store import unavailable
from pyramid_race_server.store.entries import StoreUnavailable
from pyramid_race_server.store.sqlite import SqliteDatabase
from pyramid_race_server.store.sqlite_journal import SqliteJournal
from pyramid_race_server.store.store import Store


@cache
def _migrated():
    """One database and an empty copy to reset it from, since a migration is slow."""
    return SqliteDatabase(None, durable=False), SqliteDatabase(None, durable=False)


class Disk:
    """What outlives a crash."""

    def __init__(self, world):
        self.away_until = 0
        self._world = world
        self._database, empty = _migrated()
        self._connection = self._database.writer.connection
        empty.writer.connection.backup(self._connection)
        self.reader = self.open()  # for checks; it meets no fault

    def open(self):
        return Store(self._database, SqliteJournal(self._database))

    def delay_ms(self):
        world = self._world
        if world.befalls("slow disk"):
            return world.random.choice((30, 300, 1100, 2500))
        return world.between(0, world.disk_ms)

    def carry_out(self, query, *arguments):
        """The result or the error. An error may come before the work, in it, or after it."""
        world = self._world
        away = world.timeline.now < self.away_until
        # A club is seldom changed, so its changes meet more than their share.
        times = 20 if query.__name__ in ("keep", "change") else 1
        when = world.random.randrange(3) if away or world.befalls("failed write", times) else None
        if when == 0:
            return StoreUnavailable("away")
        if when == 1:
            self._connection.execute("PRAGMA query_only = ON")
        try:
            outcome = query(*arguments)
        except Exception as error:
            outcome = error
        else:
            world.audit.queried(query, arguments)
        if when == 1:
            self._connection.execute("PRAGMA query_only = OFF")
        return StoreUnavailable("the answer was lost") if when == 2 else outcome


class SlowStore:
    """One process's way to the disk. A crash can fall before a write lands, or just after."""

    def __init__(self, world, loop):
        store = world.disk.open()
        self.journal, self.races, self.players = store.journal, store.races, store.players
        self.ratings, self.daily = store.ratings, store.daily
        self.reports, self.clubs = store.reports, store.clubs
        self.pending = 0
        self._world, self._loop = world, loop

    async def call(self, query, *arguments):
        answered = self._loop.create_future()
        self._begin(query, arguments, lambda got: answered.done() or answered.set_result(got))
        outcome = await answered
        if isinstance(outcome, StoreUnavailable):
            raise unavailable()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def commit(self, appends, committed):
        self._begin(self._commit, (appends,), committed)
        if self._world.befalls("crash before a commit lands"):
            self._world.crash()

    def _commit(self, appends):
        self._world.breakage.check_commit(appends)
        receipt = self.journal.commit(appends)
        self._world.breakage.committed(appends)
        self._world.ledger.landed([each for each in appends if each.room not in receipt.stale])
        if self._world.befalls("crash after a commit lands"):
            self._world.crash()
        return receipt

    def _begin(self, query, arguments, done):
        self.pending += 1
        delay_ms = self._world.disk.delay_ms()
        self._world.timeline.after(delay_ms, self._land, query, arguments, done, loop=self._loop)

    def _land(self, query, arguments, done):
        disk = self._world.disk
        outcome = disk.carry_out(query, *arguments)
        self._world.timeline.after(disk.delay_ms(), self._answer, done, outcome, loop=self._loop)

    def _answer(self, done, outcome):
        self.pending -= 1
        self._world.timeline.note_busy()
        done(outcome)
