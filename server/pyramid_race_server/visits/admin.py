"""The operator's requests."""

from __future__ import annotations

import logging
from hmac import compare_digest
from typing import TYPE_CHECKING

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race.protocol.invites import clean_code
from pyramid_race_server.live.notices import Banned

if TYPE_CHECKING:
    from pyramid_race_server.visits.visit import Visit

log = logging.getLogger(__name__)


async def carry_out(visit: Visit, request: requests.Admin) -> answers.Rooms | None:
    hub, now = visit.hub, visit.hub.around.clock.now_ms()
    secret = hub.around.settings.admin_secret
    hub.limits.guesses.check(visit.line.address, now)
    if not secret or not compare_digest(secret.encode(), request.secret.encode()):
        hub.limits.guesses.count(visit.line.address, now)
        raise Denied(Code.FORBIDDEN, "that is not this server's admin secret")
    if request.action == "rooms":
        return answers.Rooms(await hub.directory.inspect())
    if request.action == "close":
        await hub.directory.close_room(clean_code(request.target))
    else:
        ban, player = request.action == "ban", request.target
        if not player.isalnum() or not await hub.storage.call(
            hub.storage.store.players.ban, player, ban
        ):
            raise Denied(Code.NO_SUCH_PLAYER, "no player has that id")
        if ban:
            await hub.directory.publish(Banned(player))
    log.info("admin", extra={"action": request.action, "target": request.target})
    return None
