"""A script takes its helpers and its data, and is no way to anybody else's files."""

import gc
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.hosting.finding.scripts import parsed
from arena.records.settings import absolute_paths
from arena.store.database import open_store
from tests.hosting.finding.handing_in import BOT, Link, field_of, finder, lay_out, zipped

MINE = {
    "mine.py": "import helpers, engine\n'data', 'book.txt'\n" + BOT,
    "helpers.py": "",
    "engine/search.py": "",
    "data/book.txt": "e4",
}
CLASS = {
    "eve.py": "import ana, ben\n'grades.csv', 'ben/bot.py', 'cy.zip'\n" + BOT,
    "ana.py": "def broken(:",
    "ben/bot.py": BOT,
    "cy.zip": zipped({"bot.py": BOT}),
    "grades.csv": "",
}


def files_of(path, **how):
    return set(finder(**how).find(str(path)).snapshot.files)


def test_a_script_has_the_same_files_trusted_or_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home = lay_out(tmp_path / "bots", MINE)
    assert files_of(home / "mine.py") == files_of(home / "mine.py", trusted=True) == set(MINE)
    assert set(field_of(home)["mine"].snapshot.files) == set(MINE)


def test_fixed_opponents_share_their_helpers(tmp_path):
    staff = {each.location.name: each for each in finder().find_staff(str(lay_out(tmp_path, MINE)))}
    assert set(staff["mine"].snapshot.files) == set(MINE)
    assert staff["helpers"].location.imported


@pytest.mark.parametrize("trusted", [False, True])
def test_a_script_takes_nothing_hidden_or_above_it_and_no_database(tmp_path, trusted):
    names = (
        "'.env', '.ssh/key', 'alias', '../above.txt', 'results/arena.db', 'arena.db-wal', 'copy.bin', 'out'"
    )
    files = {".env": "", ".ssh/key": "", "engine/a.py": "", "engine/.token": "", "../above.txt": ""}
    links = {"alias": Link(".env"), "out": Link("../above.txt"), "engine/up": Link("../..")}
    home = lay_out(tmp_path / "home", {"mine.py": f"import engine\n{names}"} | files | links)
    if trusted:
        (home / "engine/up").unlink()
    with open_store(home / "results/arena.db", create=True):
        shutil.copy(home / "results/arena.db", home / "copy.bin")
        taken = files_of(home / "mine.py", trusted=trusted)
    assert taken == {"mine.py", "engine/a.py"} | ({"out"} if trusted else set())


@pytest.mark.parametrize("form", ["class", "class/hw", "export.zip"])
def test_in_a_class_a_script_is_only_itself_and_nobody_becomes_a_helper(tmp_path, form):
    packed = zipped({f"hw/{name}": content for name, content in CLASS.items()})
    lay_out(tmp_path, {form: packed}) if form.endswith("zip") else lay_out(tmp_path / form, CLASS)
    field = field_of(tmp_path / form.partition("/")[0])
    assert {name: each.location.imported for name, each in field.items()} == dict.fromkeys(
        ["ana", "ben", "cy", "eve"], False
    )
    assert list(field["eve"].snapshot.files) == ["eve.py"]
    assert "a folder of its own" in field["eve"].snapshot.layout.left_out["ana.py"]


def test_a_student_who_is_named_alone_gets_no_more_than_in_the_class(desk):
    lay_out(desk.path, {"export.zip": zipped(CLASS), "late.py": "'class/grades.csv'"})
    lay_out(desk.path / "class/hw", CLASS)
    lay_out(desk.path / "class", {"grades.csv": ""})
    assert files_of(desk.path / "export.zip/eve.py") == {"eve.py"}
    with open_store(desk.db, create=True) as store:
        folders = absolute_paths([desk.path / "class"])
        store.execute("INSERT INTO tournaments (folders) VALUES (json_array(?))", folders)
        assert files_of(desk.path / "class/hw/eve.py", store=store) == {"eve.py"}
        assert files_of(desk.path / "late.py", store=store) == {"late.py"}


@pytest.mark.parametrize(
    "link", ["eve.py", "eve", "Eve_1_assignsubmission_file_bot.py", "Eve_1_assignsubmission_file/bot.py"]
)
def test_a_link_in_a_class_leads_to_no_rival(tmp_path, link):
    target = tmp_path / "class" / ("ben/bot.py" if link.endswith(".py") else "ben")
    lay_out(tmp_path / "class", {"ben/bot.py": BOT, link: Link(str(target))})
    [eve] = (each for name, each in field_of(tmp_path / "class").items() if name != "ben")
    assert "is a link" in eve.problem
    assert all(each.snapshot for each in field_of(tmp_path / "class", trusted=True).values())


def test_beside_a_class_a_named_script_is_only_itself_unless_it_is_the_users_own(desk, monkeypatch):
    monkeypatch.chdir(desk.path)
    lay_out(desk.path, {"class/ana.py": BOT})
    for home in ("late", "bots", "staff"):
        lay_out(desk.path / home, MINE)
    strangers, trusting = finder(), finder(trusted=True)
    for each in (strangers, trusting):
        each.in_folder(desk.path / "class")
    assert list(strangers.find("late/mine.py").snapshot.files) == ["mine.py"]
    own = (
        strangers.find("bots/mine.py"),
        *strangers.find_staff("staff/mine.py"),
        trusting.find("late/mine.py"),
    )
    assert [set(each.snapshot.files) for each in own] == [set(MINE)] * 3


def test_a_folder_of_fixed_opponents_is_closed_to_the_scripts_outside_it(desk):
    lay_out(desk.path, {"zed.py": "'staff/mine.py'"})
    staff = lay_out(desk.path / "staff", MINE)
    with open_store(desk.db, create=True) as store:
        access = json.dumps({"fields": [str(staff)]})
        store.execute("INSERT INTO tournaments (access) VALUES (?)", [access])
        assert files_of(desk.path / "zed.py", store=store) == {"zed.py"}
        assert files_of(staff / "mine.py", store=store) == set(MINE)


def test_a_script_that_misses_its_neighbour_is_told_the_cause_and_both_remedies(desk):
    lay_out(desk.path / "dev", {"a.py": "import helper\n" + BOT, "b.py": "(", "helper.py": ""})
    shown = desk.run("check", "dev", "--game", "fika", "--format", "json", code=1).stdout
    reason = next(row["reason"] for row in json.loads(shown) if row["bot"] == "a").splitlines()[0]
    assert "a folder of its own, or give --trust dev " in reason
    assert "install" not in reason


def test_a_servers_threads_can_read_sources_at_once():
    def statements(depth):
        return statements(depth - 1) if depth else len(parsed("x = [1, 2]\n" * 1000).body)

    gc.callbacks.append(pause := lambda *_: time.sleep(0.001))  # As a finalizer may, in the midst of parsing.
    try:
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(statements, (0, 10, 20))) == [1000] * 3
    finally:
        gc.callbacks.remove(pause)
