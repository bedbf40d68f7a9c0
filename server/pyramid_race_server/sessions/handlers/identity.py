"""Who a client is: hello, and everything about a player's identity."""

import asyncio

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Close, Code, Denied
from pyramid_race.protocol.invites import clean_code, new_code
from pyramid_race.protocol.names import MAX_CHAT_LENGTH, MAX_NAME_LENGTH, clean_name
from pyramid_race_server.ids import hash_secret, new_player_id, new_token
from pyramid_race_server.runtime.connection import Identity
from pyramid_race_server.runtime.notices import Forgotten, Renamed
from pyramid_race_server.sessions.session import AnswersItself, Session
from pyramid_race_server.store.entries import Account

DEFAULT_NAME = "Guest"
LINK_CODE_LENGTH = 12  # 50 bits, since it opens a whole identity
LINK_CODE_SECONDS = 600


async def hello(session: Session, request: requests.Hello) -> answers.Welcome:
    services, settings = session.services, session.services.settings
    token = None
    if session.bot_player:
        account = Account(session.bot_player, "Bot", banned=False, muted=[])
    else:
        name = DEFAULT_NAME if request.name is None else clean_name(request.name)
        known = await _find(session, request.token) if request.token else None
        if not session.registry.has_space_for(known.id if known else None):
            raise Denied(Code.SERVER_FULL, "the server is full; try again in a while")
        account, token = (known, None) if known else await _enrol(session, name, request.bot)
    if account.banned:
        session.refuse(request, _banned())
        session.close(Close.BANNED, "banned from this server")
        raise _banned()
    session.identify(
        Identity(
            account.id,
            account.name,
            bot=request.bot,
            instance=request.instance,
            legal=request.legal,
            since=services.clock.wall(),
            restart=request.restart,
            brief=request.brief,
            screen=request.screen,
        )
    )
    session.transport.greeted()
    return answers.Welcome(
        version=services.version,
        player=_player(session),
        muted=account.muted,
        limits=answers.Limits(
            message_bytes=settings.max_message_bytes,
            messages_per_second=settings.messages_per_second,
            message_burst=settings.message_burst,
            name_length=MAX_NAME_LENGTH,
            chat_length=MAX_CHAT_LENGTH,
            moves_per_game=settings.max_moves,
        ),
        base_url=services.base_url,
        local_only=services.local_only,
        private=settings.private,
        token=token,
        client_version=services.client_version,
    )


async def rename(session: Session, request: requests.Rename) -> answers.Identity:
    store, player, name = session.services.store, session.identity.player, clean_name(request.name)
    session.count_chat("too many new names")
    await store.call(store.players.rename, player, name)
    await session.router.publish(Renamed(player, name))
    return answers.Identity(_player(session), await store.call(store.players.muted, player))


async def mute(session: Session, request: requests.Mute) -> answers.Identity:
    store, player = session.services.store, session.identity.player
    if request.player == player or not request.player.isalnum():
        raise Denied(Code.NO_SUCH_PLAYER, "that is not another player's id")
    muted = await store.call(store.players.mute, player, request.player, request.on)
    return answers.Identity(_player(session), muted)


async def get_link_code(session: Session, _: requests.GetLinkCode) -> answers.LinkCode:
    services, store = session.services, session.services.store
    code = new_code(services.random, LINK_CODE_LENGTH)
    expires = services.clock.wall() + LINK_CODE_SECONDS
    await store.call(
        store.players.add_link_code, session.identity.player, hash_secret(code), expires
    )
    return answers.LinkCode(code, 1000 * LINK_CODE_SECONDS)


async def adopt(session: Session, request: requests.Adopt) -> answers.Identity:
    store = session.services.store
    services, clock = session.services, session.services.clock
    services.limits.guesses.check(session.transport.address, clock.now_ms())
    token, code_hash = new_token(services.random), hash_secret(clean_code(request.code))
    account = await store.call(store.players.adopt, code_hash, hash_secret(token), clock.wall())
    if account is None:
        services.limits.guesses.count(session.transport.address, clock.now_ms())
        raise Denied(Code.BAD_LINK_CODE, "that code is unknown, used or expired")
    if account.banned:
        raise _banned()
    await session.leave_room()
    session.identify(replace(session.identity, player=account.id, name=account.name))
    return answers.Identity(_player(session), account.muted, token)


async def forget(session: Session, request: requests.Forget) -> AnswersItself:
    store = session.services.store
    services, player = session.services, session.identity.player

    async def erase() -> None:
        try:
            await store.call(store.players.forget, player)
        except Denied as denied:
            session.refuse(request, denied)
            return
        session.answer(request)
        await session.router.publish(Forgotten(player))

    # In a task of its own, which goes on when this session ends: deleting must not stop half way.
    await asyncio.shield(services.tasks.spawn(erase()))
    return AnswersItself()


async def _find(session: Session, token: str) -> Account | None:
    store = session.services.store
    return await store.call(store.players.find, hash_secret(token), session.services.clock.wall())


async def _enrol(session: Session, name: str, bot: bool) -> tuple[Account, str]:
    store = session.services.store
    services, clock = session.services, session.services.clock
    services.limits.take_new_player(session.transport.address, clock.now_ms())
    player, token = new_player_id(services.random), new_token(services.random)
    await store.call(store.players.add, player, name, hash_secret(token), bot, clock.wall())
    return Account(player, name, banned=False, muted=[]), token


def _player(session: Session) -> answers.Player:
    identity = session.identity
    return answers.Player(identity.player, identity.name, answers.tag_of(identity.player))


def _banned() -> Denied:
    return Denied(Code.BANNED, "you are banned from this server")
