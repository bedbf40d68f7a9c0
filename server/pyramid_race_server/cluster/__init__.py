"""Several servers as one, through Redis and PostgreSQL. docs/cluster.md tells how it works."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pyramid_race_server.settings import CannotStart, Settings
from pyramid_race_server.store.location import postgres_url

if TYPE_CHECKING:
    from pyramid_race_server.cluster.router import ClusterRouter

RouterFactory = Callable[..., "ClusterRouter"]


def router_factory(settings: Settings) -> RouterFactory:
    """Raises CannotStart. The package's modules need Redis's driver, so they load only here."""
    if postgres_url(settings.database) is None:
        raise CannotStart("--redis needs --database postgresql://…, which all the nodes share")
    if find_spec("redis") is None:
        raise CannotStart("Redis needs a driver: install the package redis")
    from pyramid_race_server.cluster.membership import Membership
    from pyramid_race_server.cluster.router import ClusterRouter

    return partial(ClusterRouter, Membership(settings.redis, settings.lease_ms))
