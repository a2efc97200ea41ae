import pytest
from hypothesis import HealthCheck, settings

from components.server import create_app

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
