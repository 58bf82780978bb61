from collections import Counter
from random import Random

import pytest

from arena.games.dice_girls import DiceGirls, choice_gain, play_gain
from benchmarks import deck_balance
from tests.games.dice_girls.helpers import (
    BOTS,
    LoadedDice,
    Script,
    at_random,
    built_in,
    card,
    game_with,
    play_match,
    request_of,
    score_of,
    strategy,
)
from tests.games.dice_girls.test_properties import random_deck


def test_estimates_count_average_rolls_both_sides_and_a_mix():
    thief = card("Thief", 1, 'effect = "steal"')
    script = Script(thief, card("Echo", 2, 'trigger = "MIX 2", effect = "add"'))
    assert play_gain(script.stage, script.ids["Cute 2a"]) == 3 * 3.5
    script.play("Echo", 1, 2, 6)
    assert play_gain(script.stage, script.ids["Thief"]) == 3.5 + 2 * 6 - 3.5
    script.play("Thief", 3)
    assert [choice_gain(script.stage, choice) for choice in script.stage.choices] == [-1.5, 0.5, 8.5]


@pytest.mark.parametrize(("variant", "deals"), [("three-set", 15), ("basic", 100), ("draft", 50)])
def test_greedy_beats_random(variant, deals, monkeypatch):
    game = built_in(variant)
    assert score_of(game, strategy("greedy", game, monkeypatch), at_random, deals) >= 0.65


def test_expert_beats_greedy_in_three_set_and_repeats(monkeypatch):
    game = built_in("three-set")
    expert, greedy = (strategy(bot, game, monkeypatch, move_time=0.1) for bot in ("expert", "greedy"))
    first = play_match(game, [expert, greedy]).choices
    assert score_of(game, expert, greedy, deals=4) >= 0.65
    assert play_match(game, [expert, greedy]).choices == first


@pytest.mark.parametrize(("variant", "players"), [("three-set", 2), ("basic", 3), ("draft", 3)])
def test_both_bots_play_a_deck_that_they_have_never_seen(variant, players, monkeypatch):
    game = DiceGirls(variant, players, {}, {"deck": random_deck(Random(players))})
    bots = [strategy(bot, game, monkeypatch, move_time=0.1) for bot in ("expert", "greedy")]
    view = play_match(game, [*bots, at_random]).state.view(None)
    assert [len(row) for row in view["table"]] == [5] * players


def test_expert_puts_cards_that_need_each_other_in_one_team_and_mixes_its_choice(monkeypatch):
    fuse = card("Fuse", 1, 'effect = "add", target = { cards = "own", icon = "?" }')
    bomb = card("Bomb", "?", 'trigger = "dice", amount = 2', 'trigger = "MIX 3", effect = "add", amount = 9')
    game, chance = game_with(fuse, bomb, variant="three-set"), LoadedDice()
    expert, state = strategy("expert", game, monkeypatch, move_time=0.1), game.start(chance, None)
    for seed in range(18):
        pending = state.pending()
        action = expert(request_of(game, "pick", state.view(0), pending[0].legal, seed))
        state.apply({0: action, 1: pending[1].legal[0]}, chance, None)
    teams = [{game.setup["deck"][card]["name"] for card in team} for team in state.view(0)["teams"][0]]
    assert any({"Fuse", "Bomb"} <= team for team in teams)

    requests = (request_of(game, "team", state.view(0), state.pending()[0].legal, seed) for seed in range(40))
    assert len(Counter(expert(request)["team"] for request in requests)) > 1


def test_the_mixture_of_teams_leans_to_a_good_meeting_and_is_even_in_a_cycle(monkeypatch):
    monkeypatch.syspath_prepend(BOTS / "expert")
    from expert_dice_girls_teams import team_odds

    cycle = team_odds([0, 1, 2], [0, 1, 2], lambda ours, theirs, _: (0, 9, -9)[(ours - theirs) % 3])
    assert cycle == pytest.approx([1 / 3] * 3)
    now, later = team_odds([0, 2], [0, 1], lambda ours, _, ahead: 4 * (ours == ahead == 0))
    assert now > 0.8 and later > 0.1


def test_the_balance_benchmark_finds_an_unfair_card_and_a_deck_without_mix(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BOTS / "greedy")  # So that the benchmark's own additions are undone.
    cards = [card("Star", 3, 'effect = "add", amount = 9'), *(card(f"Plain {n}", 2) for n in range(13))]
    (path := tmp_path / "deck.toml").write_text("format = 1\n" + "".join(cards))
    missed = deck_balance.report(str(path), matches=100, deals=1, seed="tests")
    assert missed[0] == "Star scores 100.0%"
    assert missed[-1] == "MIX fires in fewer than half of the matches"
