"""Judges every frame as it leaves the server, and all that a client tells its player."""

import re
from hashlib import blake2b

from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.codec import JSON
from pyramid_race.protocol.errors import Code
from tests.simulation import sight
from tests.simulation.ledger import nameless

_WORDS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))
_CARDS = {f"{rank}{suit}".encode() for rank in "A23456789TJQK" for suit in "cdhs"}
# Seeds and salts have 32 hex digits and tokens 48. A commitment, with 64, is no secret.
_SECRET = re.compile(rb" ([0-9a-f]{32,48}) ")


class Witness:
    def __init__(self, world):
        self.digest = blake2b(digest_size=16)
        self._world, self._ledger = world, world.ledger
        self._last_scan = (None, None)

    def received(self, connection, request):
        self._world.trace("server", f"gets from {connection.tab.name}", request)
        if request.ref is not None:
            connection.unanswered.add(request.ref)
        if isinstance(request, requests.Create | requests.Configure) and request.options.seed:
            self._world.seeds.typed(request.options.seed)

    def sent(self, connection, message, frame):
        self.digest.update(frame)
        if (ref := getattr(message, "ref", None)) is not None:
            if ref not in connection.unanswered:
                self._violate("one answer", connection, message, "answers no open request")
            connection.unanswered.discard(ref)
        for part in message.messages if isinstance(message, updates.Snapshot) else (message,):
            self._judge(connection, part)

    def acknowledged(self, tab, seat, move):
        if self._ledger.move_at(move.race, seat, move.seq) != (move.seq, move.move):
            self._world.timeline.violate("no move lost", f"{tab.name} was told {move} is stored")

    def taken_back(self, tab, seat, move, why):
        self._world.seen[f"move taken back: {why.code}"] += 1
        self._ledger.withdraw(seat, move)

    def followed(self, tab, player):
        view = tab.conversation.view
        if view and view.race and player in self._ledger.races[view.race.id].seats:
            self._world.seen["racers followed"] += view.race.count is not None
            if player not in {racer.player for racer in view.race.racers}:
                self._world.timeline.violate("views converge", f"{tab.name} cannot see {player}")

    def removed(self, tab, removed):
        self._world.seen[f"removed: {removed.reason}"] += 1
        warranted = {
            "replaced": len(tab.person.tabs) > 1,
            "closed": removed.code in self._ledger.ended_rooms
            or _lets_nobody_back(self._ledger.rooms[removed.code], tab.player),
            "kicked": tab.player in self._world.kicked,
        }
        if removed.reason == "failed":
            if removed.code not in self._world.breakage.rooms:
                self._world.timeline.violate("faults stay in their room", f"{removed.code} failed")
        elif not warranted.get(removed.reason):
            self._world.timeline.violate("seats wait", f"{tab.name} got {removed} for no reason")

    def _judge(self, connection, message):
        player = None if connection.tab.screen else connection.session.identity.player
        if isinstance(message, updates.Race):
            connection.race = message.id
        unnamed = isinstance(message, updates.Race | answers.Table)
        race = self._ledger.races.get(
            connection.race if unnamed else getattr(message, "race", None)
        )
        # A request that fails by itself is logged, which is a violation in any case.
        if getattr(message, "code", None) == Code.INTERNAL and not self._world.breakage.rooms:
            self._violate("no fault", connection, message, "is a fault")
        if not isinstance(message, updates.Refused) and not self._is_stored(message, race, player):
            self._violate("stored first", connection, message, "tells of what is not on the disk")
        elif leak := self._leak(message, race, player):
            self._violate("nothing hidden leaks", connection, message, f"gives away {leak}")
        elif isinstance(message, updates.Results):
            record = race.record
            listed = {line.seat for line in message.standings}
            true = [s for s in record.standings if s.seat in listed or not self._world.excerpts]
            told = (message.ending, message.duration_ms, nameless(message.standings))
            if told != (record.ending, record.duration_ms, nameless(true)):
                self._violate("results stand", connection, message, f"differs from {record}")
            self._world.audit.results_sent(message)
        elif isinstance(message, updates.Room) and message.club:
            hosts = self._world.audit.clubs[message.club].hosts
            if message.host and message.host not in hosts:
                self._violate("only club hosts host", connection, message, "has another host")

    def _is_stored(self, message, race, player):
        match message:
            case updates.Moved():
                return race and self._has(race, race.seats.get(player), message.seq, message.status)
            case updates.Progress():
                return race and all(
                    self._has(race, line.seat, (line.board and line.board.moves) or 0, line.status)
                    and line.gone in race.cards[line.seat].gone_masks
                    for line in message.racers
                )
            case updates.Room():
                return (
                    message.code in self._ledger.rooms or message.code in self._ledger.ended_rooms
                )
            case updates.OwnGame():
                return (
                    race
                    and self._has(race, message.seat, len(message.moves), message.status)
                    and all(map(lambda a, b: a == b.move, message.moves, race.logs[message.seat]))
                )
            case updates.Race() | updates.Clock():
                return race
            case updates.Deal():
                return race and race.dealt
            case updates.Results() | updates.Reveal() | updates.Ratings():
                return race and race.record
        return True

    def _has(self, race, seat, moves, status):
        if seat is None:  # a bot's, in a race known only from its record
            return race.options is None
        return (
            race.dealt
            and moves <= len(race.logs[seat])
            and status in ("racing", race.statuses[seat])
        )

    def _leak(self, message, race, player):
        cards, secrets = self._scan(message)
        if isinstance(message, updates.Refused):
            # It repeats the racer's own words, and shows by example what a move looks like.
            examples = ("Kh", "Qs", "Ah") if message.code == Code.BAD_MOVE else ()
            cards = cards - {*message.move.split("+"), *examples}
        if isinstance(message, answers.Daily) and message.reveal:
            return "the daily deal" if self._world.is_daily_live(message.day) else None
        if cards and (hidden := cards - (sight.visible_cards(race, player) if race else set())):
            return " ".join(sorted(hidden))
        for secret in secrets:
            revealed = race and race.record and not race.daily
            own_token = isinstance(message, answers.Welcome | answers.Identity) and message.token
            if not (revealed and secret in f"{race.salt} {race.seed}") and secret != own_token:
                return secret
            if race and race.seed and secret in race.seed:
                self._world.seeds.publish(race.seed)
        if isinstance(message, updates.Progress) and not race.record:
            return self._counts_leak(message, race, player) or _teams_leak(message, race)
        if isinstance(message, answers.Table) and race and not race.record:
            rows = (row for row in message.rows if row.score is not None)
            return any(_shows_bonus(row, race) for row in rows) and "a bonus"
        if isinstance(message, updates.Chat) and message.spectator:
            return self._advice_leak(message, player)
        return None

    def _counts_leak(self, progress, race, player):
        opponent = sight.view_of_others(race, player) == "opponent"
        for line in progress.racers:
            board = line.board
            if opponent and (board or _shows_bonus(line, race)):
                return f"the stock of seat {line.seat}"
            counts = board and (board.stock, board.foundation, board.redeals_left, board.moves)
            if counts and counts != (None,) * 4:
                moves = len(race.logs[line.seat]) if board.moves is None else board.moves
                if not sight.may_see_counts(race, player, line.seat, moves):
                    return f"the counts of seat {line.seat}"
        return None

    def _advice_leak(self, chat, player):
        """People say the id of the race that they see, and so when their line was said."""
        race = self._ledger.races.get(chat.text)
        if race and race.statuses.get(race.seats.get(player)) == "racing":
            return "a spectator's chat"
        return None

    def _scan(self, message):
        """Every card and secret anywhere in the message, whichever field it is in."""
        if self._last_scan[0] is not message:
            words = JSON.encode(message).translate(_WORDS)
            cards = {card.decode() for card in _CARDS.intersection(words.split())}
            secrets = [secret.decode() for secret in _SECRET.findall(words)]
            self._last_scan = (message, (cards, secrets))
        return self._last_scan[1]

    def _violate(self, rule, connection, message, what):
        self._world.timeline.violate(rule, f"{message} to {connection.tab.name} {what}")


def _lets_nobody_back(state, player):
    """A locked room, or a daily try that its player has left."""
    return state.admitted is not None or (state.kind == "daily" and player not in state.members)


def _shows_bonus(line, race):
    """A bonus for moves or stock tells how far into the stock a racer is."""
    return race.options.rank_by != "time" and (line.score % 1000 or line.time_ms is not None)


def _teams_leak(progress, race):
    for team, mean in enumerate(progress.teams if race.options.rank_by != "time" else (), 1):
        size = sum(racer.team == team for racer in race.racers.values())
        if size and -mean * size % 1000 >= size:  # no whole thousands have this mean
            return f"a bonus, by the score of team {team}"
    return None
