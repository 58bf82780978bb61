"""What runs in its author's folder runs in a working copy."""

import os
import resource
import subprocess
import sys
import unicodedata
import venv
from pathlib import Path

import pytest

from arena.core import UsageError
from arena.hosting.building.runtimes import told_limits
from arena.hosting.finding.snapshot import Snapshot
from arena.records.limits import MIB, Limits
from tests.hosting.finding.handing_in import Link, age, lay_out, reasons_of, zipped
from tests.support import needs

READY = 'input(); print(\'{"type":"ready"}\')\n'
OWN = "import only_mine, arena.sdk\n" + READY
SHELL = 'read -r line\necho \'{"type":"ready"}\'\n'
C = '#include <stdio.h>\nint main(void) { getchar(); puts("{\\"type\\":\\"ready\\"}"); }\n'
PLAYS = {
    "empty/bot.py": "import os; assert os.listdir('logs') == []\n" + READY,
    "empty/logs/": "",
    "loose.py": "import os; assert os.path.isdir('diary')\n" + READY,
    "diary/": "",
    "linked/bot.py": "import os; assert os.readlink('bin/tool') == '../pkg/cli'\n" + READY,
    "linked/pkg/cli": "",
    "linked/bin/tool": Link("../pkg/cli"),
    "dated/bot.py": "from os.path import getmtime as t; assert t('z-old') < t('a-new') - 50\n" + READY,
    "dated/a-new": "",
    "dated/z-old": "",
    "crlf/run.sh": ("#!/bin/sh\n" + SHELL).replace("\n", "\r\n"),
    "bare/run.sh": SHELL,
    "bare/bot.toml": "command = './run.sh'",
    "wide/bot.py": "import helpers\n" + READY,
    "wide/helpers.py": "x = 'é'".encode("utf-16"),
    "latin/bot.py": ("# José\n" + READY).encode("latin-1"),
    "accents/bot.py": "import café; open('données/été.txt')\n" + READY,
    unicodedata.normalize("NFD", "accents/café.py"): "",
    unicodedata.normalize("NFD", "accents/données/été.txt"): "",
    "capitals/bot.py": "open('data/Weights.JSON')\n" + READY,
    "capitals/data/weights.json": "",
    "clash/bot.py": "import code.brain, random, arena.sdk\nfrom queue import Mine\nrandom.choice\n" + READY,
    "clash/code/__init__.py": "",
    "clash/code/brain.py": "",
    "clash/queue.py": "class Mine: pass",
    "clash/random.py": "raise SystemExit",
    "upward/src/player.py": "open('../data/w')\n" + READY,
    "upward/data/w": "",
    "changing/bot.toml": "python = '.venv'\ncommand = 'cd src && python player.py'",
    "changing/src/player.py": OWN,
    "activated/bot.toml": "command = 'source .venv/bin/activate && python player.py'",
    "activated/player.py": OWN,
    "scripted/run.sh": "#!/bin/sh\nsource .venv/bin/activate\npython3 player.py",
    "scripted/player.py": OWN,
    "module/bot.toml": "python = '.venv'\ncommand = 'python -m player'\nbuild = 'python -m only_mine'",
    "module/player.py": OWN,
}
FAILS = {
    "cached": ({"bot.py": "open('.cache/book')", ".cache/book": ""}, ".cache was left out of its snapshot"),
    "prebuilt": (
        {"bot.toml": "command = 'sh target/bot'", "target/CACHEDIR.TAG": "", "target/bot": SHELL},
        "target was left out of its snapshot",
    ),
    "packed": (
        {"a.zip": zipped({"bot.py": READY, "bot.toml": "python = 'env'", "env/pyvenv.cfg": ""})},
        "env was left out of its snapshot, as it is a virtual environment",
    ),
    "mixed": (
        {"bot.py": "from queue import Mine, Queue", "queue.py": "class Mine: pass"},
        "`queue` is a standard module",
    ),
    "endless": (
        {"bot.py": READY, "bot.toml": f"python = '{'x' * 300}'"},
        "name too long" if sys.version_info < (3, 14) else "which is not here",
    ),
    "guessed": ({"a/b/play.py": "1 / 0"}, "ZeroDivisionError: division by zero (it ran play.py)"),
}


@pytest.fixture(
    scope="module", params=[False, pytest.param(True, marks=needs("sandbox"))], ids=["open", "confined"]
)
def reasons(request, tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("home") / "class", PLAYS)
    for name, (files, _) in FAILS.items():
        lay_out(folder / name, files)
    age(folder / "dated/z-old", 100)
    for name in ("changing", "activated", "scripted", "module"):
        venv.create(folder / name / ".venv", symlinks=True)
        (next(folder.glob(f"{name}/.venv/lib/*/site-packages")) / "only_mine.py").touch()
    return reasons_of(folder, sandbox=request.param)


@pytest.mark.parametrize("name", sorted({Path(name.partition("/")[0]).stem for name in PLAYS} - {"diary"}))
def test_it_starts(reasons, name):
    assert reasons[name] is None


