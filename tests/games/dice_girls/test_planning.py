from functools import partial
from random import Random

import pytest

from arena.core import RandomChance
from arena.games.dice_girls import DiceGirls, choice_gain
from arena.games.dice_girls.deck_file import parse_deck
from arena.games.dice_girls.planning import BLOCK, Luck, Planner, search_teams
from benchmarks.teams.planted import deck_text
from tests.games.dice_girls.helpers import card, game_with

FUSE = card("Fuse", 2, 'effect = "add", target = "own"')
WICK = card("Wick", 2, 'effect = "add", target = "own"')
SPARK = card("Spark", 2, 'effect = "add", target = "own"')


def test_a_block_of_samples_shows_each_face_once_on_every_die():
    luck = Luck(Random(0), 2)
    rolls = [luck.rewind(BLOCK + sample).dice(4, "roll", 0, 3, 1) for sample in range(BLOCK)]
    assert [sorted(die) for die in zip(*rolls, strict=True)] == [[1, 2, 3, 4, 5, 6]] * 4


def test_dice_are_piled_on_a_mix_that_only_later_cards_reach():
    bomb = card("Bomb", 1, 'trigger = "MIX 4", effect = "add", amount = 9')
    game = game_with(bomb, FUSE, WICK, SPARK)
    ids = {entry["name"]: entry["id"] for entry in game.setup["deck"]}
    ours = tuple(ids[name] for name in ("Cool 3a", "Bomb", "Fuse", "Wick", "Spark"))
    stage = game.stage()
    Planner(game).play_out(stage, [ours, (ids["Cute 1a"],) * 5], Luck(Random(0), 2))
    assert [len(entry["dice"]) for entry in stage.table()[0]] == [4, 13, 2, 2, 2]


@pytest.mark.parametrize(("deck", "cards"), [("feeder", {"Feeder"}), ("threshold", {"Underdog"})])
def test_a_short_search_finds_cards_that_are_poor_alone(deck, cards):
    game = DiceGirls("three-set", 2, {}, {"deck": parse_deck(deck_text(deck), deck)})
    best, *_ = lineups = search_teams(Planner(game), 3_000)
    assert any(cards <= {game.setup["deck"][card]["name"] for card in team.plan} for team in best)
    assert all(len({card for plan, spare in lineup for card in (*plan, spare)}) == 18 for lineup in lineups)


def test_a_search_repeats_whatever_was_played_before_and_needs_no_spare_cards_or_budget():
    planner = Planner(
        game_with(FUSE, card("Echo", 2, 'trigger = "MIX 3", effect = "add"'), variant="three-set")
    )
    assert search_teams(planner, 500) == search_teams(planner, 500)
    [lineup, *_] = search_teams(Planner(game_with(variant="three-set")), 0)
    assert sorted(card for plan, spare in lineup for card in (*plan, spare)) == list(range(18))


def test_trials_are_cut_short_where_a_card_asks_endless_choices():
    steps = [f'trigger = "MIX {n}", effect = "move", target = "any", to = "any"' for n in range(6)]
    game = game_with(card("A loop", 2, *steps))
    planner, plan = Planner(game), (0,) * 5
    assert game.setup["deck"][0]["name"] == "A loop"
    start = planner.work
    planner.meeting(plan, plan, True, Luck(Random(0), 2))
    assert 5_000 < planner.work - start < 20_000


def test_remembered_gains_give_the_same_choices_as_fresh_ones():
    effects = ['effect = "reroll"', 'effect = "turn", face = "opposite"', 'effect = "turn", face = 6']
    amounts = ["amount = 2", 'amount = { count = "cards", cards = "own" }', 'which = "lowest"']
    steps = [f'{effect}, {amount}, target = "any"' for effect in effects for amount in amounts]
    game = game_with(*(card(f"A{number}", 3, step) for number, step in enumerate(steps)), players=3)
    planner, rng, asked = Planner(game), Random(0), 0
    for _ in range(20):
        stage, chance = game.stage(), RandomChance(rng)
        while not stage.over:
            stage.play(rng.randrange(len(steps)), chance)
            while stage.choices:
                assert planner.choice(stage, ()) == max(stage.choices, key=partial(choice_gain, stage))
                stage.choose(rng.choice(stage.choices), chance)
                asked += 1
    assert asked > 300
