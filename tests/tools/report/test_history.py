"""The page after edits and reruns: every part describes the matches of its ratings."""

import json
import shlex
import shutil
from collections import Counter

import pytest

import arena
from arena.games.registry import make_table
from arena.store.database import open_store
from arena.store.schedules import set_void
from arena.store.tournaments import find_tournament
from arena.tools.report import write_report
from arena.tools.report.contents import read_contents
from arena.tools.report.disguise import Disguise
from arena.tools.report.feedback import FeedbackReader
from arena.views.text import percent
from benchmarks.report_size import fill_store
from tests.support import Desk
from tests.tools.report.pages import charts_in


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """After the first run `ana` is edited, `dee` is mended and `eve` breaks. Then comes another table."""
    desk = Desk(tmp_path_factory.mktemp("term"))
    desk.bot("ana", start='print("old diary", file=sys.stderr)')
    desk.bot("ben", salt=1)
    desk.bot("cy", act='if message["id"] == 3: raise ValueError')
    desk.bot("dee", top="import first_draft")
    desk.bot("eve", salt=2)
    desk.play()
    desk.bot("ana", start='print("new diary", file=sys.stderr)')
    desk.bot("dee", salt=3)
    desk.bot("eve", top="def (")
    desk.play()
    desk.play("--move-time", 50, "--bot", "bots/ben.py", "--bot", "bots/cy.py")
    return desk


def contents(desk, tournament=None):
    with open_store(desk.db) as store:
        return read_contents(store, "all", tournament, (), True, "mu", Disguise())


@pytest.mark.parametrize("tournament", [None, "1", "2"])
def test_the_lists_and_the_faults_add_up_to_the_rows(term, tournament):
    section = contents(term, tournament).sections[0]
    listed = Counter(bot for pair, met in section.meetings.items() for bot in pair for _ in met)
    assert listed == {row.entrant: row.matches for row in section.rows}
    faults = {each.entrant: each.rated for each in section.faults}
    assert faults == {row.entrant: row.faults for row in section.rows if row.faults} != {}


def test_an_old_failure_is_not_current_and_a_new_one_is_named_with_its_cause(term):
    found = contents(term)
    logs = {
        (log.entrant.name, log.run, log.current): log.text for log in found.logs if log.entrant.name != "cy"
    }
    assert set(logs) == {("ana", 1, False), ("ana", 2, True), ("dee", 1, False), ("eve", 2, True)}
    assert "new diary" in logs["ana", 2, True]
    [remark] = found.sections[0].remarks
    assert (remark.entrant.name, remark.words) == (
        "eve",
        "was left out of tournament 2, because it crashed as it started (SyntaxError). "
        "Its row is of an earlier version.",
    )


def test_the_command_under_a_pair_finds_just_its_matches(term, visit):
    write_report(term.path / "page.html", db=term.db, say=lambda _: None, logs=True)
    table, chart = max(charts_in(term.path / "page.html").items(), key=lambda each: each[1]["shown"])
    pair = "-".join(str(chart["names"].index(name)) for name in ("ben", "cy"))
    page = visit(term.path / "page.html", f"#table={table}&pair={pair}")
    command = shlex.split(page.inner_text(".pair .command"))
    found = [
        json.loads(line)["id"][:10]
        for line in term.run(*command[1:], "--format", "jsonl").stdout.splitlines()
    ]
    assert sorted(found) == sorted(page.locator(".pair li code").all_inner_texts()) != []

    page.click("nav a:text('Overview')")
    page.click("#remarks a")
    assert "SyntaxError" in page.inner_text("#logs details[open] pre")
    assert page.inner_text("#logs details[open] summary").endswith(", tournament 2: why it was left out")

    page = visit(term.path / "page.html", f"#table={table}")
    page.click(".page:not([hidden]) .faults a:text('Log')")
    assert page.inner_text("#logs details[open] summary").startswith("cy@")
    assert "ValueError" in page.inner_text("#logs details[open] pre")


def test_the_page_ranks_by_elo_and_gives_fixed_opponents_no_place(course, tmp_path, few):
    write_report(tmp_path / "page.html", db=course.db, say=pytest.fail, rank_by="elo")
    [board] = arena.read_ratings(db=course.db, rank_by="elo")
    [chart] = charts_in(tmp_path / "page.html").values()
    assert chart["names"] == [row.bot for row in sorted(board.ratings, key=lambda row: (row.fixed, -row.elo))]
    text = (tmp_path / "page.html").read_text()
    assert "Places follow elo" in text
    assert text.count('\N{EN DASH}</td><th scope="row">secret-') == 2
    for row in board.ratings:
        assert f"<b>{percent(row.score)}</b>" in text.replace("\n", "")
        assert f'data-value="{row.elo:.3f}"' in text


def test_a_void_run_and_a_withdrawal_are_told(term, tmp_path):
    shutil.copytree(term.db.parent, tmp_path / "results")
    desk = Desk(tmp_path)
    desk.env = term.env
    with open_store(desk.db) as store:
        set_void(store, find_tournament(store, 3), True)
    desk.run("tournament", "--extend", 2, "--without", "ben", "--jobs", 1)
    found = contents(desk)
    assert [run.title for run in found.runs] == ["Tournament 1", "Tournament 2"]
    [section] = found.sections
    assert "was withdrawn from tournament 2 by the organiser." in [each.words for each in section.remarks]
    with open_store(desk.db) as store:
        reader = FeedbackReader(store, find_tournament(store, 2), None, Disguise())
        ana = next(page for page in reader.pages([]) if page.label == "ana")
    counted = [rival.record.matches for rival in ana.parts[0].rivals if not rival.left]
    assert ([rival.name for rival in ana.parts[0].rivals if rival.left], sum(counted)) == (
        ["ben"],
        ana.matches,
    )


def test_the_page_marks_what_is_predicted(tmp_path):
    db, table = tmp_path / "arena.db", make_table("fika")
    for seed, names in enumerate((["ana", "ben"], ["ben", "cy"])):
        fill_store(db, names, [table], rounds=1, seed=str(seed))
    write_report(tmp_path / "page.html", db=db, say=pytest.fail)
    predicted = [row for row in arena.read_ratings(db=db)[0].ratings if row.predicted]
    assert {row.bot for row in predicted} == {"ana", "cy"}
    assert all(f"{percent(row.score)}*" in (tmp_path / "page.html").read_text() for row in predicted)
