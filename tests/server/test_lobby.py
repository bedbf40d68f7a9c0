"""Seats, the host, options and chat."""

import asyncio

import pytest
from msgspec.structs import asdict

from pyramid_race import PRESETS, Game, Rules
from pyramid_race.protocol import requests
from pyramid_race.solver import solve
from tests.games import LOSS, WIN
from tests.racing import begin, denied, lobby_of, play, race_of, watcher_of


def seated(client):
    return [member.name for member in client.view.room.seats]


async def test_a_client_that_drops_while_joining_leaves_no_seat(connect, raw):
    (host,) = await lobby_of(connect, 1, players=2)
    for _ in range(5):
        ghost = await raw("Ghost")
        await ghost.send("join", code=host.view.room.code)
        ghost.drop()
    friend = await connect("Friend")
    await friend.join(host.view.room.invite)
    await friend.wait_until(lambda: seated(friend) == ["Racer 1", "Friend"])
    await friend.wait_until(lambda: friend.view.watchers.count == 0)


async def test_one_of_twenty_gets_the_last_seat_and_the_next_is_offered_in_turn(connect):
    (host,) = await lobby_of(connect, 1, players=2)
    rivals = [await connect(f"Rival {number}") for number in range(20)]
    await asyncio.gather(*(rival.join(host.view.room.invite) for rival in rivals))
    (lucky,) = [rival for rival in rivals if rival.view.you.seat]
    assert sum(rival.view.you.waiting for rival in rivals) == 19
    await host.wait_until(lambda: host.view.watchers.count == 19)
    first_in_line = host.view.watchers.members[0]
    await lucky.leave()
    await host.wait_until(lambda: seated(host) == ["Racer 1", first_in_line.name])


async def test_two_rematches_are_one_and_the_old_invite_leads_to_it(connect):
    racers = await race_of(connect, 2, players=3)
    invite = racers[0].view.room.invite
    await asyncio.gather(*(racer.resign() for racer in racers))
    await asyncio.gather(*(racer.wait_for_results() for racer in racers))
    await asyncio.gather(*(racer.rematch() for racer in racers))
    late = await connect("Late")
    await late.join(invite)
    assert (late.view.room.phase, seated(late)) == ("lobby", ["Racer 1", "Racer 2", "Late"])
    await begin([*racers, late])
    assert late.view.reveal is None
    assert racers[0].view.race == late.view.race


async def test_when_the_host_leaves_the_person_present_longest_can_start(connect):
    host, bot = await connect("Host"), await connect("Bot", bot=True)
    invite = await host.create(countdown=0, **WIN.options)
    await bot.join(invite)
    heir, other = await connect("Heir"), await connect("Other")
    await heir.join(invite)
    await other.join(invite)
    with denied("not_host"):
        await heir.start()
    await host.leave()
    await begin([heir, other, bot])


async def test_a_dropped_host_keeps_the_role_for_two_minutes_and_gets_it_back(server, connect):
    host, heir = await lobby_of(connect, 2)
    invite = host.view.room.invite
    await host.close()
    await heir.wait_until(lambda: not heir.view.room.seats[0].connected)
    server.clock.skip(100)
    with denied("not_host"):
        await heir.start()
    server.clock.skip(20)
    await heir.wait_until(lambda: heir.view.room.host == heir.welcome.player.id)
    assert seated(heir) == ["Racer 2"]
    back = await connect(token=host.token)
    await back.join(invite)
    assert back.view.room.host == host.welcome.player.id


