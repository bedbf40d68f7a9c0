"""A player's tabs take turns at one ticket, and never get two rated races by it."""

import asyncio
from types import SimpleNamespace

import pytest

from pyramid_race.protocol.updates import Removed
from pyramid_race_server.matchmaking.matchmaker import ROUND_MS, Matchmaker
from pyramid_race_server.rooms import factories
from pyramid_race_server.runtime.connection import Identity
from tests.runtime.harness import CODE, FakeConnection


@pytest.fixture
def queue(fake):
    fake.store.ratings = SimpleNamespace(any_pair_counts=lambda players, now: True)
    matchmaker = Matchmaker(fake.services, fake.manager)

    def queue(name):
        matchmaker.add(tab := FakeConnection(fake, None, Identity(name, name)), "beginner", 1500)
        return tab

    return queue


async def pass_rounds(fake, count):
    for _ in range(count * ROUND_MS):
        fake.wait(1)
        await asyncio.sleep(0)


async def test_a_tab_that_takes_the_ticket_while_the_room_is_opened_gets_that_room(fake, queue):
    first, bo = queue("Ada"), queue("Bo")
    fake.wait(ROUND_MS)
    second, cy = queue("Ada"), queue("Cy")
    await pass_rounds(fake, 2)
    assert second.redirected == bo.redirected == list(fake.manager.rooms) != []
    assert first.redirected == cy.redirected == []


@pytest.mark.parametrize("is_there", [True, False])
async def test_a_ticket_of_one_who_has_a_rated_game_is_matched_with_nobody(fake, queue, is_there):
    spec = factories.quick_match("beginner", {"Ada": "Ada", "Bo": "Bo"})
    await fake.run(fake.manager.open(spec, CODE))
    if is_there:
        await fake.join("Ada")
    ada, cy = queue("Ada"), queue("Cy")
    await pass_rounds(fake, 2)
    assert (list(fake.manager.rooms), cy.redirected) == ([CODE], [])
    assert (ada.redirected, len(ada.all(Removed))) == (([], 1) if is_there else ([CODE], 0))
