from contextlib import closing

import pytest

from pyramid_race_server.store.store import open_store


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def store(location):
    with closing(open_store(location)) as opened:
        yield opened
