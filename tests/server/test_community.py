"""Identity, quick match, listings, reviews, bots and keeping order."""

import asyncio
import gc
import weakref
from random import Random

import pytest

from pyramid_race import PRESETS, Game
from pyramid_race.protocol import answers, requests
from pyramid_race.solver import solve
from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client, Denied
from pyramid_race_server.matchmaking.pairing import Seeker, pair_up
from tests.games import LOSS, WIN
from tests.ports import free_port
from tests.racing import Raw, begin, denied, lobby_of, play, race_of, watcher_of
from tests.serving import fetch, limited, running_server


def secret_deck(server, client):
    return server.manager.rooms[client.view.room.code].room.state.race.deal.deck


async def play_at_human_pace(server, client, moves):
    """Faster play stays off ratings and public tables."""
    for move in moves:
        server.clock.skip(0.25)
        await play(client, [move])


async def quick_match(server, players):
    for player in players:
        await player.request(requests.Queue())
    for player in players:
        await player.wait_until(lambda p=player: p.in_room and p.view.room.phase == "countdown")
    server.clock.skip(5)
    await asyncio.gather(*(player.wait_for_start() for player in players))


async def test_a_player_is_renamed_everywhere_and_namesakes_have_tags(connect):
    host, guest = await lobby_of(connect, 2)
    await guest.request(requests.Rename(name="Racer 1"))
    await host.wait_until(lambda: [each.name for each in host.view.room.seats] == ["Racer 1"] * 2)
    assert len({member.tag for member in host.view.room.seats}) == 2
    assert (await connect("Ignored", token=guest.token)).welcome.player == guest.welcome.player


async def test_a_link_code_carries_an_identity_once_and_not_for_long(server, connect):
    phone, laptop, thief = await connect("Ada"), await connect("Guest"), await connect("Thief")
    await phone.request(requests.Mute(player=thief.welcome.player.id))
    code = (await phone.request(requests.GetLinkCode())).code
    await laptop.request(requests.Adopt(code=code.lower()))
    assert (laptop.welcome.player, laptop.welcome.muted) == (
        phone.welcome.player,
        [thief.welcome.player.id],
    )
    assert laptop.token != phone.token
    assert (await connect(token=laptop.token)).welcome.player == phone.welcome.player
    with denied("bad_link_code"):
        await thief.request(requests.Adopt(code=code))
    code = (await phone.request(requests.GetLinkCode())).code
    server.clock.skip(601)
    with denied("bad_link_code"):
        await thief.request(requests.Adopt(code=code))


async def test_a_deleted_player_is_anonymous_in_room_and_record(connect):
    shy, other = await race_of(connect, 2)
    await shy.say("my name is Racer 1")
    await play(shy, WIN.moves)
    await other.resign()
    assert (await shy.request(requests.GetProfile())).wins == 1
    await shy.request(requests.Forget())
    with denied("no_such_player"):
        await shy.wait_until(lambda: False)
    late = await watcher_of(connect, other)
    assert ([line.name for line in late.view.results.standings], list(late.view.chat)) == (
        ["", "Racer 2"],
        [],
    )
    body = (await fetch(late.view.results.record)).body
    assert (b"Racer 1" in body, verify(read_record(body))) == (False, [])
    assert (await connect(token=shy.token)).welcome.player.id != shy.welcome.player.id


async def test_quick_match_is_rated_and_leaving_counts(server, connect):
    winner, leaver = players = [await connect("Winner"), await connect("Leaver")]
    await quick_match(server, players)
    race, room = winner.view.race, winner.view.room
    assert (race.rated, room.host, race.options.credit, race.options.spectate) == (
        True,
        None,
        True,
        "guarded",
    )
    await leaver.leave()
    line = solve(Game(secret_deck(server, winner), PRESETS["beginner"])).moves
    await play_at_human_pace(server, winner, line)
    await winner.wait_until(lambda: winner.view.ratings)
    gains = {
        change.seat == winner.seat: change.after - change.before
        for change in winner.view.ratings.changes
    }
    assert gains[True] > 0 > gains[False]
    (rating,) = (await leaver.request(requests.GetProfile())).ratings
    assert (rating.preset, rating.races, rating.provisional) == ("beginner", 1, True)
    assert verify(read_record((await fetch(winner.view.results.record)).body)) == []

    await winner.rematch()
    await begin([winner])
    assert (winner.view.race.rated, winner.view.room.options.public) == (False, False)


