"""The main flows of every page in Firefox. They share a file so that one worker starts one browser."""
# ruff: noqa: F811

import pytest

from arena.games.registry import make_table
from arena.tools import report
from benchmarks.report_size import fill_store
from tests.firefox import firefox, running_firefox  # noqa: F401
from tests.league.serving import Server
from tests.support import bot_source, needs, wait_until
from tests.tools.play.tables import LocalServer
from tests.tools.report.pages import replays_in
from tests.tools.review.test_costs import reviewed


def judge(matches):
    """The first action is always the best."""

    def values(_, message):
        return [0.6] + [0.3] * (len(message.question.legal) - 1)

    return [reviewed(match, values) for match in matches]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A reviewed report with a replay of each game, and feedback pages."""
    folder = tmp_path_factory.mktemp("pages")
    tables = [make_table("fika"), make_table("dicy-cards"), make_table("dice-girls", "basic")]
    fill_store(folder / "arena.db", ["ana", "ben"], tables, rounds=1, seed="1")
    usual = {"db": folder / "arena.db", "say": pytest.fail}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report.sample, "MOST_REVIEWED", 3)
        patch.setattr(report, "MOST_LOSSES", 1)
        report.write_report(folder / "report.html", reviewer=judge, **usual)
        report.write_feedback(folder / "each", **usual)
    return folder


def test_the_report_leads_from_a_table_to_a_replay_and_back(firefox, folder):
    firefox.goto((folder / "report.html").as_uri())
    firefox.click("nav a", "FIKA")
    firefox.find(".history polyline")
    firefox.click(".ratings th button", "Bot")
    firefox.click(".ratings th button", "Bot")
    assert firefox.text(".ratings tbody th") == "ben"
    firefox.click(".heat-map .watchable")
    firefox.click(".pair li a")
    firefox.find(".scene")
    firefox.press("ARROW_RIGHT")
    firefox.press("v")
    wait_until(lambda: firefox.evaluate("location.hash").endswith("&move=1&seat=0"))
    assert firefox.count(".piece.back") > 0
    firefox.evaluate("history.back()")
    assert firefox.text(".pair h2") in ("ana against ben", "ben against ana")
    firefox.click("nav a", "Replays")
    firefox.type("#replay-filter", "dicy-cards")
    assert (firefox.count("#replay-list a"), firefox.text("#replay-list .game")) == (1, "Dicy Cards")


@pytest.mark.parametrize("game", ["FIKA", "Dicy Cards", "Dice Girls"])
def test_a_reviewed_replay_opens_at_the_costliest_move_and_ends_with_its_result(firefox, folder, game):
    [replay] = replays_in(folder / "report.html", game)
    firefox.goto(f"{(folder / 'report.html').as_uri()}#match={replay['id']}&seat=1&move=costliest")
    assert "by ben: it cost 30.0% of a win" in firefox.text("#judgement .made")
    assert firefox.find(".piece.card").rect["width"] > 50
    firefox.click("#next-mistake")
    firefox.find("#story .now .mistake")
    firefox.press("END")
    assert firefox.text("#verdict") == replay["verdict"]


def test_a_feedback_page_leads_to_a_loss(firefox, folder):
    firefox.goto((folder / "each/ben.html").as_uri())
    assert "Score" in firefox.text("#mark")
    firefox.click(".button", "Watch 1 match")
    firefox.click("#replay-list a")
    firefox.click("#to-end")
    assert firefox.text("#verdict").startswith("ana wins")


@needs("sandbox")
def test_a_member_reads_the_rules_hands_in_and_reviews_a_match(firefox, desk):
    desk.bot("rival", act="choice = 0")
    server = Server(desk, members=["ana"])
    firefox.goto(server.address)
    firefox.click("nav a", "Rules")
    firefox.find("a[download]", "Python starter")
    firefox.click("nav a", "Your bot")
    firefox.type("#token", server.tokens["ana"])
    firefox.press("ENTER")
    firefox.type("#file", desk.write("mine.py", bot_source()))
    firefox.click("#send")
    firefox.find("#live-version", "mine.py")
    firefox.click("nav a", "Leaderboard")
    firefox.find("tr:has(.place)", "ana")
    firefox.goto(f"{server.address}/bot?name=ana")
    firefox.click(".matches a")
    firefox.find(".scene")
    firefox.click("#ask-review")
    assert "Chance to win, by mcts" in firefox.text("#standing")
    firefox.click("#play-on")
    firefox.click("button[data-move]")
    firefox.find("#told li")
    firefox.click("nav a", "Your bot")
    firefox.click("#sign-out")
    firefox.find("#token")
    assert server.tokens["ana"] not in firefox.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_person_chooses_a_game_and_plays_by_touching_pieces(firefox, desk):
    server = LocalServer(desk, "random", "--seed", 1)
    firefox.goto(server.address)
    firefox.click(".tile", "Dice Girls")
    firefox.click(".tile", "Basic")
    firefox.click("#start")
    firefox.click("button.card[data-move]")
    firefox.find(".ground-felt .die-face")
    firefox.evaluate("document.querySelector('#pace').value = 0")
    while firefox.find("button[data-move], [data-result]").tag_name == "button":
        firefox.click("button[data-move]")
    assert firefox.find("[data-result]").get_attribute("data-result") == desk.matches()[0].id
    firefox.goto("about:blank")
    server.stop()
