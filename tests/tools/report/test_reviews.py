"""`report --review`, with a judge that always prefers the first action."""

import shutil
from dataclasses import replace

import pytest

import arena
from arena.cli.viewing import report
from arena.games.registry import open_game
from arena.tools.report.page import environment, render
from arena.tools.report.reviews import packed_review
from arena.views.web.frames import draw_replay
from tests.support import Desk
from tests.tools.report.matches import played
from tests.tools.report.pages import everything_in, replays_in, unpacked
from tests.tools.report.test_browser import CUT_OR_TINY, PHONE, move_of
from tests.tools.review.judges import write_judge
from tests.tools.review.test_costs import one_slip_by_seat_0
from tests.tools.review.test_costs import reviewed as reviewed_by

ONLY_A_VIEWER = """{% extends "frame.html" %}
{% block tabs %}<a data-page="overview"></a><a data-page="replays"></a>{% endblock %}
{% block pages %}<p class="page" id="overview">
<input id="replay-filter"><ul id="replay-list"></ul>{% endblock %}"""
# The most percent, over all moves, by which the heading differs from where the cursor cuts the first line.
HEADING_OFF_THE_GRAPH = """() => {
  const [zero, , full] = [...document.querySelectorAll("#chances line")].map((line) => line.y1.baseVal.value);
  const points = [...document.querySelector("#chances polyline").points];
  const scrubber = document.querySelector("#scrubber"), gaps = [];
  for (let move = 0; move < scrubber.max; move++) {
    scrubber.value = move;
    scrubber.dispatchEvent(new Event("input"));
    const x = document.querySelector("#chances .cursor").x1.baseVal.value;
    const next = points.findIndex((point) => point.x > x + 0.01), [a, b] = [points[next - 1], points[next]];
    const said = Number(document.querySelector("#standing b").textContent.match(/(\\d+)%$/)?.[1]);
    const y = a && a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
    if (a) gaps.push(Math.abs(said - 100 * (zero - y) / (zero - full)));
  }
  return gaps.length ? Math.max(...gaps) : Infinity;
}"""


@pytest.fixture(scope="module")
def reviewed(course, tmp_path_factory):
    """The folder of the pages, and the review of ana's first loss to the one bot that is not hidden."""
    desk = Desk(tmp_path_factory.mktemp("reviewed"))
    shutil.copytree(course.db.parent, desk.db.parent)
    judge, hidden = write_judge(desk.path), ("--hide", "secret-weak", "--hide", "Ben María", "--hide", "cy")
    desk.run(
        "report",
        "--out",
        "all.html",
        "--per-bot",
        "each",
        "--review",
        "--judge",
        judge,
        "--trust",
        judge,
        *hidden,
        *("--unhide", "secret-strong"),
    )
    lost = replays_in(desk.path / "each/ana.html")[0]["id"]
    return desk.path, arena.review(lost, judge=judge, trust=[judge], db=desk.db).matches[0]


def test_the_graph_and_the_list_show_the_judges_mistakes(visit, reviewed):
    folder, review = reviewed
    mistakes = [each for each in review.decisions if each.mistake]
    page = visit(folder / "all.html", f"#match={review.match.id}")
    page.wait_for_selector("#chances svg")
    assert page.locator("#story .mistake").count() == page.locator("#chances circle").count() == len(mistakes)
    placing = next(each for each in mistakes if each.decision == "place")
    own = [each for each in mistakes if each.seat == placing.seat]
    page.locator(f"#chances .series-{placing.seat} circle").nth(own.index(placing)).dispatch_event("click")
    judgement = page.inner_text("#judgement")
    assert all(words in judgement for words in (placing.reference, placing.played, placing.better))
    assert f"{100 * placing.cost:.1f}% of a win" in judgement
    assert f"chance to win fell from 90% to {100 * placing.chance:.0f}%" in judgement
    assert f" in {placing.played.split(',')[0]}." in page.inner_text("#story .now")
    assert f"{placing.bot} {100 * placing.chance:.0f}%" in page.inner_text("#standing")

    page.locator(".piece.card").first.hover()
    explained, judged = (page.locator(part).bounding_box() for part in ("#piece-help", "#judgement"))
    assert explained["y"] + explained["height"] <= judged["y"]
    assert page.evaluate(HEADING_OFF_THE_GRAPH) <= 0.51

    graph, last = page.locator("#chances svg"), int(page.get_attribute("#scrubber", "max"))
    graph.click(position={"x": 40 + (graph.bounding_box()["width"] - 50) * 20 / last, "y": 1})
    assert move_of(page) == 20
    page.keyboard.press("m")
    assert move_of(page) > 20
    assert page.locator("#story .now .mistake").count() > 0
    for button in ("next-mistake", "costliest"):
        page.press(f"#{button}", "Enter")
        assert page.get_attribute(":focus", "id") == button
    assert "Costliest move by" in page.inner_text("#judgement")


def test_a_seat_sees_only_its_own_chances_and_mistakes(visit, reviewed):
    folder, review = reviewed
    page = visit(folder / "all.html", f"#match={review.match.id}&seat=1&move=999", **PHONE)
    page.wait_for_selector("#chances svg")
    assert page.locator("#chances polyline").count() == 1
    assert page.locator("#story .mistake").count() == sum(d.mistake for d in review.decisions if d.seat == 1)
    page.keyboard.press("m")
    assert page.is_visible("#judgement .made")
    assert page.evaluate(CUT_OR_TINY) == []
    caption, judgement, scene = (
        page.locator(part).bounding_box() for part in ("#caption", "#judgement", "#scene")
    )
    assert caption["y"] + caption["height"] <= judgement["y"] <= scene["y"] - judgement["height"]