async def test_someone_alone_is_offered_bots(server, connect):
    alone, other_preset = await connect(), await connect()
    await alone.request(requests.Queue(preset="classic"))
    await other_preset.request(requests.Queue(preset="hard"))
    assert not alone.queued.offer_bots
    server.clock.skip(15)
    await alone.wait_until(lambda: alone.queued.offer_bots)
    await alone.request(requests.Queue(preset="classic", bots=True))
    await alone.wait_until(lambda: alone.view.race)
    assert ([racer.bot for racer in alone.view.race.racers], alone.view.race.rated) == (
        [False, True, True, True],
        False,
    )


async def test_cancelling_and_dropping_leave_nothing_in_the_queue(server, connect):
    cancels, drops, stays = [await connect() for _ in range(3)]
    await cancels.request(requests.Queue(preset="hard"))
    await drops.request(requests.Queue(preset="classic"))
    await cancels.request(requests.Unqueue())
    await drops.close()
    await stays.request(requests.Ping())
    assert (server.matchmaker.tickets, cancels.queued) == ({}, None)
    with denied("forbidden"):
        await (await connect(bot=True)).request(requests.Queue())


def test_nearest_ratings_meet_first_and_the_window_widens():
    low, near, far = (
        Seeker(name, "hard", rating, 0)
        for name, rating in zip("abc", (1000, 1080, 1500), strict=True)
    )
    assert pair_up([low, far, near], now=0) == [[low, near]]
    assert (pair_up([low, far], now=7000), pair_up([low, far], now=8000)) == ([], [[low, far]])
    assert pair_up([low, Seeker("a", "hard", 1000, 0)], now=60_000) == []


