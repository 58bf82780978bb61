"""`--per-bot` and `--hide`, on a real run of a class against staff bots."""

import re
import shutil
from contextlib import chdir

import pytest

import arena
from arena.core import UsageError
from arena.store.database import open_store
from arena.store.tournaments import find_tournament
from arena.tools import report as web
from arena.tools.marks.scoring import read_marks
from arena.tools.report import write_feedback, write_report
from arena.tools.report.disguise import read_disguise
from arena.tools.report.feedback import FeedbackReader
from arena.views.text import percent
from tests.tools.report.pages import charts_in, everything_in, replays_in

WORDS = {
    "ana": "says-ana",
    "Ben María": "says-Ben",
    "cy": "says-cy",
    "dee": "says_nobody",
    "eve": "says_nobody",
}


@pytest.fixture(scope="module")
def pages(course):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(web, "MOST_LOSSES", 2)
        written = write_feedback(
            course.path / "feedback", db=course.db, say=pytest.fail, unhide=[str(course.path / "staff")]
        )
    return {file.stem: file for file in written.pages}


def test_each_submission_gets_its_own_words_and_nobody_elses(pages):
    assert set(pages) == set(WORDS)
    for name, file in pages.items():
        text = everything_in(file)
        assert {words for words in (*WORDS.values(), "says-sec") if words in text} == {WORDS[name]}
        assert [other for other in WORDS if other != name and f"{other}.py" in text] == []
    number = re.search(r'#logs&amp;open=(\d+)">Log<', pages["cy"].read_text())[1]
    assert re.search(f'id="log-{number}"[^>]*><summary>crash in match', pages["cy"].read_text())
    assert "it crashed as it started (ModuleNotFoundError)" in pages["dee"].read_text()


def test_notes_are_for_those_who_may_read_the_log(course, pages, tmp_path, few):
    assert "says-ana</b> notes" in everything_in(pages["ana"])
    for logs in (False, True):
        write_report(tmp_path / "page.html", db=course.db, say=pytest.fail, logs=logs)
        assert ("</b> notes" in everything_in(tmp_path / "page.html")) == logs


def test_a_page_has_the_figures_of_the_marks(course, pages):
    marks = [mark for mark in read_marks(db=course.db) if mark.place]
    assert len(marks) == 3
    for mark in marks:
        text = pages[mark.bot].read_text()
        last = sum(each.place <= mark.place for each in marks)
        band = "\N{EN DASH}".join(map(str, sorted({mark.place, last})))
        assert f"<b>{band}</b> of 3" in text
        assert f"<dd><b>{percent(mark.score)}</b>" in text
        for rival, score in mark.against.items():
            assert f'{rival}</th><td data-value="{score:.6f}">' in text


def test_the_replays_are_its_own_losses_and_a_fault_comes_first(pages):
    for name in ("ana", "Ben María", "cy"):
        replays = replays_in(pages[name])
        assert replays
        assert all(replay["ranks"][replay["names"].index(name)] for replay in replays)
    assert "by forfeit, because cy crashed at its decision 2" in replays_in(pages["cy"])[0]["verdict"]


def test_no_page_holds_a_seed(course, pages, tmp_path, few):
    write_report(tmp_path / "all.html", db=course.db, say=pytest.fail, logs=True)
    with open_store(course.db) as store:
        seeds = {find_tournament(store, 1).seed, *(match.seed for match in course.matches())}
    assert len(seeds) == 3
    text = "".join(map(everything_in, [tmp_path / "all.html", *pages.values()]))
    assert [seed for seed in seeds if seed[-12:] in text] == []


def test_hidden_bots_leave_no_name_version_move_or_log_in_any_page(course):
    run = course.run(
        "report", "--out", "hidden/all.html", "--per-bot", "hidden/each", "--logs", "--hide", "staff"
    )
    assert run.stderr.count("secret-strong as hidden-1, secret-weak as hidden-2") == 1
    files = sorted((course.path / "hidden").rglob("*.html"))
    assert len(files) == 6
    staff = {bot for match in course.matches() for bot in match.entrants if bot.name.startswith("secret")}
    traces = ["secret-", "says-sec", "staff", "Request:", *(bot.version[:6] for bot in staff)]
    for file in files:
        assert [trace for trace in traces if trace in everything_in(file)] == []
        assert "hidden-1" in file.read_text()
        assert replays_in(file) == []
    assert "says-cy" in files[0].read_text()
    [chart] = charts_in(files[0]).values()
    assert sorted(chart["names"][bot] for bot in chart["columns"]) == ["hidden-1", "hidden-2"]


def test_hiding_one_bot_leaves_the_others_replays(course, tmp_path, few):
    write_report(tmp_path / "page.html", db=course.db, say=lambda _: None, hide=["Secret_Weak"])
    assert {"secret-strong" in replay["names"] for replay in replays_in(tmp_path / "page.html")} == {True}
    assert "secret-weak" not in everything_in(tmp_path / "page.html")


def test_a_bot_is_hidden_by_its_file_or_by_a_folder_that_has_moved(course, tmp_path):
    shutil.copytree(course.path / "staff", tmp_path / "moved")
    with open_store(course.db) as store, chdir(course.path):
        assert list(read_disguise(store, ["staff/secret-weak.py"]).labels) == ["secret-weak"]
        assert sorted(read_disguise(store, [str(tmp_path / "moved")]).labels) == [
            "secret-strong",
            "secret-weak",
        ]


def test_what_would_leak_or_harm_is_refused_before_anything_is_written(course, tmp_path):
    match = next(arena.read_matches(db=course.db))
    (tmp_path / "cy.html").write_text("my notes")
    for folder, choices, message in (
        (tmp_path / "new", {"hide": ["secret-strnog"]}, "no stored bot"),
        (tmp_path / "new", {"unhide": ["secret-strnog"]}, "--unhide .* no stored bot"),
        (tmp_path / "new", {"hide": [""]}, "no stored bot"),
        (tmp_path / "new", {"hide": [str(course.path)]}, "covers every submission"),
        (tmp_path / "new", {"matches": [match.id]}, "its moves"),
        (tmp_path, {}, "not an earlier report.*--per-bot"),
        (tmp_path / "cy.html", {}, "is a file.*--per-bot"),
    ):
        with pytest.raises(UsageError, match=message):
            write_feedback(folder, db=course.db, say=pytest.fail, **choices)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["my notes"]


def test_a_second_run_replaces_the_pages_and_names_those_left_over(course, pages, tmp_path):
    folder, said = shutil.copytree(pages["ana"].parent, tmp_path / "again"), []
    write_feedback(folder, db=course.db, say=said.append, hide=["ana"])
    assert said[-1].endswith("1 other report, left untouched: ana.html")
    assert "secret-" not in everything_in(folder / "cy.html")


@pytest.mark.parametrize("hidden", ["secret-strong", "secret-weak"])
def test_a_fault_is_shown_in_a_match_that_may_have_a_replay(course, hidden):
    with open_store(course.db) as store:
        reader = FeedbackReader(store, find_tournament(store, 1), None, read_disguise(store, [hidden]))
        page = next(page for page in reader.pages([]) if page.label == "cy")
    [fault] = page.parts[0].faults
    assert (fault.rated, page.losses[0]) == (8, fault.example.id)
    assert len(set(page.losses)) == 4
