"""A throwaway PostgreSQL, run from its installed binaries.

Import the fixtures that you need: `postgres` is one server for a whole test process, with
`postgres_url` a fresh database on it; `own_postgres` is a server that one test may stop.
"""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest

from tests.needs import lacking
from tests.ports import free_port

_PLAIN_AND_QUICK = ("--encoding=UTF8", "--locale=C", "--no-sync")


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().with_name(name)
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    if initdb := max(installed, key=lambda path: float(path.parts[-3]), default=None):
        return initdb.with_name(name)
    return lacking("PostgreSQL is not installed")


class Postgres:
    """Use it as a context manager: it is running inside, and deleted afterwards."""

    def __init__(self):
        self._initdb = postgres_program("initdb")
        self._numbers = itertools.count(1)
        self._process = None
        self._as_user = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            user = pwd.getpwnam("nobody")
            self._as_user = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        self.port = free_port()

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="pyramid-postgres-"))
        try:
            if self._as_user:
                os.chown(self._folder, self._as_user["user"], self._as_user["group"])
            subprocess.run(
                [self._initdb, "-D", "data", "-U", "racer", "-A", "trust", *_PLAIN_AND_QUICK],
                cwd=self._folder,
                check=True,
                stdout=subprocess.DEVNULL,
                **self._as_user,
            )
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *raised):
        self.stop()
        shutil.rmtree(self._folder)

    def url(self, database="postgres"):
        return f"postgresql://racer@127.0.0.1:{self.port}/{database}"

    def new_database(self, encoding="UTF8"):
        """The URL of a new, empty database."""
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return self.url(name)

    def drop_database(self, url):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def start(self):
        """Returns once it takes connections, on the same port as before."""
        # Without fsync its commits still outlive `stop`, since the machine stays up.
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off"]
        log = self._folder / "log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                [self._initdb.with_name("postgres"), "-D", "data", "-p", str(self.port)]
                + [f"--{setting}" for setting in settings],
                cwd=self._folder,
                stdout=output,
                stderr=output,
                **self._as_user,
            )
        deadline = time.monotonic() + 60
        while True:
            try:
                psycopg.connect(self.url(), connect_timeout=5).close()
                return
            except psycopg.OperationalError:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()}") from None
                time.sleep(0.05)

    def stop(self):
        """Ends it at once, as a crash would."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()
            self._process = None

    @contextmanager
    def frozen(self):
        """Inside, it keeps its connections open and answers nothing."""
        postmaster = psutil.Process(self._process.pid)
        postmaster.suspend()
        processes = postmaster.children()
        try:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in [*processes, postmaster]:
                with suppress(psutil.NoSuchProcess):
                    process.resume()


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture
def own_postgres():
    with Postgres() as server:
        yield server
