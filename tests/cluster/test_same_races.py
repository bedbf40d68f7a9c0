"""The single server's tests again, with each new connection on the next of three nodes."""

from tests.cluster.nodes import rooms_on
from tests.racing import race_of
from tests.server.test_lobby import *  # noqa: F403
from tests.server.test_race import *  # noqa: F403


async def test_these_tests_put_one_rooms_racers_on_three_nodes(server, connect):
    await race_of(connect, 3)
    assert [(node.sessions.count, len(rooms_on(node))) for node in server.nodes] == [
        (1, 1),
        (1, 0),
        (1, 0),
    ]
