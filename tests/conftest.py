import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from arena.records.machine import core_count
from tests.support import Desk, Gate

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _unfrozen():
    """The FIKA expert freezes the garbage collector, which hides references that hypothesis looks for."""
    gc.unfreeze()


@pytest.fixture
def desk(tmp_path):
    opened = Desk(tmp_path)
    yield opened
    opened.close()


@pytest.fixture
def gate(tmp_path):
    return Gate(tmp_path / "gate")


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a clock or another process."""
    return core_count() + 1


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("ARENA_TESTS_REQUIRE_ALL"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report
