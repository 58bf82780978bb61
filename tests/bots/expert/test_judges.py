from copy import copy
from functools import cache
from random import Random

import pytest

from arena.core import RandomChance
from arena.games.dice_girls import DiceGirls, play_gain
from arena.games.dicy_cards import VARIANT_CARDS
from arena.sdk import sample_request
from benchmarks.judging.matches import Table, judge_for, play
from benchmarks.judging.perfect import Perfect
from benchmarks.training.dicy_cards import exact
from bots.expert.dice_girls import judge as dice_girls
from bots.expert.dice_girls.outlook import Lead, chance_by_sets, ending, lead_of
from bots.expert.dice_girls.rivals import guess_teams
from bots.expert.dice_girls.strategy import Expert
from bots.expert.dice_girls.trials import Trials
from bots.expert.fika import judge as fika
from tests.games.dice_girls.helpers import card as toml_card
from tests.games.dice_girls.helpers import game_with, hello_of, request_of
from tests.games.dice_girls.helpers import play_match as play_dice_girls
from tests.games.dice_girls.test_properties import random_deck
from tests.games.dicy_cards.helpers import Position
from tests.games.fika.tables import Table as FikaTable
from tests.games.fika.tables import ask

FIKA, THREE_SET = Table("fika", "standard"), Table("dice-girls", "three-set")


def at_random(request):
    return request.rng.choice(request.legal)


def seeded(request):
    twin = copy(request)
    twin.rng = Random(0)
    return twin


@cache
def three_set_judge():
    return dice_girls.Judge(THREE_SET.hello())


def judge_of(table):
    return three_set_judge().opinion if table == THREE_SET else judge_for(table)


@pytest.mark.parametrize(
    "table",
    [FIKA, Table("dicy-cards", "random", 4), THREE_SET, Table("dice-girls", "draft", 3)],
    ids=str,
)
def test_every_kind_of_decision_gets_chances_whatever_was_judged_before(table):
    requests = {request.decision: request for request, _ in play(table, at_random, "tests", 0).moves}
    opinions = [judge_of(table)(seeded(request)) for request in requests.values()]
    for request, (values, noise, *_) in zip(requests.values(), opinions, strict=True):
        assert len(values) == len(request.legal) and 0 <= min(values) <= max(values) <= 1 and 0 <= noise < 0.3
    assert [judge_of(table)(seeded(request)) for request in reversed(requests.values())] == opinions[::-1]


def test_near_the_finish_of_dicy_cards_its_values_are_those_of_the_solution():
    cards, rng, errors = VARIANT_CARDS["C"], Random(0), []
    perfect = Perfect(cards, exact.solve(cards, 4))
    for _ in range(20):
        active, dice = (
            [rng.sample(cards, rng.randint(1, 3)) for _ in "ab"],
            sorted(rng.choices(range(1, 7), k=6)),
        )
        request = Position("C", scores=[rng.randint(96, 99), 97], active=active, dice=dice).request()
        true = perfect.values("turn", request.view, request.legal)
        values, *_ = judge_for(Table("dicy-cards", "C"))(request)
        errors += [abs(value - truth) for value, truth in zip(values, true, strict=True)]
    assert sum(errors) / len(errors) < 0.005


def test_the_last_turn_of_dicy_cards_is_judged_without_noise():
    active = [["straight", "odds"], ["any-two", "straight", "no-six"]]
    request = Position(turn=1, dice=(1, 1, 3, 3, 5, 6), scores=[101, 90], active=active).request()
    values, noise, *_ = judge_for(Table("dicy-cards", "A"))(request)
    assert request.legal[0]["card"] == "any-two" and (values[0], values[-1], noise) == (1, 0, 0)


@pytest.mark.parametrize("scores", [[90, 20], [20, 99]])
def test_a_decided_match_of_dicy_cards_has_leads_in_points(scores):
    request = Position(dice=(2, 3, 4, 5, 6, 6), scores=scores).request()
    _, _, leads, _ = judge_for(Table("dicy-cards", "A"))(request)
    for action, lead in zip(request.legal, leads, strict=True):
        gain = lead - (scores[0] - scores[1])
        assert gain == pytest.approx(action["points"], abs=1) if "points" in action else -5 < gain < 30


