"""Who is trusted, for how long, and what plays where nothing can be confined."""

import re
import shutil
import time
import venv
from pathlib import Path

import pytest

import arena
from arena.hosting.sandbox import choice, kernel
from tests.hosting.sandbox.mechanisms import BOTH, path_for
from tests.support import needs

RUN = {"game": "dice-girls", "variant": "basic", "rounds": 1, "jobs": 1, "move_time": 60}


@pytest.fixture
def home(desk, monkeypatch):
    monkeypatch.chdir(desk.path)
    desk.write("private/marks.csv", "ana,10")
    desk.nosy = lambda name, salt=0: desk.bot(name, top=f"open('{desk.path}/private/marks.csv')", salt=salt)
    return desk


def starting(typed, **given):
    return {
        each.name for each in arena.check_bots(typed, "dice-girls", variant="basic", **given) if each.passed
    }


@needs("sandbox")
def test_trust_goes_by_name_path_or_variable_and_sandbox_overrules_it(home, monkeypatch):
    for name in ("bots/mine.py", "class/ana.py", "class/ben.py"):
        home.nosy(name)
    typed = ["mine", "class"]
    assert starting(typed) == set()
    assert starting(typed, trust=["mine", "ana"]) == {"mine", "ana"}
    assert starting(typed, trust=["class"]) == {"ana", "ben"}
    monkeypatch.setenv("ARENA_TRUST", f"gone::{home.path}/class/ben.py:ana")
    assert starting(typed) == {"ben"}
    assert starting(typed, trust=["mine"], sandbox=True) == set()
    with pytest.raises(arena.UsageError, match="--trust names 'anna'"):
        starting(typed, trust=["anna"])


@needs("sandbox")
def test_a_submission_gains_no_trust_by_a_name_or_a_link(home):
    home.nosy("bots/mine.py")
    home.nosy("class/mine.py", salt=1)
    home.nosy("staff/boss.py")
    home.nosy("class/boss.py", salt=1)
    (home.path / "class/linked.py").symlink_to("../staff/boss.py")
    assert starting(["class"], trust=["mine", "staff"]) == set()
    with pytest.raises(arena.UsageError, match="--trust boss could mean"):
        starting(["class", "staff/boss.py"], trust=["boss"])


@needs("sandbox")
def test_a_run_keeps_its_access_for_the_versions_that_had_it(home):
    home.nosy("mine")
    home.bot("reader", top=f"open({str(home.write('runtime/library', ''))!r})")
    arena.run_tournament(**RUN, folders=["bots"], trust=["mine"], sandbox_allow=["runtime"])
    home.nosy("mine", salt=1)
    home.nosy("late")
    with pytest.raises(arena.UsageError, match=r"mine cannot play.*--trust bots/mine.py"):
        arena.extend_tournament(1, bots=["mine"])
    rows = arena.extend_tournament(1, rounds=2, jobs=1).leaderboards[0].ratings
    assert {(row.bot, row.matches, row.faults) for row in rows if row.status == "rated"} == {
        ("mine", 4, 0),
        ("reader", 4, 0),
    }
    failed = home.query("SELECT bot FROM entries WHERE status = 'failed' AND reason LIKE '%--trust%'")
    assert sorted(failed) == [("late",)]


@needs("sandbox")
def test_the_process_that_answers_the_first_hello_plays_on(home):
    for name in ("one", "two"):
        home.bot(name, top="born = time.time()", start="print(born, file=sys.stderr)")
    told = []
    arena.run_tournament(**RUN, folders=["bots"], on_message=lambda _: told.append(time.time()))
    for (log,) in home.query("SELECT stderr FROM logs"):
        assert min(map(float, log.split())) < told[0]


@pytest.mark.parametrize("mechanism", BOTH)
def test_results_and_rivals_stay_hidden_inside_an_allowed_folder(home, monkeypatch, mechanism):
    monkeypatch.setenv("PATH", path_for(mechanism))
    for name, path in (("ana", "private/marks.csv"), ("ben", "results/seed"), ("cy", "class/ana.py")):
        home.bot(f"class/{name}.py", top=f"open('{home.path}/{path}')")
    home.write("results/seed", "")
    assert starting(["class"], sandbox_allow=[home.path]) == {"ana"}
    with pytest.raises(arena.UsageError, match="holds the database"):
        starting(["class"], sandbox_allow=["results"])
    with pytest.raises(arena.UsageError, match="each other's files"):
        starting(["class"], sandbox_allow=["/"])
    home.bot("class/cy.py", top=f"assert open('{home.path}/export.zip', 'rb').read(1)")
    assert starting([shutil.make_archive("export", "zip", "class")], sandbox_allow=[home.path]) == {"ana"}


@needs("sandbox")
def test_a_strangers_bot_stays_one_when_it_is_named_later(home):
    venv.create(home.path / "environment", symlinks=True)
    answer = next(home.path.glob("environment/lib/*/site-packages")) / "answer.py"
    answer.touch()
    home.bot("staff/op/bot.py", top="import answer")
    home.write("staff/op/bot.toml", f"python = '{home.path}/environment'")
    home.bot("staff/plain.py")
    assert starting(["staff/op"]) == {"op"}
    arena.compare("greedy", "random", "fika", against=["staff"], max_rounds=1, jobs=1)
    assert starting(["staff/op"]) == set()


def test_with_no_mechanism_only_the_users_own_bots_play(home, monkeypatch):
    monkeypatch.setattr(choice, "_first_that_works", lambda _: "none")
    monkeypatch.setenv("CLASS_PASSWORD", "made up")
    for name in ("bots/mine.py", "class/ana.py", "class/ben.py"):
        home.bot(name, top="assert 'CLASS_PASSWORD' not in os.environ")
    archive = shutil.make_archive("export", "zip", "class")
    assert starting(["bots", "class/ana.py"]) == {"mine", "ana"}
    for field in ("class", archive):
        with pytest.raises(arena.UsageError, match=r"would run with your rights.*--trust"):
            starting([field])
    home.bot("class/ben.py")
    assert starting(["class"], trust=["class"]) == {"ben"}
    with pytest.raises(arena.UsageError, match="--sandbox cannot be had"):
        starting(["mine"], sandbox=True)


@pytest.mark.parametrize(
    ("machine", "header"),
    [("x86_64", "x86_64-linux-gnu/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")],
)
def test_system_calls_have_the_kernels_numbers(machine, header):
    if not Path("/usr/include", header).exists():
        pytest.skip("needs Linux's headers")
    defined = dict(
        re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", Path("/usr/include", header).read_text())
    )
    assert kernel.numbers_on(machine) == {
        name: int(defined[name]) for name in kernel.numbers_on("x86_64") if name in defined
    }
