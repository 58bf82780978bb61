"""A messy class in five languages, from its export to its marks, with one confined command."""

import pytest

from tests.hosting.finding.handing_in import BOT, PDF, starter, tarred, zipped
from tests.support import Desk, needs

pytestmark = [needs(program) for program in ("sandbox", "javac", "go", "cargo", "cc", "make")]

# It makes a gigabyte of garbage as it starts, and keeps none.
JAVA = starter("java/Bot.java").replace(
    "    static final Random",
    "    static volatile Object junk;\n"
    "    static { for (int i = 0; i < 1000; i++) junk = new int[1 << 18]; }\n"
    "    static final Random",
)
HANDED_IN = {
    "Ana María_1": {
        "final (2).zip": zipped(
            {
                "final\\bot\\player.py": "import helpers\n" + BOT,
                "final\\bot\\helpers.py": "x = 1".encode("utf-16"),
                "final\\bot\\test_player.py": "import player\ndef test_it(): pass",
                "__MACOSX/final/._player.py": "",
            }
        ),
        "report.pdf": PDF,
    },
    "Ben_2": {"src/Bot (1).java": "\ufeff" + JAVA, "src/Json.java": starter("java/Json.java")},
    "Cy_3": {"go.tar.gz": tarred({f"a/b/{name}": starter(f"go/{name}") for name in ("go.mod", "main.go")})},
    "Di_4": {f"rs/{name}": starter(f"rust/{name}") for name in ("Cargo.toml", "src/main.rs", "src/json.rs")},
    "Ed_5": {
        "Makefile": "player: bot.c\r\n\tcc -o player bot.c\r\n",
        "bot.c": starter("c/bot.c"),
        "player": b"\xcf\xfa\xed\xfe built on a Mac",
        "pack.sh": "zip hand-in.zip bot.c player",
    },
    "Flo_6": {"bot.c": starter("c/bot.c").replace("rand() %", "oops %")},
    "Gus_7": {"bot.py.txt": BOT},
    "Hal_8": {"essay.pdf": PDF},
    "Ivy_9": {"work.zip": zipped({"bot.py": BOT})[:200]},
    "Jo_10": {"project/mine.py": "import no_such_package"},
}
CAUSES = {
    "Flo_6": ["the build of bot.c failed", "oops"],
    "Gus_7": ["bot.py.txt", "take .txt off"],
    "Hal_8": ["no program", "essay.pdf"],
    "Ivy_9": ["work.zip is damaged"],
    "Jo_10": ["No module named 'no_such_package'", "it ran mine.py"],
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    export = {
        f"{student}_assignsubmission_file/{name}": content
        for student, files in HANDED_IN.items()
        for name, content in files.items()
    }
    with Desk(tmp_path_factory.mktemp("class")) as desk:
        desk.write("CS101-Bots-42.zip", zipped(export))
        (desk.path / "tmp").mkdir()
        limits = ("--memory", "256M", "--move-time", 60, "--startup-time", 120)
        command = ("tournament", "--bots", "CS101-Bots-42.zip", "--game", "fika", "--rounds", 1)
        desk.run(*command, *limits, env={"TMPDIR": str(desk.path / "tmp")})
        assert not any((desk.path / "tmp").iterdir())
        return desk.standings()


def test_five_languages_play_every_match_without_a_fault(rows):
    played = {name: (row.reason, row.matches, row.faults) for name, row in rows.items() if name not in CAUSES}
    assert played == dict.fromkeys(HANDED_IN.keys() - CAUSES.keys(), (None, 8, 0))


@pytest.mark.parametrize("name", CAUSES)
def test_the_rest_have_a_row_whose_first_line_gives_the_cause(rows, name):
    assert rows[name].status == "failed"
    assert [cause for cause in CAUSES[name] if cause not in rows[name].reason.splitlines()[0]] == []
