"""A person against bots."""

import io
import itertools
import json
import signal
from pathlib import Path
from random import Random

import pytest

from arena.cli.prompting import TerminalPerson, fitting_choices
from arena.core import UsageError
from arena.core.identity import Deal
from arena.core.referee import Referee
from arena.games.registry import game_class, game_names, make_table, open_game
from arena.records.settings import make_settings
from arena.tools.play.run import play_with_person
from tests.support import bot_source, flat
from tests.tools.review.judges import heard, write_judge

VARIANTS = [(game, variant) for game in game_names() for variant in game_class(game).info.variants]


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Plays in this process against plain bots, and gives what was printed."""

    def play(table, typed, seat=0, rivals=None, judge=None, trust=(), **code):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        Path("rival.py").write_text(bot_source(**code))
        play_with_person(
            ["rival.py"] * (rivals or table.players - 1),
            table,
            seat,
            make_settings("arena.db", pytest.fail, seed="7", trust=trust),
            lambda game, names: TerminalPerson(game, names, seat),
            judge=judge,
        )
        return capsys.readouterr().out

    return play


@pytest.mark.parametrize(("game", "variant"), VARIANTS)
def test_every_variant_can_be_played_to_its_end_in_words(play, game, variant):
    players, rng = min(max(game_class(game).info.variants[variant].players), 3), Random(1)
    typed = [rng.randint(1, 4) for _ in range(3000)]
    lines = play(make_table(game, variant, players, move_time=60), typed, seat=players - 1).splitlines()
    assert any(line.startswith("Result: ") for line in lines[-2:])
    assert not [line for line in lines if len(line) > 80 or "{" in line or "faulted" in line]


def test_the_rivals_hand_stays_hidden(play):
    table = make_table("fika", move_time=60)
    hands = Referee(open_game(table), Deal("7", "fika", 0)).state.view(None)["hands"]
    before_a_move = play(table, [1] * 200).split("Your choice")[0]
    suits = {"p": "pink", "g": "green", "b": "brown"}
    for hand, shown in zip(hands, (True, False), strict=True):
        assert [f"[{card[-1]} {suits[card[0]]}]" in before_a_move for card in hand] == [shown] * 6


def test_ready_made_teams_take_one_choice(play):
    text = play(make_table("dice-girls", move_time=60), [1] * 200)
    assert text.split("Human has built three teams")[0].count("Your choice") == 1


def test_teams_that_wait_for_a_later_set_are_drawn_only_on_request(play):
    told = play(make_table("dice-girls", move_time=60), [1, 1, "t", *[1] * 200])
    boards = [board for board in told.split("── Dice Girls: ") if board.startswith("set ")]
    assert [number for number, board in enumerate(boards) if "Human: team 2" in board] == [1]


def test_the_rivals_teams_are_on_a_screen_of_40_lines_when_a_team_is_chosen(play):
    text = play(make_table("dice-girls", move_time=60), [1] * 200)
    screen = text.split("Your choice")[1].splitlines()[-40:]
    assert "Choose your team for set 1" in "".join(screen)
    assert sum(line.startswith(("rival: team", "Human: team")) for line in screen) == 6


@pytest.mark.parametrize(
    ("game", "players", "code"),
    [
        ("fika", 2, {}),
        (
            "dicy-cards",
            3,
            {"act": "choice = 999 if message['id'] == 1 and message['view']['seat'] else choice"},
        ),
    ],
)
def test_after_undo_the_match_goes_as_if_the_move_was_never_made(play, game, players, code):
    table, ones = make_table(game, players=players, move_time=60), [1] * 400
    straight = play(table, [1, 1, 1, 2, *ones], seat=0, **code)
    undone = play(table, ["undo", 1, 1, 1, 1, 1, "undo", "undo", 2, *ones], seat=0, **code)
    assert (undone.count("You have made no move yet"), undone.count("is taken back")) == (1, 2)
    rest = undone.split("is taken back")[-1].split("Your choice", 2)[2]
    assert straight.split("Your choice", 5)[5].count("Your choice") == rest.count("Your choice")
    assert straight.endswith(rest[-1500:])


def test_undo_takes_back_ready_made_teams_whole(play):
    text = play(make_table("dice-girls", move_time=60), [1, "undo", 2, *[1] * 200])
    assert "How do you want to start?" in text.split("is taken back")[1].split("Your choice")[0]
    assert text.count("Human has built three teams") == 2


def test_a_hint_comes_from_a_judge_that_has_heard_the_seats_match(play, tmp_path):
    typed = [1, 1, "hint", "hint", "undo", "undo", 2, "hint", *[1] * 200]
    judge = str(write_judge(tmp_path))  # Trusted, so that its diary can be read.
    text = play(make_table("fika", move_time=60), typed, judge=judge, trust=[judge])
    assert text.count("that umpire expects for you:\n   90.0%  1. ") == 3
    requests = [[json.loads(line).get("id") for line in lines[2:]] for lines in heard(tmp_path)]
    assert requests == [[1, 2, 3], [1, 2]]


def test_a_judge_that_fails_costs_only_the_hint(play, tmp_path):
    judge = str(write_judge(tmp_path, act="1 / 0"))
    text = flat(play(make_table("fika", move_time=60), ["hint", *[1] * 200], judge=judge, trust=[judge]))
    assert "There is no hint: the judge umpire@" in text
    assert "ZeroDivisionError" in text
    assert "Result: " in text


@pytest.mark.parametrize(
    ("code", "cause"), [("{}['prize']", "KeyError"), ("time.sleep(600)", "the game's code ran")]
)
def test_a_game_that_raises_or_sleeps_is_named(desk, code, cause):
    impatient = "import time\nfrom arena.hosting.process import stuck\nstuck.PATIENCE = 0.5\n"
    desk.write_game(top=f"{impatient * ('sleep' in code)}OutbidState.apply = lambda *_: {code}")
    done = desk.run("play", "--game", "quick", typed="1\n", code=1)
    assert done.stderr.startswith(
        f"Error: the code of the game quick failed, through no bot's fault: {cause}"
    )
    assert "Traceback" not in done.stderr


def test_a_bots_fault_is_told_without_its_secrets(play):
    text = play(make_table("fika", move_time=60), [1] * 9, act="choice = 999")
    assert "rival faulted (illegal)" in text
    assert "Result: you win" in text
    assert '"hand"' not in text


@pytest.mark.parametrize(("wrong", "remedy"), [({"seat": 2}, "--seat must be"), ({"rivals": 2}, "--players")])
def test_a_seating_that_does_not_fit_is_refused(play, wrong, remedy):
    with pytest.raises(UsageError, match=remedy):
        play(make_table("fika"), [], **wrong)


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        *[("2", [2]), ("2.", [2]), ("throw 1", [1]), ("skip", [3]), ("throw", [1, 2]), ("keep 5", [2])],
        *[(typo, []) for typo in ("", "0", "4", "-1", "1.5", "1 2", "9" * 5000, "a", "skpi")],
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_choice_is_its_number_or_its_words(typed, numbers):
    choices = ["Throw 1, keep 2 5", "Throw 1 2, keep 5", "Skip: thaw a card"]
    assert list(fitting_choices(typed, choices)) == numbers


def test_typos_ask_again_and_the_end_of_input_leaves_nothing_behind(desk):
    (desk.path / "tmp").mkdir()
    typed = "banana\n0\n\n?\n \uff11 \r\n"
    done = desk.run(
        "play", "--game", "fika", "--seed", 7, typed=typed, env={"TMPDIR": str(desk.path / "tmp")}
    )
    assert done.stdout.count("That is not a choice") == 3
    assert done.stdout.count("What the cards do") >= 2
    assert done.stdout.count("How to read it") == 1
    assert all(words in done.stdout for words in ("seat 1: greedy", "Human names pink", "You left the match"))
    assert (done.stderr, list(desk.path.rglob("*")), desk.survivors()) == ("", [desk.path / "tmp"], [])


def test_ctrl_c_leaves_cleanly(desk):
    (desk.path / "tmp").mkdir()
    process = desk.start(
        "play", "--game", "dicy-cards", "--players", 3, env={"TMPDIR": str(desk.path / "tmp")}
    )
    assert list(itertools.takewhile(lambda line: "Score, reroll or skip?" not in line, process.stdout))
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert process.stderr.read().strip() == "You left the match."
    assert (list(desk.path.rglob("*")), desk.survivors()) == ([desk.path / "tmp"], [])
