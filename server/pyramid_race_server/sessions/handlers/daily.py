"""The daily deal."""

import asyncio
from functools import partial

from pyramid_race.deals import Deal, DealOrder, random_hex
from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import new_code
from pyramid_race.rules import PRESETS
from pyramid_race_server.rooms import factories
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.handlers import rooms
from pyramid_race_server.sessions.session import Session
from pyramid_race_server.solving.worker import Requester
from pyramid_race_server.store.days import day_of
from pyramid_race_server.store.entries import DailyDeal

RULES = PRESETS["beginner"]


async def play(session: Session, _: requests.PlayDaily) -> None:
    store = session.services.store
    services, identity, day = session.services, session.identity, _today(session.services)
    if identity.bot:
        raise Denied(Code.FORBIDDEN, "the daily deal is for people")
    daily = await services.tasks.share(("daily", day), partial(_deal_of, services, day))
    own_try = await store.call(
        store.daily.begin_try, day, identity.player, new_code(services.random)
    )
    if own_try.done:
        raise Denied(Code.DAILY_DONE, "you have had your try at today's deal")
    spec = factories.daily_try(
        identity.player, identity.name, day, daily.deal, daily.salt, daily.rules
    )
    try:
        await session.router.check(own_try.room, identity.player)
    except Denied as denied:
        if denied.code != Code.NO_SUCH_ROOM:
            raise
        await rooms.open_room(session, spec, own_try.room)
        again = await store.call(store.daily.begin_try, day, identity.player, own_try.room)
        if again.done or _today(services) != day:
            # The day, or a try in another tab, ended meanwhile: this deal is no longer secret.
            await session.router.close_room(own_try.room)
            raise Denied(Code.UNAVAILABLE, "that deal has just closed", retry_ms=0) from None
    await session.enter_room(own_try.room)


async def summary(session: Session, request: requests.GetDaily) -> answers.Daily:
    store = session.services.store
    services, today = session.services, _today(session.services)
    day, now = request.day or today, services.clock.wall()
    try:
        if day > today:
            raise ValueError
        return await store.call(store.daily.summary, day, session.identity.player, RULES, now)
    except ValueError:
        raise Denied(Code.INVALID, f"{day} is not today or an earlier day") from None


def _today(services: Services) -> str:
    return day_of(services.clock.wall())


async def _deal_of(services: Services, day: str) -> DailyDeal:
    """Drawn at random when first asked for, so it cannot be worked out in advance."""
    store = services.store
    if stored := await store.call(store.daily.deal, day):
        return stored
    found: asyncio.Queue[Deal] = asyncio.Queue()
    services.solver.find_deal(DealOrder(RULES), Requester(), found.put_nowait)
    offer = DailyDeal(await found.get(), random_hex(services.random), RULES)
    return await store.call(store.daily.offer_deal, day, offer)