def test_a_skip_is_preferred_to_a_reroll_that_can_only_end_in_one():
    request = Position(dice=(1, 2, 2, 4, 6, 6), active=[["odds"], ["any-two", "straight"]]).request()
    values, *_ = judge_for(Table("dicy-cards", "A"))(request)
    worth = {action["do"]: value for action, value in zip(request.legal, values, strict=True)}
    assert 0 < worth["skip"] - worth["reroll"] < 1e-4


@pytest.mark.parametrize(("tips", "lost", "won"), [([0, 0], 0.25, 0.75), ([1, 0], 0.5, 1), ([1, 1], 0, 1)])
def test_a_round_of_fika_is_worth_what_the_tips_make_it(tips, lost, won):
    table = FikaTable(("p2 g6", "p5 b6"), ("p6 b4 g1 p4 -", "g3 b2 g4 g2 -"), under="g5 b5")
    table.state.board.spaces, table.state.board.triples, table.state.tips = (0, None), (1, None), tips
    table.reveal("p2", "b6").play(4).place(4)
    opinions = []
    ask(lambda request: opinions.append(judge_for(FIKA)(request)) or 0, table, 0)
    [(values, noise, *_)] = opinions
    assert (values[0], max(values), noise) == (lost, won, 0)


def test_a_fika_card_is_judged_against_a_rival_who_cannot_see_it():
    assert fika.against_a_mixture([[1, 0], [0, 1]]) == pytest.approx([0.5, 0.5])
    assert fika.against_a_mixture([[0.9, 0.2], [0.8, 0.4]]) == pytest.approx([0.2, 0.4], abs=0.001)


def test_one_dice_girls_action_has_the_same_value_without_the_others():
    request = sample_request("dice-girls", "target", variant="basic")
    alone, judge = seeded(request), judge_for(Table("dice-girls", "basic"))
    alone.legal = request.legal[-1:]
    assert judge(alone).values == judge(seeded(request)).values[-1:]


def test_picking_its_own_teams_is_an_even_match_and_poor_cards_lose_it():
    judge, request = three_set_judge(), sample_request("dice-girls", "pick")
    assert max(judge.opinion(request).values) == pytest.approx(0.5)
    worst = sorted(range(len(request.legal)), key=judge.planner.worths.__getitem__)[:5]
    request.view["teams"][request.seat][0] = worst
    request.legal = [action for action in request.legal if action["card"] not in worst]
    assert max(judge.opinion(request).values) < 0.3


def test_any_of_its_own_line_ups_is_picked_at_no_cost():
    judge, request = three_set_judge(), sample_request("dice-girls", "pick")
    built = request.view["teams"][request.seat]
    for number, team in enumerate(reversed(judge.expert.lineups[-1])):
        for card in (team.spare, *team.plan):
            values = judge.opinion(request).values
            assert values[request.legal.index({"card": card})] == pytest.approx(max(values))
            built[number].append(card)
            request.legal.remove({"card": card})


def test_a_team_is_judged_whole_and_the_card_that_it_lacks_is_named():
    judge, request = three_set_judge(), sample_request("dice-girls", "team")
    teams = [[*team.plan, team.spare] for team in judge.expert.teams]
    free = set(range(len(judge.planner.worths))).difference(*teams)
    key, poor = teams[0][4], sorted(free, key=judge.planner.worths.__getitem__)[:2]
    request.view["teams"][request.seat] = [[*poor, *teams[0][:4]], *teams[1:]]
    _, spoilt, *whole = judge.opinion(request).advice.splitlines()
    names = [card["name"] for card in request.setup["deck"]]
    assert any(f"Swap {names[card]} for {names[key]}, to gain" in spoilt for card in poor)
    assert [line.endswith("judge's own.") for line in whole] == [True, True]


