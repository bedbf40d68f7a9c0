"""Whole races over real sockets."""

import asyncio

import pytest

from pyramid_race import Rules, deck_from_seed
from pyramid_race.protocol import requests
from tests.games import LOSS, WIN, recorded
from tests.racing import begin, denied, lobby_of, play, race_of, statuses, watcher_of


async def test_three_race_in_both_codecs_while_a_fourth_watches_and_all_play_again(connect):
    ada, bea, cem = [await connect("Ada"), await connect("Bea", codec="json"), await connect("Cem")]
    invite = await ada.create(players=3, countdown=0.05, **WIN.options)
    await bea.join(invite)
    await cem.join(invite)
    watcher = await watcher_of(connect, ada)
    for racer in (ada, bea, cem):
        await racer.ready()
    await asyncio.gather(*(racer.wait_for_start() for racer in (ada, bea, cem)))
    assert ada.game.pyramid == bea.game.pyramid == tuple(WIN.deck[:28])

    await play(cem, WIN.moves[:20])
    await watcher.wait_until(
        lambda: (line := watcher.view.progress.get(3)) and line.board.moves == 20
    )
    assert watcher.view.progress[3].board.waste == WIN.after(20).waste
    await ada.wait_until(lambda: ada.view.progress[3].cleared == WIN.after(20).cleared)
    await play(bea, WIN.moves)
    await play(ada, WIN.moves)
    await cem.resign()

    results = await watcher.wait_for_results()
    assert [(line.name, line.place, line.status) for line in results.standings] == [
        ("Bea", 1, "won"),
        ("Ada", 2, "won"),
        ("Cem", 3, "resigned"),
    ]
    winner = results.standings[0]
    assert winner.score == 28_000 + 999 * (300_000 - winner.time_ms) // 300_000
    assert (winner.moves, winner.stock_left) == (WIN.end["moves"], WIN.end["stock_left"])
    for client in (ada, bea, cem):
        assert await client.wait_for_results() == results
        assert client.commitment_holds

    await bea.rematch()
    for racer in (ada, bea, cem):
        await racer.ready()
    await cem.wait_until(lambda: cem.racing)
    assert cem.view.room.invite == invite
    assert cem.view.race.chosen_deal is None, "the seed has been shown"
    assert cem.game.pyramid != deck_from_seed(f"{WIN.seed}/2")[:28]


@pytest.mark.parametrize(
    "rules", [Rules("strict", 3, "open", 1), Rules("strict", 1, "pair", 0)], ids=str
)
async def test_other_rule_sets_race_too(connect, rules):
    game = recorded(rules, "won")
    (racer,) = await race_of(connect, 1, game)
    for move in game.moves:
        await racer.play(move)
    assert (await racer.wait_for_results()).standings[0].cleared == 52


async def test_a_stuck_racer_is_told_with_the_move(connect):
    racer, _ = await race_of(connect, 2, LOSS)
    await play(racer, LOSS.moves[:-1])
    assert racer.racing
    await racer.play(LOSS.moves[-1])
    assert not racer.racing


async def test_with_undo_a_stuck_racer_goes_on_and_keeps_their_best(connect):
    (racer,) = await race_of(connect, 1, LOSS, undo=True)
    await play(racer, LOSS.moves)
    assert racer.racing
    await play(racer, ["undo"] * len(LOSS.moves))
    assert (racer.game.cleared, racer.game.waste) == (0, ())
    await racer.resign()
    assert (await racer.wait_for_results()).standings[0].cleared == LOSS.end["cleared"]


async def test_a_legal_move_plays_after_a_refused_one(connect):
    (racer,) = await race_of(connect, 1)
    with denied("stock_not_empty"):
        await racer.play("redeal", check=False)
    with denied("bad_move"):
        await racer.play("jump", check=False)
    await play(racer, WIN.moves)
    assert (await racer.wait_for_results()).standings[0].moves == len(WIN.moves)


async def test_no_move_counts_before_the_countdown_ends(server, connect, raw):
    (host,) = await lobby_of(connect, 1, players=2, countdown=30)
    racer = await raw()
    await racer.ask("join", code=host.view.room.code)
    await host.start()
    race = (await racer.until("race"))["id"]
    refused = await racer.ask("move", race=race, seq=1, move="draw")
    assert (refused["code"], 0 < refused["retry_ms"] <= 30_000) == ("paused", True)
    assert not [message for message in racer.heard if message["type"] in ("deal", "game")]
    server.clock.skip(30)
    await racer.until("game")
    assert (await racer.ask("move", race=race, seq=1, move="draw"))["shown"] == [WIN.deck[28]]


