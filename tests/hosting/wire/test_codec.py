import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.text import printable
from arena.hosting.wire.codec import BadLine, parse_choice, parse_ready

values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 8) | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)
GOOD = b'{"id":7,"choice":3}'


def verdict(line):
    try:
        return parse_choice(line, 7, 5)
    except BadLine as bad:
        assert printable(str(bad)) == str(bad)
        assert len(str(bad)) < 1500
        return bad.kind


@given(st.binary(max_size=600))
def test_arbitrary_bytes_are_malformed(line):
    assert verdict(line) == "malformed"
    with pytest.raises(BadLine):
        parse_ready(line)


@given(st.integers(0, len(GOOD)), st.integers(0, 2), st.binary(max_size=3))
def test_a_damaged_reply_is_accepted_only_if_it_still_says_that(place, removed, added):
    line = GOOD[:place] + added + GOOD[place + removed :]
    if (choice := verdict(line)) not in ("malformed", "illegal"):
        assert json.loads(line) == {"id": 7, "choice": choice}


@given(st.just(7) | values, values)
def test_only_integers_count(request_id, choice):
    if not (type(request_id) is type(choice) is int and request_id == 7):
        right = {"malformed"}
    elif abs(choice) >= 2**63:
        right = {"malformed", "illegal"}
    else:
        right = {choice if 0 <= choice < 5 else "illegal"}
    assert verdict(json.dumps({"id": request_id, "choice": choice}).encode()) in right


@given(st.just("ready") | values, st.lists(st.text(max_size=4), max_size=3) | values)
def test_ready_takes_only_a_list_of_names(kind, games):
    line = json.dumps({"type": kind, "games": games}).encode()
    names = isinstance(games, list) and all(isinstance(game, str) for game in games)
    if kind == "ready" and (games is None or names):
        assert parse_ready(line).games == games
    else:
        with pytest.raises(BadLine):
            parse_ready(line)


@pytest.mark.parametrize("choice", ["true", '"3"', "3.5", "3.0", "null", "[3]", "NaN", "1e999", '"\\ud800"'])
def test_lookalikes_of_an_integer_are_malformed(choice):
    assert verdict(f'{{"id":7,"choice":{choice}}}'.encode()) == "malformed"


@pytest.mark.parametrize("depth", [500, 1000, 1020, 1030, 200_000])
def test_deep_nesting_is_malformed(depth):
    nested = b"[" * depth + b"]" * depth
    assert verdict(b'{"id":7,"choice":%b}' % nested) == "malformed"
    assert verdict(b'{"id":%b,"choice":0}' % nested) == "malformed"
    with pytest.raises(BadLine):
        parse_ready(b'{"type":"ready","games":%b}' % nested)


def test_unknown_fields_are_ignored():
    assert verdict(b'{"why":{"depth":[4]},"choice":3,"id":7,"type":"move"}') == 3


def test_a_printed_python_dict_points_to_json_dumps():
    with pytest.raises(BadLine, match=r"json\.dumps"):
        parse_choice(b"{'id': 7, 'choice': 3}", 7, 5)
