"""The main job, from an empty folder."""

import csv
import io
import json
import os
import pty
from collections import Counter

import pytest
from rich.cells import cell_len

from tests.tools.shell_bots import shell_bot

TABLE_FIELDS = {"table", "game", "variant", "options", "rules_version", "players", "move_time"}
FIKA = ("tournament", "--game", "fika", "--jobs", 1)  # A second worker costs more than these few matches.


def test_a_dropped_in_bot_is_rated_beside_random_and_greedy(desk):
    desk.bot("mine", salt=1)
    run = desk.run("tournament", "--game", "fika", "--rounds", 10, "--seed", 1)
    assert "3 bots, 60 matches" in run.stderr
    assert "60 of 60 matches" in run.stderr
    assert "\x1b" not in run.stderr + run.stdout
    assert "60 new matches; 60 rated in all" in run.stdout
    closing, later = (
        [line.split() for line in text.splitlines()[2:5]] for text in (run.stdout, desk.run("ratings").stdout)
    )
    assert closing == [cells[:-7] + cells[-6:] for cells in later]  # `ratings` adds elo before the score.

    matches, ratings = desk.export(), desk.ratings()
    assert [match["round"] for match in matches] == sorted(list(range(10)) * 6)
    assert set(Counter(tuple(match["bots"]) for match in matches).values()) == {10}
    assert all(match["rated"] and match["faults"] == [] and max(match["scores"]) == 2 for match in matches)
    assert matches[0].keys() >= TABLE_FIELDS | {"id", "tournament", "versions", "ranks", "decisions"}
    assert ratings[0].keys() >= TABLE_FIELDS | {"version", "sigma", "draws", "faults"}
    assert ratings[0]["bot"] == "greedy"
    assert [row["mu"] for row in ratings] == sorted((row["mu"] for row in ratings), reverse=True)
    wins = Counter(match["bots"][match["ranks"].index(0)] for match in matches)
    assert {row["bot"]: (row["matches"], row["wins"], row["losses"]) for row in ratings} == {
        bot: (40, wins[bot], 40 - wins[bot]) for bot in ("mine", "random", "greedy")
    }


def test_runs_accumulate_and_no_match_is_played_twice(desk):
    shell_bot(desk, "one")
    shell_bot(desk, "two")
    desk.play(rounds=3)
    again = desk.play(rounds=3)
    assert "0 new matches; 6 rated in all" in again.stdout
    assert "Nothing was left to play" in again.stderr
    assert "0 new matches" in desk.play(rounds=2).stdout
    assert "4 new matches; 10 rated in all" in desk.play(rounds=5).stdout
    unseeded = ("tournament", "--game", "quick", "--bots", "bots", "--move-time", 60, "--jobs", 1)
    assert "2 new matches; 12 rated in all" in desk.run(*unseeded, "--rounds", 1).stdout
    runs = json.loads(desk.run("tournaments", "--format", "json").stdout)
    assert [(run["id"], run["matches"], run["status"]) for run in runs] == [
        (number, matches, "finished") for number, matches in ((1, 6), (2, 4), (3, 10), (4, 2))
    ]
    assert runs[3]["seed"].startswith("fresh-")
    assert {row["matches"] for row in desk.ratings("--tournament", "last")} == {2}
    assert len(desk.export("--tournament", 3)) == 10


def test_an_edited_bot_starts_afresh(desk):
    for name in ("mine", "one", "two"):
        shell_bot(desk, name)
    desk.play(rounds=2)
    shell_bot(desk, "mine", salt=1)
    assert "mine has changed" in desk.play("--seed", 2, "--gauntlet", "mine").stderr
    assert all("mine" in match["bots"] for match in desk.export("--tournament", "last"))
    assert [row["matches"] for row in desk.ratings() if row["bot"] == "mine"] == [4]
    assert sorted(row["matches"] for row in desk.ratings("--all-versions") if row["bot"] == "mine") == [4, 8]


def test_all_games_get_a_table_each_and_a_bot_plays_only_those_it_lists(desk):
    desk.bot("cafe", hello='ready["games"] = ["fika"]')
    run = desk.run("tournament", "--rounds", 1, "--jobs", 1)
    assert "Place in each game" in run.stdout
    assert {(row["game"], row["variant"]) for row in desk.ratings() if row["bot"] == "greedy"} == {
        *(("fika", "standard"), ("dicy-cards", "A"), ("dice-girls", "three-set"))
    }
    assert [row["game"] for row in desk.ratings() if row["bot"] == "cafe"] == ["fika"]
    assert len(desk.ratings("--game", "Dicy_Cards")) == 2


