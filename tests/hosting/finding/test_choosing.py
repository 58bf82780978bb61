"""Which file is run, how it is built, and that an ordinary bot keeps its version."""

import pytest

from arena.core import UsageError
from arena.hosting.finding.copying import stale_programs
from arena.hosting.finding.folders import location_at
from arena.hosting.finding.main_file import Main
from arena.hosting.finding.reader import BotReader
from arena.hosting.finding.recipes import recipe_for
from arena.hosting.finding.snapshot import folder_snapshot, with_main
from tests.hosting.finding.handing_in import BOT, PDF, Link, field_of, lay_out, starter, zipped

ENGINE = 'import sys\ndef main():\n    for line in sys.stdin: print(\'{"type":"ready"}\')\n'
GUARDED = 'if __name__ == "__main__":\n    pass\n'
C, JAVA = starter("c/bot.c"), starter("java/Bot.java")
JAR = zipped({"META-INF/MANIFEST.MF": "Main-Class: Bot\n"})
ELF = b"\x7fELF"


PLOT = "import sys\nprint(sys.argv)\n"
LIBRARY = "import random\nRNG = random.Random()\ndef pick(): print(1)\n"
TOOL_C = "int main() {}"


def says_ready(bot):
    """In place of starting it, which test_trial.py does."""
    start = bot.snapshot.script or bot.snapshot.layout.sources[0]
    return None if b"ready" in bot.snapshot.files[start] else "exited"


def submission(tmp_path, files):
    folder = lay_out(tmp_path / "mine", files)
    with BotReader(trial=says_ready) as reader:
        return reader.take(location_at(folder))