def test_hidden_cards_are_guessed_to_be_like_those_on_show():
    judge = three_set_judge()
    worths, teams = judge.planner.worths, judge.expert.teams
    ranking = sorted(range(len(worths)), key=worths.__getitem__)

    def hidden_worth(cards):
        shown = tuple((*cards[start::3], None, None, None) for start in range(3))
        guesses = guess_teams(shown, judge.planner, (), Random(0), 20)
        assert all(len({card for team in guess for card in team}) == 18 for guess in guesses)
        return sum(worths[card] for guess in guesses for team in guess for card in team[3:])

    assert hidden_worth(ranking[-9:]) > hidden_worth(ranking[:9])
    own = tuple((*team.plan[:3], None, None, None) for team in teams)
    [guess] = guess_teams(own, judge.planner, teams, Random(0), 1)
    assert guess == [[*team.plan, team.spare] for team in teams]


def test_counting_sets_ignores_how_far_each_was_won():
    even = Lead(0, 100)
    assert chance_by_sets([Lead(1, 0), Lead(1, 0), Lead(-50, 0)]) == 1
    assert chance_by_sets([Lead(40, 0), Lead(-1, 0), even]) == pytest.approx(0.5)
    assert chance_by_sets([Lead(1, 0), even, even]) == pytest.approx(0.75, abs=0.02)


def test_it_judges_a_deck_that_it_has_never_seen():
    game = DiceGirls("basic", 3, {}, {"deck": random_deck(Random(3))})
    judge, requests = dice_girls.make_judge(hello_of(game)), []
    play_dice_girls(game, [lambda request: requests.append(request) or 0] * 3)
    for seen in requests[0], requests[-1]:
        values, *_ = judge(request_of(game, seen.decision, seen.view, seen.legal))
        assert len(values) == len(seen.legal) and 0 <= min(values) <= max(values) <= 1


def test_the_last_card_of_a_set_is_the_one_that_was_asked_about():
    request = sample_request("dice-girls", "play", variant="basic", where=lambda r: len(r.legal) == 2, seat=1)
    stage = DiceGirls("basic", 2, {}, request.setup).stage(request.view)
    ranking = sorted(range(len(stage.deck)), key=lambda card: play_gain(stage, card))
    request.view["hand"] = request.view["hands"][1] = hand = [ranking[0], ranking[-1]]
    request.legal = [{"card": card} for card in hand]
    poor, good = (lead_of(found).mean for found in dice_girls.Judge(request.hello).endings(request))
    assert good > poor + 5


def test_a_trial_ends_with_the_card_that_sets_off_a_chain_of_mix():
    judge = three_set_judge()
    candy_floss, kitty_hop = 2, 6
    plans = [(13, 22, 15, 21, 16), (4, 9, 10, 1, kitty_hop, candy_floss)]
    last = []
    for sample in range(20):
        ending(judge.planner, stage := judge.game.stage(), plans, 1, judge.luck.rewind(sample))
        last.append(stage.cards[-1].id)
    assert last.count(candy_floss) >= 15


@pytest.mark.parametrize("is_known", [True, False])
def test_a_rival_finds_a_better_order_only_if_its_hand_is_known(is_known):
    finale = toml_card(
        "Finale", 1, 'effect = "add", amount = { count = "cards", cards = "own-other", times = 3 }'
    )
    game = game_with(finale)
    ids = {entry["name"]: entry["id"] for entry in game.setup["deck"]}
    ours, theirs = ([ids[f"{kind} {n}{x}"] for n in (3, 2, 1) for x in "ab"] for kind in ("Cool", "Passion"))
    view = game.start(RandomChance(Random(0)), None).view(0)
    request = request_of(game, "play", view | {"hand": ours}, [{"card": ours[0]}])

    def plans(sample):  # The rival means to waste its best card on the first turn.
        return [tuple(ours), (ids["Finale"], *theirs[:4], theirs[4 if is_known else 4 + sample % 2])]

    endings = Trials(Expert(hello_of(game)), request, plans, effort=0.5).endings(request.legal[0])
    # Played last, it adds 12 dice. The rival has answered in two rounds of three.
    assert lead_of(endings).mean == pytest.approx(3.5 - 28 * is_known, abs=5)
