import pytest

from pyramid_race.protocol.options import Changes
from pyramid_race_server.rooms import factories
from tests.rooms.harness import Table


@pytest.fixture
def open_room():
    """`open_room(spec)` gives a `Table`, which is checked when the test ends."""
    tables = []

    def open_room(spec):
        tables.append(Table(spec))
        return tables[-1]

    yield open_room
    for table in tables:
        table.check()


@pytest.fixture
def lobby(open_room):
    """`lobby("Ada", "Bo", players=2)` gives a lobby that the first created and all have joined."""

    def lobby(*people, **options):
        table = open_room(factories.lobby(people[0], Changes(**options)))
        table.join(*people)
        return table

    return lobby


@pytest.fixture
def race(lobby):
    """As `lobby`, at the moment when the cards are dealt."""

    def race(*people, **options):
        table = lobby(*people, **options)
        table.start()
        return table

    return race
