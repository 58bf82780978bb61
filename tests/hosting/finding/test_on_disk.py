"""What counts as a bot, what it is called, and what goes into its version."""

import os

import pytest

from arena.core import UsageError
from arena.engine.entrants.naming import as_field
from arena.hosting.finding.listing import MAX_BYTES
from arena.hosting.finding.snapshot import take_snapshot
from tests.hosting.finding.handing_in import BOT, finder, lay_out
from tests.support import Desk, bot_source

USES_HELPER = "import helpers\nassert helpers.OWNER == {!r}"
SHELL_BOT = r"""#!/bin/sh
while read -r line; do case $line in
'{"type":"hello"'*) echo '{"type":"ready"}';;
'{"type":"act"'*) id=${line#*\"id\":}; echo "{\"id\":${id%%,*},\"choice\":0}";;
esac; done
"""
PLAYERS = {
    *("steady", "my bot", "Ana María", "ben", "single", "chosen", "shell", "data-reader", "diarist"),
    *("random", "json", "bots/twin.py", "bots/twin.sh", "notepad", "wide", "José", "zipped", "packaged"),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("Año 2 (clase) 100%")) as desk:
        for name in ("steady", "random", "json"):  # Each must get the standard modules, and not these bots.
            desk.bot(name, top="import json, random")
        desk.bot("Ana María/my bot.py", top=USES_HELPER.format("script") + "\nopen('weights.json')")
        desk.write("Ana María/helpers.py", "OWNER = 'script'")
        desk.write("Ana María/weights.json", "[]")
        for owner in ("Ana María", "ben"):
            desk.bot(f"bots/{owner}/bot.py", top=USES_HELPER.format(owner))
            desk.write(f"bots/{owner}/helpers.py", f"OWNER = {owner!r}")
        desk.bot("bots/single/anything.py", top="import tools")
        desk.write("bots/single/tools.py", "")
        desk.bot("bots/chosen/src/play.py")
        desk.write("bots/chosen/BOT.TOML", "\ufeffCommand = 'python src/play.py'\r\n")
        desk.write("bots/shell", SHELL_BOT)  # With no executable bit, as out of a zip file.
        beside = "os.path.join(os.path.dirname(__file__), 'tables', 'opening.txt')"
        desk.bot("data-reader", top=f"import shared_tools; assert open({beside}).read() == 'e4'")
        desk.write("bots/tables/opening.txt", "e4")
        desk.write("bots/shared_tools.py", "print('loaded', file=__import__('sys').stderr)")
        desk.bot("packaged", top="from engine.search import DEPTH")
        desk.write("bots/engine/__init__.py", "")
        desk.write("bots/engine/search.py", "from . import values\nDEPTH = 2")
        desk.write("bots/engine/values.py", "")
        desk.bot("bots/diarist/bot.py", end="open('diary.txt', 'a').write('played\\n')")
        desk.bot("twin")
        desk.write("bots/twin.sh", SHELL_BOT)
        desk.write("bots/notepad.PY", "\ufeff" + bot_source().replace("\n", "\r\n"))
        desk.write("bots/wide.py", bot_source().encode("utf-16"))
        # Names in Latin-1, as an archive from Windows unpacks them.
        desk.bot(os.fsdecode(b"Jos\xe9"))
        desk.bot("bots/zipped/bot.py")
        desk.write(os.fsdecode(b"bots/zipped/l\xe9eme.txt"), "")
        for ignored in ("_draft.py", ".hidden.py", "steady.py~", "__MACOSX/x.py", "README.md", "marks.csv"):
            desk.write(f"bots/{ignored}", "not a program")
        desk.write("bots/resting/bot.toml", "command = 'false'\ndefault = false")
        os.mkfifo(desk.path / "bots/pipe")
        (desk.path / "bots/ben/loop").symlink_to("..//ben")
        desk.told = desk.play(
            "--with", "Ana María/my bot.py", "--gauntlet", "steady", "--trust", "bots/diarist"
        ).stderr
        yield desk


