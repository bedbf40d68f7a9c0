"""Several servers as one, through Redis and PostgreSQL. docs/cluster.md tells how it works."""

from functools import partial
from importlib.util import find_spec

from pyramid_race_server.server import CannotStart, MakeDirectory
from pyramid_race_server.settings import Settings
from pyramid_race_server.store.location import postgres_url


def node_directory(settings: Settings) -> MakeDirectory:
    """What makes a server a node. Raises CannotStart."""
    if postgres_url(settings.database) is None:
        raise CannotStart("--redis needs --database postgresql://…, which all the nodes share")
    if find_spec("redis") is None:
        raise CannotStart(
            "Redis needs a driver: install pyramid-race with its extra, "
            "as in pip install 'pyramid-race[cluster]'"
        )
    from pyramid_race_server.cluster.membership import Membership
    from pyramid_race_server.cluster.node import Node

    return partial(Node, Membership(settings.redis, settings.lease_ms))
