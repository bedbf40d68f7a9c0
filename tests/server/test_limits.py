"""Each limit refuses quickly and clearly, and the races beside it go on."""

import asyncio
import socket
from contextlib import AsyncExitStack, suppress
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from pyramid_race.protocol import requests
from pyramid_race_client import Client
from pyramid_race_server.rooms import racing
from tests.games import WIN
from tests.racing import Raw, begin, denied, lobby_of, play, race_of
from tests.serving import fetch, limited, running_server


async def close_code(client):
    with pytest.raises(ConnectionClosed) as closed:
        await client.next("nothing")
    return closed.value.rcvd and closed.value.rcvd.code


async def test_a_class_of_100_behind_one_address_meets_no_limit(server, connect):
    pupils = await race_of(connect, 100)
    await asyncio.gather(*(play(pupil, WIN.moves) for pupil in pupils))
    assert [line.status for line in (await pupils[0].wait_for_results()).standings] == ["won"] * 100
    await asyncio.gather(*(pupil.create(winnable=False) for pupil in pupils))
    assert not server.services.metrics.refusals


async def test_a_silent_socket_and_one_without_a_hello_are_closed(server, raw):
    reader, writer = await asyncio.open_connection(*urlsplit(server.url).netloc.split(":"))
    writer.write(b"GET /ws HTTP/1.1\r\n")
    shy, greeted = await raw(None), await raw()
    server.clock.skip(10)
    with suppress(ConnectionResetError):
        assert await reader.read() == b""
    writer.close()
    assert await close_code(shy) == 4000
    assert await greeted.code_of("ping") is None


@limited(ping_seconds=1)
async def test_a_link_that_has_gone_silent_is_noticed(connect, raw):
    silent, guest = await raw(), await connect()
    await silent.ask("create")
    await guest.join((await silent.until("room"))["code"])
    silent.websocket.transport.pause_reading()
    await guest.wait_until(lambda: not guest.view.room.seats[0].connected)


async def test_a_flood_is_told_to_slow_down_and_then_closed(connect, raw):
    (racer,) = await race_of(connect, 1)
    flooder = await raw()
    with suppress(ConnectionClosed):
        for _ in range(2000):
            await flooder.send("ping")
    await play(racer, WIN.moves)
    assert await close_code(flooder) == 4001
    assert {(message["code"], message["retry_ms"]) for message in flooder.heard[1:]} == {
        ("too_fast", 500)
    }


async def test_chat_has_a_pace_and_a_length(raw):
    talker = await raw()
    await talker.ask("create")
    assert await talker.code_of("say", text="x" * 301) == "bad_chat"
    assert [await talker.code_of("say", text="hi") for _ in range(10)] == [None] * 9 + ["too_fast"]


async def test_new_names_have_a_pace(raw):
    fickle = await raw()
    assert [await fickle.code_of("rename", name="x") for _ in range(11)] == [None] * 10 + [
        "too_fast"
    ]


@limited(downloads_per_hour=2)
async def test_costly_pages_are_limited_and_the_client_itself_is_not(server):
    paths = ["/r/FHJK2346/qr.svg", "/races/unknown.json", "/r/FHJK2346/qr.svg", "/"]
    assert [(await fetch(server.url + path)).status for path in paths] == [200, 404, 429, 200]


@limited(max_moves=4)
async def test_a_game_has_a_last_move(connect):
    (racer,) = await race_of(connect, 1, undo=True)
    await play(racer, ["draw", "undo"] * 2)
    with denied("too_many_moves"):
        await racer.play("draw")


@limited(max_per_address=2, trusted_proxy=("127.0.0.1",))
async def test_connections_are_counted_by_forwarded_address(server):
    def open_from(address):
        return Raw.open(server.url, additional_headers={"X-Forwarded-For": address})

    clients = [await (await open_from("198.51.100.1")).hello() for _ in range(2)]
    assert await close_code(await open_from("198.51.100.1")) == 1013
    clients.append(await (await open_from("198.51.100.2")).hello())
    for client in clients:
        client.drop()


