"""One Chromium serves a whole file of tests, so its tests and fixtures share an event loop."""

from contextlib import AsyncExitStack

import pytest_asyncio

from pyramid_race_client import Client
from tests.browser.clicking import PATIENCE_MS, chromium
from tests.browser.pages import HOME_NETWORK
from tests.proxy import Proxy
from tests.serving import running_server

fixture = pytest_asyncio.fixture(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium(f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1") as launched:
        yield launched


@fixture
async def server(request):
    """Parametrize it indirectly with a dict of settings."""
    async with running_server(**getattr(request, "param", {})) as running:
        yield running
        assert running.services.metrics.room_failures == 0


@fixture
async def proxy(server):
    async with Proxy(server.url) as link:
        yield link


@fixture
async def connect(server):
    async with AsyncExitStack() as stack:
        yield lambda name: stack.enter_async_context(Client(server.url, name=name))


@fixture
async def visitor(browser, server):
    """`await visitor()` gives a page in a browser of its own. Any console error fails the test."""
    contexts, errors = [], []

    async def visitor(*, failed_requests=False, **options):
        def note(message):
            expected = failed_requests and message.text.startswith(("Failed to load", "WebSocket"))
            if message.type == "error" and not expected:
                errors.append(message.text)

        defaults = {"reduced_motion": "reduce", "viewport": {"width": 1000, "height": 640}}
        context = await browser.new_context(**defaults | {"locale": "en-GB"} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note)
        context.on("weberror", lambda failure: errors.append(failure.error.stack))
        return await context.new_page()

    yield visitor
    seen = list(errors)
    for context in contexts:
        await context.close()
    assert seen == []
