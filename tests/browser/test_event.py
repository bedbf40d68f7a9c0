"""A whole event as a teacher runs it, on a server process that is killed between rounds."""

import asyncio
import csv
import io
import json
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from pyramid_race.verify import read_record, verify
from pyramid_race_client import Client
from tests.browser.clicking import button
from tests.browser.pages import confirm, menu_item, open_home
from tests.browser.projecting import FULL_HD, HD, read_every_page, take_pairs
from tests.serving import ServerProcess, fetch

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAMES = ["Işık Çağlar", "=1+1", "<b>Bo</b>", *(f"Pupil {number}" for number in range(4, 31))]
LEAVER, LATECOMER = NAMES[10], NAMES[-1]


async def open_event(page, server):
    await open_home(page, server, "Ayşe")
    await menu_item(page, "Host an event").click()
    await page.get_by_label("Title").fill("Friday Cup")
    await page.get_by_role("radio", name="Teams").click()
    await button(page, "Open the event").click()
    async with page.context.expect_page() as opened:
        await page.get_by_role("link", name="Open the projector").click()
    projector = await opened.value
    await projector.set_viewport_size(HD)
    await expect(projector.locator(".qr")).to_be_in_viewport(ratio=1)
    return projector


async def run_round(page, projector, racers, start):
    """Returns the round's record, and the team of each racer in it."""
    await button(page, start).click()
    await asyncio.gather(
        *(take_pairs(each, 2 + at % 11) for at, each in enumerate(racers.values()))
    )
    anyone = racers[NAMES[0]]
    teams = {racer.name: racer.team for racer in anyone.view.race.racers}
    await expect(projector.locator(".running .line")).to_have_count(len(racers))
    await expect(projector.locator(".team-strip li")).to_have_count(2)
    await confirm(page, "End the race")
    record = read_record((await fetch((await anyone.wait_for_results()).record)).body)
    assert verify(record) == []
    await expect(projector.locator("main.finished")).to_be_visible()
    return {line.name: line.score for line in record.standings}, teams


def team_totals(rounds):
    def mean(scores, teams, team):
        members = [scores[name] for name in scores if teams[name] == team]
        return sum(members) // len(members)

    return {team: sum(mean(*each, team) for each in rounds) for team in (1, 2)}


async def test_thirty_racers_in_teams_are_all_shown_and_reported_as_recorded(visitor, tmp_path):
    server = ServerProcess(tmp_path, "--private", "--max-lag-ms", 60_000)
    async with server, AsyncExitStack() as stack:
        page, racers = await visitor(failed_requests=True), {}
        await page.clock.install()
        projector = await open_event(page, server)
        invite = page.url

        async def arrive(name):
            racers[name] = await stack.enter_async_context(Client(server.url, name=name))
            await racers[name].join(invite)

        for name in NAMES[:-1]:
            await arrive(name)
        await expect(projector.locator(".by-team h3")).to_have_text(["Falcons 15", "Jackals 14"])
        await expect(projector.locator(".line")).to_have_count(29)
        assert (await read_every_page(projector)).keys() == set(NAMES[:-1])
        rounds = [await run_round(page, projector, racers, "Start the race")]

        await arrive(LATECOMER)
        rounds.append(await run_round(page, projector, racers, "Start round 2"))

        await racers.pop(LEAVER).leave()
        await server.kill()
        for each in (page, projector):
            await expect(each.locator(".signal.reconnecting")).to_be_visible()
        await server.start()
        for each in (page, projector):
            await expect(each.locator(".signal.connected")).to_be_visible()
        for racer in racers.values():
            await racer.wait_until(lambda racer=racer: racer.online)
        await expect(projector.locator("h1")).to_have_text("Series: 2 of 3 rounds")
        rounds.append(await run_round(page, projector, racers, "Start round 3"))

        scores = {name: [each.get(name) for each, _ in rounds] for name in NAMES}
        totals = {name: sum(filter(None, scores[name])) for name in NAMES}
        assert (scores[LATECOMER][0], scores[LEAVER][2]) == (None, None)
        assert sum(each.count(None) for each in scores.values()) == 2

        await page.get_by_role("link", name="Report", exact=True).click()
        await expect(page.locator("h1")).to_have_text("Friday Cup")
        report = json.loads((await fetch(f"{page.url}.json")).body)
        lines = report["standings"]
        assert {line["name"]: line["scores"] for line in lines} == scores
        assert [(line["place"], line["total"]) for line in lines] == list(
            enumerate(sorted(totals.values(), reverse=True), 1)
        )
        assert {team["team"]: team["score"] for team in report["teams"]} == team_totals(rounds)
        table = [
            [line["place"], line["name"], totals[line["name"]], *line["scores"]] for line in lines
        ]

        for size in (HD, FULL_HD):
            await projector.set_viewport_size(size)
            await projector.clock.run_for(100)
            shown = await read_every_page(projector)
            assert shown == {name: (place, total) for place, name, total, *_ in table}
        await expect(projector.locator(".last-round h2")).to_have_text("Last round (round 3)")
        await expect(projector.locator(".podium small")).to_have_text(
            [f"{team['score']:,}" for team in report["teams"]]
        )

        cells = (
            await page.get_by_role("group", name="Standings")
            .locator("table")
            .evaluate(
                """(table) => [...table.tBodies[0].rows].map((row) =>
                [...row.cells].map((cell) => (cell.querySelector("bdi") ?? cell).textContent))"""
            )
        )
        assert cells == [
            [str(place), name, *("–" if figure is None else f"{figure:,}" for figure in figures)]
            for place, name, *figures in table
        ]

        async with page.expect_download() as download:
            await page.get_by_role("link", name="CSV").click()
        text = (await (await download.value).path()).read_text("utf-8-sig")
        columns = ("place", "name", "total", "round_1", "round_2", "round_3")
        assert [[row[key] for key in columns] for row in csv.DictReader(io.StringIO(text))] == [
            ["" if cell is None else "'=1+1" if cell == "=1+1" else str(cell) for cell in row]
            for row in table
        ]