@limited(
    max_per_address=0, max_rooms_per_address=1, new_players_per_address=1, new_rooms_per_hour=1
)
async def test_zero_lifts_every_limit_on_an_address(raw):
    assert [await (await raw()).code_of("create") for _ in range(3)] == [None] * 3


@limited(new_players_per_address=1)
async def test_new_identities_are_limited_and_old_ones_are_not(raw):
    first = await raw()
    assert await (await raw(None)).code_of("hello") == "too_fast"
    assert (await raw(token=first.welcome["token"])).player == first.player


@pytest.mark.parametrize(
    ("server", "code"),
    [({"max_rooms_per_address": 1}, "too_many"), ({"max_rooms": 1}, "server_full")],
    indirect=["server"],
)
async def test_rooms_are_limited_while_in_use(raw, code):
    first, second = await raw(), await raw()
    await first.ask("create")
    assert await second.code_of("create") == code
    await first.ask("leave")
    assert await second.code_of("create") is None


@limited(max_rooms_per_address=60)
async def test_one_player_holds_only_a_share_of_their_address_s_rooms(raw):
    tabs = [await raw()]
    tabs += [await raw(token=tabs[0].welcome["token"]) for _ in range(12)]
    assert [await tab.code_of("create") for tab in tabs] == [None] * 12 + ["too_many"]
    assert await (await raw()).code_of("create") is None
    await tabs[0].ask("leave")
    assert await tabs[-1].code_of("create") is None


@limited(max_per_address=60)
async def test_one_player_holds_only_a_share_of_their_address_s_connections(raw):
    token = (await raw()).welcome["token"]
    codes = [await (await raw(None)).code_of("hello", token=token) for _ in range(12)]
    assert codes == [None] * 11 + ["too_many"]
    assert await (await raw(None)).code_of("hello") is None


@limited(guesses_per_hour=3)
async def test_guessing_at_invites_stops_but_members_still_get_back(connect, raw):
    (host,) = await lobby_of(connect, 1)
    guesser = await raw()
    guesses = ["FHJK2346", "FHJK2347", "nonsense", "FHJK2348", host.view.room.code]
    codes = [await guesser.code_of("join", code=guess) for guess in guesses]
    assert codes == ["no_such_room"] * 3 + ["too_fast"] * 2
    await (await connect(token=host.token)).join(host.view.room.invite)


@limited(max_connections=2)
async def test_a_full_server_turns_newcomers_away_and_takes_racers_back(connect, raw):
    stays, drops = await race_of(connect, 2)
    invite = stays.view.room.invite
    await drops.close()
    await stays.wait_until(
        lambda: 2 in stays.view.progress and not stays.view.progress[2].connected
    )
    await raw("Takes the space")
    assert await (await raw(None)).code_of("hello") == "server_full"
    back = await connect(token=drops.token)
    await back.join(invite)
    await play(back, WIN.moves)


@limited(max_room_members=2, max_bots=1)
async def test_a_room_has_so_many_people_and_a_server_so_many_bots(connect):
    (host,) = await lobby_of(connect, 1, players=8)
    await host.add_bot()
    with denied("too_many_bots"):
        await host.add_bot()
    with denied("room_full"):
        await (await connect()).join(host.view.room.invite)


async def test_an_idle_lobby_is_emptied_and_its_invite_still_works(server, connect):
    (host,) = await lobby_of(connect, 1)
    invite = host.view.room.invite
    server.clock.skip(4 * 3600)
    await host.wait_until(lambda: host.removed)
    await host.join(invite)
    assert host.view.you.seat == 1


@limited(max_solver_queue=1)
async def test_reviews_wait_in_a_bounded_queue(connect, raw):
    racers = await race_of(connect, 2)
    await racers[0].request(requests.Stop(race=racers[0].view.race.id))
    await racers[0].rematch()
    await racers[0].wait_until(lambda: racers[0].view.you.verdict != "pending")
    asker, race = await raw(), racers[0].view.race.id
    for seat in (1, 2):
        await asker.send("get_review", race=race, seat=seat)
    assert {(await asker.receive()).get("code") for _ in range(2)} == {None, "server_full"}