@pytest.mark.parametrize(
    ("files", "runs"),
    [
        ({"main.py": BOT, "test_main.py": "from main import pick\ndef test_pick(): pick()"}, "main.py"),
        ({"player.py": BOT, "pack.sh": "#!/bin/sh\ntar cf hand-in.tar player.py\n"}, "player.py"),
        ({"player.py": BOT, "train.py": "import numpy, player\nplayer.fit()"}, "player.py"),
        ({"player.py": BOT, "stats.py": "import numpy\nprint(1)"}, "player.py"),
        ({"main.py": "import bot\n" + BOT, "bot.py": "def choose(): pass"}, "main.py"),
        ({"bot.py": GUARDED, "main.py": "import bot"}, "bot.py"),
        ({"bot.py": GUARDED, "main.py": "import bot\n" + BOT}, "main.py"),
        ({"player.py": GUARDED, "agent.py": "import player\n" + BOT}, "agent.py"),
        ({"bot.py": "def broken(", "main.py": BOT}, "bot.py"),
        ({"agent.py": BOT, "tune.py": "import agent\n" + PLOT}, "agent.py"),
        ({"Agent.java": JAVA, "Simulate.java": "class Simulate { Agent a; void main() {} }"}, "Agent.java"),
        ({"bot_old/bot.py": BOT, "bot - Copy/bot.py": BOT, "src/agent.py": BOT}, "agent.py"),
        ({"starter_code/bot.py": BOT, "solution.zip": zipped({"agent.py": BOT})}, "agent.py"),
        ({"starter/bot.py": BOT, "agent.py": LIBRARY}, "agent.py"),
        ({"hw1-starter/bot.py": BOT, "report.pdf": PDF}, "bot.py"),
        ({"plot.py": PLOT, "code/agent.py": BOT}, "agent.py"),
        ({"plot.py": PLOT, "hw/src/bot.py": BOT}, "bot.py"),
        ({"plot.py": PLOT, "src/agent.c": C}, "src/agent.c"),
        ({"plot.py": PLOT, "bot.zip": zipped({"bot.py": BOT})}, "bot.py"),
        ({"main.py": PLOT, "bot.c": C}, "bot.c"),
        ({"agent.py": BOT, "hand-in.zip": zipped({"agent.py": BOT})}, "agent.py"),
        ({"agent.py": BOT, "train.py": "import env\n" + PLOT, "env.py": LIBRARY, "utils.py": ""}, "agent.py"),
        ({"agent.js": "", "eslint.config.js": ""}, "agent.js"),
        ({"pack_leader.py": BOT, "notes.py": PLOT}, "pack_leader.py"),
        (
            {"agent.py": "import cards, engine.main\n" + BOT, "cards.py": GUARDED, "engine/main.py": ""},
            "agent.py",
        ),
        ({"agent.js": "require('./cards')", "cards.js": "", "agent.test.js": ""}, "agent.js"),
        ({"fastest.py": BOT, "tests/run.py": "", "backup/bot.py": BOT, "setup.py": ""}, "fastest.py"),
        ({"agent.py": BOT, "Makefile": "", "fast.c": "int f() {}"}, "agent.py"),
        ({"test_bot.py": BOT}, "test_bot.py"),
        ({"a.zip": zipped({"a/b.zip": zipped({"agent.py": BOT, "old v1/bot.py": BOT})})}, "agent.py"),
        ({"src/bot.py": BOT, "analysis/plot.py": ""}, "bot.py"),
        ({"player": ELF}, "player"),
        ({"code/agent.c": C, "release/bot": ELF}, "agent.c"),
        ({"agent.jar": JAR, "lib/gson.jar": JAR, "data.zip": zipped({"a": ""})}, "agent.jar"),
        ({"TestBot.java": JAVA}, "TestBot.java"),
        ({"Cargo.toml": "", "src/main.rs": "", "plot.py": ""}, "Cargo.toml"),
        (
            {"Agent.java": "class Agent { Card ready; void main() {} }", "Card.java": "void main() {}"},
            "Agent.java",
        ),
        (
            {"pom.xml": "", "src/com/example/App.java": JAVA, "target/app.jar": JAR},
            "src/com/example/App.java",
        ),
        ({"main.py": BOT, "first_try.py": BOT}, "main.py"),
        ({"__main__.py": BOT}, "__main__.py"),
        ({"report.pdf": PDF, "a/b/player.py": BOT}, "player.py"),
        ({"pack.sh": "zip -r a.zip project", "project/player.py": BOT}, "player.py"),
        ({"project/new.py": BOT, "old/first.py": BOT, "project.zip": zipped({"x.py": BOT})}, "new.py"),
        ({"src/player.py": BOT + "'data/w.json'", "data/w.json": ""}, "src/player.py"),
        ({"bot.c": C, "tables.py": "print(1)", "build.sh": "cc bot.c", "test.c": "int main() {}"}, "bot.c"),
        ({"a/b/Makefile": "", "a/b/src/bot.c": C}, "Makefile"),
        ({"p/gradlew": "#!/bin/sh\n$JAVA", "p/src/main/java/x/Bot.java": JAVA}, "src/main/java/x/Bot.java"),
        ({"engine/Bot.java": JAVA, "model/Card.java": "class Card {}"}, "engine/Bot.java"),
        ({"go.mod": "", "cmd/bot/main.go": starter("go/main.go")}, "cmd/bot/main.go"),
        ({"bot.jar": JAR, "gson.jar": zipped({"a": ""})}, "bot.jar"),
    ],
)
def test_the_file_that_is_run(tmp_path, files, runs):
    assert recipe_for(submission(tmp_path, files).snapshot).subject == runs


