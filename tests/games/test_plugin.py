"""The example game, installed as a package of its own and played through the real commands."""

import json
import re
import subprocess
import sys

import pytest

import arena.core
from tests.support import ROOT, Desk

EXAMPLE = ROOT / "examples" / "outbid"
PAGE = ROOT / "docs" / "adding-a-game.md"


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("desk")) as desk:
        site = desk.env["PYTHONPATH"] = str(desk.path / "plugin")
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
        subprocess.run(
            [sys.executable, "-m", "pip", "install", *offline, "--target", site, EXAMPLE], check=True
        )
        yield lambda line: desk.run(*line.split()).stdout


def test_the_installed_game_passes_the_check(command):
    assert "outbid" in command("check-game outbid --matches 3")


def test_the_built_in_bots_play_it_unchanged(command):
    command("tournament --game outbid --players 3 --bot random --bot greedy --bot mcts --rounds 1 --jobs 1")
    matches = [json.loads(line) for line in command("export --format jsonl").splitlines()]
    assert sorted(match["bots"].index("mcts") for match in matches) == [0, 1, 2]
    for match in matches:  # Each seat is asked three times, since its last card is forced.
        assert (match["game"], match["decisions"], match["faults"], match["rated"]) == ("outbid", 9, [], True)


@pytest.mark.parametrize(("language", "name"), [("python", "outbid.py"), ("toml", "pyproject.toml")])
def test_the_page_shows_the_example_as_it_is(language, name):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)
    assert (EXAMPLE / name).read_text(encoding="utf-8") in blocks


@pytest.mark.parametrize("name", arena.core.__all__)
def test_the_page_documents_every_public_name(name):
    assert re.search(rf"`{name}[`(]", PAGE.read_text(encoding="utf-8"))
