import os
import shutil

import pytest

import arena
from arena.games.registry import make_table
from arena.tools.report import sample, write_report
from benchmarks.report_size import fill_store
from tests.support import Desk, noting
from tests.tools.report.pages import NAMES, SEED, STUDENTS, Tab

QUIET = [
    "--disable-gpu",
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
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sample, "MOST_SAMPLED", 12)
        write_report(db.with_suffix(".html"), db=db, say=pytest.fail)
    return db.with_suffix(".html")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A real run of a class against two staff bots. Each bot's words hold the mark `says-NAME`."""
    desk = Desk(tmp_path_factory.mktemp("course"))
    for salt, name in enumerate(("class/ana", "class/Ben María", "staff/secret-strong", "staff/secret-weak")):
        words = f"says-{name.split('/')[1][:3]}"
        desk.bot(
            f"{name}.py",
            start=f"print({words!r}, file=sys.stderr)",
            top=noting(f"<b>{words}</b> notes"),
            salt=salt,
        )
    desk.bot("class/cy.py", act='if message["id"] == 2: raise ValueError("says-cy")')
    for name in ("dee", "eve"):
        desk.bot(f"class/{name}.py", top="import says_nobody")
    desk.play("--game", "fika", "--bots", "class", "--against", "staff", "--deals", "fresh", rounds=2)
    return desk


@pytest.fixture(scope="session")
def crowd(tmp_path_factory):
    """Sixteen long names at one table, and a bot that won the only other table that it played."""
    path = tmp_path_factory.mktemp("crowd") / "arena.db"
    fill_store(path, [*STUDENTS, "Ana María"], [make_table("fika")], rounds=1, seed="1")
    fill_store(path, STUDENTS[:3], [make_table("dicy-cards", variant) for variant in "AB"], 1, "2")
    fill_store(path, ["visitor", STUDENTS[-1]], [make_table("dicy-cards", "C")], rounds=2, seed="3")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sample, "MOST_SAMPLED", 4)
        named = [next(match.id for match in arena.read_matches(db=path) if "Ana María" in match.bots)]
        write_report(path.with_suffix(".html"), db=path, say=pytest.fail, matches=named)
    return path


@pytest.fixture
def few(monkeypatch):
    monkeypatch.setattr(sample, "MOST_SAMPLED", 6)


# Playwright keeps an event loop running in this thread, so it must not outlive the module that uses it.
@pytest.fixture(scope="module")
def browser():
    # Chromium's build without windows takes half the work.
    program = (
        os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium")
    )
    if not program:
        pytest.skip("needs chromium on PATH, or its path in CHROMIUM")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def shared_tab(browser):
    return Tab(browser.new_page())


@pytest.fixture
def visit(shared_tab):
    """Opens a local report. Every test also fails on any console message, error or request."""
    shared_tab.trouble.clear()
    yield lambda path, address="", **options: shared_tab.open(path, address, **options)
    shared_tab.page.evaluate("location.protocol === 'file:' && localStorage.clear()")
    assert shared_tab.trouble == []