@pytest.mark.parametrize(
    ("files", "told"),
    [
        (
            {"deep/a.py": BOT, "deep/b.py": BOT},
            r"it has several programs \(deep/a.py, deep/b.py\); .*bot.toml",
        ),
        ({"v1.py": BOT + "'v2.py'", "v2.py": BOT}, r"several programs \(v1.py, v2.py\)"),
        ({"v1/bot.py": BOT, "final/agent.py": BOT}, r"several programs \(final/agent.py, v1/bot.py\)"),
        ({"agent.py": BOT, "aggressive.py": "import agent\n" + BOT}, "agent.py, aggressive.py"),
        ({"agent.py": "def broken(", "plot.py": PLOT}, r"none of its programs \(agent.py, plot.py\) starts"),
        ({"starter/bot.py": BOT, "bot.py.txt": BOT}, "take .txt off"),
        ({"starter/bot.py": BOT, "mine.ipynb": ""}, "mine.ipynb is a notebook"),
        ({"examples/bot.py": BOT, "Agent.kt": ""}, "Agent.kt is not a script"),
        ({"bot.toml": "command = './bot'", "bot": ELF, "tools/gen.c": C}, "it starts bot, .* tools/gen.c"),
        ({"bot.toml": "command = './a'", "main.c": C, "v2.c": C}, "any of main.c, v2.c"),
        ({"agent.py": BOT, "final/bot.py": BOT}, r"several programs \(agent.py, final/bot.py\)"),
        ({"agent.py": BOT, "agent.c": C}, r"several programs \(agent.c, agent.py\)"),
        ({"backup/bot.py": BOT, "report.pdf": PDF}, "no program, only report.pdf, backup/bot.py"),
        ({"bot.py": ENGINE, "random_bot.py": BOT}, "bot.py cannot be started .* random_bot.py may not"),
        ({"bot.js.txt": "", "random_bot.py": BOT}, "bot.js.txt cannot be started"),
        ({"scripts/bot.py": BOT, "random_bot.py": BOT}, "scripts/bot.py cannot be started"),
        ({"src/bot.py": "def broken(", "baseline.py": BOT}, r"\(src/bot.py, baseline.py\).*bot.py exited"),
        ({"gus.py": "run(choose", "sample_bot.py": BOT}, r"\(gus.py, sample_bot.py\).*gus.py exited"),
        ({"a.c": C, "b.c": C}, r"several programs \(a.c, b.c\)"),
        ({"Bot.java": "class Bot { /* void main( */ }"}, "no `main` function in Bot.java"),
        ({"bot.jar": zipped({"a": ""})}, "no Main-Class in bot.jar"),
        ({"work.zip": zipped({"essay.pdf": PDF})}, "it has no program, only work.zip/essay.pdf"),
        ({"bot.toml": "a." * 30_000 + "a = 1"}, "a key of a great many parts"),
        ({"bot.toml": "[" + '"a" . ' * 9_000 + "a]"}, "a key of a great many parts"),
    ],
)
def test_what_cannot_be_chosen_is_listed(tmp_path, files, told):
    with pytest.raises(UsageError, match=told):
        recipe_for(submission(tmp_path, files).snapshot)


@pytest.mark.parametrize(
    ("files", "runs", "builds"),
    [
        ({}, "main.c", "cc"),
        ({"Makefile": ""}, "Makefile", "make"),
        ({"run.sh": "# Run make first.\n./player 3"}, "run.sh", "cp -R .arena/bot ./player"),
        ({"run.sh": 'echo "here we go; cc"; ./player --mode go'}, "run.sh", "cp -R .arena/bot ./player"),
        ({"run.sh": "exec ./play$(echo er)"}, "run.sh", "cp -R .arena/bot ./player"),
        ({"bot.py": BOT + "os.execv('./player', [''])"}, "bot.py", "cp -R .arena/bot ./player"),
        ({"run.sh": "./player", "player.c": C}, "run.sh", "-o .arena/bot ./player.c -lm"),
        ({"run.sh": "./player", "Makefile": ""}, "run.sh", "make"),
        ({"run.sh": "./player", "build.sh": "cc main.c"}, "run.sh", "cp -R .arena/bot ./player"),
        ({"run.sh": "[ -x player ] || cc -o player main.c; ./player"}, "run.sh", ""),
        ({"bot.toml": "command = './player 3'"}, "`./player 3`", "cp -R .arena/bot ./player"),
        ({"bot.toml": "command = './player'\nbuild = 'make'"}, "`./player`", "make"),
    ],
)
def test_a_program_beside_its_source_never_plays(tmp_path, files, runs, builds):
    snapshot = submission(tmp_path, {"main.c": C, "player": ELF, "libcards.so": ELF} | files).snapshot
    recipe = recipe_for(snapshot)
    assert (recipe.subject, stale_programs(snapshot), bool(recipe.build)) == (runs, {"player"}, bool(builds))
    assert builds in " ".join(recipe.build)


@pytest.mark.parametrize(
    "line", ["./bin/a", "exec bin/a 3", '"$(dirname "$0")/bin/a"', "$HERE/bin/a < /dev/stdin"]
)
def test_a_program_that_a_shell_script_expects_is_built_in_its_place(tmp_path, line):
    recipe = recipe_for(submission(tmp_path, {"main.c": C, "run.sh": f"#!/bin/sh\n{line}"}).snapshot)
    assert recipe.build[-1].endswith("-lm && mkdir -p ./bin && cp -R .arena/bot ./bin/a")


def test_a_shell_script_that_starts_no_compiled_program_needs_no_build(tmp_path):
    files = {"main.c": C, "agent.rb": "", "run.sh": "ruby ./agent.rb 2>./log; cat ./log >&2"}
    recipe = recipe_for(submission(tmp_path, files).snapshot)
    assert (recipe.subject, recipe.build) == ("run.sh", ())


