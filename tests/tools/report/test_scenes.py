"""Scenes in the terminal."""

from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from arena.core import Piece, Row, Scene
from arena.core.scene import Mark, Shape, Tone
from arena.views.scenes import Look, legend, scene_text

STREET = Scene(
    "A street",
    (
        Row("Hand", (Piece("back"), Piece("card", "4", "pink", "pink", help="Pays 7."))),
        Row(
            "Cafe", (Piece("gap"), Piece("card", "4", dice=(2, 6), mark="lit", help="Pays 7.")), "7", 0, True
        ),
        Row("Road", (Piece("gap", "0"), Piece("gap", "1")), aligned=True, ground="street"),
    ),
)


def test_aligned_rows_share_their_columns_and_others_are_listed():
    assert scene_text(STREET, Look()).split("\n")[1:] == [
        "Hand: [░░░] [4 pink]",
        "Cafe (7)",
        "             ┏━━━━━━━━━┓",
        "       ·     ┃    4    ┃",
        "             ┃ [2] [6] ┃",
        "             ┗━━━━━━━━━┛",
        "Road",
        "       0          1",
    ]
    assert legend(STREET) == {"Pays 7.": ["4"]}


def test_colour_and_box_characters_are_used_only_where_the_terminal_has_them():
    assert scene_text(STREET, Look(unicode=False)).isascii()
    assert "\x1b[95m[4 pink]\x1b[0m" in scene_text(STREET, Look(colour=True))


texts = st.text("ab 漢\x1b\n\u202e[/]", max_size=60)
shapes, tones, marks = (st.sampled_from(get_args(kind)) for kind in (Shape, Tone, Mark))
dice = st.lists(st.integers(1, 20), max_size=9).map(tuple)
pieces = st.builds(Piece, shapes, texts, texts, tones, dice, texts, marks)
rows = st.builds(Row, texts, st.lists(pieces, max_size=9).map(tuple), texts, st.none(), st.booleans())


@settings(max_examples=30)
@given(st.builds(Scene, texts, st.lists(rows, max_size=3).map(tuple)))
def test_any_scene_fits_80_columns_and_holds_no_control_codes(scene):
    for line in scene_text(scene, Look()).split("\n"):
        assert line.isprintable()
        assert cell_len(line) <= 80
