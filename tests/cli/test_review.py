"""From a review's mistake to the commands that open it."""

import csv
import json
import re
import shutil
import signal
from contextlib import chdir
from pathlib import Path

import pytest
from typer.testing import CliRunner

from arena.cli import app
from arena.core import UsageError
from arena.sdk import sample_request, stored_request
from arena.sdk.opinion import opinion_line
from benchmarks.review.matches import at_random, store_match
from tests.sdk.conftest import outbid_installed  # noqa: F401
from tests.support import ROOT, bot_source, flat, wait_until
from tests.tools.review import judges

KIT_BOT = "from arena.sdk import run\n\ndef choose(request):\n    return 0\n\nrun(choose)\n"


def write_judge(folder, **code):
    """With its diary in whatever folder it runs in, so that it can be confined."""
    with chdir(folder):
        return folder / judges.write_judge(Path(), **code)


@pytest.fixture
def arena(tmp_path, monkeypatch):
    """Runs a command in this process, which is quicker than a desk."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        return CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)

    return run


@pytest.fixture
def match(desk):
    desk.db.parent.mkdir()
    return store_match(desk.db, "fika", {"ana": at_random, "=ben": at_random})


def test_one_match_is_told_and_the_worst_of_its_costliest_group_opens(arena, match, tmp_path):
    judge = ("--judge", write_judge(tmp_path, noise=0.05))
    text = arena("review", match.id[:5], *judge).stdout
    found = json.loads(arena("review", match.id, *judge, "--format", "json").stdout)
    group = max(found["groups"], key=lambda each: each["cost"])
    places = [reference.split(":", 1)[1] for reference in group["decisions"]]
    worst = next(each for each in found["decisions"] if f"{each['seat']}:{each['request_id']}" in places)
    assert {"match", "seat", "bot", "request_id", "decision", "choice", "best", "cost", "noise"} < {*worst}
    assert {"bot", "version", "matches", "cost_per_match", "interval", "by_decision"} < {*found["bots"][0]}
    assert len(re.findall(r"^[01]:\d+ +\d+%", text, re.M)) == len(found["decisions"]) == match.decisions
    assert len(re.findall(r"\d% \?\?? ", text)) == sum(each["mistake"] for each in found["decisions"])
    assert all(part in flat(text) for part in ("Luck and play", "noise averaged 5.0", worst["played"]))
    assert max(map(len, text.splitlines())) <= 80

    command, reference = re.search(r"arena (replay) (\S+)", text).groups()
    assert reference == f"{match.id[:10]}:{worst['seat']}:{worst['request_id']}"
    opened = arena(command, reference)
    assert f"played {worst['choice']} {worst['chance']:.1%} {worst['played']}" in flat(opened.stdout)
    assert f"{match.bots[1 - worst['seat']]} is dealt" not in opened.stdout
    assert "Result" not in opened.stdout
    assert f"arena play --from {reference}" in opened.stderr


def test_a_bots_review_lists_ten_and_its_csv_is_safe(arena, match, desk, tmp_path):
    store_match(desk.db, "fika", {"ana": at_random, "=ben": at_random}, round_=1)
    desk.db.rename("my results.db")
    flags = ("--bot", "=ben", "--judge", write_judge(tmp_path), "--db", "my results.db")
    text = arena("review", *flags).stdout
    assert len(re.findall(r"arena replay \w+:1:\d+ --db 'my results.db'", text)) == 10
    assert re.search(r"=ben +2 +[\d.]+ +[\d.]+-[\d.]+", text)
    rows = list(csv.DictReader(arena("review", *flags, "--format", "csv").stdout.splitlines()))
    assert {row["bot"] for row in rows} == {"'=ben"}


def test_mcts_judges_a_game_that_the_expert_does_not_know(arena, desk, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    desk.db.parent.mkdir()
    store_match(desk.db, "outbid", dict.fromkeys(("ana", "ben", "cy"), at_random), move_time=0.2)
    found = json.loads(arena("review", "--bot", "cy", "--format", "json").stdout)
    assert [(row["judge"], row["matches"]) for row in found["bots"]] == [("mcts", 1)]
    assert [0 < each["noise"] < 0.1 for each in found["decisions"]] == [True] * 3


def test_ctrl_c_ends_the_judge_and_keeps_the_finished_seats(desk, match):
    judge = write_judge(desk.path, act="message['view']['seat'] and time.sleep(600)")
    process = desk.start("review", match.id, "--judge", judge, "--jobs", 2, "--move-time", 600)
    wait_until(lambda: desk.query("SELECT seat FROM reviews"))
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), process.stdout.read()) == (130, "")
    assert process.stderr.read().endswith("goes on from the seats that have been judged.\n")
    assert (desk.query("SELECT seat FROM reviews"), desk.survivors()) == ([(0,)], [])


def test_the_manuals_judge_judges():
    page = (ROOT / "docs/reference/bots.md").read_text()
    [code] = re.findall(r"```python\n(# bots/rollouts.py.*?)```", page, re.S)
    names = {"__name__": "page"}
    exec(code, names)
    request = sample_request("dicy-cards", "turn", where=lambda request: max(request.view["scores"]) > 80)
    reply = json.loads(opinion_line(request, names["judge"](request), len(request.legal)))
    assert (max(reply["values"]) > min(reply["values"]), reply["noise"] > 0) == (True, True)


def test_play_takes_over_a_stored_match_and_offers_a_review(arena, desk, tmp_path):
    desk.bot("mine", salt=1)
    arena("match", "mine", "greedy", "--game", "fika", "--seed", 3, "--move-time", 60)
    [stored] = desk.matches()
    shutil.rmtree("bots")
    requests = (stored_request(f"{stored.id}:0:{number + 1}") for number in range(stored.asked[0]))
    start = next(request.id for request in requests if request.decision == "play" and request.id > 5)
    judge = ("--judge", write_judge(tmp_path))
    decisions = json.loads(arena("review", stored.id, *judge, "--format", "json").stdout)["decisions"]
    own = sorted((each["request_id"], each["choice"] + 1) for each in decisions if each["seat"] == 0)
    moves = [str(number) for _, number in own[start - 2 :]]
    typed = "\n".join(["undo", *moves, "y"])
    text = arena("play", "--from", f"{stored.id}:mine:{start}", *judge, typed=typed).stdout
    assert text.count("Your choice") == 1 + len(moves)
    assert f"(Human {stored.scores[0]}, greedy {stored.scores[1]})" in text
    assert len(re.findall(r"^[01]:\d+ +\d+%", text, re.M)) == stored.decisions
    assert "arena replay" not in text
    assert len(desk.matches()) == 1


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("play", "say what to play"),
        ("play --from ID", "write MATCH:SEAT:N"),
        ("play --from ID:0:1 --seat 0", "leave out --seat"),
        ("play --from ID:0:1 --game fika", "leave out --game"),
        ("play --from ID:0:1 --move-time -1", "--move-time must be"),
        ("play --game fika --judge nobody", "unknown bot"),
        ("replay ID:0:999", "no decision 999"),
        ("replay ID:0:1 --seat 1", "leave out --seat"),
        ("debug ID:3:1", "no seat '3'"),
    ],
)
def test_a_reference_that_does_not_fit_is_refused(arena, match, arguments, remedy):
    with pytest.raises(UsageError, match=remedy):
        arena(*arguments.replace("ID", match.id).split())


def test_debug_stops_at_a_named_decision_and_tells_how_it_goes(desk, match):
    path = desk.write("mine.py", bot_source())
    run = desk.run("debug", f"{match.id}:1:3", "--bot", path, typed='p "at", message["id"]\nc\n')
    assert "('at', 3)" in run.stderr
    assert re.search(r"Decision 3 \(\w+\) goes|that differs is 3 ", run.stdout)


def test_pdb_and_save_both_hold(desk, match):
    flags = ("--pdb", 3, "--seat", 1, "--bot", desk.write("mine.py", KIT_BOT), "--save", "lines")
    assert "('at', 3)" in desk.run("debug", match.id, *flags, typed='p "at", request.id\nc\n').stderr
    assert len((desk.path / "lines").read_text().splitlines()) == match.asked[1] + 3


def test_save_alone_ends_at_a_named_decision_and_warns_of_idle_flags(arena, desk, match):
    said = arena("debug", f"{match.id}:1:3", "--bot", "greedy", "--sandbox", "--save", "lines").stderr
    assert "--bot and --sandbox changed nothing" in said
    assert json.loads((desk.path / "lines").read_text().splitlines()[-1])["id"] == 3
