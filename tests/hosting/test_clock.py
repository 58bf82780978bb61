"""Time limits. A bot that should pass them is given a wide margin, or is the only thing that sleeps."""

import signal
import time

import psutil

from tests.support import needs, wait_until
from tests.tools.shell_bots import shell_bot

LIMIT = 1.0


def test_silence_is_a_timeout_at_the_deadline(desk):
    shell_bot(desk, "steady")
    desk.bot("sleeper", act="time.sleep(600)")
    desk.bot("deaf", top="""input(); print('{"type":"ready"}'); os.close(0); time.sleep(600)""")
    desk.bot("frozen", act="os.kill(os.getpid(), 19)")
    desk.bot("blank", act="while True: print(); time.sleep(0.01)")
    desk.bot("no-newline", act="""print('{"id":1,"choice":0}', end='', flush=True); continue""")
    desk.play("--gauntlet", "steady", "--move-time", LIMIT, "--jobs", 2)
    for name in ("sleeper", "deaf", "frozen", "blank", "no-newline"):
        faults = desk.faults(name)
        assert [(fault.kind, fault.request_id) for fault in faults] == [("timeout", 1)] * 2
        assert all(LIMIT <= fault.seconds <= 5.1 * LIMIT for fault in faults)
    assert "newline" in desk.faults("no-newline")[0].message
    assert desk.faults("steady") == []


def test_a_timeout_shows_wall_and_cpu_time_and_too_many_jobs_get_a_warning(desk):
    desk.bot("spinner", act="while True: pass")
    desk.bot("sleeper", act="time.sleep(600)")
    run = desk.play("--move-time", 0.5, "--jobs", 1000)
    assert "Warning: --jobs 1000 is more than" in run.stderr
    spun, slept = desk.faults("spinner")[0], desk.faults("sleeper")[0]
    assert spun.cpu_seconds > 0.05 > slept.cpu_seconds
    assert f"{spun.seconds:.2f} s wall time, {spun.cpu_seconds:.2f} s CPU time" in spun.message
    assert "think less" in spun.message
    assert "it was waiting" in slept.message


def test_a_late_reply_is_never_taken_for_the_next_move(desk):
    late = """
    if not os.path.exists("was-late"):
        open("was-late", "w").close()
        sys.stdin.readline()
        choice = 99
    """
    shell_bot(desk, "steady")
    desk.bot("late", act=late)
    desk.play("--move-time", LIMIT, "--trust", "late", rounds=3)  # So that its file outlasts its process.
    assert [fault.kind for fault in desk.faults("late")] == ["timeout"]
    assert desk.stored() == 6


@needs("cc")
def test_a_bot_that_never_flushes_is_told_to(desk):
    desk.write("bots/buffered/bot.c", "#include <stdio.h>\n" + UNFLUSHED)
    desk.write("bots/buffered/bot.toml", 'build = "cc -o bot bot.c"\ncommand = "./bot"')
    stderr = desk.play("--bot", "buffered", "--bot", "random", "--startup-time", 2, code=2).stderr
    assert "flush stdout" in stderr


UNFLUSHED = r'int main(void) { puts("{\"type\":\"ready\"}"); while (getchar() != EOF); }'


def test_start_up_has_its_own_limit_also_after_a_restart(desk):
    shell_bot(desk, "steady")
    desk.bot("heavy", top=f"time.sleep({1.5 * LIMIT})", act="if message['id'] == 2: sys.exit(3)")
    desk.play("--move-time", LIMIT, rounds=2)
    assert [(fault.kind, fault.request_id) for fault in desk.faults("heavy")] == [("crash", 2)] * 4


def test_work_after_the_end_of_a_match_is_not_charged_to_the_next(desk):
    shell_bot(desk, "steady")
    desk.bot("learner", end="time.sleep(600)")
    desk.play("--move-time", LIMIT, rounds=2)
    assert (desk.stored(), desk.faults("learner")) == (4, [])


def test_a_pause_with_a_reply_on_its_way_is_no_forfeit(desk, gate):
    shell_bot(desk, "steady")
    desk.bot("patient", act=gate.code)
    gate.shut()
    arena = desk.start(*desk.tournament("--move-time", 2, *gate.flags))
    wait_until(lambda: gate.waiting(desk))
    # As a laptop sleeps: everything stops, and the arena wakes before the bot does.
    everyone = [psutil.Process(arena.pid), *psutil.Process(arena.pid).children(recursive=True)]
    for process in everyone:
        process.send_signal(signal.SIGSTOP)
    time.sleep(2.5)
    for process in everyone:
        process.send_signal(signal.SIGCONT)
    time.sleep(0.1)
    gate.open()
    arena.communicate()
    assert arena.returncode == 0
    assert [match.faults for match in desk.matches()] == [[], []]
