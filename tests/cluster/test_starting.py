"""A node that cannot start says why in one line, and shows no password."""

import subprocess

import pytest

from pyramid_race.protocol import requests
from pyramid_race_client import Client
from pyramid_race_server import cluster
from pyramid_race_server.settings import CannotStart
from tests.cluster.nodes import Cluster, health_becomes
from tests.ports import free_port
from tests.redis_server import RedisServer
from tests.serving import COMMAND, running_server


async def refusal(**settings):
    with pytest.raises(CannotStart) as refused:
        async with running_server(**settings):
            pass
    assert "hunter2" not in str(refused.value) and "\n" not in str(refused.value)
    return str(refused.value)


def test_the_command_refuses_redis_without_postgresql():
    command = [*COMMAND, "serve", "--port=0", f"--redis=redis://127.0.0.1:{free_port()}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert done.returncode and "--redis needs --database postgresql://" in line


async def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    why = await refusal(redis="redis://127.0.0.1:1", database="postgresql://127.0.0.1:1/none")
    assert why.startswith("Redis needs a driver")


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:1",
        "http://:hunter2@127.0.0.1:1",
        "redis://:hunter2/x@127.0.0.1:1",
        "redis://127.0.0.1:1#hunter2@127.0.0.1:1",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2@127.0.0.1:1/zero",
        "redis://:hunter2@127.0.0.1:1?no_such=option",
    ],
)
async def test_a_mistyped_url_is_explained(url):
    why = await refusal(redis=url, database="postgresql://127.0.0.1:1/none")
    assert why.startswith("the Redis URL should read")


async def test_a_redis_that_is_absent_silent_or_locked_is_named(postgres_url):
    with RedisServer(password="right") as redis:
        place = f"cannot use Redis at 127.0.0.1:{redis.port}: "
        wrong = redis.url.replace("right", "hunter2")
        assert "password" in (await refusal(redis=wrong, database=postgres_url)).removeprefix(place)
        with redis.frozen():
            why = await refusal(redis=redis.url, database=postgres_url, lease_ms=500)
            assert why == f"{place}no answer"
        with redis.stopped():
            why = await refusal(redis=redis.url, database=postgres_url)
            assert why == f"{place}nothing is listening there"
        async with running_server(redis=redis.url, database=postgres_url) as node:
            await health_becomes(200, node)


@pytest.mark.parametrize("command", ["xadd", "xread", "publish", "subscribe", "evalsha", "hset"])
async def test_a_redis_that_forbids_a_command_is_refused(own_redis, postgres_url, command):
    own_redis.client.execute_command("ACL", "SETUSER", "default", f"-{command}")
    why = await refusal(redis=own_redis.url, database=postgres_url)
    # Redis does not name a command that a script may not run.
    assert (
        command.replace("hset", "can't run this command") in why.lower()
        and "Redis 6.2 or later" in why
    )


async def test_a_node_is_unhealthy_while_redis_refuses_its_notices(
    own_redis, postgres_url, home, caplog
):
    async with Cluster(own_redis, postgres_url, home, lease_ms=3000) as nodes:
        await nodes.add(2)
        first, second = nodes.nodes
        async with Client(first.url, name="Ada") as ada:
            own_redis.client.execute_command("ACL", "SETUSER", "default", "-xadd")
            await ada.request(requests.Rename(name="Grace"))
            await health_becomes(503, first)
            (logged,) = [line for line in caplog.records if line.levelname == "ERROR"]
            assert logged.msg == "redis refuses notices" and "Grace" not in logged.why
            stored = own_redis.client.xlen("pyramid:0:notices")
            own_redis.client.execute_command("ACL", "SETUSER", "default", "+xadd")
            await health_becomes(200, first, second)
            assert own_redis.client.xlen("pyramid:0:notices") > stored


async def test_a_server_without_redis_cannot_share_a_clusters_database(server, postgres_url):
    assert "all need --redis" in await refusal(database=postgres_url)


async def test_clusters_on_different_database_numbers_do_not_meet(server, postgres):
    elsewhere = {"redis": f"{server.redis.url}/1", "database": postgres.new_database()}
    async with running_server(**elsewhere) as stranger:
        assert stranger.router.leases.nodes == [stranger.router.node]
