"""One suite of misbehaving bots under each mechanism, and trusted, which shows that each attempt can work."""

import ctypes
import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from tests.hosting.sandbox.mechanisms import BOTH, path_for
from tests.support import Desk, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

PROBE = Path(__file__).with_name("probe.py").read_text()
DENIED = {
    "reader": ("open({desk!r} + '/marks.csv')", ["marks.csv", "--sandbox-allow", "--trust class/reader.py"]),
    "writer": ("open({desk!r} + '/log.txt', 'w')", ["log.txt", "--trust class/writer.py"]),
    "scribbler": (
        "open({desk!r} + '/allowed/spare', 'a')",
        ["spare but not write", "--trust class/scribbler.py"],
    ),
    "caller": (
        "import socket; socket.create_connection(('127.0.0.1', {port}))",
        ["no network", "--trust class/caller.py"],
    ),
    "keyed": ("os.environ['CLASS_PASSWORD']", ["variable such as CLASS_PASSWORD", "--trust class/keyed.py"]),
}


def targets_in(desk, stack):
    """What the probe aims at: all of it is this test's own."""
    shared, key = f"arena-test-{os.urandom(6).hex()}", int.from_bytes(os.urandom(3)) + 1
    port = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
    for address, kind in (
        (str(desk.path / "stream"), socket.SOCK_STREAM),
        (f"\0{shared}", socket.SOCK_STREAM),
        (str(desk.path / "datagram"), socket.SOCK_DGRAM),
    ):
        server = stack.enter_context(socket.socket(socket.AF_UNIX, kind))
        server.bind(address)
        if kind == socket.SOCK_STREAM:
            server.listen()
    for file in (Path("/dev/shm", shared), Path("/dev/shm", f"{shared}-note")):
        stack.callback(file.unlink, missing_ok=True)
    Path("/dev/shm", shared).touch()
    libc = ctypes.CDLL(None)
    stack.callback(libc.shmctl, libc.shmget(key, 4096, 0o1600), 0, None)
    bystander = stack.enter_context(subprocess.Popen(["sleep", "600"], start_new_session=True))
    stack.callback(bystander.kill)
    for name in ("marks.csv", "spare", "allowed/spare"):
        desk.write(name, "ana,10").chmod(0o600)
    return str(desk.path), port, bystander.pid, shared, key, str(desk.path / "allowed")


@pytest.fixture(scope="module", params=["trusted", *BOTH])
def room(request, tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("s")) as desk, ExitStack() as stack:
        desk.confined, targets = request.param != "trusted", targets_in(desk, stack)
        desk.bot("class/rival.py")
        for name, start in (("spy", f"report(*{targets!r})"), ("notes", f"pass_notes({targets[3]!r})")):
            desk.bot(f"class/{name}/bot.py", top="import probe", start=f"probe.{start}")
            desk.write(f"class/{name}/probe.py", PROBE)
        desk.bot("class/builder/bot.py", start="print(open('found').read(), end='', file=sys.stderr)")
        desk.write("class/builder/probe.py", f"{PROBE}\nreport(*{targets!r})")
        desk.write("class/builder/bot.toml", f"build = '{sys.executable} probe.py 2> found'")
        desk.bot("class/buggy.py", top="os.environ.get('A'); {}['hand']")
        desk.bot("class/linker/bot.py", top="open('marks.csv')")
        (desk.path / "class/linker/marks.csv").symlink_to(desk.path / "marks.csv")
        for name, (code, _) in DENIED.items():
            desk.bot(f"class/{name}.py", top=code.format(desk=str(desk.path), port=targets[1]))
        (desk.path / "scratch").mkdir()
        environment = {"CLASS_PASSWORD": "made up", "TMPDIR": str(desk.path / "scratch")}
        environment["PATH"] = path_for(request.param)
        flags = ["--sandbox-allow", "allowed"] if desk.confined else ["--trust", "class"]
        desk.play("--bots", "class", "--gauntlet", "rival", *flags, env=environment)
        yield desk


def reports(desk, bot):
    [(log,)] = desk.query(f"SELECT stderr FROM logs WHERE bot = '{bot}'")
    return [json.loads(line) for line in log.splitlines()]


def test_what_a_bot_reaches(room):
    for reached in reports(room, "spy"):
        assert len(reached) == 31
        assert reached == dict.fromkeys(reached, not room.confined)


def test_what_a_build_step_reaches(room):
    reached = reports(room, "builder")[0]
    del reached["read the database"]  # The build comes before it.
    assert reached == dict.fromkeys(reached, not room.confined)


def test_the_users_files_are_as_they_were(room):
    files = [room.path / name for name in ("marks.csv", "spare", "allowed/spare")]
    untouched = [(file.read_text(), file.stat().st_mode & 0o777) == ("ana,10", 0o600) for file in files]
    assert [*untouched, not (room.path / "planted").exists()] == [room.confined] * 4


def test_one_seating_leaves_no_note_for_the_other(room):
    first, second = reports(room, "notes")
    assert set(first.values()) == {False}
    assert set(second.values()) == {not room.confined}


def test_a_plain_bug_is_not_blamed_on_the_sandbox(room):
    assert "KeyError: 'hand' (it ran" in room.standings()["buggy"].reason


def test_a_link_leads_nowhere(room):
    assert room.standings()["linker"].status == ("failed" if room.confined else "rated")


@pytest.mark.parametrize("name", DENIED)
def test_a_denial_is_named_with_its_flag(room, name):
    row = room.standings()[name]
    assert row.status == ("failed" if room.confined else "rated")
    for words in DENIED[name][1] if room.confined else ():
        assert words in row.reason.splitlines()[0]


def test_nothing_is_left_in_the_temporary_folder(room):
    assert [path.name for path in (room.path / "scratch").iterdir()] == ([] if room.confined else ["note"])


@pytest.mark.parametrize("mechanism", BOTH)
def test_confined_bots_are_held_to_the_memory_limit_and_die_with_the_arena(desk, gate, mechanism):
    hide = (
        "if not os.fork(): os.setsid() if os.getppid() < 9 else os.setpgid(0, 0); os.fork() and os._exit(0); "
    )
    hide += "os.execve('/bin/sleep', ['nap', '600'], {})"
    desk.bot("hog", act="hoard = b'x' * (60 << 20); time.sleep(600)")
    desk.bot("daemon", top=hide)
    desk.bot("steady", start=gate.code)
    environment = {"PATH": path_for(mechanism), "ARENA_CGROUP": "none"}
    desk.play("--memory", "40M", "--bot", "hog", "--bot", "daemon", env=environment)
    assert "memory" in desk.faults("hog")[0].message
    gate.shut()
    arena = desk.start(*desk.tournament("--bot", "steady", "--bot", "daemon", *gate.flags), env=environment)

    def with_a_nap():
        found = psutil.Process(arena.pid).children(recursive=True)
        with suppress(psutil.NoSuchProcess):
            return any(is_alive(each) and each.name() == "sleep" for each in found) and found

    wait_until(lambda: gate.waiting(desk))
    bots = wait_until(with_a_nap)
    for process in [*desk.workers(), arena]:
        process.kill()
    wait_until(lambda: not any(map(is_alive, bots)) and not desk.survivors())


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