@limited(max_write_bytes=1 << 14, messages_per_second=10_000, chat_per_minute=10**6)
async def test_a_spectator_that_stops_reading_is_cut_off(server, connect):
    (racer,) = await race_of(connect, 1)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.connect(("127.0.0.1", urlsplit(server.url).port))
    stalled = await (await Raw.open(server.url, sock=narrow)).hello()
    await stalled.ask("join", code=racer.view.room.code)
    stalled.websocket.transport.pause_reading()
    await racer.wait_until(lambda: racer.view.watchers.count)
    for _ in range(200):
        await asyncio.gather(*(racer.say("🙂" * 300) for _ in range(100)))
        assert (
            max(each.get_write_buffer_size() for each in server.connections.transports) <= 1 << 14
        )
        if not racer.view.watchers.count:
            break
    assert server.services.metrics.cut_off == {"not_reading": 1}
    await play(racer, WIN.moves)
    stalled.drop()


async def test_a_fault_ends_one_room_and_its_invite_rebuilds_it(server, connect, monkeypatch):
    (victim,), (bystander,) = await race_of(connect, 1), await race_of(connect, 1)
    invite = victim.view.room.invite
    await play(victim, WIN.moves[:5])
    with monkeypatch.context() as patch:
        patch.setattr(racing, "move", lambda *_: 1 / 0)
        await victim.play(WIN.moves[5])
    assert victim.removed.reason == "failed"
    server.services.metrics.room_failures -= 1  # the fixture checks that no other room fails
    await play(bystander, WIN.moves)
    await victim.join(invite)
    await play(victim, WIN.moves[5:])
    assert (await victim.wait_for_results()).standings[0].status == "won"


async def test_a_stopped_server_leaves_no_task_behind():
    before = asyncio.all_tasks()
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(running_server())
        host = await stack.enter_async_context(Client(server.url))
        await host.create(countdown=0)
        await host.add_bot()
        await begin([host])
    await asyncio.sleep(0)
    assert asyncio.all_tasks() == before


async def test_one_guesser_is_stopped_long_before_the_others_at_its_address(raw):
    host, guesser = await raw("Host"), await raw("Guesser")
    await host.ask("create")
    code = (await host.until("room"))["code"]
    answers = [await guesser.code_of("join", code="FFFFFFFF") for _ in range(100)]
    assert answers == ["no_such_room"] * 30 + ["too_fast"] * 70
    assert await (await raw("Pupil")).code_of("join", code=code) is None


@limited(guesses_per_hour=20)
async def test_a_class_that_tries_an_outdated_invite_still_gets_in_with_the_new_one(raw):
    host, pupils = await raw("Host"), [await raw() for _ in range(10)]
    await host.ask("create")
    code = (await host.until("room"))["code"]
    for pupil in pupils * 6:
        assert await pupil.code_of("join", code="FFFFFFFF") == "no_such_room"
    assert [await pupil.code_of("join", code=code) for pupil in pupils] == [None] * 10


@limited(work_per_minute=10)
async def test_requests_outside_rooms_share_a_players_work_over_all_their_connections(raw):
    first = await raw("Ada")
    second = await raw("Ada", token=first.welcome["token"])
    assert {await first.code_of("get_profile") for _ in range(15)} == {None}
    refusal = await second.ask("get_leaderboard")
    assert refusal["code"] == "too_fast" and refusal["retry_ms"] > 0
    assert await (await raw("Bo")).code_of("get_profile") is None


async def test_a_hundred_at_one_address_all_race_bots(connect):
    pupils = [await connect(f"Pupil {number}") for number in range(100)]
    await asyncio.gather(*(pupil.request(requests.Queue(bots=True)) for pupil in pupils))
    for pupil in pupils:
        await pupil.wait_until(lambda pupil=pupil: pupil.view.race)
        assert len(pupil.view.race.racers) == 4


async def test_a_fault_after_a_request_has_left_its_room_closes_the_connection(
    server, raw, monkeypatch
):
    client = await raw("Ada")
    await client.ask("create")
    monkeypatch.setattr(server.manager, "enter", None)
    await client.send("create")
    assert await close_code(client) == 1011
