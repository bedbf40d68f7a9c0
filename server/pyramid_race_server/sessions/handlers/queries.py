"""Requests that only read: listings, profiles, leaderboards, records and reviews."""

from functools import partial

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.record import Record
from pyramid_race_server import costs
from pyramid_race_server.services import Services
from pyramid_race_server.sessions.session import AnswersItself, Session
from pyramid_race_server.solving.worker import Requester
from pyramid_race_server.store.entries import Sealed

_REVIEWS_AT_ONCE = 2


async def ping(session: Session, request: requests.Ping) -> None:
    """The plain `ok` is all that it asks for."""


async def browse(session: Session, request: requests.Browse) -> None:
    if request.on:
        session.listings.subscribe(session)
    else:
        session.listings.unsubscribe(session)


async def profile(session: Session, request: requests.GetProfile) -> answers.Profile:
    store, now = session.services.store, session.services.clock.wall()
    return await store.call(store.players.profile, session.identity.player, request.before, now)


async def leaderboard(session: Session, request: requests.GetLeaderboard) -> answers.Leaderboard:
    store = session.services.store
    return await store.call(store.ratings.leaderboard, request.preset)


def read_record(services: Services, race: str) -> Record:
    """It blocks. Raises Denied unless the race is over and open."""
    found = None
    try:
        if race.isascii() and race.isalnum():
            found = services.store.races.record(race, services.clock.wall())
    except Sealed:
        raise Denied(Code.SEALED, "that daily deal is closed until its day is over") from None
    if found is None:
        raise Denied(Code.NO_SUCH_RACE, "no finished race has that id")
    return found


async def paid_record(session: Session, race: str) -> Record:
    """Charges the player for the record's size, also if they hang up while it is read."""
    services, player, address = session.services, session.identity.player, session.identity.address

    async def read_and_charge() -> Record:
        async with services.limits.pay_afterwards(address, player, services.clock.now_ms) as charge:
            read = partial(services.store.call, read_record, services, race)
            found = await services.tasks.share(("record", race), read)
            charge(costs.reading(found))
        return found

    return await services.tasks.share(("paid record", player, race), read_and_charge)


async def review(session: Session, request: requests.GetReview) -> AnswersItself:
    """Answers later, so that the search holds up none of the session's other requests."""
    session.reviews = tuple(task for task in session.reviews if not task.done())
    if len(session.reviews) >= _REVIEWS_AT_ONCE:
        raise Denied(Code.TOO_FAST, "your earlier reviews are not ready yet", retry_ms=1000)
    solver, identity = session.services.solver, session.identity
    requester = Requester(identity.player, identity.address)
    found = solver.recent_record(request.race) or await paid_record(session, request.race)
    if all(racer.seat != request.seat for racer in found.racers):
        raise Denied(Code.NO_SUCH_RACE, "nobody raced in that seat")

    async def work_out() -> None:
        try:
            session.answer(request, await solver.review(found, request.seat, requester))
        except Denied as denied:
            session.refuse(request, denied)

    session.reviews += (session.services.tasks.spawn(work_out()),)
    return AnswersItself()