async def test_the_time_limit_ends_a_race_that_nobody_wins(server, connect):
    mover, _ = await race_of(connect, 2, time_limit=50)
    await play(mover, WIN.moves[:15])
    server.clock.skip(50)
    results = await mover.wait_for_results()
    assert (results.ending, results.duration_ms) == ("time_limit", 50_000)
    assert [(line.status, line.cleared) for line in results.standings] == [
        ("timeout", WIN.after(15).cleared),
        ("timeout", 0),
    ]


async def test_a_person_opens_the_finish_window_and_a_bot_does_not(server, connect):
    person, slow = await lobby_of(connect, 2, players=3, finish_window=20)
    bot = await connect("Bot", bot=True)
    await bot.join(person.view.room.invite)
    await begin([person, slow, bot])
    await play(bot, WIN.moves)
    await slow.wait_until(lambda: slow.view.progress[3].status == "won")
    assert not slow.view.clock.closing
    await play(person, WIN.moves)
    await slow.wait_until(lambda: slow.view.clock.closing)
    server.clock.skip(20)
    results = await slow.wait_for_results()
    assert (results.ending, statuses(results)["Racer 2"]) == ("finish_window", "timeout")
    assert results.duration_ms == results.standings[1].time_ms + 20_000


async def test_a_race_ends_a_minute_after_its_last_racer_dropped(server, connect):
    stays, drops = await race_of(connect, 2)
    await drops.close()
    await stays.wait_until(lambda: not stays.view.progress[2].connected)
    server.clock.skip(200)
    await stays.play("draw")
    assert stays.view.progress[2].status == "racing"
    await stays.resign()
    results = await stays.wait_for_results()
    assert (results.ending, statuses(results)["Racer 2"]) == ("abandoned", "timeout")


async def test_the_host_ends_a_race_and_a_leaver_keeps_their_standing(connect):
    host, leaver, other = await race_of(connect, 3)
    await play(leaver, WIN.moves[:15])
    await leaver.leave()
    with denied("not_host"):
        await other.request(requests.Stop(race=other.view.race.id))
    await host.request(requests.Stop(race=host.view.race.id))
    results = await other.wait_for_results()
    assert results.ending == "stopped"
    assert [(line.name, line.status, line.place) for line in results.standings] == [
        ("Racer 2", "left", 1),
        ("Racer 1", "timeout", 2),
        ("Racer 3", "timeout", 2),
    ]


async def test_a_public_id_opens_nothing_and_a_spectator_cannot_move(connect, raw):
    (racer,) = await race_of(connect, 1)
    race = racer.view.race.id
    thief = await raw("Thief", token=racer.welcome.player.id)
    assert thief.player != racer.welcome.player.id
    await thief.ask("join", code=racer.view.room.code)
    assert await thief.code_of("move", race=race, seq=1, move="draw", seat=1) == "not_racing"
    assert await thief.code_of("resign", race=race) == "not_racing"
    await play(racer, WIN.moves)


async def test_racers_who_win_together_all_count(connect):
    racers = await race_of(connect, 4)
    await asyncio.gather(*(play(racer, WIN.moves[:-1]) for racer in racers))
    assert await asyncio.gather(*(racer.play(WIN.moves[-1]) for racer in racers)) == [True] * 4
    assert set(statuses(await racers[0].wait_for_results()).values()) == {"won"}


async def test_nothing_changes_a_result(server, connect, raw):
    (host,) = await lobby_of(connect, 1, players=2, time_limit=30)
    late = await raw()
    await late.ask("join", code=host.view.room.code)
    await begin([host])
    race = host.view.race.id
    await host.request(requests.Stop(race=race))
    results = await late.until("results")
    assert await late.code_of("move", race=race, seq=1, move="draw") == "not_racing"
    assert await late.code_of("resign", race=race) == "not_racing"
    server.clock.skip(31)
    await late.ask("join", code=host.view.room.code)
    assert [message for message in late.heard if message["type"] == "results"] == [results] * 2

    await begin([host])
    assert await late.code_of("move", race=race, seq=1, move="draw") == "wrong_race"


