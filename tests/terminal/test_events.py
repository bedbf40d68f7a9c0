"""Series with a host, teams, knockouts and large rooms."""

import asyncio

import pytest
from msgspec.structs import replace

from pyramid_race.protocol import requests
from pyramid_race_client.terminal.language import Words
from pyramid_race_client.terminal.pages.replay import ReplayPage
from pyramid_race_client.terminal.playback import Playback
from pyramid_race_client.terminal.shell import Shell
from tests.client.crowds import crowd_in
from tests.racing import begin, play
from tests.store.samples import record_of
from tests.terminal.driving import WIN, Screen, deck, race, terminal

KINGS = deck("Kh Kd 2d 2h 2s 3c 3d")


async def stop(host):
    await host.request(requests.Stop(race=host.view.race.id))


async def test_a_host_runs_an_event_in_teams(server, connect):
    bo, cy, late = [await connect(name) for name in ("Bo", "Cy", "Late")]
    async with terminal(server.url) as screen:
        invite = await screen.client.create(
            watch=True, title="Year 7", start_by="host", teams=2, rounds=2, countdown=0, deck=KINGS
        )
        for guest in (bo, cy):
            await guest.join(invite)
        await screen.shows("Year 7", "Falcons 1", "Jackals 1", "Enter Start")
        assert "Free seat" not in screen.text
        await screen.press("p", "down", "t")
        await cy.wait_until(lambda: cy.view.headcount.teams == (2, 0))
        await screen.hides("Jackals")
        await screen.press("t", "escape")
        await screen.shows("Jackals 1")
        await screen.press("s")
        await cy.wait_for_start()
        await play(cy, ["Kh"])
        await screen.shows("Jackals 19", "Falcons 0")
        await late.join(invite)
        await screen.press("f", "y")
        await screen.shows("Cy wins this round", "Round 2 starts when you press N.", "/reports/")
        await screen.press("n")
        await screen.shows("Round 2 of 2", "End the race")
        await screen.press("f", "y")
        await screen.shows("The Jackals win", "Last round", "Late")
        assert screen.find("Series totals")[1] < screen.find("Last round")[1]
        await screen.press("l")
        assert screen.app.clipboard == cy.view.results.report


async def test_the_host_adds_seats_pauses_and_hands_the_role_over(server, connect):
    bo = await connect("Bo")
    async with terminal(server.url) as screen:
        await bo.join(await screen.client.create(players=1, rounds=3, countdown=0))
        await screen.shows("1 person is waiting for a seat.")
        await screen.press("+")
        await screen.shows("2/2")
        await begin([screen.client, bo])
        await stop(screen.client)
        await screen.shows("Next round in")
        await screen.press("b")
        await screen.shows("Paused before round 2.", "B Resume", "N Start round 2")
        await screen.press("p", "down", "h", "y")
        await bo.wait_until(lambda: bo.view.room.host == bo.welcome.player.id)


async def test_a_knockout_shows_the_cut_and_who_is_out(server, connect):
    host, twin = await connect("Bo"), await connect("Bo")
    async with terminal(server.url) as screen:
        options = {"format": "knockout", "rounds": 2, "start_by": "host", "deck": KINGS}
        await race(host, twin, screen.client, **options)
        await screen.press("k")
        await screen.shows("The top 2 stay in", "You are among them")
        await asyncio.gather(play(host, ["Kh", "Kd"]), play(twin, ["Kh", "Kd"]))
        await screen.shows("You are below the")
        await stop(host)
        await screen.shows("You are out", "Out in round 1", "The host will start round 2.")
        await host.start()
        await screen.shows("Ada Out", "Only 1 stays in")
        await stop(host)
        await screen.shows(") wins the series", "Your place in the series: 3 of 3.")
        await screen.shows(*(f"Bo #{each.welcome.player.tag}" for each in (host, twin)))


async def test_a_guests_rematch_leaves_the_final_table_and_the_hosts_keys(server, connect):
    bo = await connect("Bo")
    async with terminal(server.url) as screen:
        invite = await race(screen.client, bo, rounds=3, deck=KINGS)
        await play(bo, ["Kh"])
        await stop(screen.client)
        await screen.shows("End the series")
        await screen.press("f", "y")
        final = ("Bo wins the series", "Series totals", "series: 2 of 2.", "Same deal again")
        await screen.shows(*final)
        await bo.rematch()
        await bo.ready()
        await screen.shows("The lobby is open", *final)
    async with terminal(server.url) as screen:
        await screen.client.join(invite)
        await screen.shows(*final)
        await screen.press("n")
        await bo.wait_until(lambda: not bo.view.room.showing_results)
        await screen.shows("Racers")


async def test_in_a_large_room_a_name_is_found_and_followed(server, connect):
    host = await connect("Işık")
    invite = await host.create(players=1000, start_by="host", countdown=0, deck=KINGS)
    async with crowd_in(invite, 110) as crowd, terminal(server.url) as screen:
        await screen.client.join(invite)
        await screen.shows("─ 112", "Ada", " more", "/ Find a name")
        await screen.press("p")
        await screen.shows("1–100 of 112")
        await screen.press("end")
        await screen.shows("101–112 of 112", "112   Ada", "Rename")
        await begin([host, *crowd])
        await asyncio.gather(*(play(racer, ["Kh", "Kd"]) for racer in crowd[:60]))
        await screen.press("k")
        await screen.shows(" 61 Ada", "61 of 112", " 62 Işık", "  1 Racer")
        await screen.press("r", "y")
        await screen.shows("You resigned.")
        await screen.press("b")
        await screen.shows("111 of 112 still racing")
        await screen.press("/")
        await screen.answer("racer 99")
        await screen.shows("1–1 of 1")
        await screen.press("enter")
        await screen.shows("Following Racer 99", "62 of 112")
        await stop(host)
        await screen.shows("Place 61 of 112.", "Report: ", f"Işık #{host.welcome.player.tag}")
        await screen.press("/")
        await screen.answer("isik")
        await screen.shows("62   Işık")


@pytest.mark.parametrize("language", ["en", "tr"])
async def test_a_replay_of_a_thousand_finds_a_name_and_shows_its_place(language):
    racers = ((f"Racer {n}", WIN.moves[:1], 100 + n) for n in range(1, 1001))
    shell = Shell(Words(language))
    shell.pages.append(ReplayPage(shell, Playback(record_of(*racers))))
    async with shell.run_test() as pilot:
        screen = Screen(pilot)
        await screen.press("space", "end", "/")
        await screen.answer("racer 214")
        place = {"en": "214 of 1,000", "tr": "214 / 1.000"}[language]
        await screen.shows(place, "  1 Racer 1 ", "213 Racer 213", "216 Racer 216")


def test_a_replay_ranks_as_its_race_did():
    record = record_of(("Quick", ["draw", *WIN.moves[:1]], 10), ("Frugal", WIN.moves[:1], 500))
    playback = Playback(replace(record, rank_by="moves", duration_ms=9000))
    assert [standing.name for standing, _ in playback.at(1000)] == ["Frugal", "Quick"]
