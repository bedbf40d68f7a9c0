"""Builds the specification of each kind of new room."""

from copy import deepcopy
from random import Random

from msgspec import Struct
from msgspec.structs import asdict, replace

from pyramid_race.deals import Deal, DealKind
from pyramid_race.move_log import TimedMove
from pyramid_race.protocol.options import (
    PUBLIC_FINISH_WINDOW,
    Changes,
    Level,
    Options,
    change_options,
)
from pyramid_race.record import Record
from pyramid_race.rules import PRESETS, Preset, Rules
from pyramid_race_server.rooms import events, host_commands, seating
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Dealing, Ghost, Member, State

MAX_GHOSTS = 16
QUICK_COUNTDOWN = 5  # longer than a lobby's: the wait may have ended while nobody was looking


class RoomSpec(Struct):
    """A room before it has a code or a clock. `racers` have their seats reserved."""

    state: State
    names: dict[str, str] = {}
    racers: list[str] = []
    bots: tuple[Level, ...] = ()
    ghosts: list[tuple[Ghost, bool, str]] = []  # each with whether it was a bot, and its name
    ghost_moves: list[list[TimedMove]] = []  # in the order of `ghosts`

    def open(self, code: str, random: Random, now: int) -> Room:
        room = Room(replace(deepcopy(self.state), code=code), dict(self.names), random, now)
        for player in self.racers:
            room.emit(events.Joined(Member(player)))
            room.seat(player, room.state.free_seat())
            seating.mark_absent(room, player, now)
        for level in self.bots:
            seating.add_bot(room, level)
        for ghost, bot, name in self.ghosts:
            member = Member(room.new_id(), bot, ghost=ghost)
            seating.seat_automatic(room, member, None if ghost.origin else name)
        for (ghost, _, _), moves in zip(self.ghosts, self.ghost_moves, strict=False):
            if ghost.source:
                room.ghost_moves[ghost.source] = moves
        return room


def lobby(creator: str, changes: Changes) -> RoomSpec:
    """Raises Denied for options that cannot be used."""
    options = change_options(Options(), changes)
    dealing = host_commands.change_dealing(Dealing(), changes)
    title = host_commands.change_title(None, changes)
    return RoomSpec(State("", "lobby", options, dealing, creator, title=title))


def ghost_race(creator: str, changes: Changes, record: Record, players: dict[int, str]) -> RoomSpec:
    """The recorded deal and terms; `changes` may add seats or shorten the countdown."""
    racers = {racer.seat: racer for racer in record.racers}
    best = [racers[standing.seat] for standing in record.standings[:MAX_GHOSTS]]
    wanted = change_options(Options(players=len(best) + 1), changes)
    options = Options(
        **asdict(record.rules),
        time_limit=record.time_limit,
        rank_by=record.rank_by,
        undo=record.undo,
        retry=record.retry,
        credit=record.credit,
        players=max(wanted.players, len(best) + 1),
        countdown=wanted.countdown,
        spectate=wanted.spectate,
    )
    dealing = Dealing(fixed=Deal(record.deck, record.seed), fixed_as="repeat")
    return RoomSpec(
        State("", "lobby", options, dealing, creator),
        names={players[racer.seat]: racer.name for racer in best if racer.seat in players},
        ghosts=[
            (Ghost(players.get(r.seat), source=(record.id, r.seat), status=r.status), r.bot, r.name)
            for r in best
        ],
        ghost_moves=[racer.moves for racer in best],
    )


def quick_match(
    preset: Preset,
    names: dict[str, str],
    bots: tuple[Level, ...] = (),
    *,
    deals: DealKind = "no_guess",
    retry: bool = False,
    unrated: str | None = None,
) -> RoomSpec:
    options = Options(
        **asdict(PRESETS[preset]),
        players=len(names) + len(bots),
        countdown=QUICK_COUNTDOWN,
        finish_window=PUBLIC_FINISH_WINDOW,
        spectate="guarded",
        credit=True,
        public=not bots,
        deals=deals,
        winnable=deals != "any",
        retry=retry,
    )
    state = State("", "quick", options, preset=preset, unrated=unrated)
    return RoomSpec(state, names, list(names), bots)


def daily_try(player: str, name: str, day: str, deal: Deal, salt: str, rules: Rules) -> RoomSpec:
    options = Options(**asdict(rules), players=1, spectate="off", credit=True)
    state = State("", "daily", options, Dealing(fixed=deal, salt=salt), day=day, chat=False)
    return RoomSpec(state, {player: name}, [player])
