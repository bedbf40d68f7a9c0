"""What crosses between nodes, and what happens when some of it does not."""

import asyncio
import json
import random

import pytest

from pyramid_race.protocol import requests, updates
from pyramid_race_server.cluster import wire
from tests.cluster.nodes import eventually, rooms_on, verified_record
from tests.games import WIN
from tests.racing import denied, lobby_of, play, race_of


def intercept(node, lose):
    """Has the node lose each frame for which `lose` is true, as pub/sub may."""
    bus = node.router.bus
    receive = bus._receive
    bus._receive = lambda frame: lose(frame) or receive(frame)


def lose_next(node, kind):
    lost = []

    def lose(frame):
        if not lost and any(isinstance(item, kind) for item in getattr(frame, "items", ())):
            lost.append(frame)
            return True
        return False

    intercept(node, lose)
    return lost


@pytest.mark.parametrize(("where", "kind"), [(0, wire.Dispatch), (1, wire.Deliver)])
async def test_a_lost_last_move_or_answer_is_noticed_and_mended(server, connect, where, kind):
    _, relayed = await race_of(connect, 2)
    heard = []
    relayed.listen(heard.append)
    lost = lose_next(server.nodes[where], kind)
    await play(relayed, WIN.moves[:1])
    await relayed.wait_until(lambda: any(isinstance(each, updates.Snapshot) for each in heard))
    assert lost
    assert None not in heard, "the client's own connection dropped"
    await play(relayed, WIN.moves[1:])


async def test_a_lost_request_gets_one_answer_and_chat_is_not_sent_twice(server, connect, raw):
    (host,) = await lobby_of(connect, 1, players=2)
    relayed = await raw()
    await relayed.ask("join", code=host.view.room.code)
    for request, fields, retry_ms in (("ready", {}, 250), ("say", {"text": "hi"}, None)):
        lose_next(server.nodes[0], wire.Dispatch)
        answer = await relayed.ask(request, **fields)
        assert (answer["code"], answer.get("retry_ms")) == ("unavailable", retry_ms)
        await relayed.next("snapshot")
    assert await relayed.code_of("ready") is None
    refs = [message["ref"] for message in relayed.heard if "ref" in message]
    assert refs == sorted(set(refs))


async def test_a_broken_link_brings_back_nobody_who_was_removed(server, connect):
    host, relayed = await lobby_of(connect, 2)
    newer = await connect(url=server.nodes[0].url, token=relayed.token)
    await newer.join(host.view.room.invite)
    await relayed.wait_until(lambda: relayed.removed)
    await newer.ready()
    await newer.close()
    await host.wait_until(lambda: [s.connected for s in host.view.room.seats] == [True, False])
    server.nodes[1].router.links.close(broken=True)
    with denied("not_in_room"):
        await relayed.ready()
    assert not relayed.in_room


async def test_a_race_comes_out_right_though_one_frame_in_ten_is_lost(server, connect):
    racers = await race_of(connect, 3)
    chance = random.Random(8)
    for node in server.nodes:
        intercept(node, lambda _: chance.random() < 0.1)

    async def race(racer):
        for start in range(0, len(WIN.moves), 3):
            await play(racer, WIN.moves[start : start + 3])
        return await racer.wait_for_results()

    results = await asyncio.gather(*map(race, racers))
    record = await verified_record(server.nodes[0], results[0].race)
    assert [each.standings for each in results] == [record.standings] * 3
    assert [[timed.move for timed in racer.moves] for racer in record.racers] == [WIN.moves] * 3
    await eventually(lambda: server.nodes[1].router.links.breaks)


async def test_a_crowds_traffic_crosses_once_and_its_list_only_as_it_changes(server, connect):
    (host,) = await lobby_of(connect, 1)
    far = server.nodes[1]
    crowd = [await connect(f"Fan {number}", far.url) for number in range(20)]
    for fan in crowd:
        await fan.join(host.view.room.invite, watch=True)
    crossed = []
    intercept(far, lambda frame: crossed.extend(getattr(frame, "items", ())))

    async def say(text):
        await host.say(text)
        for fan in crowd:
            await fan.wait_until(lambda chat=fan.view.chat: chat and chat[-1].text == text)
        (item,) = (i for i in crossed if text.encode() in bytes(getattr(i, "message", b"")))
        return item

    await say("first line")
    assert (await say("second line")).toggled == []
    leaver = crowd.pop()
    heard = []
    await leaver.leave()
    leaver.listen(heard.append)
    assert len((await say("third line")).toggled) <= 1
    await leaver.request(requests.Unqueue())
    assert [type(message).__name__ for message in heard] == ["Ok"]


async def test_a_relayed_racer_is_credited_their_own_round_trip(server, connect):
    _, relayed = await race_of(connect, 2, credit=True)
    (session,) = server.nodes[1].sessions.by_player[relayed.welcome.player.id]
    session.transport.round_trip_ms = 80
    await play(relayed, WIN.moves[:1])
    (remote,) = server.nodes[0].router.links.connections()
    assert remote.round_trip_ms == 80


async def test_a_number_too_large_to_relay_is_refused_as_anywhere(server, connect, raw):
    (opener,) = await lobby_of(connect, 1)
    relayed = await raw()
    await relayed.ask("join", code=opener.view.room.code)
    await opener.leave()
    request = {"type": "configure", "ref": 99, "options": {"players": 10**30}}
    await relayed.websocket.send(json.dumps(request))
    assert (await relayed.next(ref=99))["code"] == "bad_option"
    assert await relayed.code_of("configure", options={"players": 3}) is None


async def test_nothing_of_an_empty_room_stays_on_a_node_or_in_redis(server, connect):
    for client in await lobby_of(connect, 3):
        await client.leave()
    with denied("no_such_room"):
        await client.join("BCDFGHJK")
    await eventually(lambda: server.redis.client.hkeys("pyramid:0:holders") == [b"matchmaker"])
    for node in server.nodes:
        router = node.router
        assert not (rooms_on(node) or router._relays or list(router.links.connections()))
        assert not router.ownership._acquiring
