"""A game's faults are nobody's loss."""

import signal
from contextlib import suppress

import psutil
import pytest

from tests.support import Desk, deal_of, wait_until
from tests.tools.shell_bots import shell_bot

ROUNDS = 20
BAD_ROUND = 15
BAD_LUCK = deal_of(BAD_ROUND, "one", "two").chance().below(1000, "luck")
IMPATIENT = """
import time
from arena.hosting.process import stuck
stuck.PATIENCE = 0.5
"""
SPIN = "pathlib.Path('spinning').touch()\nwhile True: pass"


def enrol(desk):
    shell_bot(desk, "one")
    shell_bot(desk, "two", salt=1)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("sound")) as desk:
        enrol(desk)
        desk.play(rounds=ROUNDS)
        return desk.outcome()


@pytest.mark.parametrize(
    ("trouble", "told"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (in start, "),
        ("sys.exit('out of cards')", "SystemExit: out of cards (in start, "),
        ("os.kill(os.getpid(), signal.SIGKILL)", "a worker process ended"),
        ("sum(1 for _ in iter(int, 1))", "the game's code ran"),
        ("time.sleep(600)", "without asking a bot (in start, "),
    ],
    ids=["raises", "exits", "kills-its-worker", "loops", "sleeps"],
)
def test_only_the_matches_that_the_game_fails_at_are_left_for_resume(desk, sound, trouble, told):
    enrol(desk)
    desk.write_game(f"print('a game may print')\nif luck == {BAD_LUCK}: {trouble}", top=IMPATIENT)
    run = desk.play(rounds=ROUNDS, code=1)
    assert "2 matches could not be played, through no bot's fault" in run.stderr
    assert told in run.stderr
    assert "arena resume" in run.stderr
    assert "Traceback" not in run.stderr
    assert desk.outcome()[0] == sound[0][: 2 * BAD_ROUND] + sound[0][2 * BAD_ROUND + 2 :]
    if "ZeroDivisionError" in told:
        desk.write_game()
        desk.run("resume")
        assert desk.outcome() == sound


def test_a_game_that_always_raises_stops_the_run_early(desk):
    enrol(desk)
    desk.write_game("raise ValueError('no deck')")
    stderr = desk.play(rounds=10_000_000, code=1).stderr
    assert "through no bot's fault: ValueError: no deck" in stderr
    assert desk.stored() == 0
    wait_until(lambda: not desk.survivors())


def test_a_worker_stuck_in_a_game_does_not_outlive_a_killed_arena(desk):
    enrol(desk)
    desk.write_game(SPIN)
    arena = desk.start(*desk.tournament("--jobs", 1))
    wait_until((desk.path / "spinning").exists)
    [worker] = desk.workers()
    arena.kill()
    try:
        wait_until(lambda: not desk.survivors(), 25)
    finally:
        with suppress(psutil.NoSuchProcess):
            worker.kill()


def test_details_that_cannot_be_stored_name_the_game(desk):
    enrol(desk)
    plain = "OutbidState.outcome = lambda self: Outcome([0, 0], [0, 0], {'cards': {1}})"
    desk.write_game(top=plain)
    stderr = desk.play(code=1).stderr
    assert "`details` must be plain JSON" in stderr
    assert "in a match of quick" in stderr
    assert "Traceback" not in stderr


def test_a_single_match_names_a_game_that_sleeps_and_heeds_ctrl_c_in_one_that_loops(desk):
    enrol(desk)
    match = ("match", "one", "two", "--game", "quick")
    desk.write_game("time.sleep(600)", top=IMPATIENT)
    assert "without asking a bot (in start, " in desk.run(*match, code=1).stderr
    desk.write_game(SPIN)
    arena = desk.start(*match)
    wait_until((desk.path / "spinning").exists)
    arena.send_signal(signal.SIGTERM)
    arena.communicate(timeout=25)
    assert arena.returncode == 130
    wait_until(lambda: not desk.survivors())
