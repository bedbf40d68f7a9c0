"""Who a client is: hello, and everything about a player's identity."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from msgspec.structs import replace

from pyramid_race.protocol import answers, requests
from pyramid_race.protocol.errors import Close, Code, Denied
from pyramid_race.protocol.invites import clean_code, new_code
from pyramid_race.protocol.names import MAX_CHAT_LENGTH, MAX_NAME_LENGTH, clean_name
from pyramid_race_server.ids import hash_secret, new_player_id, new_token
from pyramid_race_server.runtime.connection import Identity
from pyramid_race_server.runtime.notices import Changed, Forgotten, Notice, Renamed, SignedOut
from pyramid_race_server.sessions.device import Device, SyncedDevice
from pyramid_race_server.sessions.handlers import clubs
from pyramid_race_server.sessions.session import AnswersItself, Session
from pyramid_race_server.store.entries import Account

DEFAULT_NAME = "Guest"
LINK_CODE_LENGTH = 12  # 50 bits, since it opens a whole identity
LINK_CODE_SECONDS = 600
RECOVERY_KEY_LENGTH = 24  # 100 bits, since it never expires and only a fast hash protects it


async def hello(session: Session, request: requests.Hello) -> answers.Welcome:
    services, settings = session.services, session.services.settings
    token, cookie = None, _cookie_hashes(session) if request.cookie else []
    name = DEFAULT_NAME if request.name is None else clean_name(request.name)
    known, token = await _find(session, request.token, cookie)
    if request.known_only and not known:
        raise Denied(Code.NO_SUCH_PLAYER, "this server does not know that player")
    if not session.registry.has_space_for(known.id if known else None):
        raise Denied(Code.SERVER_FULL, "the server is full; try again in a while")
    if known:
        services.limits.check_connections(len(session.registry.by_player.get(known.id, ())))
    account, token = (known, token) if known else await _enrol(session, name, request.bot)
    if account.banned:
        session.refuse(request, _banned())
        session.close(Close.BANNED, "banned from this server")
        raise _banned()
    await _tie_cookie(session, account, cookie)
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
    kind = SyncedDevice if request.sync else Device
    session.observer = kind(session, account.device, cookie)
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
    session.count_chat()
    await store.call(store.players.rename, player, name)
    await session.router.publish(Renamed(player, name))
    return answers.Identity(_player(session), await store.call(store.players.muted, player))


async def mute(session: Session, request: requests.Mute) -> answers.Identity:
    store, player = session.services.store, session.identity.player
    if request.player == player or not request.player.isalnum():
        raise Denied(Code.NO_SUCH_PLAYER, "that is not another player's id")
    muted = await store.call(store.players.mute, player, request.player, request.on)
    await session.router.publish(Changed(player))
    return answers.Identity(_player(session), muted)


async def get_link_code(session: Session, _: requests.GetLinkCode) -> answers.LinkCode:
    services, store = session.services, session.services.store
    code = new_code(services.random, LINK_CODE_LENGTH)
    expires = services.clock.wall() + LINK_CODE_SECONDS
    await store.call(
        store.players.add_link_code, session.identity.player, hash_secret(code), expires
    )
    await session.router.publish(Changed(session.identity.player))
    return answers.LinkCode(code, 1000 * LINK_CODE_SECONDS)


async def get_recovery_key(session: Session, _: requests.GetRecoveryKey) -> answers.RecoveryKey:
    store, player = session.services.store, session.identity.player
    key = new_code(session.services.random, RECOVERY_KEY_LENGTH)
    await store.call(store.players.set_recovery_key, player, hash_secret(key))
    await session.router.publish(Changed(player))
    return answers.RecoveryKey(key)


async def adopt(session: Session, request: requests.Adopt) -> answers.Identity:
    store = session.services.store
    services, clock = session.services, session.services.clock
    services.limits.guesses.check(
        session.transport.address, clock.now_ms(), session.identity.player
    )
    token, code_hash = new_token(services.random), hash_secret(clean_code(request.code))
    account = await store.call(store.players.adopt, code_hash, hash_secret(token), clock.wall())
    if account is None:
        services.limits.guesses.count(
            session.transport.address, clock.now_ms(), session.identity.player
        )
        raise Denied(Code.BAD_LINK_CODE, "that code or key is unknown, used or expired")
    if account.banned:
        raise _banned()
    device = _device(session)
    await session.leave_room()
    await _tie_cookie(session, account, device.cookie)
    await session.router.publish(Changed(account.id))  # its link code may be used up
    session.identify(replace(session.identity, player=account.id, name=account.name))
    session.observer = type(device)(session, account.device, device.cookie)
    return answers.Identity(_player(session), account.muted, token)


async def sign_out(session: Session, request: requests.SignOut) -> AnswersItself:
    store, player, device = session.services.store, session.identity.player, _device(session)
    change = store.call(store.players.sign_out, player, device.id, _cookie_hashes(session))
    return await _end_sessions(session, request, change, SignedOut(player, device.id))


async def forget(session: Session, request: requests.Forget) -> AnswersItself:
    store, player = session.services.store, session.identity.player

    async def change() -> None:
        club_rooms = await store.call(store.clubs.rooms_hosted_by, player)
        try:
            await store.call(store.players.forget, player)
        finally:  # a write whose answer is lost may have gone through
            session.services.tasks.spawn(clubs.announce(session, club_rooms))

    return await _end_sessions(session, request, change(), Forgotten(player))


async def _end_sessions(
    session: Session, request: requests.Request, change: Awaitable[None], notice: Notice
) -> AnswersItself:
    """Makes the change, answers, and publishes the notice that closes this session and others."""

    async def carry_out() -> None:
        try:
            await change
        except Denied as denied:
            session.refuse(request, denied)
            return
        session.answer(request)
        await session.router.publish(notice)

    # In a task of its own, which goes on when this session ends: it must not stop half way.
    with suppress(asyncio.CancelledError):  # or a request that timed out is answered twice
        await asyncio.shield(session.services.tasks.spawn(carry_out()))
    return AnswersItself()


async def _find(
    session: Session, token: str | None, cookie: list[bytes]
) -> tuple[Account | None, str | None]:
    """The token's player, or else the cookie's along with a new token."""
    store, now = session.services.store, session.services.clock.wall()
    if token and (known := await store.call(store.players.find, hash_secret(token), now)):
        return known, None
    if not cookie:
        return None, None
    token = new_token(session.services.random)
    return await store.call(store.players.find_by_cookie, cookie, hash_secret(token), now), token


def _cookie_hashes(session: Session) -> list[bytes]:
    cookie = session.transport.cookie
    return [hash_secret(value) for value in cookie.split(".")] if cookie else []


async def _tie_cookie(session: Session, account: Account, cookie: list[bytes]) -> None:
    store, now = session.services.store, session.services.clock.wall()
    if cookie:
        with suppress(Denied):  # the token works without it, and the next hello tries again
            await store.call(store.players.tie_cookie, account.id, account.device, cookie, now)


def _device(session: Session) -> Device:
    assert isinstance(session.observer, Device)  # since its hello
    return session.observer


async def _enrol(session: Session, name: str, bot: bool) -> tuple[Account, str]:
    store = session.services.store
    services, clock = session.services, session.services.clock
    services.limits.take_new_player(session.transport.address, clock.now_ms())
    player, token = new_player_id(services.random), new_token(services.random)
    await store.call(store.players.add, player, name, hash_secret(token), bot, clock.wall())
    return Account(player, name, banned=False, muted=[], device=hash_secret(token)), token


def _player(session: Session) -> answers.Player:
    identity = session.identity
    return answers.Player(identity.player, identity.name, answers.tag_of(identity.player))


def _banned() -> Denied:
    return Denied(Code.BANNED, "you are banned from this server")
