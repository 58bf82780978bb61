import json
from html import escape
from random import Random

import pytest

from arena.core import UsageError
from arena.games.dice_girls.deck_file import load_deck
from arena.tools.decks.balance import measure_balance
from arena.tools.decks.output import edge
from arena.tools.decks.table import Table
from arena.tools.decks.verdicts import verdict
from arena.tools.decks.workers import workers
from tests.games.dice_girls.helpers import card

HOSTILE = "<script>[b]&"


def deck_file(tmp_path, *cards, plain):
    fillers = (card(f"Plain {number}", 3) for number in range(plain))
    (path := tmp_path / "deck.toml").write_text("format = 1\n" + "".join([*cards, *fillers]))
    return str(path)


def test_each_kind_of_card_gets_its_verdict_and_names_stay_text(tmp_path, desk):
    file = deck_file(
        tmp_path,
        card(HOSTILE, 3, 'effect = "add", amount = 9'),
        card("Dud", 1),
        card("Mute", 3, 'trigger = "MIX 29", effect = "add"'),
        card("Fuse", 1, 'effect = "add", target = { cards = "own-other", icon = "?" }'),
        card("Bomb", "?", 'trigger = "dice", amount = 1', 'trigger = "MIX 2", effect = "add", amount = 6'),
        plain=19,
    )
    flags = "--matches", 600, "--seed", 1, "--jobs", 1, "--out", "page.html", "--format", "json"
    found = json.loads(desk.run("dice-girls", "balance", file, *flags).stdout)
    cards = {row["name"]: row for row in found["cards"]}
    flagged = {name: row["verdict"] for name, row in cards.items() if row["verdict"] != "fair"}
    assert flagged == {HOSTILE: "strong", "Mute": "dead"}
    assert "It is played from" in cards["Dud"]["reason"]
    assert cards["Fuse"]["reason"].startswith("It is poor alone, but good in a team")
    assert any({"Fuse", "Bomb"} <= set(team["cards"]) for team in found["teams"])
    assert HOSTILE in found["teams"][0]["cards"] and found["teams"][0]["lead_interval"][0] > 0
    assert all(cards[name]["three-set"]["in_best"] for team in found["teams"] for name in team["cards"])
    assert list(found["seats"]) == ["basic", "draft", "three-set"]
    page = (desk.path / "page.html").read_text()
    assert escape(HOSTILE) in page and "<script" not in page


def test_equal_cards_are_not_flagged_and_the_jobs_change_nothing(tmp_path):
    file = deck_file(tmp_path, plain=18)
    alone, shared = (measure_balance(file, matches=100, seed=1, jobs=jobs) for jobs in (1, 2))
    assert alone == shared
    assert {row["verdict"] for row in alone.cards} == {"fair"}


def test_a_long_chain_is_cut_at_the_same_place_whatever_the_worker_did_before(tmp_path):
    steps = [f'trigger = "{when}", effect = "add", target = "own"' for when in ("play", "MIX 3", "MIX 4")]
    steps += [f'trigger = "MIX {number}", effect = "add", target = "own"' for number in (5, 6, 7)]
    setup = {"deck": load_deck(deck_file(tmp_path, *(card(f"L{n}", 2, *steps) for n in range(5)), plain=7))}
    loops = (0, 1, 2, 3, 4)
    with workers(Table(setup), setup, jobs=1) as make:
        first, second = make([(Table.play_plans, (loops, loops), Random(0)) for _ in range(2)])
    assert first == second


def test_a_small_deck_is_measured_without_three_set(tmp_path, desk):
    file = deck_file(tmp_path, plain=12)
    shown = desk.run(
        "dice-girls", "balance", file, "--matches", 100, "--seed", 1, "--jobs", 1, "--out", "p.html"
    )
    assert "Plain 11" in shown.stdout and "three-set" not in shown.stdout
    assert "left untouched" in desk.run("dice-girls", "balance", file, "--out", file, code=2).stderr
    with pytest.raises(UsageError, match="at least 100"):
        measure_balance(file, matches=0)


def test_one_overwhelming_card_does_not_make_the_next_best_weak_in_a_draft(tmp_path):
    twos = [card(f"Two {number}", 2) for number in range(5)]
    file = deck_file(tmp_path, card("Big", 3, 'effect = "add", amount = 12'), *twos, plain=6)
    cards = measure_balance(file, matches=1000, seed=1, jobs=1).cards
    assert max(row["draft"]["score"] for row in cards if row["name"].startswith("Plain")) < 0.45
    assert {row["name"]: row["verdict"] for row in cards if row["verdict"] != "fair"} == {"Big": "strong"}


def figures(score, margin, played=0.8, **more):
    played = {"played": played, "played_interval": (played - margin, played + margin), "acts": 1}
    return {"matches": 1000, "score": score, "interval": (score - margin, score + margin), **played, **more}


@pytest.mark.parametrize(
    ("basic", "teams", "cards", "word", "reason"),
    [
        (0.38, 0.2, 39, "weak", "in basic scores 38%"),
        (0.38, 0.6, 39, "fair", "poor alone, but good in a team"),
        (0.38, 0.43, 39, "fair", "not clearly so"),
        (0.38, 0.9, 39, "strong", "with Mate, it scores 90%"),
        (0.645, 0.5, 1, "strong", "in basic scores"),
        (0.645, 0.5, 39, "fair", "Nothing shows"),
    ],
)
def test_a_verdict_weighs_teams_and_the_number_of_cards(basic, teams, cards, word, reason):
    rows = {"basic": figures(basic, 0.03), "draft": figures(0.5, 0.03)}
    rows["three-set"] = figures(teams, 0.03, in_best=False, team=["X", "Mate"])
    found = verdict({"name": "X", "ability": []}, rows, cards)
    assert found[0] == word and reason in found[1]


@pytest.mark.parametrize(("played", "word"), [(0.1, "dead"), (0.3, "weak"), (0.7, "fair")])
def test_a_card_that_stays_in_the_hand_is_flagged_though_it_costs_its_holder_little(played, word):
    rows = dict.fromkeys(("basic", "draft"), figures(0.47, 0.03, played))
    assert verdict({"name": "X", "ability": []}, rows, 12)[0] == word


def test_a_seats_edge_allows_for_three_variants():
    found = [edge(figures(score, 0.03)) for score in (0.46, 0.467, 0.533, 0.54)]
    assert found == ["the second seat", "none shown", "none shown", "the first seat"]
