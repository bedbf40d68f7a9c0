from tests.store.conftest import location, store  # noqa: F401
