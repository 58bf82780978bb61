"""Real C and JavaScript bots, build steps, and an author's own Python."""

import shutil
import subprocess
import venv
from pathlib import Path

import pytest

from arena.hosting.finding.copying import write_snapshot
from arena.hosting.finding.snapshot import take_snapshot
from arena.hosting.process.parallel import in_parallel
from tests.hosting.finding.handing_in import reasons_of
from tests.support import ROOT, bot_source, flat, needs
from tests.tools.shell_bots import shell_bot

STARTERS = ROOT / "arena/hosting/finding/starters"
KIT_BOT = "import only_mine\nfrom arena.sdk import run\nrun(lambda request: only_mine.CHOICE)\n"
BOTH_WAYS = pytest.mark.parametrize(
    "flags",
    [
        ["--trust", "bots"],
        pytest.param([], marks=needs("sandbox")),
    ],
    ids=["trusted", "confined"],
)


def c_bot(desk, name, manifest, edit=lambda source: source):
    desk.write(f"bots/{name}/bot.c", edit((STARTERS / "c/bot.c").read_text()))
    desk.write(f"bots/{name}/bot.toml", manifest)


@needs("node")
@needs("cc")
def test_c_and_javascript_bots_play_and_their_failures_are_explained(desk):
    script = (STARTERS / "starter.js").read_text()
    c_bot(desk, "c", 'build = "cc -o bot bot.c"\ncommand = "./bot"')
    c_bot(
        desk,
        "uncompilable",
        'build = "cc bot.c"\ncommand = "./a.out"',
        lambda c: c.replace("rand() %", "oops %"),
    )
    desk.write("bots/script.js", script)
    desk.write("bots/module/main.mjs", f"import './lib/extra.mjs';\n{script}")
    desk.write("bots/module/lib/extra.mjs", "export default 1;")
    desk.write("bots/thrower.js", script.replace("request.legal.length)", "request.moves.length)"))
    desk.write("bots/needy.js", "require('left-out');")
    desk.write("bots/no-runtime/bot.toml", "command = 'no-such-runtime bot.x'")
    desk.write("bots/wrong-output/bot.toml", "build = 'true'\ncommand = './bot'")
    desk.write("bots/other-machine", b"\xcf\xfa\xed\xfe" + bytes(100))
    shown = flat(desk.play("--gauntlet", "c").stdout)
    rows = desk.standings()
    assert {name for name, row in rows.items() if row.matches and not row.faults} == {"c", "script", "module"}
    (fault, _) = desk.faults("thrower")
    assert "TypeError: Cannot read properties of undefined" in fault.message
    assert f"{desk.path}/bots/thrower.js:" in fault.stderr
    assert "Cannot find module 'left-out'" in rows["needy"].reason.splitlines()[0]
    assert "needs the program 'no-such-runtime'" in rows["no-runtime"].reason
    assert "its build step" in rows["wrong-output"].reason
    assert rows["other-machine"].status == "failed"
    assert "uncompilable was left out: its build step failed with exit code 1" in shown
    assert "oops" in shown


@needs("cc")
def test_a_build_runs_once_a_version_and_on_no_clock(desk):
    builds = desk.path / "builds.txt"
    manifest = f"build = 'echo built >> {builds} && sleep 1.2 && cc -o bot bot.c'\ncommand = './bot'"
    for name in ("c", "copy"):
        c_bot(desk, name, manifest)
    desk.play("--startup-time", 1, "--trust", "bots")
    desk.play("--seed", 2, "--trust", "bots")
    assert builds.read_text() == "built\n"
    assert not (desk.path / "bots/c/bot").exists()
    desk.write("bots/c/notes.txt", "a new version")
    desk.play("--trust", "bots")
    assert builds.read_text() == "built\n" * 2


@needs("cc")
def test_a_long_failed_build_shows_its_first_error(desk):
    many = "".join(f"int f{number}(void) {{ return missing_{number}; }}\n" for number in range(200))
    desk.write("bots/c/bot.c", many)
    desk.write("bots/c/bot.toml", "build = 'cc bot.c'\ncommand = './a.out'")
    assert "missing_0" in reasons_of(desk.path / "bots")["c"]


@BOTH_WAYS
def test_a_python_bot_runs_in_its_authors_environment(desk, flags):
    for name in ("own", "forgetful"):
        home = desk.write(f"bots/{name}/bot.py", KIT_BOT).parent
        venv.create(home / ".venv", symlinks=True)
        (next(home.glob(".venv/lib/*/site-packages")) / "only_mine.py").write_text("CHOICE = 0")
    desk.write("bots/own/bot.toml", 'python = ".venv"')
    desk.write("bots/lost/bot.py", bot_source())
    desk.write("bots/lost/bot.toml", 'python = ".venv"')
    shell_bot(desk, "steady")
    desk.play(*flags)
    rows = desk.standings()
    assert (rows["own"].matches, rows["own"].faults) == (2, 0)
    assert "install only_mine" in rows["forgetful"].reason
    assert 'python = ".venv"' in rows["forgetful"].reason
    assert "needs the Python '.venv'" in rows["lost"].reason


def test_programs_are_installed_and_started_side_by_side(desk):
    desk.write("bot", Path(shutil.which("true")).read_bytes())
    snapshot = take_snapshot(desk.path / "bot")

    def install_and_run(number, supervisor, heartbeat):
        folder = desk.path / str(number)
        write_snapshot(snapshot, folder)
        process = supervisor.spawn(["./bot"], str(folder), {}, [subprocess.DEVNULL] * 3)
        process.wait()
        supervisor.kill(process)
        return process.returncode

    assert in_parallel(install_and_run, range(300), 8) == [0] * 300
