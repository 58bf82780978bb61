import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.decoding import decode

TEXTS = ["", "name\r\nJosé", "Ñ,É,Ü\n", "Zoë Müller;1\nFrançois;2\n", "# coding: latin-1\nx = '€ é'\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS)
def test_a_short_file_is_read_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(exclude_categories=["C"])))
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


def test_what_fits_no_encoding_is_empty():
    assert decode(b"\x81\x00\xff") == ""
