"""Getting into a room, and out of it."""

from msgspec import UNSET
from msgspec.structs import replace

from pyramid_race.protocol import requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import ALPHABET, CODE_LENGTH, clean_code
from pyramid_race_server.rooms import factories
from pyramid_race_server.rooms.modes import no_such_room
from pyramid_race_server.runtime.router import RatedGame
from pyramid_race_server.sessions.handlers import queries
from pyramid_race_server.sessions.session import TRY_AGAIN_LATER, Session

_MOST_DEFERRALS = 10


async def create(session: Session, request: requests.Create) -> None:
    store, player = session.services.store, session.identity.player
    if request.ghosts is None:
        changes = request.options
        if request.preset and changes.preset is UNSET:
            changes = replace(changes, preset=request.preset)
        spec = factories.lobby(player, changes)
    else:
        record = await queries.paid_record(session, request.ghosts)
        players = await store.call(store.races.players, record.id)
        spec = factories.ghost_race(player, request.options, record, players)
    await session.enter_room(await open_room(session, spec), watch=request.watch)


async def join(session: Session, request: requests.Join) -> None:
    services, address, code = session.services, session.transport.address, clean_code(request.code)
    player, throttled = session.identity.player, None
    try:
        services.limits.guesses.check(address, services.clock.now_ms(), player)
    except Denied as denied:
        throttled = denied  # but one guesser must not keep a whole class from its own seats
    try:
        if len(code) != CODE_LENGTH or not set(code) <= set(ALPHABET):
            raise no_such_room()
        await session.router.check(code, player, members_only=throttled is not None)
    except Denied as denied:
        if denied.retry_ms is not None and not session.router.ready:
            _defer(session)
        if denied.code != Code.NO_SUCH_ROOM:
            raise
        if not throttled:  # or a guesser who is already stopped would use up the address's share
            services.limits.count_wrong_invite(address, services.clock.now_ms(), player, code)
        raise throttled or denied from None
    await session.enter_room(code, watch=request.watch, resume=request.resume)


async def leave(session: Session, _: requests.Leave) -> None:
    await session.leave_room()


async def queue(session: Session, request: requests.Queue) -> None:
    store, identity = session.services.store, session.identity
    if identity.bot:
        raise Denied(Code.FORBIDDEN, "quick match is for people")
    if request.bots:
        names = {identity.player: identity.name}
        spec = factories.quick_match(
            request.preset, names, request.levels, deals=request.deals, retry=request.retry
        )
        await session.enter_room(await open_room(session, spec))
        return
    rating = await store.call(store.ratings.of, identity.player, request.preset)
    game = await session.router.rated_game_of(identity.player)
    if game and game.played_by != identity:
        await _return_to(session, game)
        return
    await session.leave_room()
    await session.queue.join(session, request.preset, rating)


async def unqueue(session: Session, _: requests.Unqueue) -> None:
    session.queue.remove(session)


async def open_room(session: Session, spec: factories.RoomSpec, code: str | None = None) -> str:
    identity, services = session.identity, session.services
    services.limits.take_new_room(identity.address, services.clock.now_ms(), identity.player)
    return await session.router.open(spec, code, identity)


async def _return_to(session: Session, game: RatedGame) -> None:
    """A client that was cut off just as it was matched queues again, and must not lose by it."""
    tab = session.identity.instance
    if game.played_by and (not tab or game.played_by.instance != tab):
        raise Denied(Code.IN_RATED_RACE, "you are in a rated race in another tab")
    await session.enter_room(game.room, resume=True)


def _defer(session: Session) -> None:
    """After a while, has the client connect anew: another node may be in better health."""
    session.joins_deferred += 1
    if session.joins_deferred >= _MOST_DEFERRALS:
        session.close(TRY_AGAIN_LATER, "the server is not ready")
