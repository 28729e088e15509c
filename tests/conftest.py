import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Our matrices are small, and tests may run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# The programs that tests start leave the computer's power settings alone.
os.environ["WAKEPY_FAKE_SUCCESS"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def forget_rulesets():
    # Here, so that numpy is not imported before its threads are set.
    from tableumpire.rules.engine.installed import installed, ruleset_named

    installed.cache_clear()
    ruleset_named.cache_clear()


@pytest.fixture
def plugin(monkeypatch):
    """Installs the example ruleset."""
    monkeypatch.syspath_prepend(Path(__file__).parent / "plugin")
    forget_rulesets()
    yield
    forget_rulesets()
