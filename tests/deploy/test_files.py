"""The files in deploy/, checked by their own tools. No container is built or run."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields

import pytest

from pyramid_race_server.settings import Settings
from tests.needs import ROOT, lacking, need_program
from tests.ports import free_port
from tests.serving import COMMAND, ServerProcess, fetch, running_server

DEPLOY = ROOT / "deploy"
SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "PYRAMID_RACE_ADMIN_SECRET")


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def compose_config(folder, kind, names):
    shutil.copytree(DEPLOY, folder, dirs_exist_ok=True)
    (folder / kind / ".env").write_text("".join(f"{name}=given\n" for name in names))
    for compose in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(compose[0]) and run(*compose, "version").returncode == 0:
            return run(*compose, "config", "--format", "json", cwd=folder / kind)
    return lacking("Docker Compose is not installed")


@pytest.mark.parametrize(("kind", "needed"), [("single", ()), ("cluster", SECRETS)])
def test_compose_needs_every_secret_and_publishes_only_the_proxy(tmp_path, kind, needed):
    names = {"DOMAIN", *needed}
    whole = compose_config(tmp_path, kind, names)
    assert whole.returncode == 0, whole.stderr
    services = json.loads(whole.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    for name in names:
        assert f"set {name} in .env" in compose_config(tmp_path, kind, names - {name}).stderr


def test_every_variable_is_a_setting():
    known = {"HOME", *(field.name.upper() for field in fields(Settings))}
    text = "".join(path.read_text() for path in DEPLOY.rglob("*") if path.is_file())
    assert set(re.findall(r"PYRAMID_RACE_(\w+)", text)) <= known


async def test_the_images_health_check_follows_the_server():
    (command,) = re.findall(r"HEALTHCHECK .* CMD (.*)", (DEPLOY / "Dockerfile").read_text())

    async def check(port):
        environment = os.environ | {"PYRAMID_RACE_PORT": str(port)}
        return await asyncio.to_thread(
            run, sys.executable, *json.loads(command)[1:], env=environment
        )

    assert (await check(free_port())).returncode == 1
    async with running_server() as server:
        port = server.url.rpartition(":")[2]
        assert (await check(port)).returncode == 0
        server.manager.draining = True
        assert (await check(port)).returncode == 1


def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path):
    analyze, unit = need_program("systemd-analyze"), tmp_path / "pyramid-race.service"
    shipped = (DEPLOY / unit.name).read_text()
    unit.write_text(shipped.replace("/opt/pyramid-race/bin/pyramid-race", sys.executable))
    verified = run(analyze, "verify", unit)
    assert verified.returncode == 0
    assert unit.name not in verified.stderr
    rated = run(analyze, "security", "--offline=true", "--threshold=20", unit)
    assert rated.returncode == 0, rated.stdout


async def test_the_documented_backup_finds_the_systemd_installs_database(tmp_path):
    unit = (DEPLOY / "pyramid-race.service").read_text()
    program, folder = re.search(r"ExecStart=(\S+).*HOME=(\S+)", unit, re.DOTALL).groups()
    (line,) = re.findall(f"{program} (backup .*)", (ROOT / "docs/operating.md").read_text())
    async with ServerProcess(tmp_path / "state"):
        arguments = line.replace(folder, str(tmp_path / "state")).split()
        done = run(*COMMAND, *arguments, cwd=tmp_path)
    assert done.stdout.startswith("Copied"), done.stderr


def test_each_alert_fires_when_it_should():
    cases = ROOT / "tests/deploy/alerts.test.yml"
    tested = run(need_program("promtool"), "test", "rules", cases)
    assert tested.returncode == 0, tested.stdout + tested.stderr
    for alert in re.findall(r"alert: (\w+)", (DEPLOY / "alerts.yml").read_text()):
        assert f"alertname: {alert}\n" in cases.read_text()


async def test_the_alerts_name_metrics_that_a_node_has(redis_server, postgres_url):
    async with running_server(redis=redis_server.url, database=postgres_url) as node:
        exposed = (await fetch(f"{node.url}/metrics")).body.decode()
    named = set(re.findall(r"(?:pyramid|process)_\w+", (DEPLOY / "alerts.yml").read_text()))
    assert {name for name in named if name not in exposed} == set()
