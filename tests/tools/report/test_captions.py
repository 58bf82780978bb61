"""Short names, and the files of feedback pages."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.records.matches import Entrant
from arena.tools.report.destination import page_files
from arena.views.web.captions import ShortNames
from tests.tools.report.pages import STUDENTS


def shortened(names):
    return list(map(ShortNames(Entrant(name, "") for name in names), names))


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (STUDENTS[:2], ["…student_01", "…student_02"]),
        (["Ana López_11_assignsubmission_file", "greedy"], ["Ana López_11_a…", "greedy"]),
        (
            ["cs101_assignment3_ana_final_submission", "cs101_assignment3_ben_final_submission"],
            ["…ana_final_subm…", "…ben_final_subm…"],
        ),
    ],
)
def test_a_long_name_keeps_the_part_that_tells_it_apart(names, short):
    assert shortened(names) == short


def test_a_version_stays_on_a_short_name():
    assert ShortNames(Entrant(name, "") for name in STUDENTS)(f"{STUDENTS[2]}@3fa9c2") == "…student_03@3fa9c2"


@settings(max_examples=60)
@given(st.sets(st.lists(st.sampled_from(["assignment_", "a", "1", "_", "final"]), min_size=1).map("".join)))
def test_no_two_names_are_cut_alike(names):
    assert len(set(shortened(list(names)))) == len(names)


def test_every_name_gets_a_file_of_its_own_inside_the_folder():
    labels = ["ana", "Ben", "ben", "late/cy", "late_cy", "..", "é" * 300, "é" * 301, "tab\t"]
    files = page_files(Path("out"), labels)
    assert files[0] == Path("out/ana.html")
    assert {file.parent for file in files} == {Path("out")}
    assert len({file.name.casefold() for file in files}) == len(labels)
    assert all(file.name.isprintable() and len(file.name.encode()) < 255 for file in files)
