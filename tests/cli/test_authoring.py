"""From a loss to its cause, and from an edit to a verdict."""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest

from tests.support import Desk
from tests.tools.shell_bots import shell_bot

FIKA = ("--game", "fika")
KIT_BOT = """\
from arena.sdk import run
def choose(request):
    if request.id == 2:
        breakpoint()
    return 0
run(choose)
"""


@pytest.fixture(scope="module")
def tournament(tmp_path_factory):
    """The folder in which it was played, and a copy of that."""
    with Desk(tmp_path_factory.mktemp("played")) as desk:
        desk.bot("mine", salt=1)
        desk.run("tournament", *FIKA, "--rounds", 3, "--seed", 1, "--jobs", 1)
        first = next(match for match in desk.export() if match["bots"] == ["mine", "greedy"])
    return desk.path, shutil.copytree(desk.path, tmp_path_factory.mktemp("kept") / "copy"), first


@pytest.fixture
def desk(request, tmp_path):
    """With `played`, it is as the tournament left it, and in the same place, since that is stored."""
    if "played" in request.fixturenames:
        tmp_path, copy, _ = request.getfixturevalue("tournament")
        shutil.rmtree(tmp_path)
        shutil.copytree(copy, tmp_path)
    with Desk(tmp_path) as opened:
        yield opened


@pytest.fixture
def played(tournament):
    """The first match of `mine`, after a small tournament."""
    return tournament[2]


@pytest.mark.parametrize(("language", "needs"), [("python", "sh"), ("javascript", "node"), ("c", "cc")])
def test_a_starter_plays_every_game_and_repeats(desk, language, needs):
    if not shutil.which(needs):
        pytest.skip(f"needs {needs}")
    assert "Next: arena check mine" in desk.run("new", "mine", "--language", language).stdout
    rows = [line.split() for line in desk.run("check", "mine").stdout.splitlines() if line.startswith("mine")]
    assert [(row[2], row[-1]) for row in rows] == [("ok", "yes")] * 3
    assert not (desk.path / "results").exists()


@pytest.mark.parametrize("name", ["Mine", "../escape", "greedy", "_hidden"])
def test_new_never_overwrites_or_strays(desk, name):
    mine = desk.write("bots/mine.js", "// precious")
    desk.run("new", name, code=2)
    assert [path for path in desk.path.rglob("*") if path.is_file()] == [mine]


def test_check_gives_one_table_for_a_folder(desk):
    desk.bot("class/good/bot.py", top="import shared")
    desk.write("class/good/shared.py", "")
    desk.bot("class/chatty.py", act='print("thinking...")')
    desk.bot("class/broken.py", top="import no_such_package")
    desk.bot("class/dice.py", start="random.seed()")
    desk.bot("class/grudge.py", top="matches = 0", start="matches += 1; random.seed(os.getpid() + matches)")
    shown = desk.run("check", "class", *FIKA, "--seed", 7, code=1).stdout
    rows = {row[0]: (row[2], row[-1]) for row in map(str.split, shown.split("\n\n")[0].splitlines()[1:])}
    assert rows == {
        "good": ("ok", "yes"),
        "chatty": ("malformed", "-"),
        "broken": ("no", "-"),
        "dice": ("ok", "NO"),
        "grudge": ("ok", "NO"),
    }
    assert "`thinking...`" in shown
    assert "No module named 'no_such_package'" in shown
    assert "3 bots passed, and 2 failed." in shown


def test_match_tells_the_moves_with_the_bots_stderr_and_is_not_rated(desk):
    desk.bot("mine", act='print("pondering", file=sys.stderr)')
    run = desk.run("match", "mine", "mine", *FIKA, "--seed", 1)
    assert "[mine-2] pondering" in run.stderr
    desk.run("match", "mine", "mine", *FIKA, "--seed", 1)
    [match] = desk.export()
    assert (match["bots"], match["rated"], match["tournament"]) == (["mine", "mine-2"], False, None)
    assert desk.ratings() == []
    moves = run.stdout.split("seat 1: mine-2\n")[1].split("Stored")[0]
    assert len(moves.splitlines()) > 40
    assert moves in desk.run("replay", match["id"][:5]).stdout


def test_matches_filters(desk, played):
    shell_bot(desk, "wild", act="choice=999")
    desk.run("tournament", *FIKA, "--rounds", 1, "--bot", "wild", "--bot", "mine", "--jobs", 1)

    def found(*filters):
        lines = desk.run("matches", "--format", "jsonl", *filters).stdout.splitlines()
        return [json.loads(line) for line in lines]

    everything = desk.export()
    losses = [match for match in everything if ("mine", 1) in zip(match["bots"], match["ranks"], strict=True)]
    assert found("--bot", "mine", "--result", "loss") == losses != []
    assert len(found("--bot", "mine", "--opponent", "greedy")) == 6
    assert found("--fault", "illegal") == everything[-2:]
    assert found("--bot", "mine", "--fault", "any") == found("--game", "dicy-cards") == []
    assert "did you mean mine?" in desk.run("matches", "--bot", "nine", code=2).stderr