def test_every_kind_of_bot_plays_under_its_name_and_nothing_else_is_listed(room):
    rows = room.standings()
    assert {name: row.reason for name, row in rows.items() if row.reason} == {}
    assert rows.keys() == PLAYERS
    assert all(row.matches >= 2 and not row.faults for row in rows.values())


def test_what_was_passed_over_is_named(room):
    (line,) = (line for line in room.told.splitlines() if line.startswith("Passed over"))
    assert all(name in line for name in ("README.md", "marks.csv", "resting (default = false)"))


def test_a_bot_writes_into_the_runs_copy(room):
    assert not (room.path / "bots/diarist/diary.txt").exists()
    (diary,) = room.path.glob("results/arena.db-work/tournament-1/diarist-*/diary.txt")
    assert diary.read_text() == "played\n" * 2
    assert take_snapshot(room.path / "bots/diarist").version == room.standings()["diarist"].version


def test_colliding_names_take_their_folder(tmp_path):
    lay_out(tmp_path, dict.fromkeys(["ana/bot.py", "ben/bot.py", "class/random.py"], BOT))
    typed = [*map(str, tmp_path.glob("*/*.py")), "random"]
    names = {each.entrant.name for each in as_field(map(finder().find, typed))}
    assert names == {"ana/bot", "ben/bot", "class/random", "random"}


def test_the_default_field_and_an_edited_bot(desk):
    desk.bot("mine", top="import helpers")
    desk.write("bots/helpers.py", "DEPTH = 1")
    desk.write("bots/resting/bot.toml", "command = 'false'\ndefault = false")
    desk.write_game()
    command = ("tournament", "--game", "quick", "--rounds", 1, "--move-time", 60, "--startup-time", 60)
    command += ("--jobs", 1)
    desk.run(*command)
    first = desk.standings()
    assert first.keys() == {"random", "greedy", "mine"}
    desk.write("bots/helpers.py", "DEPTH = 2")
    assert "mine has changed" in desk.run(*command).stderr
    assert [name for name, row in desk.standings().items() if row.version != first[name].version] == ["mine"]


@pytest.mark.parametrize(
    ("bot", "changed", "matters"),
    [
        ("mine.py", "helpers.py", True),
        ("mine.py", "deeper.py", True),
        ("mine.py", "weights.json", True),
        ("mine.py", "rival.py", False),
        ("mine.py", "random.py", False),
        ("mine.py", "mine.log", False),
        ("mine.js", "lib.js", True),
        ("mine.js", "weights.json", True),
        ("mine.js", "rival.py", False),
        ("folder", "folder/data/any.bin", True),
        ("folder", "folder/__pycache__/bot.cpython-311.pyc", False),
        ("folder", "folder/.git/HEAD", False),
        ("folder", "folder/env/lib/site.py", False),
    ],
)
def test_what_makes_a_new_version(desk, bot, changed, matters):
    desk.bot("mine.py", top="import helpers, random\nWEIGHTS = 'weights.json'")
    desk.write("mine.js", "require('./lib'); require('./weights.json')")
    desk.write("helpers.py", "import deeper")
    desk.bot("folder/bot.py")
    for name in ("deeper.py", "weights.json", "lib.js", "folder/env/pyvenv.cfg"):
        desk.write(name, "")
    before = take_snapshot(desk.path / bot).version
    desk.write(changed, "edited = 1")
    assert (take_snapshot(desk.path / bot).version != before) == matters


def test_an_oversized_folder_is_refused_before_it_is_read(desk):
    desk.bot("big/bot.py")
    os.truncate(desk.write("big/weights.bin", ""), 1000 * MAX_BYTES)
    with pytest.raises(UsageError, match="more than 256 MiB"):
        take_snapshot(desk.path / "big")
