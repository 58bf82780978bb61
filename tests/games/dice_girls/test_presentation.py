from arena.core import EventLog
from arena.core.narration import Narrator
from tests.games.dice_girls.helpers import (
    LoadedDice,
    Script,
    at_random,
    built_in,
    card,
    game_with,
    play_match,
)

NAMES = ["North", "South"]
THIEF = card("Thief", 1, 'effect = "steal"')
ECHO = card("Echo", 2, 'trigger = "MIX 2", effect = "add"', attribute="Cool")


def told(viewer):
    game, steps = built_in("three-set"), []
    referee = play_match(game, [at_random] * 2, watcher=Narrator(game, NAMES, viewer, steps.append))
    return game, referee, steps


def test_a_match_tells_the_teams_each_choice_each_set_and_the_total():
    game, referee, steps = told(None)
    text = "\n".join(line for step in steps for line in step.lines)
    view, (_, totals, details) = referee.state.view(None), referee.outcome()
    names = [game.setup["deck"][card]["name"] for card in view["teams"][1][2]]
    assert f"Team 3: {', '.join(names[:3])} face up; {', '.join(names[3:])} face down." in text
    assert f"South chooses team {view['used'][1][0] + 1}:" in text
    for number, (north, south) in enumerate(details["set_pips"], 1):
        assert f"Set {number} ends. Pips: North {north}, South {south}." in text
    assert text.endswith(f"Points: North {totals[0]}, South {totals[1]}.")


def test_a_chain_is_told_in_order():
    script = Script(THIEF, ECHO).play("Echo", 1, 2, 6).play("Thief", 3).choose(("Echo", 6), 4)
    assert [script.game.describe_event(event, NAMES) for event in script.log.take(0)][2:] == [
        "South plays Thief (Cute, 1 die): Steal 1 chosen die from a rival card.",
        "  Thief rolls [3].",
        "  Thief (South) steals [6] from Echo (North).",
        "  Echo (North) fires MIX 2: Add 1 die to this card.",
        "  Echo (North) gains [4].",
    ]


def test_the_scene_shows_dice_and_mix_firing_and_the_choice_is_put_in_words():
    game, chance, log = game_with(THIEF, ECHO, variant="three-set"), LoadedDice(), EventLog(2)
    state, ids = game.start(chance, None), {entry["name"]: entry["id"] for entry in game.setup["deck"]}
    state.apply({0: {"card": ids["Echo"]}, 1: {"card": ids["Thief"]}}, chance, None)
    for _ in range(18):
        state.apply({seat: legal[0] for seat, (_, legal) in state.pending().items()}, chance, None)
    chance.faces = [1, 2, 6, 3, 4]
    state.apply({0: {"card": ids["Echo"]}}, chance, None)
    state.apply({1: {"card": ids["Thief"]}}, chance, None)
    view, action = state.view(1), state.pending()[1].legal[-1]
    assert game.describe_decision("target", view) == "Thief: steal 1 chosen die from a rival card. Which die?"
    assert game.describe_action("target", action, view) == "The 6 on the rival's Echo ([1][2][6], MIX 2)"

    state.apply({1: action}, chance, log)
    scene = game.draw(state.view(1), log.take(1), NAMES)
    rows = {row.label: row for row in scene.rows}
    echo, thief = rows["North: table"].pieces[0], rows["South: table"].pieces[0]
    assert (echo.dice, echo.badge) == ((1, 2, 4), "MIX!")
    assert echo.help == "MIX 2: Add 1 die to this card. (Icon: 2 dice.)"
    assert (thief.dice, thief.badge) == ((3, 6), "+6")
    assert [piece.title for piece in rows["North v South"].pieces] == ["7 v 9", "-", "-"]
    assert [piece.shape for piece in rows["North: team 2"].pieces] == ["card"] * 3 + ["back"] * 3


def test_a_set_that_is_cleared_gets_a_picture_of_its_own():
    game, referee, steps = told(0)
    scenes = [scene for step in steps for event in step.events if (scene := game.draw_event(event, NAMES))]
    pips = [[sum(sum(piece.dice) for piece in row.pieces) for row in scene.rows[:2]] for scene in scenes]
    assert pips == referee.outcome().details["set_pips"][:2]


def test_ready_made_teams_come_from_the_deck_in_play():
    game, chance = game_with(card("Star", 3, 'effect = "add", amount = 5'), variant="three-set"), LoadedDice()
    deck, start = game.setup["deck"], game.start(chance, None)
    by_attribute, strongest = game.shortcuts("pick", start.view(0))
    attributes = [deck[action["card"]]["attribute"] for action in by_attribute.actions]
    assert attributes == ["Cute"] * 6 + ["Cool"] * 6 + ["Passion"] * 6
    assert deck[strongest.actions[0]["card"]]["name"] == "Star"

    start.apply({0: strongest.actions[0], 1: strongest.actions[0]}, chance, None)
    (rest,) = game.shortcuts("pick", start.view(0))
    for actions in (by_attribute.actions, strongest.actions, [strongest.actions[0], *rest.actions]):
        assert len({action["card"] for action in actions}) == len(actions) == 18
