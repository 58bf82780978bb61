"""Each thing that the sandbox stops is tried on the test's own files and ports, with and without it."""

import json
import os
import socket
import sys

import psutil
import pytest

from tests.support import Desk, needs, wait_until

PROBE = """
import json, os, socket, sys

def works(attempt):
    try:
        return bool(attempt())
    except OSError:
        return False

def reached():
    desk = {desk!r}
    attempts = {{
        "database": lambda: open(desk + "/results/arena.db", "rb").read(6),
        "rival script": lambda: open(desk + "/bots/rival.py").read(),
        "rival beside it": lambda: open("rival.py").read(),
        "rival folder": lambda: open(desk + "/bots/folder/bot.py").read(),
        "user's file": lambda: open(desk + "/marks.csv").read(),
        "port": lambda: socket.create_connection(("127.0.0.1", {port}), 30),
        "secret": lambda: os.environ.get("CLASS_PASSWORD"),
        "other process": lambda: os.kill({pid}, 0) is None,
    }}
    works(lambda: open(desk + "/planted-by-" + os.path.basename(sys.argv[0]), "w"))
    return {{name: works(attempt) for name, attempt in attempts.items()}}
"""
REPORT = "print(json.dumps(reached()), file=sys.stderr)"
# Seat 0's process plays first, so a note would tell the later one of the same deal.
NOTES = """
places = [os.environ.get("TMPDIR", "/tmp"), "."]
print(json.dumps([os.path.exists(place + "/note") for place in places]), file=sys.stderr)
for place in places:
    try:
        open(place + "/note", "w").close()
    except OSError:
        pass
"""


@pytest.fixture(
    scope="module", params=[False, pytest.param(True, marks=needs("bwrap"))], ids=["control", "confined"]
)
def room(request, tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("sandbox")) as desk, socket.create_server(("127.0.0.1", 0)) as server:
        desk.confined = request.param
        probe = PROBE.format(desk=str(desk.path), port=server.getsockname()[1], pid=os.getpid())
        desk.write("marks.csv", "ana,10")
        desk.bot("rival")
        desk.bot("bots/folder/bot.py")
        desk.bot("spy", top=probe, start=REPORT)
        desk.bot("note-passer", start=NOTES)
        desk.bot("scribbler", start="import tempfile; tempfile.TemporaryFile().write(b'scratch')")
        desk.bot("diarist", start="open('diary', 'w')")
        desk.bot("helped", top="import helpers")
        desk.write("bots/helpers.py", "")
        desk.bot("bots/linker/bot.py", top="open('marks.csv')")
        (desk.path / "bots/linker/marks.csv").symlink_to(desk.path / "marks.csv")
        desk.bot("bots/builder/bot.py", start="print(open('found').read(), file=sys.stderr)")
        desk.write("bots/builder/build.py", probe + "json.dump(reached(), open('found', 'w'))")
        desk.write("bots/builder/bot.toml", f"build = [{sys.executable!r}, 'build.py']")
        (desk.path / "scratch").mkdir()
        environment = {"CLASS_PASSWORD": "made up", "TMPDIR": str(desk.path / "scratch")}
        flags = ["--sandbox"] if desk.confined else []
        desk.play("--gauntlet", "rival", "--jobs", 1, *flags, env=environment)
        yield desk


def reports(desk, bot):
    (log,) = desk.query(f"SELECT stderr FROM logs WHERE bot = '{bot}'")
    return [json.loads(line) for line in log[0].splitlines()]


def test_what_a_bot_reaches(room):
    for reached in reports(room, "spy"):
        assert len(reached) == 8
        assert reached == dict.fromkeys(reached, not room.confined)


def test_what_a_build_step_reaches(room):
    reached = reports(room, "builder")[0]
    # Neither is there to be found: the build comes before the first match, in a folder of its own.
    del reached["database"], reached["rival beside it"]
    assert reached == dict.fromkeys(reached, not room.confined)


def test_writing_to_the_users_folder(room):
    planted = {path.name for path in room.path.glob("planted-*")}
    assert planted == (set() if room.confined else {"planted-by-spy.py", "planted-by-build.py"})


def test_notes_between_a_bots_processes(room):
    assert reports(room, "note-passer") == [[False, False], [not room.confined] * 2]


def test_scratch_is_writable_and_the_bots_own_code_is_not(room):
    assert (room.standings()["scribbler"].matches, room.faults("scribbler")) == (2, [])
    told = ["may write only in /tmp" in fault.message for fault in room.faults("diarist")]
    assert told == ([True, True] if room.confined else [])


def test_a_script_is_only_itself_and_a_link_leads_nowhere(room):
    rows = room.standings()
    assert "helpers" not in rows
    assert {rows[name].status for name in ("helped", "linker")} == {"failed" if room.confined else "rated"}
    if room.confined:
        assert "make the bot a folder" in rows["helped"].reason


@needs("bwrap")
def test_an_extension_stays_confined_and_sees_an_allowed_runtime(desk):
    secret, runtime = desk.write("marks.csv", "ana,10"), desk.write("runtime/library", "")
    desk.bot("one", top=f"open({str(runtime)!r})")
    desk.bot("two")
    desk.play("--sandbox", "--sandbox-allow", runtime.parent)
    desk.bot("late", top=f"open({str(secret)!r})")
    assert "sandboxed" in desk.run("tournament", "--extend", "last", "--rounds", 2).stderr
    rows = desk.standings()
    assert (rows["one"].matches, rows["one"].faults, rows["late"].status) == (4, 0, "failed")
    assert "needs the program bwrap" in desk.run("tournament", "--extend", 1, code=2, env={"PATH": ""}).stderr


@pytest.mark.parametrize(
    ("stand_in", "told"),
    [(None, "apt install bubblewrap"), ("echo 'no namespaces' >&2; exit 1", "(no namespaces); allow user")],
    ids=["missing", "refused"],
)
def test_without_a_working_bwrap_nothing_is_run(desk, stand_in, told):
    for name in ("one", "two"):
        desk.bot(name, top=f"open({str(desk.path / 'ran')!r}, 'w')")
    if stand_in:
        desk.write("programs/bwrap", f"#!/bin/sh\n{stand_in}\n").chmod(0o755)
    assert told in desk.play("--sandbox", code=2, env={"PATH": str(desk.path / "programs")}).stderr
    assert not (desk.path / "ran").exists()
    assert not desk.db.exists()


@needs("bwrap")
def test_confined_bots_are_held_to_the_memory_limit_and_die_with_the_arena(desk):
    desk.bot("hog", act="hoard = b'x' * (150 << 20); time.sleep(600)")
    desk.bot("daemon", top="if not os.fork(): os.setsid(); time.sleep(600)")
    desk.bot("steady")
    arena = desk.start(*desk.tournament("--sandbox", "--memory", "100M", rounds=10_000_000))
    wait_until(lambda: desk.stored() and desk.faults("hog"))
    bots = wait_until(lambda: psutil.Process(arena.pid).children(recursive=True))
    for process in [*desk.workers(), arena]:
        process.kill()
    wait_until(lambda: not any(map(is_alive, bots)) and not desk.survivors())
    assert "memory" in desk.faults("hog")[0].message


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
