"""One story: a server, a few people and their troubles, all drawn from one seed."""

import logging
import sys
import traceback
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime
from random import Random
from unittest.mock import patch

from pyramid_race_server.settings import Settings
from tests.simulation import people, rest
from tests.simulation.audit import Audit
from tests.simulation.breakage import Breakage, Injected
from tests.simulation.disk import Disk
from tests.simulation.ledger import Ledger
from tests.simulation.node import Node
from tests.simulation.seeds import Seeds
from tests.simulation.timeline import Timeline, Violation
from tests.simulation.witness import Witness

MIDNIGHT = datetime(2030, 1, 1, tzinfo=UTC).timestamp()
RACES_A_STORY = 12
SPELLS_A_STORY = 12

# The share of stories in which racers play on to a win or a dead end, in which rooms hold series,
# teams, knockouts and clubs, and in which a few people make a room that is sent in excerpts.
STORIES = {"whole games": 0.35, "events": 0.4, "excerpts": 0.2}

# The chance of each fault at each opportunity. A story has about half of them, since some bugs
# need a fault that others would mask.
FAULTS = {
    "delay": 0.01,  # a frame
    "drop": 0.004,
    "stall": 0.01,
    "repeat": 0.1,  # a move
    "slow disk": 0.01,  # a call to the store
    "failed write": 0.01,
    "crash before a commit lands": 0.004,
    "crash after a commit lands": 0.004,
    "unwritable room": 0.001,
    "crash": 0.001,  # someone's turn to act
    "restart": 0.002,
    "outage": 0.002,
    "rooms claimed elsewhere": 0.002,
    "long absence": 0.002,
    "freeze": 0.004,
    "exception in a room": 0.006,
}

SMALL_EXCERPTS = {
    "LONGEST_WHOLE": 2,
    "LONGEST_WHOLE_IF_BRIEF": 1,
    "_FIRST_SEATS": 1,
    "_LEADERS": 1,
    "_NEIGHBOURS": 0,
}


