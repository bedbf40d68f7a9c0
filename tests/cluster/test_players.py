"""Identity, quick match, the public list and the daily deal, with players on different nodes."""

import asyncio

from pyramid_race import PRESETS, Game
from pyramid_race.protocol import answers, requests
from pyramid_race.solver import solve
from tests.cluster.nodes import verified_record
from tests.racing import play
from tests.server.test_community import play_at_human_pace, quick_match, secret_deck
from tests.server.test_identity import *  # noqa: F403


def winning_line(cluster, racer):
    (owner,) = cluster.owners_of(racer.view.room.code)
    return solve(Game(secret_deck(owner, racer), PRESETS["beginner"])).moves


async def test_a_quick_match_across_nodes_is_listed_watched_and_rated(server, connect):
    ada, bea, reader = await connect("Ada"), await connect("Bea"), await connect("Reader")
    listings = []
    reader.listen(lambda m: listings.append(m.rooms) if isinstance(m, answers.Listing) else None)
    await reader.request(requests.Browse())
    await quick_match(server, [ada, bea])
    await reader.wait_until(lambda: listings[-1] and listings[-1][0].seated == 2)
    (listed,) = listings[-1]
    assert (listed.kind, sorted(listed.names)) == ("quick", ["Ada", "Bea"])
    await reader.join(listed.code, watch=True)

    await bea.resign()
    await play_at_human_pace(server, ada, winning_line(server, ada))
    await reader.wait_until(lambda: reader.view.ratings)
    assert (await verified_record(server.nodes[2], reader.view.results.race)).rated
    profiles = [await racer.request(requests.GetProfile()) for racer in (ada, bea)]
    assert [(p.ratings[0].rating, len(p.bests)) for p in profiles] == [(1605, 1), (1395, 0)]


async def test_tries_on_all_nodes_make_one_table_which_opens_at_midnight(server, connect):
    players = ada, program, *others = [await connect(name) for name in ("Ada", "Program", *"BCDE")]
    await asyncio.gather(*(each.request(requests.PlayDaily()) for each in players))
    await asyncio.gather(*(each.wait_until(lambda e=each: e.view.race) for each in players))
    assert len({each.view.race.commitment for each in players}) == 1
    server.clock.skip(3)
    await asyncio.gather(*(each.wait_for_start() for each in players))
    line = winning_line(server, ada)
    await play(program, line)
    await play_at_human_pace(server, ada, line)
    await asyncio.gather(*(each.resign() for each in others))
    await asyncio.gather(*(each.wait_for_results() for each in players))

    day = requests.GetDaily(day=ada.view.race.daily)
    seen = [await each.request(day) for each in players]
    assert all(each.table == seen[0].table and each.streak == 1 for each in seen)
    assert (seen[0].table[0].player.name, seen[0].entrants, seen[0].reveal) == ("Ada", 5, None)
    assert [each.too_fast for each in seen] == [each is program for each in players]

    server.clock.skip(seen[0].closes_in_ms / 1000)
    late = await connect("Late")
    closed = await late.request(day)
    assert (await verified_record(server.nodes[1], closed.table[0].race)).deck == closed.reveal.deck
