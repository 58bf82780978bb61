"""After any history, every leaderboard and mark is what the exported matches add up to."""

from collections import Counter, defaultdict
from contextlib import suppress
from math import comb
from statistics import fmean

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import arena
from arena.store.database import open_store
from arena.store.tournaments import load_tournaments
from arena.tools.results.verification import verify_ratings
from arena.views.formats import match_row
from tests.tools.results.course import LITTLE, Killed, open_course

NAMES = st.sampled_from(["ana", "ben", "cy", "dee"])
HABITS = st.sampled_from(["sound", "sound", "crasher", "hungry", "tiring", "broken"])
KILL = st.sampled_from([None, None, None, 3, 17])
RUN = st.tuples(
    st.just("run"),
    st.sampled_from([(1, "shared"), (1, None), (1, "fresh"), (2, "fresh")]),
    st.sampled_from([2, 5]),
    st.sampled_from(["all", "all", "pair", "against", "gauntlet", "little"]),
    KILL,
)
STEPS = st.one_of(
    RUN,
    st.tuples(st.just("edit"), NAMES, st.integers(0, 1), HABITS),
    st.tuples(st.just("extend"), st.sampled_from([None, 7]), st.none() | NAMES, KILL),
    st.tuples(st.just("without"), NAMES),
    st.tuples(st.just("void"), st.integers(1, 3), st.booleans()),
    st.tuples(st.just("resume")),
)


def take(course, action, *details):
    def path(name):
        return course.path / "class" / f"{name}.py"

    course.life = details[-1] or 1e9 if action in ("run", "extend") else 1e9
    if action == "run":
        (seed, deals), rounds, kind, _ = details
        more = {
            "pair": {"bots": [path("ana"), path("ben")]},
            "against": {"against": ["staff"]},
            "gauntlet": {"gauntlet": path("ana")},
            "little": {"limits": LITTLE},
        }
        return course.run(seed=seed, deals=deals, rounds=rounds, **more.get(kind, {}))
    if action == "extend":
        return course.extend(rounds=details[0], bots=[path(details[1])] if details[1] else [])
    if action == "without":
        return course.extend(without=details)
    if action == "resume":
        return arena.resume_tournament(jobs=1, db=course.db)
    if action == "edit":
        course.write(*details)
    else:
        arena.void_tournament(details[0], undo=details[1], db=course.db)


def exported(course, **which):
    rows = [match_row(match) for match in course.matches(**which)]
    assert len({row["id"] for row in rows}) == len(rows)
    return [{**row, "seats": list(zip(row["bots"], row["versions"], strict=True))} for row in rows]


def added_up(rows, bot):
    counts, points = Counter(), defaultdict(list)
    for row in rows:
        if bot in row["seats"]:
            seat = row["seats"].index(bot)
            ours, theirs = row["ranks"][seat], row["ranks"][1 - seat]
            counts.update(matches=1, wins=ours < theirs, draws=ours == theirs, losses=ours > theirs)
            counts["faults"] += any(fault["seat"] == seat for fault in row["faults"])
            points[row["seats"][1 - seat]].append((seat, (1 + (ours < theirs) - (ours > theirs)) / 2))
    even = all(2 * sum(seat for seat, _ in met) == len(met) for met in points.values())
    return counts, {rival: fmean(point for _, point in met) for rival, met in points.items()}, even


def check_board(board, rows, *, whole_deals, dropped=()):
    shown = {row.entrant for row in board.ratings if row.mu is not None}
    listed = {row.entrant for row in board.ratings} - set(dropped)
    rows = [row for row in rows if listed.issuperset(row["seats"])]
    assert board.matches == len(rows)
    met = Counter(frozenset(row["seats"]) for row in rows).values()
    order = [(row.fixed, -row.score) for row in board.ratings if row.entrant in shown]
    assert order == sorted(order)
    fixed = {row.entrant for row in board.ratings if row.fixed}
    assert not fixed or all(len(fixed.intersection(row["seats"])) == 1 for row in rows)
    for row in board.ratings:
        counts, shares, even = added_up(rows, row.entrant)
        for column in ("matches", "wins", "draws", "losses", "faults"):
            assert getattr(row, column) == counts[column]
        if fixed:
            assert not row.predicted
        elif row.entrant in shown and len(shares) < len(shown) - 1:
            assert row.predicted
        elif whole_deals and 2 * min(met, default=0) >= max(met, default=0):
            assert not row.predicted
        if shares and even and whole_deals and not row.predicted:
            assert row.score == pytest.approx(fmean(shares.values()))


