import csv
import io
from dataclasses import replace

import pytest

import arena
from arena.store.database import open_store
from arena.store.tournaments import find_tournament
from arena.tools.marks.output import marks_text, spreadsheet_row
from arena.tools.marks.scoring import why_not_final
from arena.views.formats import write_csv


@pytest.fixture
def staffed(course):
    course.write("easy", 0, folder="staff")
    course.write("hard", 4, folder="staff")
    return course


def test_a_mark_owes_nothing_to_who_else_handed_in(staffed):
    staffed.write("ana", 2)
    seed = staffed.run(against=["staff"], rounds=10).seed
    alone = staffed.marks()["ana"]
    for name, habit in (("aaron", "crasher"), ("zoe", "sound"), ("ben", "broken")):
        staffed.write(name, 3, habit)
    staffed.db = staffed.db.with_name("other.db")
    staffed.run(against=["staff"], rounds=10, seed=seed)
    marks = staffed.marks()
    assert (marks["ana"].score, marks["ana"].against) == (alone.score, alone.against)
    assert marks["ana"].interval == pytest.approx(alone.interval)
    assert list(alone.against) == ["easy", "hard"]
    assert {name: mark.matches for name, mark in marks.items()} == {
        "ana": 40,
        "zoe": 40,
        "aaron": 10,
        "ben": 0,
    }
    deals = {(frozenset(match.bots) & {"easy", "hard"}, match.seed) for match in staffed.matches()}
    assert len(deals) == len({seed for _, seed in deals}) == 2


def test_places_are_shared_until_the_first_of_them_is_shown_to_be_better(staffed):
    for name, skill in (("top", 12), ("twin", 12), ("also-top", 11), ("middle", 2), ("low", -9)):
        staffed.write(name, skill)
    staffed.write("tired", 12, "tiring")
    staffed.write("broken", 0, "broken")
    staffed.run(against=["staff"], rounds=30, seed=1)
    marks = staffed.marks()
    places = {"top": 1, "twin": 1, "also-top": 1, "middle": 4, "low": 5, "tired": 6, "broken": None}
    assert {name: mark.place for name, mark in marks.items()} == places
    scores = [mark.score for mark in arena.read_marks(db=staffed.db)]
    assert scores == [*sorted(scores[:-1], reverse=True), None]
    assert marks["tired"].score == pytest.approx(4 / 9, abs=0.06)
    assert (marks["tired"].status, marks["broken"].reason) == ("withdrawn", "SyntaxError")
    assert {name: mark.same_as for name, mark in marks.items() if mark.same_as} == {
        "top": ["twin"],
        "twin": ["top"],
    }


def test_meeting_a_bot_before_it_was_withdrawn_earns_nothing(course):
    for name in "abcdefg":
        course.write(name)
    course.write("crasher", 0, "crasher")
    course.run(rounds=3, seed=1, deals="fresh")
    assert len({bot for match in course.matches() if match.faults for bot in match.bots}) == 6
    marks = course.marks()
    assert (marks.pop("crasher").place, {(each.score, each.place) for each in marks.values()}) == (
        8,
        {(0.5, 1)},
    )


def test_several_games_make_one_row_in_which_a_missing_game_earns_nothing(staffed):
    staffed.write("cafe", 20, "cafe")
    staffed.write("all", 20)
    staffed.run("all", against=["staff"], rounds=10)
    marks = staffed.marks()
    assert [(mark.place, mark.score) for mark in (marks["all"], marks["cafe"])] == [
        (1, 1),
        (2, pytest.approx(1 / 3)),
    ]
    assert list(marks["cafe"].against.values()) == [pytest.approx(1 / 3)] * 2
    assert marks["cafe"].games == {"fika": 1, "dicy-cards": None, "dice-girls": None}
    assert marks["cafe"].reason == "in dice-girls, dicy-cards: does not play this game"
    assert staffed.marks(game="fika")["cafe"].place == 1


def test_a_version_that_an_extension_replaced_has_no_place(staffed):
    staffed.write("ana", 20)
    staffed.run(against=["staff"])
    staffed.extend(bots=[staffed.write("ana", -20)])
    new, old = arena.read_marks(db=staffed.db)
    assert (new.status, new.place, new.score, old.status, old.place) == ("rated", 1, 0, "replaced", None)
    assert new.version in old.reason
    assert f"ana@{old.version[:6]} (replaced)" in marks_text([new, old])


