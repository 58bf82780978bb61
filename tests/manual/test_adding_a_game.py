"""docs/adding-a-game.md: its game is installed as a package of its own, and played through the commands."""

import re

import pytest

import arena.core
from tests.manual.guide import Guide, blocks
from tests.support import ROOT

PAGE = "docs/adding-a-game.md"


def test_the_game_passes_its_check_and_the_built_in_bots_play_it_unchanged(desk):
    site = str(desk.path / "plugin")
    desk.env |= {
        "PYTHONPATH": site,
        "PIP_TARGET": site,
        "PIP_NO_INDEX": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
    desk.env["PIP_NO_BUILD_ISOLATION"] = "0"  # pip reads this one backwards.
    sizes = {"--rounds 20": "--rounds 1", "check-game outbid": "check-game outbid --matches 3"}
    guide = Guide(desk, PAGE, sizes)
    guide.left.sort(key=lambda step: step[1] is None)  # The page says to save its two files first.
    assert "passed every check" in guide.follow("arena check-game").stdout
    assert "Stored, unrated" in guide.follow("arena match").stdout
    guide.follow()
    assert desk.standings().keys() == {"greedy", "mcts", "random"}

    desk.run("tournament", "--game", "outbid", "--players", 3, "--with", "mcts", "--rounds", 1, "--jobs", 1)
    matches = desk.export("--tournament", "last")
    assert sorted(match["bots"].index("mcts") for match in matches) == [0, 1, 2]
    for match in matches:  # Each seat is asked three times, since its last card is forced.
        assert (match["game"], match["decisions"], match["faults"], match["rated"]) == ("outbid", 9, [], True)


@pytest.mark.parametrize(("language", "name"), [("python", "outbid.py"), ("toml", "pyproject.toml")])
def test_the_page_shows_the_example_as_it_is(language, name):
    example = (ROOT / "examples/outbid" / name).read_text(encoding="utf-8")
    assert (language, f"# outbid/{name}\n{example}") in blocks(PAGE)


def test_the_reference_has_every_public_name():
    page = (ROOT / "docs/reference/game-interface.md").read_text(encoding="utf-8")
    assert [name for name in arena.core.__all__ if not re.search(rf"`{name}[`(]", page)] == []
