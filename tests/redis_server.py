"""A throwaway Redis or Valkey that keeps nothing on disk.

`redis_server` is one for a whole test process, and `own_redis` one that a test may stop.
"""

import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
import redis

from tests.needs import need_program
from tests.ports import free_port


class RedisServer:
    """Use it as a context manager. `client` is a plain connection to it."""

    def __init__(self, password=None):
        self._program = need_program("redis-server", "valkey-server")
        self._password = password
        self._process = None
        self.port = free_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}"
        self.client = redis.Redis.from_url(self.url)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *raised):
        self.client.close()
        self.stop()

    def start(self):
        """Returns once it answers: empty, and on the same port as before."""
        settings = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        settings += ["--requirepass", self._password] if self._password else []
        self._process = subprocess.Popen([self._program, *settings], stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + 60
        while True:
            try:
                self.client.ping()
                return
            except redis.ConnectionError:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    self.stop()
                    raise RuntimeError("Redis did not start") from None
                time.sleep(0.02)

    def stop(self):
        self._process.kill()
        self._process.wait()

    @property
    def pid(self):
        return self._process.pid

    @contextmanager
    def stopped(self):
        self.stop()
        yield
        self.start()

    @contextmanager
    def frozen(self):
        """Inside, it keeps its connections open and answers nothing."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)


@pytest.fixture(scope="session")
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture
def own_redis():
    with RedisServer() as server:
        yield server
