"""The operator's requests."""

import logging
from hmac import compare_digest

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import clean_code
from pyramid_race_server.runtime.notices import Banned
from pyramid_race_server.sessions.session import Session

log = logging.getLogger(__name__)


async def admin(session: Session, request: requests.Admin) -> answers.Rooms | None:
    store = session.services.store
    services, now = session.services, session.services.clock.now_ms()
    secret = services.settings.admin_secret
    services.limits.guesses.check(session.transport.address, now, session.identity.player)
    if not secret or not compare_digest(secret.encode(), request.secret.encode()):
        services.limits.guesses.count(session.transport.address, now, session.identity.player)
        raise Denied(Code.FORBIDDEN, "that is not this server's admin secret")
    if request.action == "rooms":
        return answers.Rooms(await session.router.inspect())
    if request.action == "close":
        await session.router.close_room(clean_code(request.target))
    else:
        ban, player = request.action == "ban", request.target
        if not player.isalnum() or not await store.call(store.players.ban, player, ban):
            raise Denied(Code.NO_SUCH_PLAYER, "no player has that id")
        if ban:
            await session.router.publish(Banned(player))
    log.info("admin", extra={"action": request.action, "target": request.target})
    return None
