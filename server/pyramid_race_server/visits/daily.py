"""The daily deal."""

from __future__ import annotations

import asyncio
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from pyramid_race.deals import Deal, random_hex
from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import new_code
from pyramid_race.rules import PRESETS
from pyramid_race_server.rooms import openings
from pyramid_race_server.store import DailyDeal
from pyramid_race_server.visits import entering
from pyramid_race_server.visits.hub import Hub

if TYPE_CHECKING:
    from pyramid_race_server.visits.visit import Visit

RULES = PRESETS["beginner"]


async def play(visit: Visit, _: requests.PlayDaily) -> None:
    hub, caller, day = visit.hub, visit.caller, _today(visit.hub)
    if caller.bot:
        raise Denied(Code.FORBIDDEN, "the daily deal is for people")
    daily = await _deal_of(hub, day)
    begin_try = hub.storage.store.daily.begin_try
    own_try = await hub.storage.call(begin_try, day, caller.player, new_code(hub.random))
    if own_try.done:
        raise Denied(Code.DAILY_DONE, "you have had your try at today's deal")
    opening = openings.daily_try(
        caller.player, caller.name, day, daily.deal, daily.salt, daily.rules
    )
    try:
        await hub.directory.check(own_try.room, caller.player)
    except Denied as denied:
        if denied.code != Code.NO_SUCH_ROOM:
            raise
        await entering.open_room(visit, opening, own_try.room)
        again = await hub.storage.call(begin_try, day, caller.player, own_try.room)
        if again.done or _today(hub) != day:
            # The day, or a try in another tab, ended meanwhile: this deal is no longer secret.
            await hub.directory.close_room(own_try.room)
            raise Denied(Code.UNAVAILABLE, "that deal has just closed", retry_ms=0) from None
    await entering.enter(visit, own_try.room)


async def summary(visit: Visit, request: requests.GetDaily) -> answers.Daily:
    hub, today = visit.hub, _today(visit.hub)
    day, now = request.day or today, hub.around.clock.wall()
    try:
        if day > today:
            raise ValueError
        return await hub.storage.call(
            hub.storage.store.daily.summary, day, visit.caller.player, RULES, now
        )
    except ValueError:
        raise Denied(Code.INVALID, f"{day} is not today or an earlier day") from None


def _today(hub: Hub) -> str:
    return datetime.fromtimestamp(hub.around.clock.wall(), UTC).date().isoformat()


async def _deal_of(hub: Hub, day: str) -> DailyDeal:
    """Drawn at random when first asked for, so it cannot be worked out in advance."""
    dailies = hub.storage.store.daily
    if stored := await hub.storage.call(dailies.deal, day):
        return stored
    found: asyncio.Queue[Deal] = asyncio.Queue()
    hub.solver.find_deal(RULES, found.put_nowait)
    offer = DailyDeal(await found.get(), random_hex(hub.random), RULES)
    return await hub.storage.call(dailies.offer_deal, day, offer)
