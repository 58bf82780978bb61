import csv
import json

import pytest


def test_cards_and_teams_add_up_to_the_stored_matches(desk):
    bots = "--game", "dice-girls", "--bot", "greedy", "--bot", "random", "--seed", 1, "--jobs", 1
    desk.run("tournament", *bots, "--rounds", 3)
    leads = []
    for match in desk.export():
        seat = match["bots"].index("greedy")
        leads.append(match["scores"][seat] - match["scores"][1 - seat])
    desk.run("tournament", *bots, "--rounds", 2, "--variant", "draft")

    def found(*flags):
        return json.loads(desk.run("dice-girls", "cards", *flags, "--format", "json").stdout)

    mine = found("--bot", "greedy", "--tournament", 1)
    assert [(len(team["cards"]), team["sets"]) for team in mine["teams"]] == [(6, 6)] * 3
    assert sum(6 * team["lead"] for team in mine["teams"]) == pytest.approx(sum(leads))
    assert sum(row["three-set"]["played"] for row in mine["cards"]) == pytest.approx(15)
    score = sum(1 + (lead > 0) - (lead < 0) for lead in leads) / 12
    assert [row["three-set"]["score"] for row in mine["cards"]] == [score] * 18
    assert sum(row["draft"]["matches"] for row in found()["cards"] if "draft" in row) == 4 * 12

    lines = desk.run("dice-girls", "cards", "--bot", "greedy", "--tournament", 1, "--format", "csv").stdout
    assert [(row["name"], float(row["score"])) for row in csv.DictReader(lines.splitlines())] == [
        (row["name"], score) for row in mine["cards"]
    ]

    shown = desk.run("dice-girls", "cards").stdout
    assert "dice-girls draft" in shown and "9 more teams" in shown
    assert "did you mean greedy" in desk.run("dice-girls", "cards", "--bot", "gredy", code=2).stderr
