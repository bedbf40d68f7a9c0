"""Playing events, and reading what is kept of them."""

import csv
import io
import json

from msgspec.structs import replace

from pyramid_race.protocol.clubs import ChangeClub, KeepClub
from pyramid_race.protocol.options import Options
from pyramid_race.protocol.updates import Total
from pyramid_race_server.rooms.outcome import ReportState
from tests.games import WIN
from tests.serving import fetch
from tests.store.samples import NOW, race_of

OPTIONS = {"seed": WIN.seed, "deals": "any", "countdown": 0, "start_by": "host"}


async def host_event(host, *racers, **options):
    """The host only watches."""
    invite = await host.create(watch=True, **OPTIONS | options)
    for racer in racers:
        await racer.join(invite)
    return invite


async def host_club(owner, *racers, **options):
    await host_event(owner, *racers, **options)
    return await owner.request(KeepClub("Salı Kulübü"))


async def start_round(host, *racers):
    """Each racer clears more than the next. They then wait for `end_round`."""
    await host.start()
    to_beat = 0
    for racer in reversed(racers):
        await racer.wait_until(lambda racer=racer: racer.racing)
        while racer.game.cleared <= to_beat:
            moves = racer.game.legal_moves()
            await racer.play(min(moves, key=lambda move: move in ("draw", "redeal")))
        to_beat = racer.game.cleared


async def end_round(*racers):
    for racer in racers:
        await racer.resign()
    results = [await racer.wait_for_results() for racer in racers]
    return results[0]


async def play_round(host, *racers):
    await start_round(host, *racers)
    return await end_round(*racers)


def round_of(*players, after=None, now=NOW):
    """A round of a series of three in the club's room, after which they stand in this order."""
    race = race_of(*players, now=now)
    races = [*(after.report.races if after else ()), race.record.id]
    totals = [
        Total(player=name, name=name, place=place, score=9, time_ms=9, scores=[9] * len(races))
        for place, name in enumerate(players, 1)
    ]
    report = ReportState(
        id=races[0],
        room="ROOM",
        title=None,
        host="owner",
        options=Options(rounds=3),
        races=races,
        totals=totals,
        teams=[],
        bots={name for name in players if name.endswith("-bot")},
        ghosts={name: name.removesuffix("-ghost") for name in players if name.endswith("-ghost")},
    )
    return replace(race, report=report)


def change(client, club, action, **fields):
    return client.request(ChangeClub(club.id, action, **fields))


async def get_json(url):
    response = await fetch(url)
    assert response.status == 200, response.body
    return json.loads(response.body)


async def get_csv(url):
    response = await fetch(url)
    assert response.headers["Content-Type"].startswith("text/csv")
    return list(csv.DictReader(io.StringIO(response.body.decode("utf-8-sig"), newline="")))


async def points(url, club, query=""):
    table = await get_json(f"{url}/clubs/{club.id}.json{query}")
    return [(entry["name"], entry["points"]) for entry in table["standings"]]
