"""The manual's examples run, and it leaves out no command, flag or public name."""

import inspect
import re
import shlex
import subprocess
import sys

import pytest
from typer.main import get_command

import arena
from arena.cli import app
from tests.manual import commands_page
from tests.manual.guide import blocks
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "protocol" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BESIDE = [ROOT / "CHANGELOG.md", *ROOT.glob("benchmarks/**/*.md"), *ROOT.glob("examples/**/*.md")]
COMMANDS = get_command(app).commands


def save_example(desk, code):
    """A Python example names its file on its first line."""
    return desk.write(code.split("\n")[0].removeprefix("# "), code)


def flags_of(command):
    return {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}


def test_the_page_of_commands_has_not_drifted():
    assert commands_page.PAGE.read_text(encoding="utf-8") == commands_page.render(), "run `make docs`"


def test_the_help_has_each_command_once_under_a_task_and_an_example_of_each(desk):
    listed = re.findall(r"^  ([a-z-]+)  +[A-Z]", desk.run("--help").stdout.split("exit.")[1], re.MULTILINE)
    assert (listed[0], sorted(listed)) == ("new", sorted(COMMANDS))
    assert [name for name, each in COMMANDS.items() if f"arena {name}" not in each.help.split("\b")[1]] == []


def test_every_command_line_in_the_manual_and_the_help_has_real_flags():
    texts = [page.read_text() for page in PAGES] + [command.help for command in COMMANDS.values()]
    lines = [found for text in texts for found in re.findall(r"\barena ([a-z-]+)((?: [^`\n|]*)?)", text)]
    used = {
        (name, flag) for name, rest in lines if name in COMMANDS for flag in re.findall(r"--[a-z-]+", rest)
    }
    assert len(used) > 30
    assert [(name, flag) for name, flag in used if flag not in flags_of(COMMANDS[name])] == []


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page in PAGES + BESIDE:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"]({page.relative_to(ROOT)})" not in readme] == []


def words_in(page):
    return len(page.read_text(encoding="utf-8").split())


def test_the_manual_is_short_enough_to_finish():
    guides = {page.name: words_in(page) for page in ROOT.glob("docs/*.md") if page.stem != "architecture"}
    assert (len(guides), {name: words for name, words in guides.items() if words > 1_200}) == (6, {})
    assert sum(map(words_in, [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])) <= 27_000


@pytest.mark.parametrize("page", ["protocol/README.md", "docs/reference/tuning.md"])
def test_the_example_bot_passes_its_check(desk, page):
    [code] = [code for language, code in blocks(page) if language == "python"]
    shown = desk.run("check", save_example(desk, code), "--jobs", 1).stdout
    assert "1 bot passed" in shown
    assert "does not repeat" not in shown


def test_the_tuning_example_finds_better_values_which_then_meet_a_field(desk):
    [code] = [code for language, code in blocks("docs/reference/tuning.md") if language == "python"]
    save_example(desk, code)
    desk.run("versions", "mine", "--tag", "current", "by-hand")
    table = ("--game", "dicy-cards", "--seed", 1, "--jobs", 1)
    tuned = desk.run("tune", "mine:enough=22", "--rounds", 40, *table).stdout
    assert "On new deals, better" in tuned
    field = ("--against", "greedy", "--against", "greedy:fewest_points=10", "--max-rounds", 3)
    shown = desk.run("compare", tuned.split("Use: ")[1].strip(), "mine@by-hand", *field, *table).stdout
    assert re.search(r"\ngreedy .*%.*\ngreedy:fewest_points=10 .*%", shown)
    save_example(desk, f"{code}# Tuned.\n")
    desk.run("versions", "mine", "--tag", "current", "tuned")
    assert re.search(r" by-hand\n.* tuned", desk.run("versions", "mine").stdout)


def test_the_database_queries_run(desk):
    desk.run("tournament", "--game", "dicy-cards", "--rounds", 1, "--jobs", 1)
    [(_, queries)] = blocks("docs/reference/database.md")
    for query in queries.splitlines():
        command = [sys.executable, "-m", "sqlite_utils", *shlex.split(query)[1:]]
        assert "greedy" in subprocess.check_output(command, cwd=desk.path, text=True)


def test_every_public_name_is_documented():
    page = (ROOT / "docs/reference/python-api.md").read_text()
    assert [name for name in arena.__all__ if f"`{name}" not in page] == []
    functions = filter(inspect.isfunction, (getattr(arena, name) for name in arena.__all__))
    assert {name for each in functions for name in inspect.signature(each).parameters} <= set(
        re.findall(r"\w+", page)
    )


def test_every_page_that_the_code_names_exists():
    files = [path for folder in ("arena", "benchmarks", "bots") for path in (ROOT / folder).rglob("*.*")]
    texts = [path.read_text() for path in files if path.suffix in (".py", ".txt", ".toml", ".html", ".js")]
    named = {page for text in texts for page in re.findall(r"docs/[\w/-]+\.md", text)}
    assert (len(named) > 5, [page for page in named if not (ROOT / page).exists()]) == (True, [])