def check_marks(course, run, rows):
    marks = arena.read_marks(tournament=run.id, db=course.db)
    assert sorted(mark.entrant for mark in marks) == sorted({e.entrant for e in run.entries} - {*run.against})
    stayed = {mark.entrant for mark in marks if mark.status == "rated"}
    stayed |= {entry.entrant for entry in run.entries if entry.entrant in run.against and not entry.removed}
    for mark in marks:
        its_rows = [row for row in rows if mark.status != "rated" or stayed.issuperset(row["seats"])]
        counts, shares, even = added_up(its_rows, mark.entrant)
        assert (mark.matches, mark.faults) == (counts["matches"], counts["faults"])
        assert (mark.score is None) == (not shares)
        assert mark.reason or (mark.score is not None and mark.place)
        if shares and even and run.finished:
            assert mark.score == pytest.approx(fmean(shares.values()))
            for rival in run.against:
                assert mark.against[rival.name] == pytest.approx(shares.get(rival))


def check(course, result):
    with open_store(course.db) as store:
        runs = load_tournaments(store)
        assert verify_ratings(store) == []
    rated, held = [row for row in exported(course) if row["rated"]], set()
    slots = [(each.seed, each.round, *each.entrants) for each in course.matches() if each.rated]
    assert len(set(slots)) == len(slots)
    whole_deals = all(run.finished for run in runs)
    for run in runs:
        everything = exported(course, tournament=run.id)
        held |= {row["id"] for row in everything if row["rated"]}
        if run.finished and {entry.status for entry in run.playing()} == {"rated"}:
            bots, fixed = len(run.playing()), len(run.against or run.gauntlet)
            assert len(everything) == 2 * run.rounds * (fixed * (bots - fixed) if fixed else comb(bots, 2))
        rows = [row for row in everything if len(row["faults"]) < 2]
        [board] = arena.read_ratings(tournament=run.id, db=course.db)
        check_board(board, rows, whole_deals=run.finished, dropped=run.dropped_opponents())
        if run.against:
            marks = {
                mark.entrant: (mark.score, mark.interval)
                for mark in arena.read_marks(tournament=run.id, db=course.db)
            }
            assert marks.items() <= {row.entrant: (row.score, row.interval) for row in board.ratings}.items()
        if result and result.id == run.id and run.against:
            assert result.leaderboards == [board]
        check_marks(course, run, rows)
    assert {row["id"] for row in rated} <= held
    for all_versions in (False, True):
        for board in arena.read_ratings(all_versions=all_versions, db=course.db):
            check_board(board, rated, whole_deals=whole_deals)
            assert all_versions or len({row.bot for row in board.ratings}) == len(board.ratings)
            if whole_deals and not all_versions:
                assert course.view() == [
                    (*row.entrant, row.score) for row in board.ratings if row.mu is not None
                ]
    if result and not next(run.against for run in runs if run.id == result.id):
        check_board(result.leaderboards[0], rated, whole_deals=whole_deals)


PLAIN = ("run", (1, None), 5, "all", None)


@settings(max_examples=12, phases=set(Phase) - {Phase.shrink, Phase.explain})  # Those take many minutes.
@given(RUN, st.lists(STEPS, min_size=4, max_size=8))
@example(PLAIN, [("edit", "ana", 1, "sound"), PLAIN, ("void", 1, False), ("edit", "ana", 0, "sound"), PLAIN])
@example(
    PLAIN, [("edit", "ben", 0, "hungry"), ("run", (1, None), 5, "little", None), PLAIN, ("void", 3, False)]
)
def test_every_table_follows_from_the_export(first, steps):
    with open_course() as course:
        for skill, name in enumerate(("ana", "ben", "cy")):
            course.write(name, skill)
            course.write(f"staff{skill}", 2 * skill, folder="staff" if skill else "spare")
        for step in (first, *steps):
            result = None
            with suppress(Killed, arena.UsageError):
                result = take(course, *step)
            if step[0] != "edit":
                check(course, result)
