"""What has really landed on the disk. Whatever anyone hears is judged against this."""

from collections import Counter

from msgspec.structs import replace

from pyramid_race.verify import verify
from pyramid_race_server.rooms import events
from tests.simulation.sight import Cards


class StoredRace:
    def __init__(self, id, deck, seed, salt, chosen_deal, rules, daily, players):
        self.id, self.deck, self.seed, self.salt, self.daily = id, deck, seed, salt, daily
        self.chosen_deal = chosen_deal
        self.seats = {player: seat for seat, player in players.items()}
        self.cards = {seat: Cards(deck, rules) for seat in players}
        self.logs = {seat: [] for seat in players}
        self.statuses = dict.fromkeys(players, "racing")
        # Unknown for a race that came and went within one commit.
        self.options = self.racers = self.round = self.advancing = None
        self.dealt = False
        self.record = None
        self.whole_games = 0  # that a client played to a win or a dead end


class Ledger:
    def __init__(self, world):
        self.rooms = {}
        self.races = {}
        self.ended_rooms = set()  # that were ever closed or put to sleep
        self._world = world
        self._next = {}
        self._intended = Counter()
        self._freezes = {}  # by race: its time when it was last frozen, and the moment of the thaw

    def intend(self, seat, move):
        self._intended[move.race, seat, move.seq, move.move] += 1

    def withdraw(self, seat, move):
        """The racer was told that the move did not count."""
        self._intended[move.race, seat, move.seq, move.move] -= 1
        if (move.seq, move.move) == self.move_at(move.race, seat, move.seq):
            self._check_intended(move.race, seat, move.seq, move.move)

    def frozen(self, race, time_ms, thaw_at):
        self._freezes[race] = time_ms, thaw_at
        self._world.seen["races frozen"] += 1

    def move_at(self, race, seat, seq):
        log = self.races[race].logs[seat]
        return (seq, log[seq - 1].move) if 1 <= seq <= len(log) else None

    def landed(self, appends):
        for append in appends:
            for finished in append.finished:
                self._finish(finished)
            if append.closed or append.sleep_until:
                self.ended_rooms.add(append.room)
            if append.closed:
                self.rooms.pop(append.room, None)
                self._next.pop(append.room, None)
            elif append.first >= self._next.get(append.room, 0):  # else a commit tried again
                self._apply(append)
            for finished in append.finished:
                self._world.audit.race_stored(finished, append.room)
        self._check_one_rated_race()

    def _check_one_rated_race(self):
        """A room that failed, or was claimed elsewhere, holds nobody back."""
        rated = [
            racer.player
            for code, state in self.rooms.items()
            if state.live_race and state.race.rated and code not in self._world.lost_rooms
            for racer in state.race.racers.values()
            if racer.status == "racing"
        ]
        if len(rated) > len(set(rated)):
            self._violate("one rated race at a time", f"{sorted(rated)} are in rated races")

    def _apply(self, append):
        self._next[append.room] = append.first + len(append.events)
        for event in map(events._decode, append.events):
            self._world.trace("disk", append.room, event)
            if isinstance(event, events.Checkpoint):
                before, self.rooms[append.room] = self.rooms.get(append.room), event.state
                if before and before.race and not self.races[before.race.id].record:
                    self._expect_same(before.race, event.state.race)
            else:
                event.apply(self.rooms[append.room])
        state = self.rooms[append.room]
        if race := state.race:
            self._follow(race, state.day)

    def _expect_same(self, race, after):
        if after is None or after.id != race.id:
            self._violate("no move lost", f"race {race.id} vanished without a record")

    def _begin(self, id, *terms):
        self.races[id] = stored = StoredRace(id, *terms)
        self._world.seeds.check(stored)
        return stored

    def _follow(self, race, day):
        stored = self.races.get(race.id)
        if stored is None:
            players = {seat: racer.player for seat, racer in race.racers.items()}
            deal = (race.deal.deck, race.deal.seed, race.salt, race.chosen_deal)
            stored = self._begin(race.id, *deal, race.options.rules, day, players)
        stored.options, stored.racers = race.options, race.racers
        stored.round, stored.advancing = race.round, race.advancing
        stored.dealt |= race.dealt
        for seat, racer in race.racers.items():
            self._extend(stored, seat, racer.log, racer.status, racer.automatic)
        if race.ending != (stored.record and stored.record.ending):
            self._violate("results stand", f"race {race.id} and its record end differently")

    def _finish(self, finished):
        record = finished.record
        stored = self.races.get(record.id)
        if stored is None:
            players = {r.seat: finished.players.get(r.seat, r.seat) for r in record.racers}
            players |= {r.seat: r.seat for r in record.racers if r.ghost}
            deal = (record.deck, record.seed, record.salt, record.chosen_deal)
            stored = self._begin(record.id, *deal, record.rules, record.daily, players)
        if stored.record:
            if stored.record != record:
                self._violate("results stand", f"race {record.id} got a second, different record")
            return
        if problems := verify(record):
            self._violate("records verify", f"race {record.id}: {problems[0]}")
        if (record.deck, record.salt) != (stored.deck, stored.salt):
            self._violate("results stand", f"race {record.id} changed its deal")
        for racer in record.racers:
            automatic = racer.ghost or racer.seat not in finished.players
            self._extend(stored, racer.seat, racer.moves, racer.status, automatic)
            stored.whole_games += not automatic and racer.status in ("won", "stuck")
            if racer.status == "timeout" and not automatic:
                self._check_time(stored, record.duration_ms)
        stored.dealt, stored.record = True, record
        if record.seed and not record.daily:  # anyone in the room can now download the record
            self._world.seeds.publish(record.seed)
        self._world.count_race(stored)

    def _extend(self, stored, seat, log, status, automatic):
        known, was = stored.logs[seat], stored.statuses[seat]
        if status == was and log == known:
            return
        who = f"seat {seat} of race {stored.id}"
        if log[: len(known)] != known:
            self._violate("no move lost", f"{who} had {known} and now has {log}")
        elif was != "racing":
            self._violate("results stand", f"{who} was {was}, and is {status} after {len(log)}")
        for timed in log[len(known) :]:
            known.append(timed)
            stored.cards[seat].play(timed.move)
            if not automatic:
                self._check_intended(stored.id, seat, len(known), timed.move)
                self._check_time(stored, timed.time_ms)
        stored.statuses[seat] = status

    def _check_time(self, stored, time_ms):
        if stored.id in self._freezes:
            frozen_ms, thaw_at = self._freezes[stored.id]
            if time_ms > (most_ms := frozen_ms + self._world.timeline.now - thaw_at):
                self._violate(
                    "a freeze is free",
                    f"race {stored.id} is at {time_ms} ms, not {most_ms} or less",
                )

    def _check_intended(self, race, seat, seq, move):
        if self._intended[race, seat, seq, move] <= 0:
            self._violate(
                "no move doubled",
                f"move {seq} of seat {seat} in race {race} is stored as {move}, "
                "which its racer never played there, or was told did not count",
            )

    def _violate(self, rule, detail):
        self._world.timeline.violate(rule, detail)


def nameless(lines):
    """Names may change after a race: a host can replace one, and a player can be deleted."""
    return [replace(line, name="") for line in lines]
