import pytest

from tests.runtime.harness import FakeServer


@pytest.fixture
def fake():
    """A `FakeServer`. A room hides its faults from other rooms, so they are counted here."""
    fake = FakeServer()
    fake.expected_failures = 0
    yield fake
    assert fake.services.metrics.room_failures == fake.expected_failures