def test_a_game_that_cannot_seat_the_players_is_left_out_of_all(desk):
    desk.bot("mine")
    run = desk.run("tournament", "--players", 3, "--rounds", 2, "--jobs", 1)
    assert "fika (standard) seats 2 players, so it is left out" in run.stderr
    assert {match["game"] for match in desk.export()} == {"dicy-cards"}
    assert len({tuple(match["bots"]) for match in desk.export()}) == 6


def test_results_outlive_a_deck_file(desk):
    deck = desk.write("deck.toml", desk.run("dice-girls", "deck").stdout)
    desk.run("dice-girls", "check-deck", deck)
    desk.run("tournament", "--game", "dice-girls", "--option", f"deck={deck}", "--rounds", 1, "--jobs", 1)
    deck.unlink()
    assert "deck.toml" not in json.dumps(desk.export())
    assert "2 matches replayed as stored" in desk.run("verify").stdout


def test_names_stay_text_and_tables_fit_80_columns(desk):
    names = ["=SUM(A1)", "[red]<b>x|y", "とても長い名前" * 6]
    for salt, name in enumerate(names):
        shell_bot(desk, name, salt=salt)
    shown = (
        desk.play("--with", "random", "--with", "greedy").stdout
        + desk.run("ratings").stdout
        + desk.run("matches").stdout
    )
    assert max(map(cell_len, shown.splitlines())) <= 80
    assert "[red]<b>x|y" in shown
    rows = list(csv.DictReader(io.StringIO(desk.run("ratings", "--format", "csv").stdout)))
    assert {row["bot"] for row in rows} == {"'=SUM(A1)", *names[1:], "random", "greedy"}
    assert r"| \[red\]&lt;b&gt;x\|y |" in desk.run("ratings", "--format", "markdown").stdout
    exported = list(csv.DictReader(io.StringIO(desk.run("export", "--format", "csv").stdout)))
    assert [json.loads(row["bots"]) for row in exported] == [match["bots"] for match in desk.export()]
    assert len(desk.ratings("--show", "pairs")) == 5 * 4
    assert sum(row["score"] for row in desk.ratings("--show", "seats")) == pytest.approx(1)


def test_a_terminal_gets_a_progress_bar(desk):
    ours, theirs = pty.openpty()
    with os.fdopen(theirs, "w") as its_terminal:
        process = desk.start(*FIKA, "--rounds", 5, stderr=its_terminal, env={"TERM": "xterm"})
    drawn = b""
    with os.fdopen(ours, "rb", 0) as terminal:
        try:
            while chunk := terminal.read(4096):
                drawn += chunk
        except OSError:  # How Linux says that the other end has closed.
            pass
    assert process.wait() == 0
    assert "━" in drawn.decode()
    assert "10 of 10 matches" in drawn.decode()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("tournament --game fikka", "did you mean fika?"),
        ("tournament --game fika --rounds 0", "try --rounds 100"),
        ("tournament --game fika --bot greedy", "add more with --with"),
        ("tournament --game fika --with gredy", "did you mean greedy?"),
        ("tournament --game fika --option deck=x", "has no options"),
        ("tournament --game dice-girls --option scor=sets", "did you mean score?"),
        ("tournament --game dicy-cards --variant E", "choose from A, B, C, D, random"),
        ("tournament --game fika --players 3", "seats 2 players"),
        ("tournament --move-time nan", "such as 0.5"),
        ("tournament --duration soon", "such as 90s"),
        ("tournament --memory lots", "such as 64K"),
        ("tournament --bots nowhere", "name a folder"),
        ("match random --game fika", "name one a seat"),
        ("compare random greedy --game dicy-cards --players 3", "--with BOT"),
        ("ratings", "run `arena tournament` first"),
    ],
)
def test_bad_input_gets_one_sentence_and_nothing_is_written(desk, arguments, remedy):
    run = desk.run(*arguments.split(), code=2)
    assert remedy in run.stderr
    assert (run.stdout, len(run.stderr.splitlines())) == ("", 1)
    assert list(desk.path.iterdir()) == []
