"""However a run is stopped, nothing is left of it, and `resume` ends as an unbroken run does."""

import os
import shutil
import signal
from contextlib import suppress

import psutil
import pytest

from tests.hosting.sandbox.mechanisms import path_for
from tests.support import Desk, Gate, deal_of, needs, wait_until
from tests.tools.shell_bots import shell_bot

ROUNDS = 8
# Bubblewrap ends a bot's processes by itself, while under Landlock that is left to the arena.
MECHANISMS = ["usual", pytest.param("landlock", marks=needs("landlock"))]


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    """One for all desks, since its path is part of the holder's version."""
    return Gate(tmp_path_factory.mktemp("gate"))


def enrol(desk, gate):
    child = "if not os.fork(): os.setsid(); os.close(1); os.close(2); time.sleep(600)"
    desk.bot("holder", top=child, start=gate.code)
    shell_bot(desk, "flaky", act="roll; [ $luck -ge 50 ] || exit 3", salt=1)
    shell_bot(desk, "hopeless", act="choice=-1")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, gate):
    with Desk(tmp_path_factory.mktemp("unbroken")) as desk:
        enrol(desk, gate)
        desk.play(rounds=ROUNDS)
        assert desk.standings()["hopeless"].status == "withdrawn"
        assert desk.faults("flaky")
        return desk.outcome()


# The tests may be running under nohup.
AS_IN_A_TERMINAL = "os.setsid(); signal.signal(signal.SIGHUP, signal.SIG_DFL)"


def start_and_hold(desk, gate, command, round_, rival="flaky", **how):
    gate.shut(*(deal_of(later, "holder", rival).bot_seed(0) for later in range(round_, ROUNDS)))
    arena = desk.start(*command, **how)
    wait_until(lambda: desk.stored() and gate.waiting(desk))
    return arena


