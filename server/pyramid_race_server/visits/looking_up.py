"""Requests that only read: listings, profiles, leaderboards, records and reviews."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.record import Record
from pyramid_race_server.store import Sealed
from pyramid_race_server.visits.hub import Hub

if TYPE_CHECKING:
    from pyramid_race_server.visits.visit import Visit

_REVIEWS_AT_ONCE = 2


async def browse(visit: Visit, request: requests.Browse) -> None:
    listings = visit.hub.around.listings
    if request.on:
        listings.subscribe(visit)
    else:
        listings.unsubscribe(visit)


async def profile(visit: Visit, request: requests.GetProfile) -> answers.Profile:
    storage, now = visit.hub.storage, visit.hub.around.clock.wall()
    return await storage.call(
        storage.store.players.profile, visit.caller.player, request.before, now
    )


async def leaderboard(visit: Visit, request: requests.GetLeaderboard) -> answers.Leaderboard:
    storage = visit.hub.storage
    return await storage.call(storage.store.ratings.leaderboard, request.preset)


async def record(hub: Hub, race: str, address: str) -> Record:
    """Raises Denied unless the race is over and open."""
    hub.limits.downloads.take(address, hub.around.clock.now_ms())
    found = None
    try:
        if race.isascii() and race.isalnum():
            found = await hub.storage.call(
                hub.storage.store.races.record, race, hub.around.clock.wall()
            )
    except Sealed:
        raise Denied(Code.SEALED, "that daily deal is closed until its day is over") from None
    if found is None:
        raise Denied(Code.NO_SUCH_RACE, "no finished race has that id")
    return found


async def review(visit: Visit, request: requests.GetReview) -> None:
    """Answers later, so that the search holds up none of the visit's other requests."""
    if visit.reviews >= _REVIEWS_AT_ONCE:
        raise Denied(Code.TOO_FAST, "your earlier reviews are not ready yet", retry_ms=1000)
    found = await record(visit.hub, request.race, visit.line.address)
    if all(racer.seat != request.seat for racer in found.racers):
        raise Denied(Code.NO_SUCH_RACE, "nobody raced in that seat")

    async def work_out() -> None:
        try:
            visit.answer(request, await visit.hub.solver.review(found, request.seat))
        except Denied as denied:
            visit.refuse(request, denied)
        finally:
            visit.reviews -= 1

    visit.reviews += 1
    visit.hub.tasks.spawn(work_out())
