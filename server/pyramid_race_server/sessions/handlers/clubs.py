"""Keeping a room as a club, and what its owner may change."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import asdict

from pyramid_race.protocol import clubs
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.names import clean_title
from pyramid_race.protocol.options import Changes
from pyramid_race_server.ids import new_race_id
from pyramid_race_server.rooms import factories
from pyramid_race_server.rooms.club_roles import ClubRoles
from pyramid_race_server.runtime.connection import not_in_room
from pyramid_race_server.runtime.notices import ClubChanged
from pyramid_race_server.sessions.handlers.rooms import open_room
from pyramid_race_server.sessions.session import Session
from pyramid_race_server.store.clubs import need_owner

_RETRY_SECONDS = 0.25


async def keep(session: Session, request: clubs.KeepClub) -> clubs.Club:
    services, player, code = session.services, session.identity.player, session.room_code
    store, name = services.store, clean_title(request.name)
    if code is None:
        raise not_in_room()
    card = await session.router.describe(code)
    if card.host != player:
        raise Denied(Code.NOT_HOST, "only the room's host can keep it as a club")
    if card.kind != "lobby":
        raise Denied(Code.FORBIDDEN, "only a lobby can be kept as a club")
    id, now = new_race_id(services.random), services.clock.wall()
    write = partial(store.call, store.clubs.keep, id, name, code, player, card.report, now)
    return await _to_the_end(session, write, partial(announce, session, [code]))


async def get(session: Session, request: clubs.GetClub) -> clubs.Club:
    store = session.services.store
    return await store.call(store.clubs.get, request.club, session.identity.player)


async def change(session: Session, request: clubs.ChangeClub) -> clubs.Club:
    store, player = session.services.store, session.identity.player
    before = await store.call(store.clubs.get, request.club, player)
    need_owner(before)
    code = before.code or ""
    new_code = await _open_copy(session, code) if request.action == "replace_link" else None
    write = partial(store.call, store.clubs.change, request, player, new_code)
    if request.action not in ("add_host", "remove_host", "replace_link", "delete"):
        return await write()
    return await _to_the_end(session, write, partial(_update_rooms, session, code, new_code))


async def hosted(session: Session, request: clubs.GetHosted) -> clubs.Hosted:
    store, player = session.services.store, session.identity.player
    reports, more = await store.call(store.reports.hosted, player, request.before)
    return clubs.Hosted(await store.call(store.clubs.of_player, player), reports, more)


async def announce(session: Session, codes: list[str]) -> dict[str, ClubRoles]:
    """Tells these rooms who may host them now. While the store is away, it waits for it."""
    store = session.services.store
    while codes:
        try:
            roles = await store.call(store.clubs.of_rooms, codes)
            for code in codes:
                changed = ClubChanged(session.identity.player, code, roles.get(code))
                await session.router.publish(changed)
        except Denied:
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            return roles
    return {}


async def _update_rooms(session: Session, code: str, new_code: str | None) -> None:
    kept = await announce(session, [code, new_code] if new_code else [code])
    if code not in kept:
        with suppress(Denied):  # asleep, it is gone already; else it ends as any room does
            await session.router.close_room(code)
    if new_code in kept:
        with suppress(Denied):  # wakes it, in case it fell asleep as an ordinary room just now
            await session.router.describe(new_code)


async def _open_copy(session: Session, code: str) -> str:
    """Opens a room with that one's title and options, or with the defaults if it was closed."""
    changes = Changes()
    try:
        card = await session.router.describe(code)
        changes = Changes(**asdict(card.options), title=card.title)
    except Denied as denied:
        if denied.code != Code.NO_SUCH_ROOM:
            raise
    return await open_room(session, factories.lobby(session.identity.player, changes))


async def _to_the_end(
    session: Session,
    write: Callable[[], Awaitable[clubs.Club]],
    tell_rooms: Callable[[], Awaitable[object]],
) -> clubs.Club:
    """The work goes on if the session ends, so that the store and the rooms stay in step."""

    async def outcome() -> clubs.Club | Denied:
        result: clubs.Club | Denied
        try:
            result = await write()
        except Denied as denied:  # a task that raises is logged as a fault
            result = denied
        await tell_rooms()  # also after an error: a write whose answer is lost may have held
        return result

    result = await asyncio.shield(session.services.tasks.spawn(outcome()))
    if isinstance(result, Denied):
        raise result
    return result
