import json
from collections import Counter
from itertools import count
from random import Random

import pytest

from arena.games.dice_girls import DiceGirls
from bots.expert.dice_girls.strategy import Expert
from bots.expert.dice_girls.teams import LINEUPS_FILE, team_odds
from tests.games.dice_girls.helpers import (
    LoadedDice,
    at_random,
    built_in,
    card,
    game_with,
    hello_of,
    play_match,
    request_of,
    score_of,
    strategy,
)
from tests.games.dice_girls.test_properties import random_deck


def test_expert_beats_greedy_in_three_set_and_repeats(monkeypatch):
    game = built_in("three-set")
    expert, greedy = (strategy(bot, game, monkeypatch, move_time=0.1) for bot in ("expert", "greedy"))
    first = play_match(game, [expert, greedy]).choices
    assert score_of(game, expert, greedy, deals=4) >= 0.65
    assert play_match(game, [expert, greedy]).choices == first


@pytest.mark.parametrize(("variant", "players"), [("three-set", 2), ("basic", 3), ("draft", 3)])
def test_both_bots_play_a_deck_that_they_have_never_seen(variant, players, monkeypatch):
    game = DiceGirls(variant, players, {}, {"deck": random_deck(Random(players))})
    bots = [Expert(hello_of(game), effort=0.05).choose, strategy("greedy", game, monkeypatch)]
    view = play_match(game, [*bots, at_random]).state.view(None)
    assert [len(row) for row in view["table"]] == [5] * players


def test_expert_puts_cards_that_need_each_other_in_one_team_and_mixes_its_choice():
    fuse = card("Fuse", 1, 'effect = "add", target = { cards = "own", icon = "?" }')
    bomb = card("Bomb", "?", 'trigger = "dice", amount = 2', 'trigger = "MIX 3", effect = "add", amount = 9')
    game, chance = game_with(fuse, bomb, variant="three-set"), LoadedDice()
    expert, state = Expert(hello_of(game), effort=0.15).choose, game.start(chance, None)
    for seed in range(18):
        pending = state.pending()
        action = expert(request_of(game, "pick", state.view(0), pending[0].legal, seed))
        state.apply({0: action, 1: pending[1].legal[0]}, chance, None)
    teams = [{game.setup["deck"][card]["name"] for card in team} for team in state.view(0)["teams"][0]]
    assert any({"Fuse", "Bomb"} <= team for team in teams)

    requests = (request_of(game, "team", state.view(0), state.pending()[0].legal, seed) for seed in range(40))
    assert len(Counter(expert(request)["team"] for request in requests)) > 1


def test_a_machine_too_slow_for_any_trial_still_gets_a_whole_match(monkeypatch):
    monkeypatch.setattr("arena.games.dice_girls.planning.planner.process_time", count(step=10).__next__)
    game = game_with(card("Echo", 2, 'trigger = "MIX 3", effect = "add"'), variant="three-set")
    expert = Expert(hello_of(game))
    assert len(play_match(game, [expert.choose, at_random]).state.view(None)["results"]) == 3
    assert expert.planner.work < 1_000  # It is over 100,000 with time enough.


def test_the_mixture_of_teams_leans_to_a_good_meeting_and_is_even_in_a_cycle():
    cycle = team_odds([0, 1, 2], [0, 1, 2], lambda ours, theirs, _: (0, 9, -9)[(ours - theirs) % 3])
    assert cycle == pytest.approx([1 / 3] * 3)
    now, later = team_odds([0, 2], [0, 1], lambda ours, _, ahead: 4 * (ours == ahead == 0))
    assert now > 0.8 and later > 0.1


def test_expert_builds_different_teams_from_match_to_match():
    game, chance = built_in("three-set"), LoadedDice()
    expert, built = Expert(hello_of(game)), set()
    assert game.options["deck"] in json.loads(LINEUPS_FILE.read_text())
    for match in range(8):
        state = game.start(chance, None)
        for pick in range(18):
            legal = state.pending()[0].legal
            action = expert.choose(request_of(game, "pick", state.view(0), legal, 18 * match + pick))
            state.apply({0: action, 1: action}, chance, None)
        built.add(frozenset(map(frozenset, state.view(0)["teams"][0])))
    assert len(built) > 2
    assert built <= {frozenset(frozenset([*plan, spare]) for plan, spare in each) for each in expert.lineups}


def test_a_team_that_has_played_its_spare_keeps_its_finisher():
    game = built_in("three-set")
    ids = {entry["name"].split()[0]: entry["id"] for entry in game.setup["deck"]}
    played = [ids[name] for name in ("Dolly", "Honey", "Poppy", "Berry")]
    assert Expert(hello_of(game)).own_plan([ids["Twinkle"], ids["Candy"]], played) == (ids["Candy"],)
