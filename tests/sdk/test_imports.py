"""A bot's own environment has none of the arena's dependencies."""

import ast
import subprocess
import sys

from tests.support import ROOT


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_what_a_bot_may_import_needs_only_the_standard_library():
    folders = [ROOT / "arena" / name for name in ("core", "games", "sdk")]
    files = [path for folder in folders for path in folder.rglob("*.py")]
    files = [path for path in files if path.parent.name != "conformance"]  # It is for a game's author.
    files.remove(ROOT / "arena/core/decoding.py")  # It loads its library only to read a user's file.
    used = {name.partition(".")[0] for path in files for name in imported_by(path)}
    assert used - sys.stdlib_module_names == {"arena"}


def test_every_game_is_played_with_only_the_standard_library():
    code = """
import sys
from arena.games import registry
games = registry.game_names()
sys.path[:] = [each for each in sys.path if not each.endswith("-packages")]
from arena.sdk import play_match
bots = [lambda request: request.rng.choice(request.legal)] * 2
print([len(play_match(game, bots).ranks) for game in games])
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[2, 2, 2]\n", "")