async def test_a_change_of_options_clears_every_ready(connect):
    host, guest = await lobby_of(connect, 2)
    await guest.ready()
    with denied("not_host"):
        await guest.configure(undo=True)
    await host.configure(goal="strict")
    assert host.view.room.options.rules == Rules("strict", 1, "pair", 2)
    assert [member.ready for member in host.view.room.seats] == [False, False]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 1001}, "players must be from 1 to 1000"),
        ({"time_limit": 0}, "time_limit must be"),
        ({"seed": " "}, "a seed has 1 to 64"),
        ({"deck": "Ac Ac"}, "Ac appears twice"),
        ({"seed": "giza", "deck": "Ac"}, "not both"),
        ({"public": True, "spectate": "open"}, "cannot be open"),
    ],
)
async def test_an_unusable_option_is_named_and_changes_nothing(raw, options, cause):
    host = await raw()
    await host.ask("create")
    before = await host.until("room")
    error = await host.ask("configure", options={"undo": True} | options)
    assert (error["code"], cause in error["message"]) == ("bad_option", True)
    await host.ask("join", code=before["code"])
    assert await host.until("room") == before


async def test_fewer_seats_send_the_last_to_come_to_wait(connect):
    host, second, third = await lobby_of(connect, 3)
    await host.configure(players=2)
    await third.wait_until(lambda: third.view.you.waiting)
    await second.request(requests.Stand())
    await third.wait_until(lambda: third.view.you.seat == 2)


async def test_a_host_without_a_seat_runs_two_races_for_thirty(connect):
    teacher = await connect("Teacher")
    invite = await teacher.create(watch=True, players=30, countdown=0, **WIN.options)
    pupils = [await connect(f"Pupil {number}") for number in range(30)]
    await asyncio.gather(*(pupil.join(invite) for pupil in pupils))

    async def take_part(pupil, moves):
        await pupil.ready()
        await pupil.wait_until(lambda: pupil.racing)
        await play(pupil, moves)
        return await pupil.wait_for_results()

    first = await asyncio.gather(*(take_part(pupil, WIN.moves) for pupil in pupils))
    assert [line.status for line in first[0].standings] == ["won"] * 30
    await teacher.configure(rank_by="stock", **LOSS.options)
    second = await asyncio.gather(*(take_part(pupil, LOSS.moves) for pupil in pupils))
    assert teacher.view.room.invite == invite
    assert len(second[0].standings) == 30
    assert all(line.score % 1000 == 40 * line.stock_left for line in second[0].standings)


async def test_a_kick_waits_for_the_race_and_holds_for_the_room(connect):
    host, pest = await race_of(connect, 2)
    kick, invite = requests.Kick(player=pest.welcome.player.id), host.view.room.invite
    with denied("wrong_phase"):
        await host.request(kick)
    await host.request(requests.Stop(race=host.view.race.id))
    await host.request(kick)
    await pest.wait_until(lambda: pest.removed)
    assert (pest.removed.reason, seated(host)) == ("kicked", ["Racer 1"])
    with denied("kicked"):
        await pest.join(invite)


async def test_a_locked_room_takes_back_only_its_own(connect):
    host, regular = await lobby_of(connect, 2, players=3)
    await host.request(requests.Moderate(locked=True))
    with denied("locked"):
        await (await connect("Stranger")).join(host.view.room.invite)
    await regular.leave()
    await regular.join(host.view.room.invite)
    assert regular.view.room.locked


async def test_the_host_replaces_a_name_everywhere_in_the_room(connect):
    host, rude = await race_of(connect, 2)
    await rude.say("hello")
    await host.request(requests.ReplaceName(player=rude.welcome.player.id, name="Polite"))
    await rude.request(requests.Rename(name="Ruder"))
    await host.request(requests.Stop(race=host.view.race.id))
    late = await watcher_of(connect, host)
    assert seated(late)[1] == late.view.race.racers[1].name == late.view.chat[0].name == "Polite"
    assert {line.name for line in late.view.results.standings} == {"Racer 1", "Polite"}


async def test_spectators_chat_reaches_a_racer_only_when_their_game_is_over(connect):
    early, racer = await race_of(connect, 2)
    watcher = await watcher_of(connect, racer)
    await watcher.say("the next card is a king")
    await early.resign()
    await early.say("so it is")
    await racer.say("no hints")
    await racer.join(racer.view.room.invite)
    assert [line.text for line in racer.view.chat] == ["no hints"]
    await early.wait_until(lambda: len(early.view.chat) == 3)
    await racer.resign()
    assert {line.text for line in racer.view.chat} == {line.text for line in early.view.chat}