def kill_with_workers(desk, arena):
    for process in [*desk.workers(), psutil.Process(arena.pid)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


KILLS = {
    "ctrl-c": (lambda _, arena: os.killpg(arena.pid, signal.SIGINT), 130),
    "sigterm": (lambda _, arena: arena.terminate(), 130),
    "hangup": (lambda _, arena: arena.send_signal(signal.SIGHUP), 130),
    "sigkill": (lambda _, arena: arena.kill(), -9),
    "sigkill-group": (lambda _, arena: os.killpg(arena.pid, signal.SIGKILL), -9),
    "sigkill-with-workers": (kill_with_workers, -9),
}
KILLS_UNDER = {
    "usual": ["ctrl-c", "hangup", "sigkill-group"],
    "landlock": ["sigterm", "sigkill", "sigkill-with-workers"],
}


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_resume_after_every_kind_of_kill_equals_an_unbroken_run(desk, gate, unbroken, mechanism):
    desk.env["PATH"] = path_for(mechanism)
    enrol(desk, gate)
    command = desk.tournament("--jobs", 2, *gate.flags, rounds=ROUNDS)
    for number, way in enumerate(KILLS_UNDER[mechanism]):
        kill, code = KILLS[way]
        # The arena itself puts a real worker out of Ctrl-C's reach, so that takes a new interpreter.
        how = {"start_new_session": True} if way == "ctrl-c" else {"before": AS_IN_A_TERMINAL}
        arena = start_and_hold(desk, gate, command, 2 * number + 1, **how)
        kill(desk, arena)
        stdout, stderr = arena.communicate(timeout=50)  # Less than a move's time.
        assert arena.returncode == code, way
        wait_until(lambda: not desk.survivors())
        assert "Traceback" not in stderr, way
        if code == 130:
            assert "quick (standard" in stdout, way
            assert "To go on: arena resume" in stderr, way
        assert desk.query("PRAGMA integrity_check") == [("ok",)], way
        desk.write("bots/flaky.sh", "an edit, which the snapshot does not see")
        (desk.path / "bots/holder.py").unlink(missing_ok=True)
        command = ["resume", "--jobs", 1 + number % 2]
    assert desk.outcome() != unbroken
    gate.open()
    shutil.rmtree(desk.path / "results/arena.db-work")  # The database alone is enough.
    desk.run("resume", "--jobs", 1)
    assert desk.outcome() == unbroken


def test_killed_workers_are_replaced_and_an_edit_changes_nothing(desk, gate, unbroken):
    enrol(desk, gate)
    arena = start_and_hold(desk, gate, desk.tournament(*gate.flags, rounds=ROUNDS), 5)
    desk.write("bots/flaky.sh", "an edit, which the snapshot does not see")
    assert "is running now" in desk.run("resume", code=2).stderr
    assert "running" in desk.run("tournaments").stdout
    for worker in desk.workers():
        worker.kill()
    gate.open()
    arena.communicate()
    assert arena.returncode == 0
    assert desk.outcome() == unbroken
    wait_until(lambda: not desk.survivors())
    assert "nothing to resume" in desk.run("resume").stderr


def advice_at_an_early_ctrl_c(desk, *command):
    arena = desk.start(*command)
    assert any(line.startswith("Tournament ") for line in arena.stderr)
    arena.send_signal(signal.SIGINT)
    advice = arena.stderr.read().partition("To go on: ")[2].strip()
    assert arena.wait() == 130
    return advice


def test_ctrl_c_as_the_plan_is_printed_says_how_to_go_on_with_that_very_run(desk):
    shell_bot(desk, "one")
    shell_bot(desk, "two")
    for seed in (1, 2):
        command = desk.tournament("--seed", seed, rounds=10_000_000)
        assert advice_at_an_early_ctrl_c(desk, *command).startswith("arena resume")
    # A bare `arena resume` would take up tournament 2.
    assert advice_at_an_early_ctrl_c(desk, "resume", "--tournament", 1) == "arena resume --tournament 1"


def is_running(desk, *command):
    for process in desk.survivors():
        with suppress(psutil.Error):
            if process.cmdline() == list(command):
                return True
    return False


@pytest.mark.parametrize("mechanism", [*MECHANISMS, "trusted"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_kill_during_a_build_or_a_first_start_leaves_no_process(desk, number, mechanism):
    desk.env["PATH"] = path_for(mechanism)
    # It also shows that `survivors` finds a child with no environment, and no path in its command line.
    desk.bot("slow", top="import subprocess; subprocess.run(['/bin/sleep', '601'], env={})")
    desk.write("bots/built/bot.toml", "command = './bot'\nbuild = 'sleep 602; true'")
    arena = desk.start(*desk.tournament("--jobs", 2, *("--trust", "bots") * (mechanism == "trusted")))
    wait_until(lambda: is_running(desk, "/bin/sleep", "601") and is_running(desk, "sleep", "602"))
    arena.send_signal(number)
    assert "Traceback" not in arena.communicate(timeout=50)[1]
    assert arena.returncode == (130 if number == signal.SIGINT else -9)
    wait_until(lambda: not desk.survivors())


def interrupted(desk, gate, rival, *flags):
    arena = start_and_hold(desk, gate, desk.tournament(*gate.flags, *flags, rounds=ROUNDS), 5, rival)
    arena.kill()
    arena.communicate()
    gate.open()
    wait_until(lambda: not desk.survivors())


def test_a_file_that_the_kill_left_half_written_does_not_block_resume(desk, gate):
    desk.bot("holder", start=gate.code)
    desk.bot("learner", top="if os.path.exists('memory.json'): json.load(open('memory.json'))")
    interrupted(desk, gate, "learner", "--trust", "learner")
    (copy,) = desk.path.glob("results/arena.db-work/tournament-1/learner-*")
    (copy / "memory.json").write_text('{"half')
    assert "learner" in desk.run("resume", "--jobs", 1).stderr
    assert (desk.stored(), desk.faults("learner")) == (2 * ROUNDS, [])
    assert len(list(desk.path.glob("results/arena.db-work/tournament-1/*/memory.json"))) == 1


def test_a_lost_runtime_stops_resume_and_costs_no_match(desk, gate):
    runtime = desk.write("runtime/library", "")
    desk.bot("holder", start=gate.code)
    desk.bot("needy", top=f"open({str(runtime)!r})")
    interrupted(desk, gate, "needy", "--sandbox-allow", runtime.parent)
    runtime.unlink()
    assert "needy no longer starts here" in desk.run("resume", "--jobs", 1, code=1).stderr
    runtime.touch()
    desk.run("resume", "--jobs", 1)
    assert (desk.stored(), desk.faults("needy")) == (2 * ROUNDS, [])


def test_a_bot_that_had_stopped_starting_before_the_kill_does_not_block_resume(desk, gate):
    desk.bot("holder", start=gate.code)
    shell_bot(desk, "other")
    shell_bot(desk, "once", top=f"mkdir '{desk.path}/started' || exit 1")
    command = desk.tournament("--jobs", 3, "--trust", "once", *gate.flags, rounds=ROUNDS)
    arena = start_and_hold(desk, gate, command, 5, "other")
    wait_until(lambda: desk.query("SELECT * FROM faults"))
    arena.kill()
    gate.open()
    arena.communicate()
    desk.run("resume", "--jobs", 1)
    assert desk.standings()["once"].status == "withdrawn"
