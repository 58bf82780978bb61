from codecs import BOM_UTF8
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.hosting.wire.codec import BadLine
from arena.hosting.wire.lines import LineReader

LIMIT = 24
TOO_LONG = "too long"

fragments = st.sampled_from([b"\n", b"\r\n", b" ", b"\t", BOM_UTF8, b"{}", b"\0", b"x" * LIMIT])
streams = st.lists(fragments | st.binary(max_size=8), max_size=20).map(b"".join)


def read(chunks, limit=LIMIT):
    reader, lines = LineReader(limit), []
    try:
        for chunk in chunks:
            reader.feed(chunk)
            while (line := reader.next_line()) is not None:
                lines.append(line)
            assert len(reader.unfinished) <= limit
    except BadLine as bad:
        assert bad.kind == "malformed"
        lines.append(TOO_LONG)
    return lines


def expected(stream):
    lines, pieces = [], stream.split(b"\n")
    for number, piece in enumerate(pieces, 1):
        if len(piece) > LIMIT:
            return [*lines, TOO_LONG]
        if number < len(pieces) and (line := piece.removeprefix(BOM_UTF8).strip()):
            lines.append(line)
    return lines


@given(streams, st.data())
def test_any_bytes_give_the_same_lines_however_they_are_split(stream, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=10)))
    chunks = [stream[start:end] for start, end in pairwise([0, *cuts, len(stream)])]
    assert read(chunks) == expected(stream)


@given(streams)
def test_a_byte_at_a_time(stream):
    assert read(bytes([byte]) for byte in stream) == expected(stream)


def test_the_limit_is_exact():
    assert read([b"x" * LIMIT + b"\n"]) == [b"x" * LIMIT]
    assert read([b"x" * (LIMIT + 1) + b"\n"]) == [TOO_LONG]


def test_an_endless_line_is_refused_before_it_ends_and_quoted_briefly():
    reader = LineReader(1 << 20)
    reader.feed(b"\x1b[2J" + b"x" * (1 << 20))
    with pytest.raises(BadLine, match=r"more than 1,048,576 bytes, starting `\\x1b\[2Jx+`") as caught:
        reader.next_line()
    assert len(str(caught.value)) < 250
