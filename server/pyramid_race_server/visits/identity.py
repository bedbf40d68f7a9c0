"""Who a visitor is: hello, and everything about a player's identity."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Close, Code, Denied
from pyramid_race.protocol.invites import clean_code, new_code
from pyramid_race.protocol.names import MAX_CHAT_LENGTH, MAX_NAME_LENGTH, clean_name
from pyramid_race_server.ids import hash_secret, new_player_id, new_token
from pyramid_race_server.live.listener import Caller
from pyramid_race_server.live.notices import Forgotten, Renamed
from pyramid_race_server.store import Account
from pyramid_race_server.visits import entering

if TYPE_CHECKING:
    from pyramid_race_server.visits.visit import Visit

DEFAULT_NAME = "Guest"
LINK_CODE_LENGTH = 12  # 50 bits, since it opens a whole identity
LINK_CODE_SECONDS = 600


async def hello(visit: Visit, request: requests.Hello) -> answers.Welcome:
    hub, settings = visit.hub, visit.hub.around.settings
    token = None
    if visit.bot_player:
        account = Account(visit.bot_player, "Bot", banned=False, muted=[])
    else:
        name = DEFAULT_NAME if request.name is None else clean_name(request.name)
        known = await _find(visit, request.token) if request.token else None
        if not hub.has_space_for(known.id if known else None):
            raise Denied(Code.SERVER_FULL, "the server is full; try again in a while")
        account, token = (known, None) if known else await _enrol(visit, name, request.bot)
    if account.banned:
        visit.refuse(request, _banned())
        visit.hang_up(Close.BANNED, "banned from this server")
        raise _banned()
    since = hub.around.clock.wall()
    visit.become(
        Caller(account.id, account.name, request.bot, request.instance, request.legal, since)
    )
    visit.line.greeted()
    return answers.Welcome(
        version=hub.version,
        player=_player(visit),
        muted=account.muted,
        limits=answers.Limits(
            message_bytes=settings.max_message_bytes,
            messages_per_second=settings.messages_per_second,
            message_burst=settings.message_burst,
            name_length=MAX_NAME_LENGTH,
            chat_length=MAX_CHAT_LENGTH,
            moves_per_game=settings.max_moves,
        ),
        base_url=hub.around.base_url,
        local_only=hub.local_only,
        private=settings.private,
        token=token,
    )


async def rename(visit: Visit, request: requests.Rename) -> answers.Identity:
    storage, player, name = visit.hub.storage, visit.caller.player, clean_name(request.name)
    if wait_ms := visit.chat_wait_ms():
        raise Denied(Code.TOO_FAST, "too many new names", wait_ms)
    await storage.call(storage.store.players.rename, player, name)
    await visit.hub.directory.publish(Renamed(player, name))
    visit.rename(name)
    # Unmuting oneself changes nothing, and gives the list as it stands.
    muted = await storage.call(storage.store.players.mute, player, player, False)
    return answers.Identity(_player(visit), muted)


async def mute(visit: Visit, request: requests.Mute) -> answers.Identity:
    storage = visit.hub.storage
    if request.player == visit.caller.player or not request.player.isalnum():
        raise Denied(Code.NO_SUCH_PLAYER, "that is not another player's id")
    muted = await storage.call(
        storage.store.players.mute, visit.caller.player, request.player, request.on
    )
    return answers.Identity(_player(visit), muted)


async def get_link_code(visit: Visit, _: requests.GetLinkCode) -> answers.LinkCode:
    hub = visit.hub
    code, expires = (
        new_code(hub.random, LINK_CODE_LENGTH),
        hub.around.clock.wall() + LINK_CODE_SECONDS,
    )
    players = hub.storage.store.players
    await hub.storage.call(players.add_link_code, visit.caller.player, hash_secret(code), expires)
    return answers.LinkCode(code, 1000 * LINK_CODE_SECONDS)


async def adopt(visit: Visit, request: requests.Adopt) -> answers.Identity:
    hub, clock = visit.hub, visit.hub.around.clock
    hub.limits.guesses.check(visit.line.address, clock.now_ms())
    token, code_hash = new_token(hub.random), hash_secret(clean_code(request.code))
    players = hub.storage.store.players
    account = await hub.storage.call(players.adopt, code_hash, hash_secret(token), clock.wall())
    if account is None:
        hub.limits.guesses.count(visit.line.address, clock.now_ms())
        raise Denied(Code.BAD_LINK_CODE, "that code is unknown, used or expired")
    if account.banned:
        raise _banned()
    await entering.step_out(visit)
    visit.become(replace(visit.caller, player=account.id, name=account.name))
    return answers.Identity(_player(visit), account.muted, token)


async def forget(visit: Visit, request: requests.Forget) -> None:
    hub, player = visit.hub, visit.caller.player

    async def erase() -> None:
        try:
            await hub.storage.call(hub.storage.store.players.forget, player)
        except Denied as denied:
            visit.refuse(request, denied)
            return
        visit.answer(request, None)
        await hub.directory.publish(Forgotten(player))

    # In a task of its own, which goes on when this visit ends: deleting must not stop half way.
    await asyncio.shield(hub.tasks.spawn(erase()))


async def _find(visit: Visit, token: str) -> Account | None:
    storage = visit.hub.storage
    return await storage.call(
        storage.store.players.find, hash_secret(token), visit.hub.around.clock.wall()
    )


async def _enrol(visit: Visit, name: str, bot: bool) -> tuple[Account, str]:
    hub, clock = visit.hub, visit.hub.around.clock
    hub.limits.take_new_player(visit.line.address, clock.now_ms())
    player, token = new_player_id(hub.random), new_token(hub.random)
    await hub.storage.call(
        hub.storage.store.players.add, player, name, hash_secret(token), bot, clock.wall()
    )
    return Account(player, name, banned=False, muted=[]), token


def _player(visit: Visit) -> answers.Player:
    caller = visit.caller
    return answers.Player(caller.player, caller.name, answers.tag_of(caller.player))


def _banned() -> Denied:
    return Denied(Code.BANNED, "you are banned from this server")