def test_a_mark_says_so_while_an_edited_bot_plays_on_as_it_was(staffed):
    def outdated():
        with open_store(staffed.db) as store:
            warning = why_not_final(find_tournament(store, "last"))
        names = [mark.bot for mark in arena.read_marks(db=staffed.db) if "was edited" in (mark.reason or "")]
        assert f": {', '.join(names)}." in warning if names else warning is None
        return names

    staffed.write("ana", 20)
    staffed.write("ben", 0, "crasher")
    staffed.write("cy")
    staffed.run(against=["staff"], rounds=5)
    before = staffed.marks()
    staffed.write("ana", -20)
    mended = staffed.write("ben", 20)
    staffed.extend()
    assert outdated() == ["ana", "ben"]
    note = "was edited, and this is the mark of its earlier version"
    assert staffed.marks() == {
        "ana": replace(before["ana"], reason=note),
        "ben": replace(before["ben"], reason=f"{note}; {before['ben'].reason}"),
        "cy": before["cy"],
    }
    staffed.extend(bots=[mended])
    assert outdated() == ["ana"]
    staffed.write("ana", 20)
    staffed.extend()
    assert outdated() == []


def test_a_spreadsheet_gets_a_column_for_each_fixed_opponent_and_no_formula(staffed):
    staffed.write("=1+1", 20)
    staffed.write("@twin", 20)
    staffed.run(against=["staff"])
    write_csv(map(spreadsheet_row, arena.read_marks(db=staffed.db)), output := io.StringIO())
    rows = list(csv.DictReader(io.StringIO(output.getvalue())))
    assert [(row["against easy"], row["against hard"]) for row in rows] == [("1.0", "1.0")] * 2
    assert [cell for row in rows for cell in row.values() if cell.startswith(("=", "@"))] == []
    assert rows[0]["same_as"] == rows[1]["bot"]


def test_naming_a_reverted_bot_makes_it_the_marked_version_again(staffed):
    staffed.write("ana", 20)
    staffed.run(against=["staff"])
    first = staffed.marks()["ana"]
    staffed.extend(bots=[staffed.write("ana", -20)])
    staffed.extend(bots=[staffed.write("ana", 20)])
    assert staffed.marks()["ana"] == first
    assert first.entrant in [row.entrant for row in arena.read_ratings(db=staffed.db)[0].ratings]
    staffed.extend(without=["ana"])
    assert [(mark.status, mark.place) for mark in arena.read_marks(db=staffed.db)] == [
        ("withdrawn", 1),
        ("replaced", None),
    ]


def test_an_edited_fixed_opponent_does_not_join_as_a_student(staffed):
    staffed.write("ana")
    staffed.run(against=["staff"])
    with pytest.raises(arena.UsageError, match="easy is a fixed opponent"):
        staffed.extend(bots=[staffed.write("easy", 1, folder="staff")])
    assert list(staffed.marks()) == ["ana"]


def test_a_fixed_opponent_that_was_taken_out_counts_in_no_row(staffed):
    for name in ("ana", "ben", "cy"):
        staffed.write(name, 2)
    staffed.run(against=["staff"])
    staffed.extend(without=["hard", "cy"])
    marks = staffed.marks()
    assert {(mark.score, mark.matches, mark.against["hard"]) for mark in marks.values()} == {
        (marks["ana"].against["easy"], 8, None)
    }
    assert "ana, ben: no score counts hard, which was taken out" in marks_text(
        arena.read_marks(db=staffed.db)
    )


def test_a_withdrawn_bots_reason_says_how_little_its_score_covers(staffed):
    staffed.write("ana", 20, "tiring")
    staffed.write("ben", -20)
    staffed.run(against=["staff"], rounds=10)
    ana, ben = (staffed.marks()[name] for name in ("ana", "ben"))
    assert (ana.score > ben.score, ana.place, ben.reason) == (True, 2, None)
    assert ana.reason.endswith("its score covers only 18 matches, where a bot that stayed has 40")


def test_without_does_not_claim_to_withdraw_a_bot_that_never_started(staffed):
    staffed.write("ana")
    staffed.write("ben", 0, "broken")
    staffed.run(against=["staff"])
    staffed.extend(without=["ben"], on_message=(said := []).append)
    assert next(line for line in said if "withdraw" in line).startswith("ben never started")


def test_where_a_league_ran_last_the_marks_are_those_of_its_final(staffed):
    staffed.write("ana")
    league = staffed.run(against=["staff"]).id
    with open_store(staffed.db) as store, store.writing():
        store.execute("INSERT INTO leagues (tournament) VALUES (?)", [league])
    with pytest.raises(arena.UsageError, match="play a final"):
        staffed.marks()
    final = staffed.run(against=["staff"]).id
    with open_store(staffed.db) as store, store.writing():
        store.execute("UPDATE tournaments SET turn = 99 WHERE id = ?", [league])
    assert staffed.marks()["ana"].tournament == final
    with pytest.raises(arena.UsageError, match=f"--tournament {final}"):
        staffed.marks(tournament=league)
