import asyncio

import pytest

from pyramid_race import HIDDEN, IllegalMove
from pyramid_race.protocol import answers, requests, updates
from pyramid_race.protocol.codec import JSON
from pyramid_race_client import Client, Disconnected, View
from tests.client.crowds import crowd_in
from tests.games import LOSS, WIN
from tests.ports import free_port
from tests.proxy import Proxy
from tests.racing import begin, denied, lobby_of, play, race_of, watcher_of
from tests.serving import running_server


@pytest.fixture
async def proxy(server):
    async with Proxy(server.url) as proxy:
        yield proxy


@pytest.fixture
async def remote(connect, proxy):
    """A lone racer, behind the proxy."""
    client = await connect(url=proxy.url)
    await client.create(players=1, countdown=0, **WIN.options)
    await begin([client])
    return client


async def test_a_move_shows_at_once_and_a_new_card_when_the_server_names_it(connect):
    (racer,) = await race_of(connect, 1, None, seed="giza")
    racer.play("Ks")
    drawn = racer.play("draw")
    assert (racer.game.cleared, racer.game.waste) == (1, (HIDDEN,))
    with pytest.raises(IllegalMove, match="Kc is covered"):
        racer.play("Kc")
    await drawn
    assert (racer.game.waste, set(racer.game.stock)) == (("3c",), {HIDDEN})


async def test_a_refusal_takes_back_the_moves_behind_it(connect):
    (racer,) = await race_of(connect, 1, None, seed="giza")
    answers = [racer.play("Ks"), racer.play("Kc", check=False), racer.play("Kd")]
    first, *rest = await asyncio.gather(*answers, return_exceptions=True)
    assert (first, [denied.code for denied in rest]) == (True, ["covered", "covered"])
    assert racer.game.foundation == ("Ks",)
    assert await racer.play("Kd")


async def test_moves_whose_answers_were_lost_are_not_doubled(connect, proxy, remote):
    watcher = await watcher_of(connect, remote)
    proxy.deaf = True
    sent = asyncio.create_task(play(remote, WIN.moves[:20]))
    await watcher.wait_until(lambda: watcher.view.progress[1].board.moves == 20)
    proxy.cut()
    await sent
    await play(remote, WIN.moves[20:])
    assert (await remote.wait_for_results()).standings[0].moves == len(WIN.moves)


@pytest.mark.parametrize("ending", ["stop", "resign"])
async def test_a_round_begins_and_ends_once_though_the_answers_are_lost(connect, proxy, ending):
    host = await connect(url=proxy.url)
    await host.create(players=1, countdown=0, rounds=2, **WIN.options)
    watcher = await watcher_of(connect, host)

    async def unanswered(request, done):
        proxy.deaf = True
        asked = asyncio.create_task(host.request(request))
        await watcher.wait_until(done)
        proxy.cut()
        await asked

    await unanswered(requests.Start(), lambda: watcher.view.race)
    end = requests.Stop if ending == "stop" else requests.Resign
    await unanswered(end(watcher.view.race.id), lambda: watcher.view.results)
    await host.start()
    assert host.view.race.round == 2


async def test_moves_and_requests_made_while_offline_go_out_on_return(proxy, remote):
    proxy.down = True
    proxy.cut()
    await remote.wait_until(lambda: not remote.online)
    waiting = asyncio.gather(play(remote, WIN.moves), remote.say("back soon"))
    proxy.down = False
    await waiting
    assert (await remote.wait_for_results()).standings[0].status == "won"
    assert [line.text for line in remote.view.chat] == ["back soon"]


async def test_a_client_that_goes_too_fast_slows_down_and_loses_nothing(connect):
    async with running_server(messages_per_second=10) as server, Client(server.url) as racer:
        await racer.create(players=1, countdown=0, **WIN.options)
        await begin([racer])
        await play(racer, WIN.moves[:45])
        assert racer.game.waste == WIN.after(45).waste
        assert server.services.metrics.refusals["too_fast"]


async def test_no_server_is_told_at_once_and_a_lost_one_after_a_while(proxy):
    with pytest.raises(Disconnected, match="nothing is listening there"):
        await Client(f"127.0.0.1:{free_port()}").__aenter__()
    async with Client(proxy.url, give_up_after=0.2) as client:
        proxy.down = True
        proxy.cut()
        with pytest.raises(Disconnected, match="cannot reach"):
            await client.wait_until(lambda: False)


async def test_messages_yields_what_arrives(connect):
    (host,) = await lobby_of(connect, 1)
    saying = asyncio.create_task(host.say("hello"))
    async for message in host.messages():
        if isinstance(message, updates.Chat):
            break
    await saying
    assert message.text == "hello"


