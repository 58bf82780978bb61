"""No bot is marked on deals that its author may have seen."""

import shutil

import pytest

import arena
from arena.store.database import open_store
from arena.store.shown import record_shown
from arena.store.tournaments import load_tournaments

REMEDY = "changed since: ana. .* no --seed"


@pytest.fixture
def course(course):
    for name in ("ana", "ben"):
        course.write(name, 1)
    course.write("staff", 2, folder="staff")
    return course


def show(course, seed, *, feedback):
    with open_store(course.db) as store:
        record_shown(store, [(seed, "fika")], feedback=feedback)


@pytest.mark.parametrize("against", [[], ["staff"]])
def test_after_feedback_an_edited_bot_is_refused_and_nothing_is_stored(course, against):
    seed = course.run(against=against).seed
    show(course, seed, feedback=True)
    before = course.marks()
    course.run(against=against, seed=seed)
    edited = course.write("ana", 9)
    with pytest.raises(arena.UsageError, match=REMEDY):
        course.run(against=against, seed=seed)
    with pytest.raises(arena.UsageError, match=REMEDY):
        course.extend(bots=[edited])
    with open_store(course.db) as store:
        assert len(load_tournaments(store)) == 1
    assert course.marks() == before
    assert course.extend(rounds=5).finished
    assert course.run(against=against).finished
    assert course.run("dicy-cards", against=against, seed=seed).finished


@pytest.mark.parametrize(
    ("settings", "is_seen"), [({}, False), ({"deals": "shared"}, True), ({"against": ["staff"]}, True)]
)
def test_a_late_bot_joins_only_where_it_gets_deals_of_its_own(course, settings, is_seen):
    show(course, course.run(**settings).seed, feedback=True)
    course.write("cy", 3)
    if is_seen:
        with pytest.raises(arena.UsageError, match="changed since: cy"):
            course.extend(bots=[course.path / "class/cy.py"])
    course.extend()  # It passes over a bot that nobody has named.
    assert ("cy" in course.marks()) != is_seen


@pytest.mark.parametrize("against", [[], ["staff"]])
def test_a_report_stops_no_author_but_stops_a_bot_that_was_handed_in(course, monkeypatch, against):
    def export():
        return [shutil.make_archive(course.path / "export", "zip", course.path / "class")]

    monkeypatch.chdir(course.path)
    same = {"against": against, "seed": 1}
    show(course, course.run(**same).seed, feedback=False)
    course.write("ana", 9)
    for field in ({"folders": export()}, {}, {"bots": ["class/ana.py", "class/ben.py"]}):
        with pytest.raises(arena.UsageError, match=REMEDY):
            course.run(**same, **field)
    assert course.run(**same, trust=["class"]).finished
    shutil.copytree("class", "bots")
    assert course.run(**same, folders=["bots"]).finished
