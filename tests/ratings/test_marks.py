from itertools import product
from random import Random

import pytest

from arena.ratings.tally import Tally
from tests.ratings.rounds import A, B, C, D, E, alphabetical, by_skill, play, round_robin, standings


def test_totals_are_the_standings_without_their_intervals():
    tally = round_robin([A, B, C], by_skill({A: 0, B: 1, C: 0}, Random(1)), 5)
    rows = standings(tally)
    for totals in tally.totals():
        assert vars(totals).items() <= vars(rows[totals.entrant]).items()
    assert tally.scores() == {bot: row.score for bot, row in rows.items()}


def test_a_mark_holds_only_the_opponents_that_were_met():
    tally = play(Tally(2), [(B, A), (B, D), (C, D), (B, C)], alphabetical, range(5))
    marks = tally.marks([B, C, E], [A, D, E])
    assert {bot: (mark.score, mark.against) for bot, mark in marks.items()} == {
        B: (0.5, {A: 0, D: 1}),
        C: (1, {D: 1}),
    }
    assert tally.marks([A], [A, C]) == {}


def test_the_marks_of_a_round_robin_are_its_scores():
    tally = round_robin([A, B, C], by_skill({A: 0, B: 1, C: 0}, Random(2)), 20)
    marks = tally.marks([A, B, C], [A, B, C])
    for bot, row in standings(tally).items():
        assert (marks[bot].score, *marks[bot].interval) == pytest.approx((row.score, *row.interval))


def test_students_are_compared_deal_by_deal():
    rng, tally = Random(3), Tally(2)
    for round_ in range(60):
        luck = {staff: rng.gauss(0, 1) for staff in (D, E)}
        for student, staff in product((A, B, C), (D, E)):
            form = {A: 0.3, B: 0, C: 0, **luck}
            play(
                tally,
                [(student, staff)],
                lambda seated, form=form: [*map(form.get, seated)],
                [round_],
                staff.name,
            )
    marks = tally.marks([A, B], [D, E])
    assert marks[A].interval[0] < marks[B].interval[1]
    assert tally.is_better(A, B, [D, E])
    assert not any(tally.is_better(*pair, [D, E]) for pair in [(B, A), (B, C), (C, B), (A, A)])


def test_only_the_named_opponents_can_show_a_difference():
    tally = round_robin([A, B, D], alphabetical, 30)
    assert tally.is_better(A, B, [A, B, D])
    assert not tally.is_better(A, B, [D])
    assert not tally.is_better(A, E, [D])


def test_a_mark_and_its_interval_do_not_depend_on_who_else_handed_in():
    def marks_of(students):
        tally = Tally(2)
        for round_, student, staff in product(range(4), students, (D, E)):
            judge = by_skill({student: 0, staff: 0}, Random(f"{round_} {student} {staff}"))
            play(tally, [(student, staff)], judge, [round_], staff.name)
        return tally.marks(students, [D, E])

    alone, in_a_class = marks_of([B])[B], marks_of([A, B, C])[B]
    assert (alone.score, *alone.interval) == pytest.approx((in_a_class.score, *in_a_class.interval))
