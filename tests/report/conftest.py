import os
import shutil

import pytest

from arena.games.registry import make_table
from arena.report.web import write_report
from benchmarks.report_size import fill_store
from tests.report.pages import NAMES, SEED, Tab

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


@pytest.fixture(scope="session")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "arena.db"
    tables = [make_table("fika"), make_table("dicy-cards", "D", players=3), make_table("dice-girls")]
    fill_store(path, NAMES, tables, rounds=2, seed=SEED)
    return path


@pytest.fixture(scope="session")
def report(db):
    write_report(db.with_suffix(".html"), db=db, say=pytest.fail)
    return db.with_suffix(".html")


# Playwright keeps an event loop running in this thread, so it must not outlive the module that uses it.
@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.skip("needs chromium on PATH, or its path in CHROMIUM")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a local report. Every test also fails on any console message, error or request."""
    tabs = []

    def visit(path, address="", **options):
        tabs.append(Tab(browser.new_page(reduced_motion="reduce", **options), path, address))
        return tabs[-1].page

    yield visit
    for tab in tabs:
        tab.page.close()
        assert tab.trouble == []