async def test_a_move_sent_again_after_a_reconnect_is_applied_once(connect, raw):
    first = await raw()
    await first.ask("create", options={"players": 1, "countdown": 0, **WIN.options})
    await first.ask("ready")
    race, code = (await first.until("game"))["race"], (await first.until("room"))["code"]
    answer = await first.ask("move", race=race, seq=1, move="draw")
    first.drop()

    second = await raw(token=first.welcome["token"], codec="msgpack")
    await second.ask("join", code=code, resume=True)
    game = await second.until("game")
    assert (game["seat"], game["moves"], game["cards"]) == (1, ["draw"], WIN.deck[:29])
    again = await second.ask("move", race=race, seq=1, move="draw")
    assert again | {"ref": 0} == answer | {"ref": 0}
    assert await second.code_of("move", race=race, seq=1, move="redeal") == "out_of_order"
    assert (await second.ask("move", race=race, seq=2, move="draw"))["shown"] == [WIN.deck[29]]


async def test_moves_sent_behind_a_refused_one_are_refused_too(raw):
    racer = await raw(legal=True)
    await racer.ask("create", options={"players": 1, "countdown": 0, "seed": "giza"})
    await racer.ask("ready")
    game = await racer.until("game")
    assert game["legal"] == ["Kd", "Ks", "draw"]
    for seq, move in enumerate(["Kc", "draw"], 1):
        await racer.send("move", race=game["race"], seq=seq, move=move)
    first, second = await racer.next("refused"), await racer.next("refused")
    assert (first["code"], first["card"], second["code"]) == ("covered", "Kc", "out_of_order")
    moved = await racer.ask("move", race=game["race"], seq=1, move="draw")
    assert (moved["board"]["waste"], moved["board"]["stock"]) == (["3c"], 23)


async def test_the_newest_connection_takes_the_seat_and_an_older_one_does_not_fight(connect, raw):
    (older,) = await race_of(connect, 1)
    code = older.view.room.code
    await older.play("draw")
    newer = await connect(token=older.token)
    await newer.join(code)
    await older.wait_until(lambda: older.removed)
    assert (older.removed.reason, newer.game.moves) == ("replaced", 1)

    sleeper = await raw(token=older.token, instance="woken up")
    await sleeper.ask("join", code=code, resume=True)
    assert (await sleeper.until("removed"))["reason"] == "replaced"
    assert await newer.play("draw")


async def test_a_series_deals_anew_and_totals_latecomers_and_leavers(server, connect):
    first, leaver = await race_of(connect, 2, rounds=3)
    late = await connect("Late")
    await late.join(first.view.room.invite)
    await play(leaver, WIN.moves[:15])
    await leaver.leave()
    await play(first, WIN.moves)
    await late.wait_until(lambda: late.view.you.seat and late.view.room.next_round_ms)
    with denied("wrong_phase"):
        await first.rematch()

    for number, skipped in ((2, True), (3, False)):
        if skipped:
            server.clock.skip(15)
        else:
            await asyncio.gather(first.ready(), late.ready())
        for racer in (first, late):
            await racer.wait_until(lambda racer=racer: racer.racing)
            assert (racer.view.race.round, racer.game.moves) == (number, 0)
            assert racer.game.pyramid == deck_from_seed(f"{WIN.seed}/{number}")[:28]
            await racer.resign()
        await asyncio.gather(first.wait_for_results(), late.wait_for_results())
    series = first.view.room.series
    assert (series.played, series.winner) == (3, first.welcome.player.id)
    assert [
        (total.name, [score is not None for score in total.scores]) for total in series.totals
    ] == [
        ("Racer 1", [True, True, True]),
        ("Racer 2", [True, False, False]),
        ("Late", [False, True, True]),
    ]
    assert first.view.room.next_round_ms is None


async def test_ghosts_replay_a_record_at_its_own_pace(server, connect):
    (recorded_racer,) = await race_of(connect, 1)
    await play(recorded_racer, WIN.moves[:15])
    server.clock.skip(40)
    await play(recorded_racer, WIN.moves[15:])
    (original,) = (await recorded_racer.wait_for_results()).standings

    friend = await connect("Friend")
    await friend.create(ghosts=recorded_racer.view.race.id, countdown=0)
    await friend.ready()
    await friend.wait_for_start()
    assert (friend.game.pyramid, friend.view.race.rated) == (tuple(WIN.deck[:28]), False)
    await friend.wait_until(lambda: friend.view.progress and friend.view.progress[1].cleared)
    await play(friend, WIN.moves)
    assert friend.view.progress[1].status == "racing"
    server.clock.skip(100)
    me, ghost = (await friend.wait_for_results()).standings
    assert (me.name, ghost.name, ghost.ghost) == ("Friend", "Racer 1", True)
    assert (ghost.time_ms, ghost.score, ghost.status) == (original.time_ms, original.score, "won")
