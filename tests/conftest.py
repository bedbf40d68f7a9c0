import gc
from contextlib import AsyncExitStack

import pytest
from hypothesis import settings

from pyramid_race_client import Client
from pyramid_race_server.solving import solver, worker
from tests.postgres import own_postgres, postgres, postgres_url  # noqa: F401
from tests.racing import Raw
from tests.redis_server import own_redis, redis_server  # noqa: F401
from tests.released import released  # noqa: F401
from tests.serving import running_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """As `serve` does. Searching all that was imported for cycles pauses the servers under test."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test out of the user's real data folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("PYRAMID_RACE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def solver_at_full_priority(monkeypatch):
    """Its budget is wall time, of which the tests beside it would leave it almost none."""
    monkeypatch.setattr(solver, "Worker", lambda niceness: worker.Worker(niceness=0))


@pytest.fixture
async def server(request):
    """`@limited(...)` gives it settings."""
    async with running_server(**getattr(request, "param", {})) as running:
        yield running
        assert running.services.metrics.room_failures == 0


@pytest.fixture
async def connect(server):
    """`await connect("Ada")` gives a connected SDK client, closed when the test ends."""
    async with AsyncExitStack() as stack:

        async def connect(name="Ada", url=None, **options):
            return await stack.enter_async_context(Client(url or server.url, name=name, **options))

        yield connect


@pytest.fixture
async def raw(server):
    """`await raw("Ada")` gives a bare WebSocket client that has said hello; with None, not yet."""
    opened = []

    async def raw(name="Raw", codec="json", **hello):
        opened.append(client := await Raw.open(server.url, codec))
        return await client.hello(name=name, **hello) if name else client

    yield raw
    for client in opened:
        client.drop()
