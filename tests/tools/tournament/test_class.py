"""Running a class: time boxes, late bots and one run's results. And the numbers that must repeat."""

import json
from collections import Counter

from arena.games.registry import open_game
from arena.records.replay import replay
from tests.hosting.finding.handing_in import zipped
from tests.support import bot_source, flat
from tests.tools.shell_bots import shell_bot


def test_a_duration_stops_at_a_whole_round_and_can_be_extended(desk):
    for salt, name in enumerate(("one", "two", "three")):
        shell_bot(desk, name, salt=salt)
    desk.play("--duration", "1s", rounds=None)
    (run,) = json.loads(desk.run("tournaments", "--format", "json").stdout)
    assert run["status"] == "finished"
    assert Counter(match.round for match in desk.matches()) == dict.fromkeys(range(run["rounds"]), 6)
    desk.run("tournament", "--extend", 1, "--duration", "1s", "--jobs", 1)
    rounds = Counter(match.round for match in desk.matches())
    assert len(rounds) > run["rounds"]
    assert rounds == dict.fromkeys(range(len(rounds)), 6)


def test_an_extension_plays_only_what_is_missing_and_ends_like_one_whole_run(desk):
    shell_bot(desk, "one")
    shell_bot(desk, "two", salt=1)
    shell_bot(desk, "mended", top="exit 1")
    desk.play(rounds=2)
    shell_bot(desk, "mended", salt=2)
    desk.bot("late/ana.py", salt=3)
    assert (
        "20 new matches"
        in desk.run("tournament", "--extend", "last", "--with", "late/ana.py", "--jobs", 1).stdout
    )
    assert "12 new matches" in desk.run("tournament", "--extend", 1, "--rounds", 3, "--jobs", 1).stdout
    assert "Nothing was left to play" in desk.run("tournament", "--extend", 1).stderr
    assert "--move-time differs" in desk.run("tournament", "--extend", 1, "--move-time", 5, code=2).stderr
    desk.play("--with", "late/ana.py", "--db", "whole.db", rounds=3)
    assert desk.outcome() == desk.outcome("whole.db")


def test_a_late_file_after_feedback_is_passed_over_unless_it_is_named(desk):
    desk.bot("class/ana.py")
    desk.bot("staff/easy.py", salt=1)
    desk.play("--bots", "class", "--against", "staff")
    desk.run("report", "--per-bot", "feedback")
    desk.bot("class/late.py", salt=2)
    assert "late is passed over" in desk.run("tournament", "--extend", 1, "--rounds", 2, "--jobs", 1).stderr
    assert Counter(bot for match in desk.matches() for bot in match.bots) == {"ana": 4, "easy": 4}
    assert (
        "shown these deals" in desk.run("tournament", "--extend", 1, "--with", "class/late.py", code=2).stderr
    )


def test_a_student_whose_name_differs_in_the_next_export_keeps_one_row(desk):
    names = "submission_1:\n  :submitters:\n  - :name: Ana\n"
    first = {
        "submission_1/bot.py": bot_source(),
        "7-25 - Cy - Sep 25, 2031 803 PM/bot.py": bot_source(salt=1),
    }
    second = {name.replace("Cy", "Cyrus"): text for name, text in first.items()}
    desk.write("first.zip", zipped(first))
    desk.write("second.zip", zipped(second | {"submission_metadata.yml": names}))
    desk.play("--bots", "first.zip")
    desk.run("tournament", "--extend", 1, "--bots", "second.zip", "--jobs", 1)
    assert set(desk.standings()) == {"submission_1", "Cy_7"}


