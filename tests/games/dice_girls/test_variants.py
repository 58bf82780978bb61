from random import Random

import pytest

from arena.core import EventLog, KeyedChance
from tests.games.dice_girls.helpers import LoadedDice, as_json, built_in, card, game_with


def step(state, chance, log=None, index=0):
    """Every pending seat takes the action at `index`."""
    state.apply({seat: legal[index] for seat, (_, legal) in state.pending().items()}, chance, log)


def askers(state, chance, decision):
    seats = []
    while (pending := state.pending()) and next(iter(pending.values())).name == decision:
        seats += pending
        step(state, chance)
    return seats


@pytest.mark.parametrize("players", [2, 6])
def test_basic_deals_six_different_hidden_cards_each(players):
    log = EventLog(players)
    state = built_in("basic", players).start(KeyedChance("deal"), log)
    hands = state.view(None)["hands"]
    assert len({card for hand in hands for card in hand}) == 6 * players
    assert state.view(1)["hand"] == hands[1]
    assert as_json(state.view(1)["hands"][0]) == as_json(log.take(1)[0]["cards"]) == [None] * 6


def test_basic_takes_turns_from_seat_0_until_everyone_has_five():
    chance = LoadedDice(otherwise=1)
    state = game_with(players=3).start(chance, None)
    assert askers(state, chance, "play") == [0, 1, 2] * 5
    assert not state.pending()
    assert [len(hand) for hand in state.view(None)["hands"]] == [1, 1, 1]


@pytest.mark.parametrize(("faces", "scores", "ranks"), [([], [6, 5], [0, 1]), ([1, 1, 2], [6, 6], [0, 0])])
def test_most_pips_win_and_a_tie_is_a_draw(faces, scores, ranks):
    game = game_with(*(card(f"A{number}") for number in range(12)))
    chance = LoadedDice(otherwise=1)
    chance.faces, chance.shuffled = faces, lambda items, *key: list(items)
    state = game.start(chance, None)
    askers(state, chance, "play")
    assert state.outcome()[:2] == (ranks, scores)


@pytest.mark.parametrize(
    ("players", "order"),
    [(2, [0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0]), (3, [0, 1, 2, 2, 1, 0, 1, 2, 0, 0, 2, 1, 2, 0, 1, 1, 0, 2])],
)
def test_draft_snakes_through_three_open_packs(players, order):
    chance = KeyedChance("deal")
    state = built_in("draft", players).start(chance, None)
    assert len(state.view(0)["pack"]) == 2 * players
    assert askers(state, chance, "draft") == order
    view = state.view(1)
    assert len({card for hand in view["hands"] for card in hand} - {None}) == 6 * players
    assert (view["pack"], list(state.pending())) == ((), [0])


def test_the_packs_do_not_depend_on_the_picks():
    packs = []
    for index in (0, -1):
        chance, log = KeyedChance("deal"), EventLog(2)
        state = built_in("draft").start(chance, log)
        for _ in range(12):
            step(state, chance, log, index)
        packs.append([event["cards"] for event in log.take(0) if event["type"] == "pack"])
    assert packs[0] == packs[1]
    assert len(packs[0]) == 3


def test_a_seats_dice_do_not_depend_on_what_the_other_plays():
    game, rows = game_with(card("Roller", 3, 'effect = "reroll", amount = "all"')), []
    ids = {entry["name"]: entry["id"] for entry in game.setup["deck"]}
    for opener in ("Cute 1a", "Roller"):
        stage = game.stage()
        for name in (opener, "Roller", "Cute 2a", "Cool 3a"):
            stage.play(ids[name], KeyedChance("deal"))
        rows.append(stage.table()[1])
    assert rows[0] == rows[1]


def built(chance, log=None, **options):
    """Both seats hold the 18 plain cards in order: three teams with icons 1, 1, 2, 2, 3, 3."""
    state = game_with(variant="three-set", **options).start(chance, log)
    for _ in range(18):
        assert [name for name, _ in state.pending().values()] == ["pick", "pick"]
        step(state, chance, log)
    return state


def test_picks_are_different_cards_and_stay_private_until_the_last():
    chance, log = LoadedDice(), EventLog(2)
    state = built_in("three-set").start(chance, log)
    state.apply({0: {"card": 7}, 1: {"card": 9}}, chance, log)
    assert [action["card"] for action in state.pending()[0].legal] == [*range(7), *range(8, 39)]
    assert as_json(state.view(0)["teams"]) == [[[7], [], []], [[None], [], []]]
    assert log.take(0) == [{"type": "pick", "seat": 0, "team": 0, "card": 7}]


