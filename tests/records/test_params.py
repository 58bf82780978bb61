import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import UsageError
from arena.records.params import Param, check_values, parse_declared, split_name, split_typed, with_values

RISK = {"default": 0.5, "min": 0, "max": 1}


@given(st.dictionaries(st.sampled_from(["risk", "a.b", "Tiefe_ä"]), st.floats(-1e15, 1e15)))
def test_values_come_back_from_a_name(values):
    name = with_values("my:bot", values)
    assert split_name(name) == split_typed(name) == ("my:bot", values)


@given(
    st.sampled_from(["gpt-4o", "llama3.2:3b", "org/a:b:c", "3.10", "007", "nan"])
    | st.text("a1.:/e+-", min_size=1)
)
def test_text_comes_back_from_a_name(text):
    values = {"model": text, "risk": 1, "tone": text}
    name = with_values("my:bot", values)
    assert split_name(name) == split_typed(name) == ("my:bot", values)
    assert split_typed(f"{name}@v1") == ("my:bot@v1", values)


def test_text_must_be_text_and_among_any_choices():
    declared = [
        parse_declared(
            {"model": {"default": "a"}, "tone": {"default": "shy", "choices": ["shy", "bold"]}}, "mine"
        )
    ]
    check_values({"model": "anything", "tone": "bold"}, declared, "mine")
    for values, cause in (
        ({"tone": "bolt"}, "did you mean bold"),
        ({"model": 4}, "as in 'mine:model=\"4\"'"),
    ):
        with pytest.raises(UsageError, match=cause):
            check_values(values, declared, "mine")


@pytest.mark.parametrize("typed", ["mine:risk=.70,depth=3.0", "mine: depth = +3, risk=7e-1,"])
def test_equal_values_give_one_name(typed):
    assert with_values(*split_typed(typed)) == "mine:depth=3,risk=0.7"


def test_a_version_may_stand_on_either_side():
    assert split_typed("mine@v1:risk=1") == split_typed("mine:risk=1@v1") == ("mine@v1", {"risk": 1})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model=", "must be a number, or text"),
        ("model=$(ls)", "must be a number, or text"),
        ("risk=1e999", "must be a number"),
        ("risk=0,7", "'7' is no NAME=VALUE"),
        ("risk=1,risk=2", "set twice"),
    ],
)
def test_bad_values_are_named(text, cause):
    with pytest.raises(UsageError, match=cause):
        split_typed(f"mine:{text}")
    assert split_name(f"mine:{text}") == (f"mine:{text}", {})


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        (["risk"], "must declare"),
        ({"a=b": RISK}, "a name of"),
        ({"risk": 0.5}, "numbers for default"),
        ({"risk": {**RISK, "max": True}}, "numbers for default"),
        ({"risk": {**RISK, "min": 0.6}}, "a default from"),
        ({"risk": {**RISK, "integer": True}}, "whole numbers"),
        ({"model": {"default": "a", "choices": ["b"]}}, "its default among them"),
        ({"model": {"default": "a", "choices": "abc"}}, "a list of texts"),
    ],
)
def test_a_bad_declaration_is_named(declared, cause):
    with pytest.raises(UsageError, match=cause):
        parse_declared(declared, "mine")


def test_a_value_must_be_declared_in_some_game_and_fit_in_each():
    declared = [{}, parse_declared({"risk": RISK}, "mine") | {"depth": Param(2, 1, 6, integer=True)}]
    check_values({"risk": 1, "depth": 6}, declared, "mine")
    for values, cause in (
        ({"rsk": 1}, "did you mean risk"),
        ({"risk": 1.01}, "from 0 to 1, not 1.01"),
        ({"depth": 2.5}, "a whole number"),
        ({"risk": "high"}, "must be a number"),
    ):
        with pytest.raises(UsageError, match=cause):
            check_values(values, declared, "mine")
