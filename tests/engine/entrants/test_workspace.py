"""What runs leave beside the database, and `clean`."""

import subprocess
import sys

import pytest

import arena
from arena.engine.entrants.workspace import Workspace
from arena.hosting.building.working_copy import WorkingCopy
from arena.store.database import open_store
from tests.hosting.finding.handing_in import lay_out
from tests.support import bot_source

PLAIN = bot_source()
DIARIST = bot_source(top="open('weights')", end="open('logs/diary', 'a').write('x')")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def work_files(db):
    return sorted(
        path.name for path in Workspace(db).root.rglob("*") if path.is_file() and path.name[0] != "."
    )


def test_a_thinned_copy_comes_back_as_the_bot_left_it(tmp_path):
    files = {"bot.py": "code", "a/weights": "big", "a/model": "untrained", "seed": "once", "logs/": ""}
    copy = WorkingCopy(tmp_path / "mine")
    copy.fill(lay_out(tmp_path / "fresh", files), "bot.py", ())
    lay_out(copy.folder, {"a/model": "trained!!", "new/diary": "x", "__pycache__/bot.pyc": ""})
    (copy.folder / "seed").unlink()
    for _ in range(2):
        assert copy.thin()
        assert (contents(copy.folder), copy.is_whole()) == ({"a/model": "trained!!", "new/diary": "x"}, False)
        copy.fill(lay_out(tmp_path / "fresh", files), "bot.py", ())
        assert contents(copy.folder) == {
            "bot.py": "code",
            "a/weights": "big",
            "a/model": "trained!!",
            "new/diary": "x",
        }
        assert copy.is_whole() and (copy.folder / "logs").is_dir()


def test_runs_keep_only_what_bots_wrote_and_clean_spares_an_unfinished_one(desk):
    files = {"diarist/bot.py": DIARIST, "diarist/weights": "", "diarist/logs/": "", "built/bot.py": PLAIN}
    folder = lay_out(desk.path / "class", files | {"built/bot.toml": "build = 'touch made'"})
    limits = arena.Limits(startup_time=60)
    arena.run_tournament(
        "fika", folders=[folder], trust=[folder], rounds=1, move_time=60, limits=limits, jobs=1, db=desk.db
    )
    kept = [name for name in work_files(desk.db) if not name.endswith(".done")]
    assert kept == ["CACHEDIR.TAG", "bot.py", "bot.toml", "diary", "made"]  # One build, and one diary.
    arena.extend_tournament(1, rounds=2, jobs=1, db=desk.db)
    [diary] = Workspace(desk.db).root.glob("tournament-1/diarist-*/logs/diary")
    assert diary.read_text() == "xxxx"

    def set_finished(when):
        with open_store(desk.db) as store, store.writing():
            store.execute("UPDATE tournaments SET finished = ?", [when])

    before = work_files(desk.db)
    set_finished(None)
    assert (arena.clean(desk.db).kept_for, work_files(desk.db)) == ([1], before)
    set_finished("2024-01-01")
    assert desk.run("clean").stdout.startswith("Freed ")
    assert work_files(desk.db) == ["CACHEDIR.TAG"]
    assert arena.extend_tournament(1, rounds=3, jobs=1, db=desk.db).new_matches == 2
    assert not any(match.faults for match in desk.matches())


def test_a_run_that_ctrl_c_stops_keeps_no_copy(desk):
    workspace = Workspace(desk.db)
    with pytest.raises(KeyboardInterrupt), workspace.holding(1):
        fresh = lay_out(workspace.copies_of(1) / "fresh", {"weights": ""})
        WorkingCopy(fresh.with_name("mine")).fill(fresh, "bot.py", ())
        raise KeyboardInterrupt
    assert work_files(desk.db) == ["CACHEDIR.TAG"]


def test_clean_disturbs_nothing_that_is_running(desk):
    workspace = Workspace(desk.db)
    with workspace.holding(7), workspace.trial() as trial:
        lay_out(
            workspace.root,
            {"tournament-7/a-111/f": "", "builds/111-0/f": "", "builds/222/f": "", "builds/333/f": ""},
        )
        lay_out(trial, {"b-222/f": ""})
        arena.clean(desk.db)
        assert {path.parent.name for path in workspace.root.rglob("f")} == {"a-111", "111-0", "222", "b-222"}


def test_clean_makes_nothing_where_there_is_nothing(desk):
    assert arena.clean(desk.db).kept_for == []
    assert not any(desk.path.iterdir())


@pytest.mark.parametrize("sweeper", ["the next run", "clean"])
def test_what_a_killed_run_leaves_is_swept_away(desk, sweeper):
    workspace = Workspace(desk.db)
    workspace.root.mkdir(parents=True)
    dies = (
        "import os, pathlib, sys; from arena.hosting.scratch import scratch_folder\n"
        "with scratch_folder(pathlib.Path(sys.argv[1]), 'run-'): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dies, workspace.root], check=True)
    [litter] = workspace.root.iterdir()
    if sweeper == "clean":
        arena.clean(desk.db)
    else:
        with workspace.trial():
            pass
    assert not litter.exists()