async def test_a_reveal_that_does_not_fit_is_caught(connect):
    (racer,) = await race_of(connect, 1)
    await racer.play("draw")
    assert racer.commitment_holds is None
    await racer.resign()
    honest = racer.view.reveal
    assert racer.commitment_holds
    swapped = (*honest.deck[:50], *honest.deck[:49:-1])
    for lie in ({"salt": "0" * 32}, {"seed": "other"}, {"deck": swapped, "seed": None}):
        fields = {
            "race": honest.race,
            "salt": honest.salt,
            "deck": honest.deck,
            "seed": honest.seed,
        }
        racer.view.apply(updates.Reveal(**fields | lie))
        assert racer.commitment_holds is False


@pytest.mark.parametrize("device_ms", [0, 3_600_000, -3_600_000])
def test_the_clock_counts_from_the_servers_word_whatever_the_device_says(device_ms):
    now = device_ms
    view = View(lambda: now)
    view.apply(updates.Clock(race="r", time_ms=0, wait_ms=3000, ends_ms=60_000, closing=False))
    now += 1000
    assert (view.countdown_ms(), view.race_time_ms()) == (2000, 0)
    now += 9000
    assert (view.countdown_ms(), view.race_time_ms()) == (0, 7000)


def test_what_only_a_later_server_knows_is_ignored():
    assert JSON.decode_message(b'{"type": "fireworks"}') is None
    assert JSON.decode_message(b'{"type": "ok", "mood": "good"}') == answers.Ok()
    you = b'{"type": "you", "seat": 1, "waiting": false, "verdict": null}'
    snapshot = JSON.decode_message(b'{"type": "snapshot", "messages": [{"type": "new"}, %s]}' % you)
    assert snapshot.messages == [updates.You(seat=1, waiting=False, verdict=None)]


@pytest.mark.parametrize(("restart", "status"), [(False, "stuck"), (True, "racing")])
async def test_a_dead_end_ends_the_game_unless_the_client_knows_restart(connect, restart, status):
    racer = await connect(restart=restart)
    await racer.create(players=1, countdown=0, retry=True, **LOSS.options)
    await begin([racer])
    await play(racer, LOSS.moves)
    assert (racer.game.status, racer.racing) == ("stuck", status == "racing")
    if restart:
        answer = racer.play("restart")
        assert (racer.game.cleared, HIDDEN in racer.game.stock) == (0, False)
        assert await answer


async def test_hints_win_a_deal_that_needs_no_guess(connect):
    (racer,) = await race_of(connect, 1, None, hints=True)
    while racer.racing:
        await racer.play((await racer.hint()).move)
        assert racer.warning is None
    assert racer.game.status == "won"


async def test_an_unsafe_removal_leaves_a_warning(connect):
    (racer,) = await race_of(connect, 1, LOSS, hints=True)
    warned = []
    for move in LOSS.moves:
        await racer.play(move)
        warned += [(move, racer.warning.move)] if racer.warning else []
    assert warned and all(move == named for move, named in warned)


async def test_a_follower_of_a_large_race_is_still_following_after_a_reconnect():
    async with (
        running_server(max_per_address=0) as server,
        Proxy(server.url) as proxy,
        Client(server.url) as host,
        Client(proxy.url, brief=True, screen=True) as screen,
        crowd_in(await host.create(players=50, countdown=0), 40) as crowd,
    ):
        await screen.join(host.view.room.invite)
        await begin([host, *crowd])
        last = (await screen.table(40, 1)).rows[0]
        await screen.request(requests.Follow(player=last.player))
        proxy.cut()
        await screen.wait_until(lambda: not screen.online)
        await screen.wait_until(lambda: screen.online)
        await screen.wait_until(lambda: last.seat in screen.view.progress)
        assert len(screen.view.live_standings()) < screen.view.racer_count == 41


async def test_devices_keep_in_step_until_one_signs_out(connect):
    phone, laptop = await connect(sync=True), await connect("Other", sync=True)
    key = await phone.query(requests.GetRecoveryKey(), answers.RecoveryKey)
    await laptop.request(requests.Adopt(code=key.key))
    await laptop.request(requests.Rename(name="Grace"))
    await phone.wait_until(lambda: phone.welcome.player.name == "Grace")
    assert phone.me.has_recovery_key
    with denied("no_such_player"):
        await laptop.request(requests.SignOut())
        await laptop.wait_until(lambda: False)


async def test_a_queue_is_joined_again_after_a_reconnect(connect, proxy):
    early = await connect(url=proxy.url)
    await early.request(requests.Queue())
    proxy.cut()
    await early.wait_until(lambda: not early.online)
    await (await connect()).request(requests.Queue())
    await early.wait_until(lambda: early.in_room and early.view.race)
    assert len(early.view.race.racers) == 2


async def test_known_only_refuses_an_unknown_token_but_makes_a_first_player(connect):
    with denied("no_such_player"):
        await connect(token="0" * 48, known_only=True)
    first = await connect(known_only=True)
    again = await connect(token=first.token, known_only=True)
    assert again.welcome.player == first.welcome.player