def test_replay_as_a_seat_hides_the_other_hand(desk, played):
    assert "greedy is dealt" in desk.run("replay", played["id"]).stdout
    seen = desk.run("replay", played["id"], "--seat", "mine").stdout
    assert "mine is dealt" in seen
    assert "greedy is dealt" not in seen


def test_an_unknown_or_ambiguous_id_or_version_gets_the_candidates(desk, played):
    ids = sorted(match["id"] for match in desk.export())
    first, second = next(pair for pair in pairwise(ids) if pair[0][0] == pair[1][0])
    assert f"{first}, {second}" in desk.run("replay", first[0], code=2).stderr
    assert ids[-1] in desk.run("debug", "zzz", code=2).stderr
    assert played["versions"][0] in desk.run("compare", "mine", "mine@zzz", *FIKA, code=2).stderr


def test_debug_names_the_first_decision_that_differs(desk, played):
    assert "No difference" in desk.run("debug", played["id"]).stdout
    change = """
        print("asked", message["id"], file=sys.stderr)
        if message["id"] == 4:
            time.sleep(1.2)
            choice = (choice + 1) % len(message["legal"])
    """
    desk.bot("mine", salt=1, act=change)
    run = desk.run("debug", played["id"])
    assert "The first decision that differs is 4" in run.stdout
    assert "asked 5" in run.stderr
    assert "No difference" in desk.run("debug", played["id"], "--bot", "mine@previous").stdout


def test_debug_stops_in_pdb_and_breakpoint_works(desk, played):
    run = desk.run("debug", played["id"], "--pdb", 3, typed='p "at", message["id"]\nc\n')
    assert "('at', 3)" in run.stderr
    assert "No difference" in run.stdout
    path = desk.write("bots/mine.py", KIT_BOT)
    run = desk.run("debug", played["id"], "--pdb", 5, typed='p "at", request.id\nc\n' * 2)
    assert "('at', 2)" in run.stderr
    assert "('at', 5)" in run.stderr
    assert f"{path}(3)choose()" in run.stderr


def test_compare_decides_and_gates(desk, played):
    (desk.path / "bots/mine.py").unlink()
    shell_bot(desk, "mine", act="choice=999")
    arguments = (
        "compare",
        "mine",
        "mine@previous",
        *FIKA,
        "--seed",
        1,
        "--max-rounds",
        12,
        "--format",
        "json",
    )
    result = json.loads(desk.run(*arguments, "--require", "not-worse", code=1).stdout)
    assert (result["verdict"], result["score"], result["new_faults"]) == ("worse", 0, result["matches"])
    assert 0 < result["interval"][1] < 0.5
    stored = desk.export()
    assert sum(not match["rated"] for match in stored) == result["matches"]
    assert json.loads(desk.run(*arguments, "--jobs", 1).stdout) == result | {"experiment": 2, "require": None}
    assert desk.export() == stored
    arguments = ("compare", "greedy", "random", *FIKA, "--seed", 1, "--max-rounds", 12, "--jobs", 1)
    assert "better:" in desk.run(*arguments, "--require", "better").stdout


def test_compare_says_equal_or_how_much_more_it_would_take(desk):
    desk.write_game()
    arguments = ("compare", "random", "random", "--game", "quick", "--seed", 1, "--jobs", 1)
    assert "undecided: it would take about" in desk.run(*arguments, "--max-rounds", 3).stdout
    assert "equal:" in desk.run(*arguments, "--margin", 0.2, "--max-rounds", 20).stdout


def change(desk, sql, *parameters):
    with closing(sqlite3.connect(desk.db)) as connection, connection:
        connection.execute(sql, parameters)


@pytest.mark.parametrize(
    "edit",
    [
        "ranks = json_array(json_extract(ranks, '$[1]'), json_extract(ranks, '$[0]'))",
        "choices = '[0,0,0]'",
        "bots = json_array('random', 'greedy')",
    ],
)
def test_verify_names_a_changed_match(desk, played, edit):
    change(desk, f"UPDATE matches SET {edit} WHERE id = ?", played["id"])
    assert played["id"] in desk.run("verify", code=1).stdout


def test_verify_names_a_changed_rating_and_needs_no_bots(desk, played):
    shutil.rmtree(desk.path / "bots")
    assert "18 matches replayed as stored" in desk.run("verify").stdout
    change(desk, "UPDATE ratings SET mu = 99 WHERE bot = 'mine'")
    assert f"mine@{played['versions'][0]}" in desk.run("verify", "--repair", code=1).stdout
    desk.run("verify")
    change(desk, "DELETE FROM matches WHERE id = ?", played["id"])
    assert "the rating of greedy@" in desk.run("verify", code=1).stdout