def test_the_same_files_are_another_version_when_another_program_of_theirs_plays(tmp_path):
    folder = lay_out(tmp_path, {"agent.c": C, "sim.c": TOOL_C})
    files = folder_snapshot(folder, confined=True)
    assert len({with_main(files, Main(folder, source=name)).version for name in ("agent.c", "sim.c")}) == 2


def test_a_script_that_tries_the_program_out_is_not_the_bot(tmp_path):
    driver = "import subprocess\nsubprocess.run(['./player'], input=b'hello')\nprint('ready')"
    assert recipe_for(submission(tmp_path, {"main.c": C, "test.py": driver}).snapshot).subject == "main.c"


@pytest.mark.parametrize(
    ("source", "file", "starts"),
    [
        (
            'package a.b;\nclass C { class In {} }\npublic class Bot { String s = "}"; void main() {} }',
            "Bot",
            "a.b.Bot",
        ),
        ("record Card(int rank) {}\nvoid main() {}", "ArenaBot", "ArenaBot"),
        ("public record Card(int rank) { void main() {} }\nvoid main() {}", "ArenaBot", "ArenaBot"),
    ],
)
def test_a_java_file_is_named_as_its_class_needs(tmp_path, source, file, starts):
    recipe = recipe_for(submission(tmp_path, {"Bot (1).java": source}).snapshot)
    assert (recipe.renames, recipe.command[-1]) == ({"Bot (1).java": f"{file}.java"}, starts)


# Each could play under release 0.1.0, which gave it the version in RELEASED.
WORKED = {
    "empty folder": {"mine/bot.py": ENGINE + "main()", "mine/logs/": ""},
    "links": {
        "mine/bot.py": ENGINE + "main()",
        "mine/data/w": "1",
        "mine/w": Link("data/w"),
        "mine/d": Link("data"),
        "mine/loop": Link("."),
        "mine/gone": Link("nowhere"),
        "mine/shared": Link("../_shared"),
        "_shared/book": "e4",
    },
    "script": {
        "mine.py": "import engine\nengine.main()\n'logs', 'w.json'",
        "engine.py": ENGINE,
        "w.json": "",
        "logs/": "",
    },
    "run.sh": {"mine/run.sh": "python3 player.py", "mine/player.py": ENGINE + "main()"},
    "course library": {"mine/go.py": "import course\ncourse.go()", "mine/old/bot.py": ENGINE + "main()"},
    "cargo": {
        "mine/bot.toml": "build = 'cargo build'\ncommand = 'target/debug/bot'",
        "mine/target/CACHEDIR.TAG": "",
        "mine/target/debug/bot": ELF,
    },
    "with folders of scripts": {
        "mine/main.py": ENGINE + "main()",
        "mine/v1/a.py": ENGINE,
        "mine/v2/a.py": ENGINE,
    },
    "archive as data": {"mine/bot.py": ENGINE + "main()", "mine/book.zip": b"PK"},
    "canvas script": {"leeana_101_50001_bot.py": ENGINE + "main()", "leeana_101_50002_report.pdf": PDF},
    "moodle folder": {"Ana_1_assignsubmission_file/bot.py": ENGINE + "main()"},
}
RELEASED = {
    "empty folder": "a8cd74c2315d",
    "links": "0af403f9b8f4",
    "script": "d12973d577c8",
    "run.sh": "f1e82493ce05",
    "course library": "75f52d4d05ab",
    "cargo": "e637f966413b",
    "with folders of scripts": "8746b8b8506a",
    "archive as data": "f5a616e93089",
    "canvas script": "7b2fa27e05ab",
    "moodle folder": "a8cd74c2315d",
}


@pytest.mark.parametrize("kind", WORKED)
def test_a_bot_that_worked_keeps_its_version(tmp_path, kind):
    field = field_of(lay_out(tmp_path / "class", WORKED[kind]), trusted=True)
    assert [each.entrant.version for each in field.values() if not each.location.imported] == [RELEASED[kind]]


@pytest.mark.parametrize("piece", ["\n", "sdk ", "import ", "run(\n", "/*", '"', "'a"])
def test_looking_at_a_large_odd_file_ends(tmp_path, piece):
    """A pattern whose time grew with the square of the file would take hours here."""
    odd = "(" + piece * 50_000
    files = {"test_a.py": odd, "b.sh": "#!/bin/sh\nls " + odd, "C.java": odd + "\n", "bot.c": C}
    assert submission(tmp_path, files).snapshot.layout.sources == ["bot.c"]
