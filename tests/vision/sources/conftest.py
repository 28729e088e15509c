import time

import pytest

from tableumpire.vision.sources import live
from tests.vision.sources.webcams import Computer


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(live, "STALL_SECONDS", 0.8)
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.05)


@pytest.fixture
def computer(monkeypatch):
    fake = Computer(monkeypatch)
    yield fake
    fake.unblocked.set()


def eventually(happened, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := happened()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result
