import subprocess
import sys

import pytest

import arena
from arena.games.registry import game_class, game_names
from arena.sdk import play_match, sample_request
from tests.games.dicy_cards.helpers import at_random, bot_module
from tests.support import bot_source

TABLES = [
    (name, variant, players)
    for name in game_names()
    for variant, about in game_class(name).info.variants.items()
    for players in about.players
]
# With real processes: each variant once, its game's numbers of seats taking turns, and the largest table.
SOME_TABLES = {
    (name, variant, about.players[turn % len(about.players)])
    for name in game_names()
    for turn, (variant, about) in enumerate(game_class(name).info.variants.items())
} | {max(TABLES, key=lambda table: table[2])}


@pytest.mark.parametrize(("game", "variant", "players"), TABLES)
def test_greedy_plays_every_table_to_its_end(game, variant, players):
    module = bot_module("bots/greedy", f"greedy_{game.replace('-', '_')}")
    greedy = module.make_strategy(sample_request(game, variant=variant, players=players).hello)
    played = play_match(game, [greedy, *[at_random] * (players - 2), greedy], variant=variant)
    assert (len(played.ranks), min(played.ranks)) == (players, 0)  # An illegal choice would have raised.
    assert played.choices


@pytest.mark.parametrize(("game", "variant", "players"), sorted(SOME_TABLES))
def test_a_ten_line_bot_and_the_built_in_ones_play_every_variant(tmp_path, game, variant, players):
    for number in range(players - 1):
        (tmp_path / f"bot{number}.py").write_text(bot_source(salt=number))
    db = tmp_path / "results" / "arena.db"
    result = arena.run_tournament(
        game, variant=variant, players=players, rounds=1, folders=[tmp_path], bots=["greedy"], jobs=1, db=db
    )
    [board] = result.leaderboards
    assert result.finished
    assert [(row.matches, row.faults) for row in board.ratings] == [(players, 0)] * players
    assert arena.read_ratings(game, db=db)[0].ratings == board.ratings
    for match in arena.read_matches(db=db):
        assert min(match.ranks) == 0
        assert match.decisions == sum(match.asked) > 0


def test_it_runs_inside_asyncio_with_no_main_guard(tmp_path):
    script = tmp_path / "notebook.py"
    script.write_text(
        """
import asyncio, arena

async def cell():
    seen = []
    result = arena.run_tournament("fika", rounds=10, seed=1, jobs=1, on_progress=seen.append)
    print(result.leaderboards[0].ratings[0].bot, seen[-1].done)
    print(arena.extend_tournament(result.id, rounds=11, jobs=1).new_matches, arena.resume_tournament())
    print(arena.compare("greedy", "random", "fika", max_rounds=12, seed=1, jobs=1).verdict)

asyncio.run(cell())
"""
    )
    run = subprocess.run(
        [sys.executable, "-W", "error", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == ("greedy 20\n2 None\nbetter\n", "")


def test_bad_input_raises_usage_error(tmp_path):
    with pytest.raises(arena.UsageError, match="did you mean fika"):
        arena.run_tournament("fica", db=tmp_path / "arena.db")


def test_every_public_name_loads():
    assert [getattr(arena, name).__name__ for name in arena.__all__] == arena.__all__
