"""Which function carries out each request that is not a room's."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Code, Denied
from pyramid_race_server.visits import admin, daily, entering, identity, looking_up

if TYPE_CHECKING:
    from pyramid_race_server.visits.visit import Visit

_ANSWERS: dict[type, Callable[[Visit, Any], Awaitable[answers.Answer | None]]] = {
    requests.Hello: identity.hello,
    requests.Rename: identity.rename,
    requests.Mute: identity.mute,
    requests.GetLinkCode: identity.get_link_code,
    requests.Adopt: identity.adopt,
    requests.Create: entering.create,
    requests.Join: entering.join,
    requests.Leave: entering.leave,
    requests.Queue: entering.queue,
    requests.Unqueue: entering.unqueue,
    requests.PlayDaily: daily.play,
    requests.GetDaily: daily.summary,
    requests.Browse: looking_up.browse,
    requests.GetProfile: looking_up.profile,
    requests.GetLeaderboard: looking_up.leaderboard,
    requests.Admin: admin.carry_out,
}
_PUBLIC_FEATURES = (
    requests.Queue,
    requests.Browse,
    requests.PlayDaily,
    requests.GetDaily,
    requests.GetLeaderboard,
)


def closed_to(visit: Visit, request: requests.Request) -> Denied | None:
    """The refusal of what a private server does not offer."""
    if not visit.hub.around.settings.private:
        return None
    lists = isinstance(request, requests.Create | requests.Configure) and request.options.public
    if lists is True or isinstance(request, _PUBLIC_FEATURES):
        return Denied(Code.PRIVATE_SERVER, "this server's public features are off")
    return None


async def carry_out(visit: Visit, request: requests.Request) -> None:
    """Raises Denied."""
    if denied := closed_to(visit, request):
        raise denied
    match request:
        case requests.Ping():
            visit.answer(request, None)
        case requests.GetReview():
            await looking_up.review(visit, request)
        case requests.Forget():
            await identity.forget(visit, request)
        case _:
            visit.answer(request, await _ANSWERS[type(request)](visit, request))