class World:
    def __init__(self, seed, *, tracing=False):
        self.random = random = Random(seed)
        self.seen = Counter()
        self.races = 0
        self.timeline = Timeline()
        self.trace = self._print if tracing else lambda *_: None
        self.tabs, self.connections = [], []
        self.parties = [
            [] for _ in range(random.choice((1, 1, 2, 3)))
        ]  # the invites that each shares
        self.wins, self.finished_races, self.kicked = {}, {}, set()
        self._claimed = set()
        self.whole_games, self.events, self.excerpts = map(self.chance, STORIES.values())
        self.whimsy = random.choice((0.01, 0.03, 0.1) if self.whole_games else (0.01, 0.05, 0.25))
        self.public_play = random.choice((0, 0, 0, 0.1, 0.9))
        self.disk_ms = random.choice((0, 2, 2, 40))
        self.settings = Settings(
            admin_secret=people.ADMIN_SECRET,
            commit_gap_ms=random.choice((0, 4, 4, 50)),
            messages_per_second=random.choice((50, 50, 50, 4)),
            work_per_minute=random.choice((600, 600, 600, 30)),
            max_moves=1000 if self.whole_games else random.choice((1000, 1000, 25)),
            idle_room_seconds=random.choice((14400, 14400, 20)),
        )
        self._began = MIDNIGHT - random.choice((40_000, self.between(1, 30)))
        severity = random.choice((0.5, 1, 1, 3))
        self._weather = {name: odds * severity for name, odds in FAULTS.items() if self.chance(0.5)}
        self._faults = {}
        self._people = 0
        self.disk, self.ledger = Disk(self), Ledger(self)
        self.witness, self.audit, self.seeds = Witness(self), Audit(self), Seeds(self)
        self.breakage = Breakage(self)
        self.node = Node(self)

    def run(self):
        """Spells of trouble, each followed by a calm in which all must agree. Raises Violation."""
        logger, handler = logging.getLogger("pyramid_race_server"), _Complaints(self.timeline)
        logger.addHandler(handler)
        propagate, logger.propagate = logger.propagate, False
        try:
            with _lowered(SMALL_EXCERPTS if self.excerpts else {}):
                self._play()
        except Violation:
            raise
        except Exception as error:
            raise Violation("no fault", traceback.format_exc(-4)) from error
        finally:
            logger.removeHandler(handler)
            logger.propagate = propagate
            if self.node:
                self.node.loop.kill()
        return self

    @property
    def lost_rooms(self):
        return self.breakage.rooms | self._claimed

    def chance(self, odds):
        return self.random.random() < odds

    def between(self, least, most):
        return least + int(self.random.random() * (most - least + 1))

    def wall(self):
        return self._began + self.timeline.now / 1000

    def befalls(self, fault, times=1):
        if fault not in self._faults or self.random.random() >= times * self._faults[fault]:
            return False
        self.seen[f"fault: {fault}"] += 1
        self.trace("fault", fault, "")
        return True

    def add_person(self):
        self._people += 1
        people.Person(self, f"P{self._people}", self.parties[self._people % len(self.parties)])

    def drop(self, connection):
        notices_ms = (0, 0, 50, 2000)
        connection.sever(
            self.random.choice(notices_ms),
            self.random.choice((*notices_ms, 20_000)),
            stragglers=self.chance(0.5),
        )

    def crash(self):
        if node := self.node:
            self.node, node.loop.dead = None, True
            self.timeline.after(0, self._bury, node)

    def count_race(self, race):
        record, seen = race.record, self.seen
        self.races += 1
        seen["whole games"] += race.whole_games
        seen[f"ending: {record.ending}"] += 1
        seen[f"rules: {record.rules}"] += 1
        seen["moves"] += sum(len(racer.moves) for racer in record.racers)
        seen.update(f"status: {racer.status}" for racer in record.racers)
        kinds = {
            "with a whole game": race.whole_games,
            "rated": record.rated,
            "retry": record.retry,
            "restarted": any(m.move == "restart" for r in record.racers for m in r.moves),
            "hints": record.hints,
            "host's seed": record.chosen_deal == "seed",
            "daily": record.daily,
            "undo": record.undo,
            "credit": any(line.credit_ms for line in record.standings),
            "ghosts": any(racer.ghost for racer in record.racers),
            "bots": any(racer.bot for racer in record.racers),
            "series": race.options and race.options.rounds > 1,
            f"spectate {race.options and race.options.spectate}": race.options,
        }
        seen.update(f"race: {kind}" for kind, holds in kinds.items() if holds)

    def is_daily_live(self, day):
        today = datetime.fromtimestamp(self.wall(), UTC).date().isoformat()
        races = self.ledger.races.values()
        return day >= today or any(race.daily == day and not race.record for race in races)

    def _play(self):
        cast = self.random.choice((1, 2, 2, 2, 3)) + len(self.parties) - 1
        cast += self.between(1, 2) if self.events or self.excerpts else 0
        for _ in range(SPELLS_A_STORY):
            for _ in range(cast - sum(not tab.screen for tab in self.tabs)):
                self.add_person()
            self._spell()
            rest.come_to_rest(self)
            rest.check_rest(self)
            if self.races >= RACES_A_STORY:
                break
        rest.check_store(self)

    def _spell(self):
        self._faults = self._weather
        for _ in range(self.between(10, 120)):
            self.timeline.run(self.random.choice((0, 10, 50, 100, 200)))
            if self.tabs:
                people.act(self, self.random.choice(self.tabs))
            self._mishap()
        self._faults = {}

    def _mishap(self):
        node, now = self.node, self.timeline.now
        if node is None or not node.listening or node.loop.overdue is not None:
            return
        if self.befalls("crash"):
            self.crash()
        elif self.befalls("restart"):
            node.stop_gently()
        elif self.befalls("outage"):
            self.disk.away_until = now + self.random.choice((300, 2000, 20_000))
            self.timeline.note_busy(self.disk.away_until - now)
        elif self.befalls("rooms claimed elsewhere"):
            self._claimed.update(node.manager.rooms)
            node.store.journal.claim(list(node.manager.rooms), self.wall())
        elif self.befalls("freeze"):
            node.freeze(self.random.choice((3000, 3000, 10_000, 150_000)))
        elif node.manager.rooms and self.befalls("exception in a room"):
            self.breakage.set_trap(self.random.choice(list(node.manager.rooms.values())))
        elif self.befalls("long absence"):
            back_at = now + self.random.choice((15_000, 70_000, 130_000))
            for tab in self.tabs:
                if tab.connection and self.chance(0.7):
                    tab.away_until = back_at
                    self.drop(tab.connection)

    def _bury(self, node):
        node.loop.kill()
        self.breakage.kept_waiting.clear()
        notice_ms = self.random.choice((0, 0, 3000))
        for connection in self.connections:
            connection.sever(notice_ms, 0)
        self.timeline.after(self.random.choice((10, 500, 5000)), self._revive)

    def _revive(self):
        self.trace("server", "starts", "")
        self.node = Node(self)

    def _print(self, who, does, what):
        print(f"{self.timeline.now:7} {who} {does} {what}")


def _lowered(constants):
    """Sets them in each of the server's modules that has them, until the context is left."""
    patches = ExitStack()
    for name, value in constants.items():
        modules = [m for at, m in sys.modules.items() if at.startswith("pyramid_race_server.")]
        holders = [module for module in modules if name in vars(module)]
        assert holders, f"the server has no {name}"
        for module in holders:
            patches.enter_context(patch.object(module, name, value))
    return patches


class _Complaints(logging.Handler):
    """A failed room, task, request or commit is logged as an error, and nothing else is."""

    def __init__(self, timeline):
        super().__init__(logging.ERROR)
        self._timeline = timeline

    def emit(self, record):
        if not (record.exc_info and isinstance(record.exc_info[1], Injected)):
            self._timeline.violate("no fault", self.format(record))
