"""Several servers as one, through Redis and PostgreSQL. docs/cluster.md tells how it works."""

from importlib.util import find_spec

from pyramid_race_server.settings import CannotStart, Settings
from pyramid_race_server.store.location import postgres_url


def check_requirements(settings: Settings) -> None:
    """Raises CannotStart. This package's modules can be imported only if it passes."""
    if postgres_url(settings.database) is None:
        raise CannotStart("--redis needs --database postgresql://…, which all the nodes share")
    if find_spec("redis") is None:
        raise CannotStart(
            "Redis needs a driver: install pyramid-race with its extra, "
            "as in pip install 'pyramid-race[cluster]'"
        )
