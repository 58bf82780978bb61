import csv
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import arena
from arena.cli import app
from arena.store.database import open_store
from arena.store.league.members import member_with
from arena.store.league.submissions import add_submission, settle_submission, submissions_with


def owner_of(store, token):
    account = member_with(store, token)
    return account and account.name


def members(store, *arguments):
    return CliRunner().invoke(app, ["members", *arguments, "--db", str(store.path)], catch_exceptions=False)


def test_a_token_is_shown_once_and_stored_only_as_a_hash(store):
    rows = json.loads(members(store, "add", "ana", "=Bo", "--format", "json").stdout)
    assert [owner_of(store, row["token"]) for row in rows] == ["ana", "=Bo"]
    assert rows[0]["token"][-20:] not in "".join(store.conn.iterdump())
    listing = members(store, "list", "--format", "csv").stdout
    assert "arena_" not in listing and "\n'=Bo,none," in listing


def test_a_longer_roster_adds_only_the_new_names(store, tmp_path):
    token = arena.add_members("Ana", db=store.path)["Ana"]
    (tmp_path / "roster.csv").write_text("name\nana\nben\n")
    shown = members(store, "add", "--csv", str(tmp_path / "roster.csv"))
    assert [line.split()[0] for line in shown.stdout.splitlines()] == ["name", "ben"]
    assert "1 member (ana)" in shown.stderr
    assert owner_of(store, token) == "Ana"


def test_a_name_may_be_spelt_with_a_joiner(store):
    assert list(arena.add_members("ශ්\u200dරී", db=store.path)) == ["ශ්\u200dරී"]


def test_reset_and_remove_end_the_old_token(store):
    first = arena.add_members("ana", db=store.path)["ana"]
    second = members(store, "reset", "ANA").stdout.split()[-1]
    assert (owner_of(store, first), owner_of(store, second)) == (None, "ana")
    members(store, "remove", "ana")
    assert (owner_of(store, second), arena.read_members(db=store.path)) == (None, [])
    assert owner_of(store, arena.add_members("ana", db=store.path)["ana"]) == "ana"


def test_a_roster_does_not_bring_back_a_member_who_was_removed(store, tmp_path):
    (tmp_path / "roster.csv").write_text("name\nana\nben\n")
    arena.add_members(csv=tmp_path / "roster.csv", db=store.path)
    members(store, "remove", "ben")
    assert "were removed: ben" in members(store, "add", "--csv", str(tmp_path / "roster.csv")).stderr
    assert [member.name for member in arena.read_members(db=store.path)] == ["ana"]


def test_a_member_neither_takes_the_name_of_a_staff_bot_nor_retires_one(store):
    arena.add_members("aide", db=store.path)
    for name in ("boss", "aide"):
        with store.writing():
            settle_submission(
                store, replace(add_submission(store, name, f"/staff/{name}.py"), status="live"), ""
            )
    with pytest.raises(arena.UsageError, match="the league's own bots"):
        members(store, "add", "Boss")
    members(store, "remove", "aide")
    assert [each.bot for each in submissions_with(store, "live")] == ["boss", "aide"]


def test_the_documented_file_of_tokens_is_private_and_keeps_every_token(desk):
    tokens = desk.write("tokens.csv", "")
    for names in ("ana", "ana ben", "ana ben cy"):
        if names.endswith("cy"):  # As an editor may save it.
            tokens.write_text(tokens.read_text().rstrip())
        command = f"umask 022; {sys.executable} -m arena members add {names} --format csv >> tokens.csv"
        subprocess.run(command, shell=True, cwd=desk.path, check=True, capture_output=True)
    with (desk.path / "tokens.csv").open() as file, open_store(desk.db) as store:
        rows = [(row["name"], owner_of(store, row["token"])) for row in csv.DictReader(file)]
    assert (
        rows == [("ana", "ana"), ("ben", "ben"), ("cy", "cy")] and len(tokens.read_text().splitlines()) == 4
    )
    assert (desk.path / "tokens.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["add"], "say whom"),
        (["add", "cy", "Cy"], "there twice"),
        (["add", "cy", "greedy"], "built-in"),
        (["add", "cy", "Hidden-1"], "shows a hidden bot"),
        (["add", "cy", "ana:team=red"], "a bot with parameters"),
        (["add", "cy", "a\x1b[2Jb"], "no good as a name"),
        (["add", "cy", "--column", "x"], "add --csv"),
        (["reset", "ana", "anna"], "did you mean ana"),
        (["retire", "ana"], "no live bot"),
        (["remove", "ana", "--format", "json"], "leave out --format"),
        (["list", "--csv", "x"], "belong to"),
    ],
)
def test_a_refused_command_changes_nothing(store, arguments, words):
    token = arena.add_members("ana", db=store.path)["ana"]
    with pytest.raises(arena.UsageError, match=words):
        members(store, *arguments)
    assert [member.name for member in arena.read_members(db=store.path)] == [owner_of(store, token)]
