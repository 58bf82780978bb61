"""An author's league, without members."""

import socket

import pytest
from typer.testing import CliRunner

import arena
from arena.cli import app
from tests.league.serving import Server
from tests.support import wait_until

LOWEST, HIGHEST = "choice = 0", "choice = len(message['legal']) - 1"


def test_saved_bots_play_until_the_table_rests_and_a_restart_goes_on(desk):
    desk.bot("low", act=LOWEST)
    desk.bot("mine", act=HIGHEST)
    desk.bot("spare", act=LOWEST, salt=1)
    server = Server(desk)
    first = wait_until(lambda: len(versions := server.versions()) == 3 and versions)

    desk.bot("mine", act="raise KeyError('private words')")
    wait_until(lambda: "failed its check" in server.ask("/").text)
    assert "private words" in server.said() and "private words" not in server.ask("/").text
    assert server.versions() == first

    desk.bot("mine", act=HIGHEST, salt=1)
    (desk.path / "bots/spare.py").unlink()
    wait_until(lambda: (now := server.versions()).keys() == {"low", "mine"} and now["mine"] != first["mine"])
    assert "failed its check" not in server.ask("/").text
    server.wait_for_rest()

    def shown_as_by_the_command():
        rows = arena.read_ratings(db=desk.db)[0].rows(with_status=False)
        figures = ("bot", "version", "score", "mu", "sigma", "matches")
        return [[row[key] for key in figures] for row in server.ask("/api/ratings").json] == [
            [row[key] for key in figures] for row in rows
        ]

    wait_until(shown_as_by_the_command)
    page = server.ask("/bot?name=mine").text
    assert first["mine"][:6] in page and server.versions()["mine"][:6] in page
    work = desk.db.with_name("arena.db-work")
    wait_until(lambda: sorted(path.name for path in work.glob("*/*/*.py")) == ["low.py", "mine.py"])
    wait_until(lambda: not desk.python_bots())

    assert arena.resume_tournament(db=desk.db) is None
    for attempt in (arena.read_marks, lambda db: arena.extend_tournament("last", rounds=5, db=db)):
        with pytest.raises(arena.UsageError, match="is a league"):
            attempt(db=desk.db)

    stored, ratings = desk.stored(), server.ask("/api/ratings").json
    server.stop()
    server.restart()
    assert server.ask("/api/ratings").json == ratings
    server.wait_for_rest()
    assert desk.stored() == stored
    assert "Warning: a connection" not in server.said()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--port", "70000"], "from 0 to 65535"),
        (["--port", "TAKEN"], "is in use"),
        (["--close-at", "2031-05-30"], "a date and time"),
        (["--uploads-an-hour", "0"], "from 1 to"),
        (["--hide", "gredy"], "did you mean greedy"),
        (["--unhide", "gredy"], "did you mean greedy"),
        (["--allow-host", "*.example.org"], "takes one name"),
        (["--bots", "nowhere"], "nowhere"),
        (["--game", "dicy-cards", "--players", "3", "--against", "greedy"], "needs 2 fixed opponents"),
    ],
)
def test_bad_usage_leaves_nothing_behind(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(arena.UsageError, match=words):
        typed = [word.replace("TAKEN", str(taken.getsockname()[1])) for word in arguments]
        CliRunner().invoke(app, ["serve", "--game", "fika", "--port", "0", *typed], catch_exceptions=False)
    assert list(tmp_path.iterdir()) == []
