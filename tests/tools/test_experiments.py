"""Parameters, tune, compare and versions, with real bots."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest

import arena
from arena.games.registry import make_table
from arena.store.database import open_store
from arena.store.tournaments import load_tables, save_table
from arena.tools.results.reading import search_matches
from tests.support import flat, needs, wait_until
from tests.tools.shell_bots import shell_bot, wait_at

QUICK = ("--game", "quick", "--move-time", 60, "--startup-time", 60, "--seed", 1)
# It plays at random, or as often as `care` says, bids its card that is nearest to the prize.
KNOBS = {
    "hello": """
        care = message["params"].get("care", 0.2)
        ready["params"] = {name: {"default": 0.2, "min": 0, "max": 1} for name in ("care", "spare")}
        print("told", json.dumps(message["params"]), file=sys.stderr)
    """,
    "act": "if random.random() < care: choice = 0",
}
DECLARED = {name: {"default": 0.2, "min": 0, "max": 1} for name in ("care", "spare")}
# The same for a shell, which has only whole numbers: its `care` is in thousandths.
SHELL_KNOBS = {
    "hello": f"""
        ready='{json.dumps({"type": "ready", "params": DECLARED})}'
        case $line in *'"care":'*) care=${{line#*'"care":'}};; *) care=0.2;; esac
        care=$(printf %.3f "${{care%%[!0-9.e-]*}}")
        care=$((1${{care%.*}}${{care#*.}} - 10000))
    """,
    "act": "roll; [ $luck -ge $care ] || choice=0",
}


@pytest.fixture
def knobs(desk):
    desk.write_game()
    desk.bot("mine", **KNOBS)
    return desk


def test_values_make_an_entrant_that_resumes_replays_and_debugs(knobs):
    knobs.bot("built/bot.py", **KNOBS, start="print(open('stamp').read().strip(), file=sys.stderr)")
    stamp = "echo build $(od -An -N8 -tx8 /dev/urandom) > stamp"
    knobs.write("built/bot.toml", f"build = ['sh', '-c', '{stamp}']\ncommand = 'python bot.py'")
    knobs.bot("bots/odd:care=1.py", **KNOBS)
    bots = ["built:spare=0,care=1.0", "built:care=.5", "built", "bots/odd:care=1.py"]
    knobs.play(*(word for bot in bots for word in ("--bot", bot)), "--gauntlet", bots[-1])
    knobs.run("tournament", "--extend", "last", "--rounds", 2, "--jobs", 1)
    told = {name: log.splitlines()[0] for name, log in knobs.query("SELECT bot, stderr FROM logs")}
    assert knobs.run("logs", "built:care=0.5").stdout.splitlines()[0] == told["built:care=0.5"]
    assert told.keys() == knobs.standings().keys()
    assert told == {
        "built:care=1,spare=0": 'told {"care": 1, "spare": 0}',
        "built:care=0.5": 'told {"care": 0.5}',
        "built": "told {}",
        "odd_care=1": "told {}",
    }
    said = {line for (log,) in knobs.query("SELECT stderr FROM logs") for line in log.splitlines()}
    assert sum(line.startswith("build ") for line in said) == 1
    match = next(match for match in knobs.matches() if match.bots == ["built:care=1,spare=0", "odd_care=1"])
    assert "differs" not in knobs.run("debug", match.id, "--seat", 0).stdout
    other = knobs.run("debug", match.id, "--bot", "built@current:care=0").stderr
    assert "Seat 0: running built:care=0@" in other
    assert "in place of built:care=1,spare=0@" in other
    assert "from 0 to 1" in knobs.run("debug", match.id, "--bot", "built:care=2", code=2).stderr
    assert [version.bot for version in arena.read_versions("built", db=knobs.db)] == ["built"]


@pytest.mark.parametrize(
    ("bot", "cause"), [("mine:cars=1", "did you mean care"), ("mine:care=2", "from 0 to 1, not 2")]
)
def test_a_value_that_the_bot_does_not_take_is_bad_usage(knobs, bot, cause):
    assert cause in knobs.run("match", bot, "random", *QUICK, code=2).stderr
    assert not knobs.db.exists()


@pytest.mark.parametrize(
    ("command", "stop"),
    [
        (("tune", "mine", "--rounds", 80, "--trust", "mine"), signal.SIGKILL),
        (
            (
                *("compare", "mine:care=1", "mine", "--against", "bots", "--against", "random"),
                *("--max-rounds", 6, "--require", "better"),
            ),
            signal.SIGINT,
        ),
    ],
    ids=["tune", "compare"],
)
def test_a_stopped_experiment_resumes_to_the_unbroken_result(desk, gate, command, stop):
    desk.write_game()
    # A comparison is held in one match, of its last round, so that the other worker plays whole rounds.
    shell_bot(desk, "mine", **SHELL_KNOBS, start=f"[ $care = 1000 ] || {wait_at(gate)}")
    code = int("--require" in command)  # So few rounds leave it undecided.
    whole = json.loads(
        desk.run(*command, *QUICK, "--format", "json", "--db", "whole.db", "--jobs", 1, code=code).stdout
    )
    deals = sorted((match.deal for match in desk.matches("whole.db")), key=lambda deal: deal.round)
    gate.shut(deals[-1 if command[0] == "compare" else len(deals) // 3].bot_seed(1))
    running = desk.start(*command, *QUICK, *gate.flags, "--jobs", 2)
    wait_until(lambda: desk.stored() and gate.waiting(desk))
    if stop == signal.SIGINT:
        assert any("95% range" in line for line in running.stderr)
    running.send_signal(stop)
    shown, said = running.communicate(timeout=60)
    if stop == signal.SIGINT:
        assert (running.returncode, "95% range" in flat(shown), "arena resume" in said) == (130, True, True)
    gate.open()
    desk.write("bots/mine.sh", "edited since")
    resumed = desk.run("resume", "--format", "json", "--jobs", 1, code=code)
    assert json.loads(resumed.stdout) == whole
    if command[0] == "tune":
        assert f"The tuned bot is mine@{whole['version']}" in resumed.stderr
    assert sorted(match.id for match in desk.matches()) == sorted(
        match.id for match in desk.matches("whole.db")
    )
    assert whole.get("idle", ["spare"]) == ["spare"]
    assert [each["bot"] for each in whole.get("opponents", [{"bot": "random"}])] == ["random"]
    assert (arena.read_ratings(db=desk.db), arena.resume_experiment(db=desk.db)) == ([], None)


def test_a_resumed_comparison_that_meets_its_require_exits_with_0(desk):
    desk.write_game()
    shell_bot(desk, "mine")
    command = ("compare", "mine", "mine", *QUICK, "--require", "not-worse", "--margin", 0.2)
    whole = desk.run(*command, "--jobs", 1, "--format", "json").stdout
    with closing(sqlite3.connect(desk.db)) as connection:  # As a kill in the last round leaves it.
        connection.executescript(
            "UPDATE experiments SET finished = NULL;"
            "DELETE FROM matches WHERE round = (SELECT max(round) FROM matches)"
        )
    assert desk.run("resume", "--format", "json", "--jobs", 1).stdout == whole
    assert (json.loads(whole)["verdict"], json.loads(whole)["lead"]) == ("equal", 0)


def test_a_search_that_ends_where_it_began_keeps_the_start(desk):
    desk.write_game()
    shell_bot(desk, "mine", **SHELL_KNOBS)
    run = desk.run(
        "tune", "mine", "--param", "spare", "--rounds", 40, *QUICK, "--jobs", 1, "--format", "json"
    )
    tuned = json.loads(run.stdout)
    assert (tuned["matches"], "80 matches, then up to 400 more" in run.stderr) == (80, True)
    assert (tuned["idle"], tuned["kept_start"], tuned["bot"]) == (["spare"], True, "mine")
    checked = list(search_matches(desk.db, "all", None, "mine:spare=0.2", "mine", None, None))
    assert len(checked) == tuned["check"]["matches"]


def test_a_bot_that_is_named_twice_plays_itself_in_a_tournament(desk):
    shell_bot(desk, "mine")
    desk.play("--bot", "mine", "--bot", "bots/mine.sh")
    assert sorted(match.bots for match in desk.matches()) == [["mine", "mine-2"], ["mine-2", "mine"]]


def test_a_copy_takes_no_name_of_another_bot(desk):
    shell_bot(desk, "mine")
    shell_bot(desk, "mine-2")
    desk.play("--bot", "mine", "--bot", "mine")
    assert {bot for match in desk.matches() for bot in match.bots} == {"mine", "mine-3"}


def test_a_stored_table_keeps_the_name_of_its_deck_file(desk):
    deck = desk.write("decks/mine.toml", desk.run("dice-girls", "deck").stdout)
    table = make_table("dice-girls", options={"deck": deck})
    with open_store(desk.db, create=True) as store:
        save_table(store, table)
        assert f"deck=mine.toml@{table.options['deck'][:6]}," in load_tables(store)[table.id].title
    assert "deck=built-in," in make_table("dice-girls").title


@needs("sandbox")
def test_a_sandboxed_comparison_is_debugged_in_the_sandbox(desk):
    desk.bot("mine", top="print('confined:', 'ARENA_TEST_FOLDER' not in os.environ, file=sys.stderr)")
    desk.run(
        "compare", "mine", "random", "--game", "fika", *QUICK[2:], "--max-rounds", 1, "--jobs", 1, "--sandbox"
    )
    assert "confined: True" in desk.run("debug", desk.matches()[0].id, "--seat", "mine").stderr


def test_versions_are_labelled_compared_and_restored(knobs):
    first = (knobs.path / "bots/mine.py").read_bytes().replace(b"\n", b"\r\n")
    knobs.write("bots/mine.py", first)
    knobs.run("versions", "mine", "--tag", "current", "First")
    knobs.bot("mine", **KNOBS, salt=77)
    told = knobs.run("compare", "mine", "mine@first:care=1", *QUICK, "--max-rounds", 2, "--jobs", 1)
    assert told.stderr.startswith("mine against mine:care=1@first,")
    assert "mine:care=1@First" in knobs.run("replay", knobs.matches()[0].id).stdout
    old, new = json.loads(knobs.run("versions", "bots/mine.py", "--format", "json").stdout)
    assert [(each["labels"], each["current"]) for each in (old, new)] == [(["First"], False), ([], True)]
    assert [(each["bot"], each["matches"]) for each in old["results"]] == [("mine:care=1", 4)]
    [ours], [theirs] = new["results"], old["results"]
    assert (ours["opponent"], ours["score"] + theirs["score"]) == ("mine:care=1@First", 1)
    assert "--untag" in knobs.run("versions", "mine", "--tag", "current", "first", code=2).stderr
    changed = [
        line
        for line in knobs.run("versions", "mine", "--diff", "first", "current").stdout.splitlines()
        if "seed" in line
    ]
    assert [(line[0], line[-3:]) for line in changed] == [("-", " 0)"), ("+", "77)")]
    knobs.run("versions", "mine", "--restore", old["version"][:5], "--to", "old/mine.py")
    assert (knobs.path / "old/mine.py").read_bytes() == first
    assert (
        "is there already"
        in knobs.run("versions", "mine", "--restore", "first", "--to", "bots/mine.py", code=2).stderr
    )
    assert [path.name for path in (knobs.path / "old").iterdir()] == ["mine.py"]
    # They play under longer names.
    knobs.run("compare", "old/mine.py", "mine", *QUICK, "--max-rounds", 1, "--jobs", 1)
    for typed in (knobs.path / "bots/mine.py", f"mine@{old['version']}"):
        listed = arena.read_versions(str(typed), db=knobs.db)
        assert [(each.bot, each.current) for each in listed] == [("mine", False), ("mine", True)]
