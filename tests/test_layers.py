"""Imports go one way, and each library has one home."""

import ast
import re
import sys

import pytest

from tests.support import ROOT

LAYERS = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)
PACKAGE = ROOT / "arena"


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = [
    (path.relative_to(PACKAGE), name.split("."))
    for path in PACKAGE.glob("*/**/*.py")
    for name in imports_of(path)
]


def test_a_folder_imports_only_from_those_above_it():
    assert set(LAYERS) == {path.parts[0] for path, _ in IMPORTS}
    for path, name in IMPORTS:
        if name[0] == "arena" and set(name[1:2]) <= set(LAYERS) and name[1:]:
            assert LAYERS.index(name[1]) <= LAYERS.index(path.parts[0]), f"{path} imports {'.'.join(name)}"


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("sqlite_utils", "store"),
        ("sqlite3", "store"),
        ("trueskill", "ratings"),
        ("typer", "cli"),
        ("trio", "tournament"),
        ("cattrs", "wire"),
    ],
)
def test_a_library_has_one_home(library, home):
    assert {path.parts[0] for path, name in IMPORTS if name[0] == library} == {home}


def test_what_a_bot_may_import_needs_only_the_standard_library():
    used = {name[0] for path, name in IMPORTS if path.parts[0] in ("core", "referee", "games", "sdk")}
    assert used - sys.stdlib_module_names == {"arena"}


def test_only_the_games_folder_imports_a_game():
    games = {"fika", "dicy_cards", "dice_girls"}
    assert {path.parts[0] for path, name in IMPORTS if games & set(name)} == {"games"}