async def test_names_and_chat_arrive_whole_as_text(connect):
    host = await connect("İpek 李雷 نور 🙂")
    await host.create()
    await host.say("<script>[bold]\x1b[2J ş")
    assert [(line.name, line.text) for line in host.view.chat] == [
        ("İpek 李雷 نور 🙂", "<script>[bold]␛[2J ş")
    ]
    await host.request(requests.Moderate(chat=False))
    with denied("chat_off"):
        await host.say("hello?")


async def test_a_code_opens_however_typed_and_a_wrong_one_forfeits_nothing(connect, raw):
    (racer,) = await race_of(connect, 1)
    code, guest = racer.view.room.code, await raw()
    assert await guest.code_of("join", code=f" {code[:4].lower()} {code[4:].lower()}") is None
    assert (await guest.until("you"))["waiting"]
    with denied("no_such_room"):
        await racer.join("FHJK2346")
    assert await racer.play("draw")


async def test_an_invite_outlives_its_empty_room_for_a_day(server, connect):
    (host,) = await lobby_of(connect, 1, undo=True)
    invite = host.view.room.invite
    for _ in range(2):
        await host.leave()
        server.clock.skip(23 * 3600)
        await host.join(invite)
        assert (host.view.room.options.undo, host.view.you.seat) == (True, 1)
    await host.leave()
    server.clock.skip(24 * 3600 + 1)
    with denied("no_such_room"):
        await host.join(invite)


async def test_a_deck_serves_once_unless_the_host_asks_for_it_again(connect):
    host, guest = await race_of(connect, 2, None, deck=WIN.deck)

    async def again(**same_deal):
        await host.request(requests.Stop(race=host.view.race.id))
        await guest.wait_for_results()
        await host.rematch(**same_deal)
        await begin([host, guest])
        return guest.view.race.chosen_deal, guest.game.pyramid == tuple(WIN.deck[:28])

    assert guest.view.race.chosen_deal == "deck"
    assert await again(same_deal=True) == ("repeat", True)
    assert await again() == (None, False)


@pytest.mark.parametrize(
    ("deal", "verdict"),
    [
        ({"seed": WIN.seed}, "winnable"),
        (
            {"seed": "giza", "goal": "strict", "stock": "closed", "turn": 3, "redeals": 0},
            "not_winnable",
        ),
    ],
)
async def test_only_the_host_is_told_whether_a_chosen_deal_can_be_won(connect, deal, verdict):
    host, guest = await lobby_of(connect, 2, None, **deal)
    await host.wait_until(lambda: host.view.you.verdict != "pending")
    assert (host.view.you.verdict, guest.view.you.verdict) == (verdict, None)
    assert guest.view.room.chosen_deal == "seed"


async def test_the_servers_deals_can_be_won_under_the_rules_of_the_moment(connect):
    (host,) = await lobby_of(connect, 1, None)
    await host.configure(redeals=0)
    for _ in range(3):
        await begin([host])
        await host.resign()
        reveal = host.view.reveal
        assert reveal.seed is None or len(reveal.seed) == 32  # None: constructed
        assert solve(Game.from_deck(reveal.deck, Rules(redeals=0))).winnable


@pytest.mark.parametrize(
    "fields",
    [
        {"preset": "classic"},
        {"options": {"preset": "classic"}},
        {"preset": "hard", "options": {"preset": "classic"}},
    ],
)
async def test_a_lobby_is_created_with_a_presets_rules(raw, fields):
    host = await raw()
    await host.ask("create", **fields)
    options = (await host.until("room"))["options"]
    assert options.items() >= asdict(PRESETS["classic"]).items()
