"""The sandbox's caps, against small offenders that would stop by themselves."""

import os
import subprocess
import sys

import pytest

from arena import Limits, UsageError
from arena.hosting.building.builder import build_excess
from arena.hosting.process.containment import cgroups
from arena.hosting.process.containment.supervisor import Supervisor
from arena.hosting.sandbox.caps import MOST_TASKS, Caps
from arena.hosting.sandbox.policy import Sandbox
from arena.records.limits import MIB
from tests.hosting.hosted import Bench
from tests.hosting.sandbox.mechanisms import BOTH
from tests.support import wait_until

THREADS = """
import threading
threading.stack_size(1 << 16)
started = 0
try:
    for started in range({count}):
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
except RuntimeError:
    pass
print(started, file=sys.stderr)
"""


@pytest.mark.parametrize("mechanism", BOTH)
@pytest.mark.parametrize(
    ("code", "told"),
    [
        (THREADS.format(count=400), "256 processes and threads"),
        (THREADS.format(count=200), None),
        ("[open(name, 'wb').truncate(300 << 20) for name in ('a', os.environ['TMPDIR'] + '/b')]", "512 MiB"),
        ("for _ in range(1200): os.mkdir('c'); os.chdir('c')", "nested them very deeply"),
    ],
    ids=["too-many-threads", "many-threads", "disk", "depth"],
)
def test_a_bot_is_capped_without_a_cgroup(tmp_path, monkeypatch, mechanism, code, told):
    monkeypatch.setenv("ARENA_CGROUP", "none")
    (tmp_path / "scratch").mkdir()
    (tmp_path / "bots").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    greedy = {"top": code, "act": "time.sleep(0.15 * (message['id'] == 1))"}
    with Bench(tmp_path / "bots", greedy, {}, sandbox=mechanism) as table:
        faults = [(fault.seat, fault.kind, told in fault.message) for fault in table.play()]
    assert faults == ([(0, "crash", True)] if told else [])
    assert list((tmp_path / "scratch").iterdir()) == []


@pytest.fixture
def own_cgroup(request, monkeypatch):
    """A new cgroup in the tree that has the file named."""
    tree, file = request.param
    parent = cgroups.own_cgroup(tree)
    if not parent or not os.access(parent, os.W_OK):
        pytest.skip("needs a cgroup that may be divided")
    home = parent / f"arena-test-{os.urandom(6).hex()}"
    home.mkdir()
    try:
        if not (home / file).exists():
            pytest.skip(f"needs {file}")
        monkeypatch.setenv("ARENA_CGROUP", str(home))
        yield home
    finally:
        home.rmdir()  # It fails if the arena has left a cgroup in it.


@pytest.mark.parametrize("mechanism", BOTH)
@pytest.mark.parametrize("own_cgroup", [("pids", "pids.max")], indirect=True)
def test_with_a_cgroup_the_kernel_refuses_more_even_to_root(tmp_path, own_cgroup, mechanism):
    command = [sys.executable, "-S", "-c", "import sys, time" + THREADS.format(count=500)]
    with Supervisor() as supervisor, (tmp_path / "log").open("w") as log:
        pipes = (subprocess.DEVNULL, log.fileno(), log.fileno())
        process = supervisor.spawn(
            command, tmp_path, {}, pipes, policy=Sandbox().policy(mechanism), caps=Caps(64 * MIB)
        )
        assert process.wait() == 0
    assert MOST_TASKS < int((tmp_path / "log").read_text()) < Caps(0).hard_tasks


@pytest.mark.parametrize("own_cgroup", [("", "cgroup.freeze")], indirect=True)
def test_a_cgroup_holds_still_and_ends_even_a_helper_that_hides(tmp_path, own_cgroup):
    hide = "import subprocess; subprocess.run('setsid env -i sleep 60 & echo $! > pid', shell=True)"
    with Bench(tmp_path, {"top": hide}, {}, limits=Limits(startup_time=60, cores=1)) as table:
        assert table.play() == []
        helper = int((tmp_path / "pid").read_text())
        cgroup = table.supervisor.cgroups[table.host.players[0].process.pid]
        assert helper in cgroup.members()
        wait_until(lambda: "frozen 1" in (cgroup.folder / "cgroup.events").read_text())
    assert not any(path.is_dir() for path in own_cgroup.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_folder_that_is_no_cgroup_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CGROUP", str(tmp_path))
    with pytest.raises(UsageError, match=r"ARENA_CGROUP names .* not a cgroup"):
        cgroups.new_cgroup("one", for_caps=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("mechanism", BOTH)
@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("hoard = b'x' * (80 << 20)", "more than 48 MiB of memory"),
        ("for n in range(5): open(str(n), 'wb').write(bytes(1 << 20))", "wrote more than 4 MiB"),
        ("open('holes', 'wb').truncate(5 << 20)", "wrote more than 4 MiB"),
        ("f = open('gone', 'wb'); os.unlink('gone'); f.write(bytes(5 << 20))", "wrote more than 4 MiB"),
        ("for n in range(60): os.mkdir(str(n))", "more than 50 files"),
        (THREADS.format(count=300), "more than 256 processes"),
    ],
    ids=["memory", "disk", "holes", "deleted", "files", "threads"],
)
def test_a_build_is_capped(tmp_path, mechanism, code, told):
    (tmp_path / "weights").write_bytes(bytes(5 * MIB))
    command = [sys.executable, "-S", "-c", f"import os, sys, time\ninput()\n{code}\ntime.sleep(60)"]
    caps, (reading, writing) = Caps(48 * MIB, 4 * MIB, 50), os.pipe()
    with Supervisor() as supervisor, open(reading), open(writing, "w") as go:  # noqa: PTH123
        policy, pipes = Sandbox().policy(mechanism), (reading, *[subprocess.DEVNULL] * 2)
        process = supervisor.spawn(command, tmp_path, {}, pipes, policy=policy, caps=caps, in_place=True)
        try:
            assert build_excess(supervisor, process.pid, caps, ended=False) is None
            print(file=go, flush=True)
            assert told in wait_until(lambda: build_excess(supervisor, process.pid, caps, ended=False))
        finally:
            supervisor.kill(process)


@pytest.mark.parametrize("own_cgroup", [("", "cgroup.freeze")], indirect=True)
def test_the_arenas_own_cgroup_is_divided_only_if_it_is_marked_as_delegated(own_cgroup, monkeypatch):
    monkeypatch.setattr(cgroups, "own_cgroup", lambda: own_cgroup)
    assert cgroups._delegated() is None
    os.setxattr(own_cgroup, "user.delegate", b"1")
    assert cgroups._delegated() == own_cgroup