def test_the_first_three_picks_of_each_team_lie_face_up():
    teams = as_json(built(LoadedDice()).view(0)["teams"])
    assert teams[0] == [[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11], [12, 13, 14, 15, 16, 17]]
    assert teams[1] == [
        [0, 1, 2, None, None, None],
        [6, 7, 8, None, None, None],
        [12, 13, 14, None, None, None],
    ]


def test_a_face_down_card_shows_once_played_without_its_place_among_the_picks():
    chance = LoadedDice(otherwise=1)
    state = built(chance)
    state.apply({0: {"team": 1}, 1: {"team": 2}}, chance, None)
    assert as_json(state.view(1)["hands"]) == [[6, 7, 8, None, None, None], [12, 13, 14, 15, 16, 17]]
    state.apply({0: {"card": 11}}, chance, None)
    assert as_json(state.view(1)["teams"][0][1]) == [6, 7, 8, 11, None, None]
    askers(state, chance, "play")
    assert as_json(state.view(1)["teams"][0][1]) == [6, 7, 8, 11, 9, None]


def test_teams_are_chosen_at_once_and_used_once_and_the_start_alternates():
    chance = LoadedDice(otherwise=1)
    state = built(chance)
    for number, first in enumerate([0, 1, 0]):
        assert state.view(0)["table"] == [[], []]
        assert [len(legal) for _, legal in state.pending().values()] == [3 - number] * 2
        state.apply({0: {"team": number}, 1: {"team": 2 - number}}, chance, None)
        step(state, chance)
        assert len(state.view(0)["table"][first][0]["dice"]) == 2
        assert askers(state, chance, "play") == [1 - first, first] * 4 + [1 - first]
    assert as_json(state.view(0)["used"]) == [[0, 1, 2], [2, 1, 0]]
    assert not state.pending()


def three_sets(faces_by_set, **options):
    """Each seat plays icons 1, 1, 2, 2, 3 in each set: 9 dice, or 10 for whoever starts."""
    chance = LoadedDice()
    state = built(chance, **options)
    for faces in faces_by_set:
        step(state, chance)
        for _ in range(10):
            chance.otherwise = faces[next(iter(state.pending()))]
            step(state, chance)
    return state


@pytest.mark.parametrize(("score", "points", "ranks"), [("pips", [39, 67], [1, 0]), ("sets", [2, 1], [0, 1])])
def test_the_match_goes_by_pips_or_by_sets_and_the_record_keeps_both(score, points, ranks):
    state = three_sets([(2, 2), (1, 4), (1, 1)], score=score)
    details = {"pips": [39, 67], "sets_won": [2, 1], "set_pips": [[20, 18], [9, 40], [10, 9]]}
    assert state.outcome() == (ranks, points, details)
    assert state.view(1)["points"] == points


def test_points_include_earlier_sets_and_the_table():
    state, chance = three_sets([(2, 3)]), LoadedDice(otherwise=5)
    step(state, chance)
    step(state, chance)
    assert state.view(0)["points"] == state.outcome().scores == [20, 37]


def test_a_tied_set_is_won_by_nobody():
    state, chance = built(LoadedDice(), score="sets"), LoadedDice(otherwise=1)
    chance.faces = [1, 1, 2]
    step(state, chance)
    askers(state, chance, "play")
    assert state.outcome() == ([0, 0], [0, 0], {"pips": [10, 10], "sets_won": [0, 0], "set_pips": [[10, 10]]})


def test_a_target_names_the_seat_since_both_can_hold_the_same_card():
    game, chance = (
        game_with(card("A", 1, 'effect = "turn", target = "any", face = 6'), variant="three-set"),
        LoadedDice(1),
    )
    state = game.start(chance, None)
    for _ in range(21):
        step(state, chance)
    view, (name, legal) = state.view(1), state.pending()[1]
    assert (name, view["ability"], view["resolving"]["seat"]) == ("target", 0, 1)
    assert legal == [
        {"seat": 0, "card": 0, "die": 1},
        {"seat": 0, "card": 0, "die": 6},
        {"seat": 1, "card": 0, "die": 1},
    ]
    state.apply({1: {"seat": 1, "card": 0, "die": 1}}, chance, None)
    assert (state.view(1)["points"], state.view(1)["ability"]) == ([7, 6], None)


def test_imagined_teams_keep_what_was_seen_and_redraw_the_rest():
    game, chance = built_in("three-set"), LoadedDice()
    state = game.start(chance, None)
    for _ in range(18):
        step(state, chance)
    view = as_json(state.view(0))
    worlds = [game.imagine("team", view, Random(seed)).view(None)["teams"][1] for seed in range(40)]
    assert {tuple(team[:3] for team in teams) for teams in worlds} == {((0, 1, 2), (6, 7, 8), (12, 13, 14))}
    hidden = {card for teams in worlds for team in teams for card in team[3:]}
    assert hidden == set(range(39)) - {0, 1, 2, 6, 7, 8, 12, 13, 14}