@pytest.mark.parametrize("name", FAILS)
def test_its_failure_gives_the_real_cause(reasons, name):
    assert FAILS[name][1] in reasons[name].splitlines()[0]


def test_a_named_interpreter_holds_in_a_shell_and_a_linked_script_finds_its_modules(tmp_path):
    files = {
        "python": f'#!/bin/sh\nCHOSEN=yes exec {sys.executable} "$@"',
        "class/named/bot.toml": f"python = '{tmp_path}/python'\ncommand = 'true && python3 a.py'",
        "class/named/a.py": "import os; os.environ['CHOSEN']\n" + READY,
        "project/bot.py": "import helpers\n" + READY,
        "project/helpers.py": "",
        "class/linked.py": Link("../project/bot.py"),
    }
    (lay_out(tmp_path, files) / "python").chmod(0o755)
    assert reasons_of(tmp_path / "class") == {"named": None, "linked": None}


@needs("cc")
@needs("make")
def test_an_old_program_never_plays_for_a_new_source(tmp_path):
    lay_out(tmp_path, {"old.c": C})
    subprocess.run(["cc", "-o", "old", "old.c"], cwd=tmp_path, check=True)
    edited = C.replace("getchar();", 'fputs("the new code", stderr); return 1;')
    made = {"player": (tmp_path / "old").read_bytes(), "Makefile": "player: main.c\n\tcc -o player main.c\n"}
    manifest = {"bot.toml": "build = 'make'\ncommand = './player'"}
    no_compiler = {"Makefile": "player: main.c\n\tno-such-compiler main.c\n"}
    for name, files, its_age in (
        ("stale", {"main.c": edited} | manifest, 60),
        ("copied", {"main.c": edited}, -60),
        ("launched", {"main.c": edited, "run.sh": "./player"}, 60),
        ("unbuildable", {"main.c": C} | manifest | no_compiler, -60),
    ):
        age(lay_out(tmp_path / "class" / name, made | files) / "player", its_age)
    del made["Makefile"]
    scripts = {
        "bare": "",
        "started": '"$(dirname "$0")/player"',
        "in place": "[ -x player ] || cc -o player main.c; ./player",
    }
    for name, script in scripts.items():
        lay_out(tmp_path / "class" / name, made | {"main.c": edited} | ({"run.sh": script} if script else {}))
    reasons = reasons_of(tmp_path / "class", sandbox=True)
    assert "no-such-compiler" in reasons.pop("unbuildable")
    assert {name for name, reason in reasons.items() if "the new code" in reason} == {
        "stale",
        "copied",
        "launched",
        *scripts,
    }


@needs("c++")
def test_c_beside_c_plus_plus_is_each_compiled_as_itself(tmp_path):
    main = '#include <span>\nextern "C" int play(void);\nint main() { std::span<int> none; return play(); }'
    lay_out(
        tmp_path / "class/mine",
        {"main.cpp": main, "play.c": C.replace("main(void) {", "play(void) { int class;")},
    )
    assert reasons_of(tmp_path / "class") == {"mine": None}


@needs("javac")
def test_old_classes_and_jars_never_play_for_a_new_java_source(tmp_path):
    source = 'class Bot { public static void main(String[] a) { System.err.print("the new code"); } }'
    jar = zipped({"META-INF/MANIFEST.MF": "Main-Class: Bot\n", "Bot.class": "old"})
    lay_out(
        tmp_path / "class/loose", {"Bot.java": source, "out/Bot.class": "old", "run.sh": "java -cp out Bot"}
    )
    lay_out(tmp_path / "class/packed", {"Bot.java": source, "a.jar": jar, "run.sh": "java -jar a.jar"})
    reasons = reasons_of(tmp_path / "class")
    assert ["the new code" in reasons[name] for name in ("loose", "packed")] == [True, True]


def test_a_build_runs_with_over_a_thousand_descriptors_open(tmp_path):
    lay_out(tmp_path / "class/mine", {"run.sh": SHELL, "bot.toml": "build = 'echo built'"})
    limit, held = resource.getrlimit(resource.RLIMIT_NOFILE), []
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limit[0], 2048), limit[1]))
    try:
        held += [os.open(os.devnull, os.O_RDONLY) for _ in range(1100)]
        assert reasons_of(tmp_path / "class") == {"mine": None}
    finally:
        for descriptor in held:
            os.close(descriptor)
        resource.setrlimit(resource.RLIMIT_NOFILE, limit)


def test_runtimes_are_told_the_limit_unless_the_bot_has_chosen_its_own_heap():
    def told(command, memory=256 * MIB):
        snapshot = Snapshot("", {"bot.toml": f"command = '{command}'".encode()}, frozenset())
        return " ".join(told_limits(snapshot, Limits(memory=memory), {}).values())

    assert {"-Xmx176m", "204MiB", "--max-old-space-size=176"} <= set(told("java Bot").split())
    assert "-Xmx" not in told("java -Xms200m Bot")
    assert "-Xmx262144m" in told("java Bot", 1 << 50)
    with pytest.raises(UsageError, match="--memory is more than any machine has"):
        told("java Bot", 1 << 70)
