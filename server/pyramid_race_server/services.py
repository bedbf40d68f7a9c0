"""The one object that holds what every part of the server shares."""

from dataclasses import dataclass
from random import Random

from pyramid_race_server.bots import Bots
from pyramid_race_server.clock import Clock
from pyramid_race_server.limits import Limits
from pyramid_race_server.metrics import Metrics
from pyramid_race_server.settings import Settings
from pyramid_race_server.solving.solver import Solver
from pyramid_race_server.store.async_store import AsyncStore
from pyramid_race_server.tasks import Tasks


@dataclass(frozen=True, kw_only=True, slots=True)
class Services:
    settings: Settings
    clock: Clock
    random: Random
    store: AsyncStore
    solver: Solver
    bots: Bots
    limits: Limits
    metrics: Metrics
    tasks: Tasks
    version: str
    client_version: str = ""  # of the browser client's files
    base_url: str  # begins every link
    local_only: bool  # links work on this machine only
