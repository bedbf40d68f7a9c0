"""What a process needs in order to hold thousands of sockets."""

import asyncio
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

_Result = TypeVar("_Result")


def run_at_capacity(main: Coroutine[Any, Any, _Result]) -> _Result:
    """As `asyncio.run`, on the fastest loop and with as many open files as the system allows."""
    if sys.platform == "win32":
        return asyncio.run(main)
    import resource

    import uvloop

    # The usual soft limit of 1,024 files would be the first that a busy server met.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 65536 if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        return runner.run(main)
