import pytest

from tests.cluster.nodes import Cluster


@pytest.fixture
async def server(redis_server, postgres_url, home):
    """Three nodes in place of the one server, under the usual `connect` and `raw`."""
    async with Cluster(redis_server, postgres_url, home) as cluster:
        await cluster.add(3)
        yield cluster
        for node in cluster.nodes:
            assert node.services.metrics.room_failures == 0