def test_one_runs_results_have_a_row_and_a_reason_for_every_submission(desk):
    shell_bot(desk, "one")
    shell_bot(desk, "two", salt=1)
    desk.play()
    desk.bot("crasher", act="sys.exit(1)")
    desk.bot("other-game", hello="ready['games'] = ['chess']")
    desk.write("bots/broken.py", "def (")
    desk.write("bots/Main.java", "class Main {}")
    desk.write("bots/homework.zip", b"PK\3\4\0")
    desk.write("bots/undecided/a.py", bot_source())
    desk.write("bots/undecided/b.py", bot_source(salt=1))
    desk.write("bots/manifest/bot.toml", "command = [")
    desk.write("bots/notepad/bot.toml.txt", "command = './bot'")
    shown = flat(desk.play("--seed", 2, rounds=3).stdout)
    rows = {row["bot"]: row for row in desk.ratings("--tournament", "last")}
    assert rows.pop("crasher")["status"] == "withdrawn"
    assert rows.pop("one")["matches"] + rows.pop("two")["matches"] == 6 + 6 + 10
    hints = {
        "other-game": "does not play quick",
        "broken": "SyntaxError",
        "Main": "no `main` function in Main.java",
        "homework": "homework.zip is damaged",
        "undecided": "several programs (a.py, b.py)",
        "manifest": "not valid TOML",
        "notepad": "bot.toml.txt",
    }
    assert rows.keys() == hints.keys()
    for name, hint in hints.items():
        assert (rows[name]["status"], rows[name]["mu"]) == ("failed", None)
        assert hint in rows[name]["reason"]
        assert f"{name} was left out" in shown
    assert [row["matches"] for row in desk.ratings("--tournament", 1)] == [2, 2]


def test_one_seed_gives_the_same_results_at_any_jobs_and_hash_seed(desk):
    desk.bot("hasher", act="choice = hash(json.dumps(message['view'])) % len(message['legal'])")
    desk.bot("steady")
    desk.play("--game", "all", "--jobs", 1)  # With a hash seed by chance.
    desk.play("--game", "all", "--jobs", 2, "--db", "b.db", env={"PYTHONHASHSEED": "2"})
    assert desk.outcome() == desk.outcome("b.db")
    assert desk.ratings() == desk.ratings("--db", "b.db")


def test_a_bot_and_its_copy_share_the_seats_and_are_inseparable(desk):
    shell_bot(desk, "one")
    shell_bot(desk, "copy")
    assert "inseparable" in desk.play(rounds=30).stdout
    assert Counter(match.bots[0] for match in desk.matches()) == {"one": 30, "copy": 30}
    assert [row.score for row in desk.standings().values()] == [0.5, 0.5]


def test_nothing_that_a_bot_receives_holds_the_seed(desk):
    seed = "a-secret-seed"
    tell = "print(sys.argv, dict(os.environ), os.getcwd(), file=sys.stderr)"
    desk.bot("curious", top=tell, **dict.fromkeys(("hello", "start", "act", "end"), "sys.stderr.write(line)"))
    shell_bot(desk, "steady")
    desk.play("--seed", seed, "--log-size", "1M", env={"SUDO_COMMAND": f"arena tournament --seed {seed}"})
    log = desk.run("logs", "curious").stdout
    assert "PYTHONHASHSEED': '0'" in log
    assert '"type":"end"' in log
    assert seed not in log


def test_a_bot_that_rerolls_more_changes_neither_the_deals_nor_the_other_seats_dice(desk):
    def prefer(*kinds):
        rank = f"lambda action: [*{kinds}, action.get('do')].index(action.get('do'))"
        return f"choice = message['legal'].index(min(message['legal'], key={rank}))"

    desk.bot("calm", act=prefer("score", "skip"))
    desk.bot("restless", act=prefer("reroll", "score", "skip"))
    desk.bot("watcher", act=prefer("score", "skip"))
    desk.play("--game", "dicy-cards", "--gauntlet", "watcher", "--deals", "shared")
    rolls, rerolls = {}, {}
    for match in desk.matches():
        if match.bots[1] == "watcher":
            events = []
            replay(open_game(match.table), match, lambda _, log, __, seen=events: seen.extend(log.take(None)))
            rolls[match.bots[0]] = [event for event in events if event["type"] == "roll"][:12]
            rerolls[match.bots[0]] = sum(event["type"] == "reroll" for event in events)
    assert rerolls["restless"] > rerolls["calm"]
    assert len(rolls["calm"]) == 12
    assert rolls["calm"] == rolls["restless"]
