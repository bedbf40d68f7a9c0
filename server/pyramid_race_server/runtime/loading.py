"""Claims rooms in the store, and rebuilds them from their events and what lies beside those."""

import logging
from contextlib import suppress

from msgspec.structs import replace

from pyramid_race.move_log import TimedMove
from pyramid_race.protocol import updates
from pyramid_race_server.rooms import events
from pyramid_race_server.rooms.room import Room
from pyramid_race_server.rooms.state import State
from pyramid_race_server.services import Services
from pyramid_race_server.store.entries import Sealed, StoredRoom

log = logging.getLogger(__name__)


async def load_rooms(services: Services, codes: list[str]) -> list[tuple[Room, StoredRoom]]:
    store, clock = services.store, services.clock
    states = []
    for stored in await store.call(store.journal.claim, codes, clock.wall()):
        try:
            states.append((stored, events.rebuild(stored.events)))
        except Exception:
            log.exception("room cannot be rebuilt", extra={"room": stored.code})
            services.metrics.room_failures += 1
    if not states:
        return []
    players = set().union(*(state.named_players() for _, state in states))
    names = await store.call(store.players.names, sorted(players)) if players else {}
    races = (state.race for _, state in states)
    rated = [race.id for race in races if race and race.rated and race.ending]
    # Rating changes are worked out by the store, and so are in no event.
    changes = await store.call(store.races.rating_changes, rated) if rated else {}
    clubs = await store.call(store.clubs.of_rooms, [stored.code for stored, _ in states])
    ghost_moves = [await _ghost_moves(services, state) for _, state in states]
    rooms = []
    for (stored, state), moves in zip(states, ghost_moves, strict=True):
        own_names = {each: names[each] for each in state.named_players() if each in names}
        room = Room(state, own_names, services.random, clock.now_ms())
        room.club, room.ghost_moves = clubs.get(stored.code), moves
        if state.race and changes.get(state.race.id):
            room.ratings = updates.Ratings(race=state.race.id, changes=changes[state.race.id])
        if services.settings.private and state.options.public:
            room.emit(events.Configured(replace(state.options, public=False), state.dealing))
        rooms.append((room, stored))
    return rooms


async def _ghost_moves(services: Services, state: State) -> dict[tuple[str, int], list[TimedMove]]:
    store = services.store
    moves: dict[tuple[str, int], list[TimedMove]] = {}
    sources = {ghost.source for ghost in state.ghosts() if ghost.source}
    for race in sorted({race for race, _ in sources}):
        with suppress(Sealed):
            if record := await store.call(store.races.record, race, services.clock.wall()):
                moves |= {
                    (race, r.seat): r.moves for r in record.racers if (race, r.seat) in sources
                }
    return moves
