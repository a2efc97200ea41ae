import time

import pytest
from hypothesis import HealthCheck, settings

from regplane.components.hosts.dash.server import create_app

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    return create_app(tmp_path_factory.mktemp("data"))


@pytest.fixture
def client(app):
    client = app.server.test_client()
    client.environ_base["HTTP_X_REQUESTED_WITH"] = "regplane"
    return client


@pytest.fixture(scope="session")
def until():
    """Waits for a condition to hold, and fails if it has not within a minute."""

    def wait(condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline, "The condition never held."
            time.sleep(0.02)
        return result

    return wait
