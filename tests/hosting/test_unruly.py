"""Bots that flood, hog, breed or paint the terminal."""

import sys

import pytest

from tests.hosting.sandbox.mechanisms import path_for
from tests.support import ROOT, Desk, bot_source, flat, needs
from tests.tools.shell_bots import shell_bot

STUBBORN = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(600)"
NODE_STARTER = (ROOT / "arena/hosting/finding/starters/starter.js").read_text()
PAINT = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e[bold red]x[/nothing]\r"


@pytest.mark.parametrize("name", ["endless", "nested", "very-nested", "binary"])
def test_a_flood_is_malformed(floods, name):
    faults = floods.faults(name)
    assert [fault.kind for fault in faults] == ["malformed"] * 2
    assert len(faults[0].reply) <= 8000
    assert floods.faults("steady") == []


def test_a_long_reply_within_the_limit_is_fine(floods):
    assert (floods.standings()["wordy"].matches, floods.faults("wordy")) == (2, [])


@pytest.fixture(scope="module")
def floods(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("floods")) as desk:
        shell_bot(desk, "steady")
        desk.bot("endless", act="while True: os.write(1, b'x' * 65536)")
        desk.bot("nested", act="""print('{"id":1,"choice":' + '[' * 1010 + ']' * 1010 + '}')""")
        desk.bot("very-nested", act="print('[' * 500_000)")
        desk.bot("binary", act="os.write(1, bytes(range(128, 256)) + b'\\0\\n')")
        desk.bot("wordy", act="print(json.dumps({**message, 'choice': 0, 'why': 'x' * 900_000})); continue")
        desk.play("--gauntlet", "steady")
        yield desk


@pytest.mark.parametrize("way", ["usual", pytest.param("landlock", marks=needs("landlock")), "trusted"])
def test_no_descendant_outlives_the_tournament(desk, way):
    desk.env["PATH"] = path_for(way)
    child = f"[sys.executable, '-S', '-c', {STUBBORN!r}, {str(desk.path / 'child')!r}]"
    desk.write("bots/wrapper/inner.py", bot_source())
    desk.write("bots/wrapper/bot.toml", 'command = "sh run.sh"')
    desk.write("bots/wrapper/run.sh", f"trap '' TERM\nsleep 600 &\n'{sys.executable}' -u inner.py\nwait\n")
    desk.bot(
        "daemon", top=f"if not os.fork():\n os.setsid()\n if os.fork(): os._exit(0)\n exec({STUBBORN!r})"
    )
    desk.bot("runaway", top=f"import subprocess; subprocess.Popen({child}, env={{}}, start_new_session=True)")
    desk.bot("orphaner", top=f"import subprocess; subprocess.Popen({child})", act="os._exit(4)")
    desk.bot("lingerer", top="import atexit; atexit.register(time.sleep, 600)")
    desk.play("--gauntlet", "daemon", "--move-time", 86_400, *("--trust", "bots") * (way == "trusted"))
    left = desk.survivors()
    for process in left:
        process.kill()
    assert left == []
    # Its child holds the pipe open, and the crash is still seen as one, long before its day is up.
    assert ["code 4" in fault.message for fault in desk.faults("orphaner")] == [True, True]
    assert sum(row.faults for row in desk.standings().values()) == 2


def test_only_the_bot_that_passes_the_memory_limit_fails(desk):
    hold = "hoard = b'x' * (110 << 20); time.sleep(600)"
    shell_bot(desk, "steady")
    desk.bot("hog", act=hold)
    desk.bot("early-hog", top=hold)
    desk.bot("parent", act=f"if not os.fork(): {hold}\ntime.sleep(600)")
    desk.bot("reserver", top="import mmap; space = mmap.mmap(-1, 4 << 30, mmap.MAP_PRIVATE)")
    # Forked helpers share their parent's pages, so these are 40 MiB and not 160.
    forks = "for _ in range(3):\n if not os.fork(): time.sleep(600)"
    desk.bot("forker", top=f"table = b'x' * (40 << 20)\n{forks}", act="time.sleep(0.03)")
    desk.bot("numeric", top="import numpy; table = numpy.zeros(1 << 28)")
    desk.bot("numeric-hog", act="import numpy; table = numpy.ones(20 << 20); time.sleep(600)")
    desk.play("--gauntlet", "steady", "--memory", "100M")
    rows = desk.standings()
    assert {name for name, row in rows.items() if row.faults} == {"hog", "parent", "numeric-hog"}
    assert {name for name, row in rows.items() if not row.matches} == {"early-hog"}
    assert "100 MiB of memory" in rows["early-hog"].reason
    for name in ("hog", "parent", "numeric-hog"):
        assert [(fault.kind, "memory" in fault.message) for fault in desk.faults(name)] == [
            ("crash", True)
        ] * 2


@needs("node")
def test_the_memory_limit_suits_node(desk):
    hoard = "globalThis.hoard = Buffer.alloc(200 << 20, 1);"
    desk.write("bots/modest.js", NODE_STARTER)
    desk.write("bots/hog.js", NODE_STARTER.replace("return randomBelow(request", hoard + " return (request"))
    desk.play("--memory", "128M")
    assert desk.faults("modest") == []
    assert ["memory" in fault.message for fault in desk.faults("hog")] == [True, True]


def test_a_bots_text_never_reaches_the_terminal_as_codes_or_markup(desk):
    name = "[red]\x1b[31m=a|b\nc"
    desk.bot(name, act=f"print({PAINT!r}, file=sys.stderr); print({PAINT!r})")
    desk.bot("crasher\x07", top=f"raise SystemExit({PAINT!r})")
    desk.write("bots/built/bot.toml", "command = './bot'\nbuild = 'cat noise; exit 1'")
    desk.write("bots/built/noise", PAINT)
    desk.write("bots/notes\x1b[2J.txt", "")
    shell_bot(desk, "steady")
    runs = [desk.play()]
    match = desk.matches()[0]
    shown_name = next(bot for bot in match.bots if bot != "steady")
    for command in (
        ["ratings", "--tournament", "last"],
        ["ratings", "--tournament", "last", "--format", "csv"],
        ["matches"],
        ["replay", match.id],
        ["logs", shown_name],
    ):
        runs.append(desk.run(*command))
    for run in runs:
        assert (run.stdout + run.stderr).replace("\n", "").isprintable()
    assert r"[red]\x1b[31m=a|b\nc" in runs[0].stdout
    assert flat(runs[0].stdout).count("[bold red]x[/nothing]") >= 3
