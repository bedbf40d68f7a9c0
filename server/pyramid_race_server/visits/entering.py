"""Getting into a room, and out of it."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from pyramid_race.protocol import requests, updates
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import ALPHABET, CODE_LENGTH, clean_code
from pyramid_race.protocol.options import Level
from pyramid_race_server.live.directory import no_such_room
from pyramid_race_server.rooms import openings
from pyramid_race_server.visits import looking_up

if TYPE_CHECKING:
    from pyramid_race_server.visits.visit import Visit

QUICK_MATCH_BOTS: tuple[Level, ...] = ("easy", "medium", "hard")
_REDIRECT_TRIES = 20
_PUT_OFF_TRIES = 10
_TRY_AGAIN_LATER = 1013


async def create(visit: Visit, request: requests.Create) -> None:
    hub, player = visit.hub, visit.caller.player
    if request.ghosts is None:
        opening = openings.lobby(player, request.options)
    else:
        record = await looking_up.record(hub, request.ghosts, visit.line.address)
        players = await hub.storage.call(hub.storage.store.races.players, record.id)
        opening = openings.ghost_race(player, request.options, record, players)
    await enter(visit, await open_room(visit, opening), watch=request.watch)


async def join(visit: Visit, request: requests.Join) -> None:
    hub, address, code = visit.hub, visit.line.address, clean_code(request.code)
    throttled = None
    try:
        hub.limits.guesses.check(address, hub.around.clock.now_ms())
    except Denied as denied:
        throttled = denied  # but one guesser must not keep a whole class from its own seats
    try:
        if len(code) != CODE_LENGTH or not set(code) <= set(ALPHABET):
            raise no_such_room()
        await hub.directory.check(code, visit.caller.player, members_only=throttled is not None)
    except Denied as denied:
        if denied.retry_ms is not None and not hub.directory.ready:
            _put_off(visit)
        if denied.code != Code.NO_SUCH_ROOM:
            raise
        hub.limits.guesses.count(address, hub.around.clock.now_ms())
        raise throttled or denied from None
    await enter(visit, code, watch=request.watch, resume=request.resume)


async def leave(visit: Visit, _: requests.Leave) -> None:
    await step_out(visit)


async def queue(visit: Visit, request: requests.Queue) -> None:
    hub, caller = visit.hub, visit.caller
    if caller.bot:
        raise Denied(Code.FORBIDDEN, "quick match is for people")
    if request.bots:
        opening = openings.quick_match(
            request.preset, {caller.player: caller.name}, QUICK_MATCH_BOTS
        )
        await enter(visit, await open_room(visit, opening))
        return
    rating = await hub.storage.call(hub.storage.store.ratings.of, caller.player, request.preset)
    await step_out(visit)
    await hub.directory.queue(visit, request.preset, rating)


async def unqueue(visit: Visit, _: requests.Unqueue) -> None:
    visit.hub.directory.unqueue(visit)


async def follow(visit: Visit, code: str) -> None:
    """Enters a room at the server's own wish: a match was found, or the room has moved."""
    if visit.code not in (None, code):
        return
    for _ in range(_REDIRECT_TRIES):
        try:
            await enter(visit, code, watch=visit.watching and visit.code == code, resume=True)
        except Denied as denied:
            if denied.retry_ms is None:
                kicked = denied.code == Code.KICKED
                visit.tell(updates.Removed(code=code, reason="kicked" if kicked else "closed"))
                return
            await asyncio.sleep(denied.retry_ms / 1000)
        else:
            return
    visit.hang_up(_TRY_AGAIN_LATER, "the room cannot be reached")


async def open_room(visit: Visit, opening: openings.Opening, code: str | None = None) -> str:
    hub, address = visit.hub, visit.line.address
    hub.limits.take_new_room(address, hub.around.clock.now_ms())
    code = await hub.directory.open(opening, code)
    if code in hub.directory.rooms:
        hub.limits.room_opened(code, address)
    return code


async def enter(visit: Visit, code: str, *, watch: bool = False, resume: bool = False) -> None:
    if visit.code != code:
        await step_out(visit)
    # Set first, so that a line which drops while the room is at work is still taken out of it.
    visit.code, visit.watching = code, watch
    await visit.hub.directory.enter(code, visit, watch=watch, resume=resume)


async def step_out(visit: Visit) -> None:
    """Out of the queue and of any room."""
    visit.hub.directory.unqueue(visit)
    if visit.code:
        visit.stepped_out = True
        await visit.hub.directory.leave(visit.code, visit)
        visit.code = None


def _put_off(visit: Visit) -> None:
    """After a while, has the client connect anew: another node may be in better health."""
    visit.put_off += 1
    if visit.put_off >= _PUT_OFF_TRIES:
        visit.hang_up(_TRY_AGAIN_LATER, "the server is not ready")
