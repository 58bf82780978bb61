"""Mistakes that recur, leads and advice, from opinions that the tests make up."""

import json
from dataclasses import replace

import pytest

from arena.games.registry import open_game
from arena.hosting.wire.codec import parse_opinion
from arena.hosting.wire.messages import Opinion
from arena.records.matches import Entrant
from arena.store.messages import messages_of
from arena.tools.play.hints import hint_text, word_hint
from arena.tools.review.costs import ranking, review_of
from arena.tools.review.output import bots_text, match_text, review_object
from arena.tools.review.summary import summarise
from benchmarks.review.matches import store_match
from tests.sdk.conftest import outbid_installed  # noqa: F401
from tests.support import flat

UMPIRE = Entrant("umpire", "1")


def reviewed(tmp_path, game, choose, opinion, rounds=1):
    """Seat 0 of some matches. `opinion` gets the legal actions."""
    reviews = []
    for number in range(rounds):
        match = store_match(tmp_path / "arena.db", game, {"ana": choose, "ben": choose}, round_=number)
        opinions = [opinion(each.question.legal) for each in messages_of(match, 0) if each.question]
        reviews.append(review_of(open_game(match.table), match, UMPIRE, {0: opinions}))
    return summarise(reviews)


def skip(request):
    return {"do": "skip"} if request.seat == 0 and request.decision == "turn" else 0


def test_a_habit_outweighs_one_large_mistake_and_leads_the_review(tmp_path):
    turns = []

    def opinion(legal):
        if "do" not in legal[0]:
            return Opinion([0.5] * len(legal))
        turns.append(legal)
        wanted, worth = (legal[0], 0.7) if len(turns) == 1 else (legal[-2], 0.55)
        return Opinion([worth if action is wanted else 0.5 for action in legal])

    review = reviewed(tmp_path, "dicy-cards", skip, opinion, rounds=2)
    habit, once = review.groups
    assert (habit.played, habit.better, len(habit.decisions)) == ("a skip", "a reroll", len(turns) - 1)
    assert (habit.cost, once.cost) == pytest.approx((0.05 * (len(turns) - 1), 0.2))
    text = flat(bots_text(review, "", latest_only=True))
    told = (
        f"1. ana, turn: a skip rather than {habit.better}: {len(turns) - 1} times, {habit.cost:.1%} of a win"
    )
    assert text.index(told) < text.index("2. ana, turn") < text.index("cost a match")
    rows = json.loads(json.dumps(review_object(review)))["groups"]
    assert rows[1]["decisions"] == [review.decisions[0].reference]


def test_a_plug_in_games_mistakes_are_grouped_by_their_actions(tmp_path):
    review = reviewed(
        tmp_path, "outbid", lambda _: 0, lambda legal: Opinion([0.4, *[0.5] * len(legal[1:])]), 12
    )
    assert sum(len(group.decisions) for group in review.groups) == len(review.decisions) > len(review.groups)
    assert all(group.played.startswith("card ") for group in review.groups)


@pytest.mark.parametrize(
    ("values", "leads", "order"),
    [
        ([1, 0.995, 1], [3, 9, 5], [1, 2, 0]),
        ([0.002, 0, 0], [-9, -3, -5], [1, 2, 0]),
        ([1, 0.9, 1, 0], [3, 30, 5, 40], [2, 0, 1, 3]),  # No lead makes up for a real risk.
        ([0.5, 0.6], [9, 1], [1, 0]),
        ([0.995, 1], None, [1, 0]),
    ],
)
def test_the_lead_ranks_only_what_the_chances_cannot(values, leads, order):
    assert ranking(Opinion(values, 0, leads)) == order


