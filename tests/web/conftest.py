import pytest

from tableumpire.dashboard import Dashboard
from tests.rules.playing import yard


@pytest.fixture
def dashboard(tmp_path):
    with Dashboard(tmp_path) as dashboard:
        dashboard.umpire.start(yard())
        yield dashboard


def paired(dashboard, role):
    client = dashboard.app.test_client()
    client.get(f"/pair/{dashboard.pairing.passes[role].token}")
    return client


@pytest.fixture
def umpire(dashboard):
    return paired(dashboard, "umpire")


@pytest.fixture
def player(dashboard):
    return paired(dashboard, "player")