def test_an_address_opens_a_seats_costliest_move_even_within_the_judges_noise(visit, tmp_path):
    match = played("fika")
    drawn = draw_replay(open_game(match.table), match, str)
    review = reviewed_by(match, one_slip_by_seat_0)
    own = [each for each in review.decisions if each.seat == 1]
    worst = replace(own[3], cost=0.39, values=[0.2] * len(own[3].values))
    review = replace(review, decisions=[worst if each is own[3] else each for each in review.decisions])
    replays = [{**drawn.replay, "review": packed_review(drawn, review, "umpire")}]
    page = environment().from_string(ONLY_A_VIEWER)
    (tmp_path / "page.html").write_bytes(render(page, replays, str))
    page = visit(tmp_path / "page.html", f"#match={match.id}&seat=1&move=costliest")
    assert page.inner_text("#judgement .made").startswith(
        "Costliest move by ben: it cost 39.0% of a win. Its chance to win fell from 59% to 20%. "
        "That is within the judge's noise"
    )
    assert move_of(page) == drawn.decided_at[1, worst.request_id]
    assert page.inner_text(".review-links").split("\n") == ["No clear mistake", "Costliest move"]


def test_the_chances_are_settled_on_the_frame_that_says_who_has_won(visit, tmp_path):
    match = played("fika")
    drawn, review = draw_replay(open_game(match.table), match, str), reviewed_by(match, one_slip_by_seat_0)
    replays = [{**drawn.replay, "review": packed_review(drawn, review, "umpire")}]
    (tmp_path / "page.html").write_bytes(render(environment().from_string(ONLY_A_VIEWER), replays, str))
    page = visit(tmp_path / "page.html", f"#match={match.id}&move={drawn.last_move - 1}")
    page.locator("#caption", has_text="and the match").wait_for(state="attached")
    assert sorted(each.split()[1] for each in page.locator("#standing b").all_inner_texts()) == ["0%", "100%"]


def test_a_decided_match_shows_leads_and_a_seat_its_own_lessons(visit, tmp_path):
    match = played("fika")
    drawn, review = draw_replay(open_game(match.table), match, str), reviewed_by(match, one_slip_by_seat_0)
    slip = [each for each in review.decisions if each.seat == 1][3]
    changed = replace(slip, leads=[-7.0] * len(slip.values), lead_cost=2.5, advice="<b>Swap</b> it.")
    review = replace(review, decisions=[changed if each is slip else each for each in review.decisions])
    replays = [{**drawn.replay, "review": packed_review(drawn, review, "umpire")}]
    (tmp_path / "page.html").write_bytes(render(environment().from_string(ONLY_A_VIEWER), replays, str))
    page = visit(tmp_path / "page.html", f"#match={match.id}&seat=1")
    page.locator("#lessons button").first.click()
    group, advice = page.locator("#lessons li").all_inner_texts()
    assert ("once, 2.5 of lead" in group, "ben, advice: <b>Swap</b> it." in advice) == (True, True)
    assert move_of(page) == drawn.decided_at[1, slip.request_id]
    assert page.inner_text("#standing").endswith("(lead -7.0)")


def test_a_bots_own_page_reviews_its_own_seat(reviewed):
    folder, review = reviewed
    packed = unpacked(replays_in(folder / "each/ana.html")[0]["review"])
    [line] = packed["lines"]
    assert (review.match.bots[line["seat"]], line["points"][-1][1]) == ("ana", 0)
    assert {remark["seat"] for remark in packed["remarks"]} == {line["seat"]}
    assert "secret-weak" not in everything_in(folder / "all.html")


def test_an_offenders_line_falls_at_its_fault():
    match = played("dicy-cards", players=3, faults={1: 3})
    drawn = draw_replay(open_game(match.table), match, str)
    review = reviewed_by(match, one_slip_by_seat_0)
    points = unpacked(packed_review(drawn, review, "umpire"))["lines"][1]["points"]
    [fault] = unpacked(drawn.replay["frames"])["faultedAt"]
    assert [chance for _, chance in points] == [0.6, 0.6, 0, 0]
    assert points[2][0] == fault < drawn.last_move


def test_a_judge_without_a_review_is_refused():
    with pytest.raises(arena.UsageError, match="add --review"):
        report(judge="mcts", access={})


@pytest.mark.parametrize("game", ["dice-girls", "fika"])
def test_a_forfeit_at_a_decision_that_both_seats_take_at_once_has_its_pages(desk, game):
    crasher = desk.path / "crasher.py"
    crasher.write_text(
        "from arena.sdk import run\nrun(lambda request: 1 / 0 if request.id == 1 else request.legal[0])\n"
    )
    desk.run("tournament", "--bot", crasher, "--bot", "random", "--game", game, "--rounds", 1, "--jobs", 1)
    assert any(match.asked == [1, 1] for match in desk.matches())
    desk.run(
        "report",
        "--out",
        "all.html",
        "--per-bot",
        "each",
        "--review",
        "--judge",
        write_judge(desk.path),
        "--trust",
        desk.path,
    )
    for page in ("all.html", "each/crasher.html"):
        replays = replays_in(desk.path / page)
        assert replays and all(replay["review"] for replay in replays)
    assert desk.query("SELECT game, feedback FROM shown_deals ORDER BY 2") == [(game, 0), (game, 1)]
