"""The code in docs/reference/bots.md runs."""

import re

import pytest

import arena.sdk
from arena.sdk import play_match
from tests.sdk.conversation import ROOT

PAGE = (ROOT / "docs" / "reference" / "bots.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^```python\n# (\S+\.py)\n(.*?)^```", PAGE, re.S | re.M))


def load(name):
    names = {"__name__": "page"}
    exec(FILES[name], names)
    return names


def test_every_python_block_is_a_named_file():
    assert len(FILES) == PAGE.count("```python")


@pytest.mark.parametrize("name", [name for name in FILES if name.startswith("bots/")])
def test_each_bot_plays_a_match(name):
    choose = load(name)["choose"]
    assert sorted(play_match("fika", [choose, choose], move_time=0.01).ranks) == [0, 1]


def test_the_pages_own_tests_pass():
    names = {"choose": load("bots/rollouts.py")["choose"]}
    exec(FILES["test_rollouts.py"].replace("from bots.rollouts import choose", ""), names)
    tests = [test for name, test in names.items() if name.startswith("test_")]
    assert len(tests) == 2
    for test in tests:
        test()


@pytest.mark.parametrize("name", arena.sdk.__all__)
def test_every_public_name_is_documented(name):
    assert re.search(rf"`{name}[`(]", PAGE)
