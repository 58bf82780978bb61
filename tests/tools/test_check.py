"""What `check` gives a program."""

import json
from dataclasses import replace

import arena
from arena.tools.check.output import checks_text
from tests.support import bot_source, flat


def test_json_has_a_row_for_each_submission_with_its_start_up_time(desk):
    desk.bot("class/slow.py", top="time.sleep(0.2)", act="choice = -1")
    desk.write("class/essay.pdf", "")
    desk.write("class/typo.py", "def (")
    run = desk.run("check", "class", "--game", "fika", "--format", "json", "--move-time", 60, code=1)
    essay, slow, typo = json.loads(run.stdout)
    assert (essay["bot"], essay["result"], essay["startup"]) == ("essay", "no start", None)
    assert "essay.pdf" in essay["reason"]
    assert (slow["result"], slow["passed"], len(slow["version"])) == ("illegal", False, 12)
    assert "SyntaxError" in typo["reason"]
    assert "-1" in slow["reason"]
    assert slow["startup"] > 0.02


def test_a_slow_start_is_shown_and_warned_of(desk):
    mine = desk.write("mine.py", bot_source(act="choice = -1"))
    [check] = arena.check_bots(mine, "fika", move_time=60, limits=arena.Limits(startup_time=60), db=desk.db)
    for seconds in (29, 31):
        shown = flat(checks_text([replace(check, trials=[replace(check.trials[0], startup=seconds)])]))
        assert f"{seconds}.00 s" in shown
        assert ("half the start-up time" in shown) == (seconds > 30)


def test_a_slow_bot_makes_a_handful_of_moves(desk):
    mine = desk.write("mine.py", bot_source(act="time.sleep(0.11)"))
    [check] = arena.check_bots(mine, "dicy-cards", move_time=60, db=desk.db)
    [trial] = check.trials
    assert (trial.result, trial.matches, trial.repeats) == ("ok", 1, True)
    assert trial.decisions <= 3
