"""The shipped proxy configurations, run on this machine with only ports and paths changed."""

import asyncio
import json
import os
import ssl
import subprocess
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from tests.needs import ROOT, need_program

DOMAIN = "race.example.org"
NGINX_SITE = (ROOT / "deploy/nginx.conf").read_text()


def make_certificate(folder):
    """For `DOMAIN`. Returns a client's context that trusts it."""
    subprocess.run(
        [
            need_program("openssl"),
            *("req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={DOMAIN}"),
            *("-addext", f"subjectAltName=DNS:{DOMAIN},IP:127.0.0.1"),
            *("-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"),
        ],
        check=True,
        capture_output=True,
    )
    return ssl.create_default_context(cafile=folder / "fullchain.pem")


@asynccontextmanager
async def nginx(folder, port, server_url, *, idle_seconds=60):
    """`folder` holds the certificate."""
    program, site = need_program("nginx", "/usr/sbin/nginx"), NGINX_SITE
    for shipped, here in {
        "listen 80;": f"listen unix:{folder}/{port}.sock;",
        "listen [::]:80;": "",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "listen [::]:443 ssl http2;": "",
        "127.0.0.1:8765": urlsplit(server_url).netloc,
        f"/etc/letsencrypt/live/{DOMAIN}": str(folder),
        "proxy_read_timeout 60s": f"proxy_read_timeout {idle_seconds}s",
    }.items():
        assert shipped in site
        site = site.replace(shipped, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / f"{port}.conf").write_text(
        f"daemon off; master_process off; pid {folder}/{port}.pid; error_log stderr;"
        f"events {{}} http {{ access_log off; {temporary}\n{site} }}"
    )
    async with _listening(port, program, "-e", "stderr", "-c", folder / f"{port}.conf"):
        yield


def run_caddy(command, folder, domain, upstreams):
    settings = {"DOMAIN": domain, "UPSTREAMS": upstreams}
    return subprocess.check_output(
        [need_program("caddy"), command, "--config", ROOT / "deploy/Caddyfile"],
        env=_homed_in(folder) | settings,
    )


@asynccontextmanager
async def caddy(folder, port, *server_urls):
    """On plain HTTP, since a certificate would have to come from the internet."""
    upstreams = " ".join(urlsplit(url).netloc for url in server_urls)
    config = json.loads(run_caddy("adapt", folder, f"http://127.0.0.1:{port}", upstreams))
    config["admin"] = {"disabled": True}
    config["apps"]["http"]["servers"]["srv0"]["listen"] = [f"127.0.0.1:{port}"]
    shorter = json.dumps(config).replace(
        '"try_duration": 10000000000', '"try_duration": 2000000000'
    )
    (folder / "caddy.json").write_text(shorter)
    command = (need_program("caddy"), "run", "--config", folder / "caddy.json")
    async with _listening(port, *command, env=_homed_in(folder)):
        yield


def _homed_in(folder):
    return os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))


@asynccontextmanager
async def _listening(port, *command, env=None):
    process = await asyncio.create_subprocess_exec(*command, env=env)
    try:
        while True:
            assert process.returncode is None, f"{command[0]} did not start"
            with suppress(OSError):
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
                break
            await asyncio.sleep(0.05)
        yield
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