def test_a_decided_match_is_reviewed_by_the_lead_and_has_no_mistake(tmp_path):
    def opinion(legal):
        return Opinion(
            [0.0] * len(legal), 0, [-40.0 + 3 * bool(n) for n in range(len(legal))], "Try\x1b[2J this."
        )

    review = reviewed(tmp_path, "outbid", lambda _: 0, opinion)
    assert {(each.best, each.cost, each.lead_cost, each.mistake) for each in review.decisions} == {
        (1, 0, 3, False)
    }
    text = flat(match_text(review.matches[0], ""))
    assert all(
        part in text for part in ("No mistake", "cost 3.0 of lead", "(0.0%, lead -37.0)", "advice to ana")
    )
    assert "\x1b" not in text


def test_a_few_trials_that_all_end_alike_do_not_decide_a_match(tmp_path):
    def opinion(legal):
        return Opinion([1.0] * len(legal), 0.25, [10.0 * n for n in range(len(legal))])

    review = reviewed(tmp_path, "outbid", lambda _: 0, opinion)
    assert (review.groups, {each.lead_cost for each in review.decisions}) == ([], {None})
    assert "too close to call" in word_hint(UMPIRE, opinion("ab")).remark


def test_two_versions_of_a_bot_are_told_apart(tmp_path):
    match = store_match(tmp_path / "arena.db", "outbid", dict.fromkeys(("ana@1", "ana@2"), lambda _: 0))
    match = replace(match, labels={match.entrants[0]: "first"})
    opinions = {
        seat: [
            Opinion([0.4, *[0.5] * len(each.question.legal[1:])], advice="Bid higher.")
            for each in messages_of(match, seat)
            if each.question
        ]
        for seat in (0, 1)
    }
    review = review_of(open_game(match.table), match, UMPIRE, opinions)
    for text in match_text(review, ""), bots_text(summarise([review]), "", latest_only=False):
        for name in "ana@first", f"ana@{match.versions[1][:6]}":
            assert f". {name}, bid:" in text
            assert f"advice to {name}," in text


def test_a_mistake_comes_with_what_the_bot_said_of_it(tmp_path):
    match = store_match(tmp_path / "arena.db", "outbid", dict.fromkeys(("ana", "ben"), lambda _: 0))
    match = replace(match, notes={(0, 1): "Low first.", (1, 1): "Not ana's."})
    asked = [each.question.legal for each in messages_of(match, 0) if each.question]
    opinions = [Opinion([0.4, *[0.5] * len(legal[1:])]) for legal in asked]
    review = review_of(open_game(match.table), match, UMPIRE, {0: opinions})
    assert [each.note for each in review.decisions[:2]] == ["Low first.", None]
    assert "(40.0%) > Low first. best:" in flat(match_text(review, ""))


def test_a_hint_shows_the_leads_that_rank_it():
    opinion = Opinion([1, 1, 1, 1], 0.001, [3, 9.25, -0.01, 5])
    assert word_hint(UMPIRE, opinion).moves == [
        (n, f"100.0%, lead +{x}") for n, x in ((1, 9.2), (3, 5.0), (0, 3.0))
    ]
    assert "lead +9.2 2. b" in flat(text := hint_text(UMPIRE, opinion, "abcd", numbered=True))
    assert text.endswith("all but won, so the lead ranks the moves.")


@pytest.mark.parametrize(("leads", "is_said"), [([-16, -22, -25], True), ([-16, -25, -22], False)])
def test_a_hint_says_why_a_lower_chance_stands_higher(leads, is_said):
    remark = word_hint(UMPIRE, Opinion([0.2, 0.001, 0.002], 0.001, leads)).remark
    assert ("the lead ranks the moves" in remark) == is_said


@pytest.mark.parametrize("leads", [[1], [1, "2"], [1, True], [1, 2, None], {"a": 1}, 7])
def test_leads_and_advice_that_do_not_fit_are_a_judges_own_fields(leads):
    reply = {"id": 1, "choice": 0, "values": [0, 1], "leads": leads, "advice": [1]}
    assert parse_opinion(json.dumps(reply).encode(), 1, 2) == Opinion([0, 1])
