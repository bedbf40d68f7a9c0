"""The host's powers."""

from itertools import count

from msgspec import UNSET
from msgspec.structs import replace

from pyramid_race.deals import Deal, clean_seed
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import clean_name
from pyramid_race.protocol.options import Changes, Level, Options, change_options
from pyramid_race.text import BadText, parse_deck
from pyramid_race_server.rooms import events, racing, seating
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import Dealing, Member


def change_dealing(dealing: Dealing, changes: Changes) -> Dealing:
    """Raises Denied for a seed or deck that cannot be used."""
    try:
        if isinstance(changes.seed, str):
            return Dealing(seed=clean_seed(changes.seed))
        if isinstance(changes.deck, str):
            return Dealing(fixed=Deal(parse_deck(changes.deck)), fixed_as="deck")
    except BadText as error:
        raise Denied(Code.BAD_OPTION, str(error)) from None
    return dealing if changes.seed is UNSET and changes.deck is UNSET else Dealing()


def configure(room: Room, changes: Changes, now: int) -> None:
    state = room.state
    if state.live_race or state.between_rounds:
        raise Denied(Code.WRONG_PHASE, "options can be changed only in the lobby")
    options, dealing = (
        change_options(state.options, changes),
        change_dealing(state.dealing, changes),
    )
    if dealing != state.dealing or _ghost_terms(options) != _ghost_terms(state.options):
        for ghost in [member for member in state.seated() if member.ghost]:
            seating.leave(room, ghost.player, now)
    if state.phase == "results":
        room.emit(events.Reopened())
    room.starting = False
    room.emit(events.Configured(options, dealing))
    # With fewer seats, the server's own racers make way first, then the last to have come.
    by_claim = sorted(
        (member for member in state.members.values() if member.seat),
        key=lambda member: member.automatic,
    )
    for member in by_claim[options.players :]:
        if member.automatic:
            seating.leave(room, member.player, now)
        else:
            room.emit(events.Seated(member.player, None, waiting=True))


def start(room: Room) -> None:
    if room.state.live_race:
        raise Denied(Code.WRONG_PHASE, "the race has already begun")
    if not room.state.seats:
        raise Denied(Code.NO_RACERS, "nobody has a seat")
    room.starting = True


def stop(room: Room, race_id: str, now: int) -> None:
    state = room.state
    if state.race is None or state.race.id != race_id:
        raise Denied(Code.WRONG_RACE, "that is not this room's race")
    if state.live_race:
        racing.finish(room, state.race, "stopped", now)
    elif state.between_rounds:
        room.starting = False
        room.emit(events.SeriesEnded())
    else:
        raise Denied(Code.WRONG_PHASE, "the race is already over")


def add_bot(room: Room, level: Level, now: int) -> None:
    if room.state.live_race:
        raise Denied(Code.WRONG_PHASE, "bots can be added only between races")
    taken = {room.name_of(member.player) for member in room.state.seated()}
    name = next(name for n in count(1) if (name := f"Bot {n}") not in taken)
    member = Member(room.new_id(), bot=True, level=level)
    seating.seat_automatic(room, member, name)
    room.absent_since[member.player] = now


def kick(room: Room, player: str, now: int) -> None:
    state = room.state
    if player not in state.members or player == state.host:
        raise Denied(Code.NO_SUCH_PLAYER, "nobody else here has that id")
    if state.live_race and state.members[player].seat:
        raise Denied(Code.WRONG_PHASE, "a racer can be removed only between races")
    seating.leave(room, player, now, kicked=True)


def moderate(room: Room, locked: bool | None, chat: bool | None) -> None:
    state = room.state
    locked = state.admitted is not None if locked is None else locked
    room.emit(events.Moderated(locked, state.chat if chat is None else chat))


def replace_name(room: Room, player: str, name: str) -> None:
    if player not in room.state.named_players():
        raise Denied(Code.NO_SUCH_PLAYER, "nobody here has that id")
    room.emit(events.Aliased(player, clean_name(name)))


def repeat_deal(room: Room) -> None:
    state = room.state
    assert state.race
    dealing = replace(state.dealing, fixed=state.race.deal, fixed_as="repeat")
    room.emit(events.Configured(state.options, dealing))


def _ghost_terms(options: Options) -> object:
    """What a ghost's recorded moves depend on."""
    return options.rules, options.undo, options.credit
