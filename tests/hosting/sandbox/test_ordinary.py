"""An ordinary bot notices nothing, under either mechanism and on the oldest Landlock."""

import sys
import venv
from pathlib import Path

import pytest

import arena
from arena.hosting.finding.starters import write_starter
from arena.hosting.sandbox import landlock
from tests.hosting.sandbox.mechanisms import BOTH, path_for
from tests.support import needs

READY = """print('{"type":"ready"}'); input()\n"""
WORKERS = """
import concurrent.futures, multiprocessing
from multiprocessing import shared_memory

if __name__ == "__main__":
    context = multiprocessing.get_context({method!r})
    with context.Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]
    {more}
    {ready}
"""
SHARING = """with context.Manager() as manager, context.Lock():
        assert manager.list([1])[0] == context.Value("i", 1).value
    memory = shared_memory.SharedMemory(create=True, size=8)
    memory.unlink()"""
FILES = """
import getpass, mimetypes, os, shutil, sqlite3, subprocess, tempfile
import helper
here = os.path.dirname(os.path.abspath(__file__))
assert open(here + "/weights.txt").read() == helper.WEIGHTS
open(here + "/weights.txt", "a").write("learned")
os.makedirs("cache/deep")
shutil.copy2(here + "/weights.txt", "cache/deep/copy")
os.chmod("cache/deep/copy", 0o400)
os.utime("cache/deep/copy", (1, 1))
assert (os.stat("cache/deep/copy").st_mode & 0o777, os.stat("cache/deep/copy").st_mtime) == (0o400, 1)
shutil.move("cache/deep/copy", tempfile.mkdtemp())
sqlite3.connect("book.db").execute("create table moves (move)")
open(os.path.expanduser("~/log"), "w")
mimetypes.init(), getpass.getuser()
child = subprocess.Popen(["sleep", "60"], start_new_session=True)
child.terminate()
assert child.wait() == -15
assert subprocess.run(["timeout", "0.01", "sleep", "60"]).returncode == 124
os.rename("cache/deep", "moved")
"""
BOTS = {
    "files.py": FILES + READY,
    "helper.py": "WEIGHTS = '1 2'",
    "weights.txt": "1 2",
    "numeric.py": "import numpy; numpy.linalg.inv(numpy.eye(9))\n" + READY,
    "forks.py": WORKERS.format(method="fork", more=SHARING, ready=READY),
    "serves.py": WORKERS.format(method="forkserver", more="", ready=READY),
    "inside/bot.py": "import only_mine, arena.sdk\n" + READY,
    "inside/bot.toml": "python = '.venv'",
    "elsewhere/bot.py": "import only_mine, arena.sdk\n" + READY,
    "elsewhere/bot.toml": "python = '../../environment'",
    "shimmed/bot.py": "import only_mine\n" + READY,
    "shimmed/bot.toml": "python = 'python3.99'",
}
LANGUAGES = {"javascript": "node", "c": "cc", "java": "javac", "go": "go", "rust": "cargo"}


@pytest.fixture(params=BOTH)
def home(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}/shims:{path_for(request.param)}")
    monkeypatch.setattr(landlock, "version", lambda: 1)
    return tmp_path


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def problems(names):
    """Why each does not start. What it does after `ready` is beside the point."""
    checks = arena.check_bots(names, "dice-girls", variant="basic", limits=arena.Limits(startup_time=120))
    return {check.name: check.trials[0].problem for check in checks}, checks


def test_python_bots(home):
    lay_out(home / "bots", BOTS)
    for root in (home / "bots/inside/.venv", home / "environment"):
        venv.create(root, symlinks=True)
        (next(root.glob("lib/*/site-packages")) / "only_mine.py").touch()
    lay_out(home, {"shims/python3.99": f'#!/bin/sh\nexec {home}/environment/bin/python3.99 "$@"'})
    (home / "environment/bin/python3.99").symlink_to("python")
    (home / "shims/python3.99").chmod(0o755)
    names = ["files", "numeric", "forks", "serves", "inside", "elsewhere", "shimmed"]
    assert problems(names)[0] == dict.fromkeys(names)
    assert (home / "bots/weights.txt").read_text() == "1 2"


def test_a_strangers_manifest_opens_none_of_the_users_environments(home):
    lay_out(home / "class", {name: BOTS[name] for name in ("elsewhere/bot.py", "elsewhere/bot.toml")})
    lay_out(home / "class", {"other.py": READY})
    venv.create(home / "environment", symlinks=True)
    (next(home.glob("environment/lib/*/site-packages")) / "only_mine.py").touch()
    assert "--sandbox-allow" in problems(["class"])[0]["elsewhere"]


@pytest.mark.parametrize("home", [BOTH[1]], indirect=True)
@pytest.mark.parametrize("language", [pytest.param(key, marks=needs(it)) for key, it in LANGUAGES.items()])
def test_each_starter_builds_and_plays_under_landlock(home, language):
    """The tests of a course's export build them under bubblewrap."""
    lay_out(home, {".cargo/config.toml": "", "package.json": "{}"})
    if (written := write_starter("mine", language)) and language == "rust":
        (written / "src/lib.rs").touch()  # rustc moves a library's files between folders.
    found, [check] = problems(["mine"])
    assert (found, check.passed) == ({"mine": None}, True)


def test_a_venv_made_with_a_linked_python_is_followed(home, monkeypatch):
    real = Path(sys.executable).resolve()
    (home / "alias").symlink_to(real.parents[1])
    (home / "python3").symlink_to(home / "alias" / real.parent.name / real.name)
    venv.create(home / "venv", symlinks=True)
    for link in (home / "venv/bin").glob("python*"):
        link.unlink()
    (python := home / "venv/bin/python").symlink_to(home / "python3")
    (home / "venv/pyvenv.cfg").write_text(f"home = {home}\ninclude-system-site-packages = false\n")
    lay_out(home, {"secret": "", "venv/notes": "", "bots/plain.py": "import json\n" + READY})
    for name, secret in (("outer", "secret"), ("inner", "venv/notes")):
        lay_out(home, {f"bots/{name}.py": f"open('{home}/' + {secret[::-1]!r}[::-1])\n" + READY})
    monkeypatch.setattr(sys, "executable", str(python))
    found = problems(["plain", "outer", "inner"])[0]
    assert found["plain"] is None
    assert "denies it" in found["outer"]
    assert "denies it" in found["inner"]