def test_a_thousand_waiting_players_are_each_matched_once():
    random = Random(6)
    waiting = {
        Seeker(str(n), "classic", random.gauss(1500, 300), random.randrange(500))
        for n in range(1000)
    }
    groups = []
    for now in range(500, 13_000, 500):
        groups += (formed := pair_up(sorted(waiting, key=lambda seeker: seeker.player), now))
        waiting -= {seeker for group in formed for seeker in group}
    assert sorted(int(seeker.player) for group in groups for seeker in group) == list(range(1000))
    spreads = sorted(
        max(s.rating for s in group) - min(s.rating for s in group) for group in groups
    )
    assert ({len(group) for group in groups} <= {2, 3, 4}, spreads[len(spreads) // 2] < 20) == (
        True,
        True,
    )


async def test_only_public_rooms_are_listed_and_an_empty_one_leaves_list_and_memory(
    server, connect
):
    reader = await connect()
    listings = []
    reader.listen(
        lambda message: isinstance(message, answers.Listing) and listings.append(message.rooms)
    )
    await reader.request(requests.Browse())
    await lobby_of(connect, 1)
    (host,) = await lobby_of(connect, 1, players=4, public=True)
    await host.add_bot()
    code = host.view.room.code
    await reader.wait_until(
        lambda: [(room.code, room.seated) for room in listings[-1]] == [(code, 2)]
    )
    room = weakref.ref(server.manager.rooms[code].room)
    await host.leave()
    await reader.wait_until(lambda: listings[-1] == [])
    server.clock.skip(60)
    await reader.request(requests.Ping())
    gc.collect()
    assert (room(), server.services.bots.count) == (None, 0)
    assert {room.code for rooms in listings for room in rooms} == {code}


@limited(solver_seconds=60)  # of wall time, of which a busy machine gives the workers little
async def test_a_review_names_the_move_that_lost_the_deal(connect):
    winner, loser = await race_of(connect, 2)
    with denied("no_such_race"):
        await winner.request(requests.GetReview(race=winner.view.race.id, seat=1))
    await play(winner, WIN.moves)
    await play(loser, (["draw"] * 24 + ["redeal"]) * 2 + ["draw"] * 24)
    if loser.racing:
        await loser.resign()
    race = (await loser.wait_for_results()).race
    won, lost = [await loser.request(requests.GetReview(race=race, seat=seat)) for seat in (1, 2)]
    assert (won.outcome, won.par <= len(WIN.moves)) == ("won", True)
    turning = lost.turning_point
    assert WIN.after(0).play_all(lost.moves[: turning.number - 1] + turning.line).status == "won"


async def test_a_lobby_of_100_of_the_servers_bots_finishes_its_race(server, connect):
    host = await connect()
    await host.create(watch=True, players=100, countdown=0, time_limit=600, **LOSS.options)
    for number in range(100):
        await host.add_bot(("easy", "medium", "hard", "perfect")[number % 4])
    await host.wait_until(
        lambda: sum(line.cleared > 0 for line in host.view.progress.values()) == 100
    )
    server.clock.skip(600)
    standings = (await host.wait_for_results()).standings
    assert [line.bot and line.cleared > 0 for line in standings] == [True] * 100
    with denied("no_seat_free"):
        await host.add_bot()


async def test_a_private_server_has_no_public_features():
    async with running_server(private=True) as server, Client(server.url) as client:
        assert client.welcome.private
        public = (
            requests.Queue,
            requests.Browse,
            requests.PlayDaily,
            requests.GetDaily,
            requests.GetLeaderboard,
        )
        for request in public:
            with denied("private_server"):
                await client.request(request())
        with denied("private_server"):
            await client.create(public=True)
        await client.create()
        with denied("private_server"):
            await client.configure(public=True)


@pytest.mark.parametrize("secret", ["", "sesame"])
async def test_nobody_is_an_operator_without_the_secret(secret):
    async with running_server(admin_secret=secret) as server, Client(server.url) as client:
        for guess in ("", "sesam"):
            with denied("forbidden"):
                await client.request(requests.Admin(secret=guess, action="rooms"))


async def test_an_operator_bans_a_player_and_closes_a_room():
    async with running_server(admin_secret="sesame") as server, Client(server.url) as operator:

        async def admin(action, target=""):
            return await operator.request(
                requests.Admin(secret="sesame", action=action, target=target)
            )

        async with Client(server.url) as host, Client(server.url) as pest:
            invite = await host.create(countdown=0, **WIN.options)
            await pest.join(invite)
            await begin([host, pest])
            (room,) = (await admin("rooms")).rooms
            await admin("ban", room.members[1].player)
            with denied("banned"):
                await pest.wait_until(lambda: False)
            await host.wait_until(
                lambda: 2 in host.view.progress and host.view.progress[2].status == "left"
            )
            await admin("close", room.code)
            await host.wait_until(lambda: host.removed)
            assert (await host.request(requests.GetProfile())).races == 1
            with denied("no_such_room"):
                await host.join(invite)
        with pytest.raises(Denied, match="banned"):
            await Client(server.url, token=pest.token).__aenter__()
        await admin("unban", room.members[1].player)
        async with Client(server.url, token=pest.token) as back:
            assert back.welcome.player == pest.welcome.player


async def test_a_players_room_outlasts_a_restart_and_is_stored_only_with_sync(tmp_path):
    settings = {"database": str(tmp_path / "db"), "port": free_port()}
    async with running_server(**settings) as server, Client(server.url, sync=True) as ada:
        await ada.create(players=5)
        code = ada.view.room.code
        await ada.wait_until(lambda: ada.me and ada.me.room == code)
        for hello in ({}, {"sync": True, "bot": True}, {"sync": True, "screen": True}):
            async with Client(server.url, **hello) as other:
                await other.join(code)
                await other.request(requests.GetProfile())
                assert server.services.store.players.status(other.welcome.player.id).room is None
        await server.router.drain()
    async with running_server(**settings) as server:
        back = await (await Raw.open(server.url)).hello(token=ada.token, sync=True)
        assert (await back.next("me"))["room"] == code
        back.drop()
