"""The starters of `arena new --game`."""

import runpy

import pytest

from arena.games.registry import game_class, game_names
from arena.hosting.finding.starters import write_starter
from arena.sdk import play_match

TABLES = [(game, variant) for game in game_names() for variant in game_class(game).info.variants]


def wins(choose, game, variant, matches):
    """Against random moves, from both seats."""
    won = 0
    for number in range(matches):
        bots = [lambda request: request.rng.choice(request.legal)] * 2
        bots[number % 2] = choose
        won += play_match(game, bots, variant=variant, round=number).ranks[1 - number % 2]
    return won


@pytest.mark.parametrize(("game", "variant"), TABLES)
def test_a_games_starter_beats_random(game, variant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    choose = runpy.run_path(str(write_starter("mine", "python", game)))["choose"]
    matches = 20 if variant in ("basic", "draft") else 6  # Those are short, and have the most luck.
    assert wins(choose, game, variant, matches) > 0.6 * matches


def test_a_plug_in_game_gets_a_starter_too(desk):
    desk.write_game()
    desk.run("new", "mine", "--game", "Quick")
    assert "games=['quick']" in (desk.path / "bots/mine.py").read_text()
    desk.run("match", "mine", "random", "--game", "quick", "--seed", 1, "--move-time", 60)
    assert not desk.matches()[0].faults


@pytest.mark.parametrize("flags", [("--game", "fiko"), ("--llm", "--language", "c")])
def test_nothing_is_written_for_flags_that_cannot_be_met(desk, flags):
    desk.run("new", "mine", *flags, code=2)
    assert not (desk.path / "bots").exists()
