import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from arena.records.machine import core_count
from tests.fork_server import LANDLOCK_PATH, USUAL_PATH
from tests.support import ROOT, Desk, Gate, fork_own_workers, works

SHARING = (ROOT / "tests/league/web", ROOT / "tests/tools/report")
UNDER_BUBBLEWRAP = (
    "hosting/sandbox",
    "hosting/test_unruly",
    "hosting/test_as_at_home",
    "manual/test_running_a_class",
    "test_packaging",
    "tools/tournament/test_export",
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
fork_own_workers()
gc.set_threshold(20_000)  # The usual 700 spends much of the time on the modules that the tests import.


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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share costly fixtures share a process: a file's, or a folder's. The folders go first."""
    for item in items:
        group = item.path.parent if item.path.parent in SHARING else item.path
        item.add_marker(pytest.mark.xdist_group(str(group.relative_to(ROOT))))
    items.sort(key=lambda item: item.path.parent not in SHARING)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Both means to confine get ordinary use. Landlock, which starts a bot sooner, has the most."""
    has_landlock = not item.nodeid.removeprefix("tests/").startswith(UNDER_BUBBLEWRAP) and works("landlock")
    os.environ["PATH"] = LANDLOCK_PATH if has_landlock else USUAL_PATH


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("ARENA_TESTS_REQUIRE_ALL"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report
