"""What is one thing across all nodes: quick match, lists, the daily deal, players, the operator."""

import asyncio

from pyramid_race.protocol import answers, requests
from tests.cluster.nodes import SECRET, Cluster, eventually, health_becomes, rooms_on
from tests.racing import begin, denied, lobby_of


def admin(client, action, target=""):
    return client.request(requests.Admin(secret=SECRET, action=action, target=target))


async def matched(*seekers):
    await asyncio.gather(*(seeker.wait_until(lambda s=seeker: s.in_room) for seeker in seekers))
    assert len({seeker.view.room.code for seeker in seekers}) == 1


async def test_quick_match_pairs_across_nodes_and_forgets_who_left(server, connect):
    quitter, ada, bea = [
        await connect(name, node.url) for name, node in zip("QAB", server.nodes[::-1], strict=True)
    ]
    await quitter.request(requests.Queue(preset="hard"))
    assert quitter.queued.preset == "hard"
    await quitter.close()
    await eventually(lambda: not server.nodes[0].matchmaker.tickets)
    await ada.request(requests.Queue(preset="hard"))
    await bea.request(requests.Queue(preset="hard"))
    await matched(ada, bea)
    assert len(ada.view.room.seats) == 2


async def test_a_rated_race_keeps_its_racer_from_the_queue_on_every_node(server, connect):
    ada, bea = await connect("Ada"), await connect("Bea")
    for each in (ada, bea):
        await each.request(requests.Queue())
    await matched(ada, bea)
    code, player = ada.view.room.code, ada.welcome.player.id
    tabs = [await connect(None, node.url, token=ada.token) for node in server.nodes]
    for tab in tabs:
        with denied("in_rated_race"):
            await tab.request(requests.Queue())
    await ada.close()
    (owner,) = (node for node in server.nodes if code in node.manager.rooms)
    await eventually(lambda: owner.manager.rooms[code].identity_of(player) is None)
    elsewhere = tabs[server.nodes.index(owner) - 1]
    await elsewhere.request(requests.Queue())
    assert (elsewhere.view.room.code, elsewhere.queued) == (code, None)


async def test_tickets_follow_the_matchmaker_to_another_node(server, connect):
    first, second, third = server.nodes
    ada, bea = await connect("Ada", second.url), await connect("Bea", third.url)
    await ada.request(requests.Queue())
    assert len(first.matchmaker.tickets) == 1
    await server.stop(first)
    await bea.request(requests.Queue())
    await matched(ada, bea)


async def test_a_public_lobby_is_listed_on_every_node_while_it_lasts(connect):
    (host,) = await lobby_of(connect, 1, None, players=4, public=True)
    reader, listings = await connect("Reader"), []
    reader.listen(lambda m: listings.append(m.rooms) if isinstance(m, answers.Listing) else None)
    await reader.request(requests.Browse())
    await reader.wait_until(lambda: listings[-1])
    assert [room.code for room in listings[-1]] == [host.view.room.code]
    await host.leave()
    await reader.wait_until(lambda: not listings[-1])


async def test_all_nodes_deal_the_same_daily_deal_and_allow_one_try(server, connect):
    ada, bea = await connect("Ada"), await connect("Bea")
    await asyncio.gather(ada.request(requests.PlayDaily()), bea.request(requests.PlayDaily()))
    await asyncio.gather(*(each.wait_until(lambda e=each: e.view.race) for each in (ada, bea)))
    assert ada.view.race.commitment == bea.view.race.commitment
    race = ada.view.race.id
    ada_elsewhere = await connect(token=ada.token)
    await ada_elsewhere.request(requests.PlayDaily())
    assert ada_elsewhere.view.race.id == race
    server.clock.skip(3)
    await ada_elsewhere.wait_for_start()
    await ada_elsewhere.resign()
    with denied("daily_done"):
        await ada.request(requests.PlayDaily())


async def test_a_new_name_is_in_a_far_room_before_it_is_confirmed(connect):
    _, relayed = await lobby_of(connect, 2)
    await begin([_, relayed])
    await relayed.request(requests.Rename(name="Çağla"))
    assert relayed.view.race.racers[1].name == "Çağla"


async def test_the_operator_sees_closes_and_bans_from_any_node(server, connect):
    host, guest = await lobby_of(connect, 2)
    operator = await connect("Operator")
    await operator.create()
    codes = {room.code for room in (await admin(operator, "rooms")).rooms}
    assert codes == {host.view.room.code, operator.view.room.code}
    await admin(operator, "ban", guest.welcome.player.id)
    await eventually(lambda: guest.failure)
    assert guest.failure.code == "banned"
    await host.wait_until(lambda: len(host.view.room.seats) == 1)
    await admin(operator, "close", host.view.room.code)
    await host.wait_until(lambda: host.removed)
    assert not rooms_on(server.nodes[0])


async def test_a_ban_made_while_redis_is_away_reaches_the_other_nodes(
    own_redis, postgres_url, home, connect
):
    async with Cluster(own_redis, postgres_url, home) as cluster:
        await cluster.add(2)
        operator, rude = await connect("Operator", cluster.url), await connect("Rude", cluster.url)
        with own_redis.stopped():
            await health_becomes(503, *cluster.nodes)
            await admin(operator, "ban", rude.welcome.player.id)
            assert rude.online
        await eventually(lambda: rude.failure)
        assert rude.failure.code == "banned"


async def test_a_rooms_bots_play_on_where_it_moves(server, connect):
    first, second, _ = server.nodes
    opener, host = await connect("Opener", first.url), await connect("Host", second.url)
    await host.join(await opener.create(players=3, countdown=0))
    await opener.leave()
    await host.add_bot("perfect")
    await begin([host])
    await server.stop(first)
    await eventually(lambda: sum(node.services.bots.count for node in server.nodes) == 1)
    (bot,) = (racer.seat for racer in host.view.race.racers if racer.bot)
    assert await host.play("draw")
    cleared = host.view.progress[bot].cleared
    await host.wait_until(lambda: host.view.progress[bot].cleared > cleared)


async def test_a_full_node_still_relays(server, connect):
    full = await server.add(max_rooms=1)
    (host,) = await lobby_of(connect, 1, players=2)
    await (await connect("Filler", full.url)).create()
    guest = await connect("Guest", full.url)
    await guest.join(host.view.room.invite)
    assert guest.view.you.seat == 2
