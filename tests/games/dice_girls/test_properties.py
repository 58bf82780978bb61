"""Random matches with the built-in deck and with random decks from the whole language."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.core import EventLog, KeyedChance, UsageError
from arena.games.dice_girls import DiceGirls, choice_gain, play_gain
from arena.games.dice_girls.deck_file import parse_deck
from tests.games.dice_girls.helpers import as_json, built_in, card

TABLES = [("three-set", 2), ("basic", 2), ("basic", 3), ("draft", 2), ("draft", 3)]
GAMES = {table: built_in(*table) for table in TABLES}


def random_step(rng):
    def some(*texts):
        return rng.choice(texts)

    def group():
        scope = some("this", "own", "own-other", "rivals", "any", "same")
        return f'cards = "{scope}"' + some("", "", ', attribute = "Cute"', ", icon = 2", ", max_dice = 3")

    count = some('count = "affected"', f'count = "{some("cards", "dice", "attributes")}", {group()}')
    effect = some("add", "remove", "move", "steal", "reroll", "turn")
    step = f'trigger = "{some("play", "play", "MIX 1", "MIX 2", "MIX 3")}", effect = "{effect}"'
    step += ", amount = " + some("1", "2", '"all"', f"{{ {count}, max = 3 }}")
    step += f', target = {{ {group()}, choose = "{some("one", "one", "all")}" }}'
    step += some("", "", f", if = {{ {count}, at_least = 2 }}" + some("", ", otherwise = 1"))
    if effect != "add":
        step += f', which = "{some("chosen", "lowest", "highest")}"' + some("", ", faces = [1, 2, 5]")
    return step + {"move": f", to = {{ {group()} }}", "turn": ', face = "opposite"'}.get(effect, "")


def random_deck(rng, size=18):
    """Random cards, less those that the reader refuses."""
    cards = []
    while len(cards) < size:
        icon, steps = rng.choice("123?"), [random_step(rng) for _ in range(rng.randint(1, 2))]
        steps += ['trigger = "dice", amount = { count = "cards", cards = "rivals" }'] * (icon == "?")
        text = card(f"R{len(cards)}", icon, *steps, attribute=rng.choice(["Cute", "Cool"]))
        try:
            parse_deck("format = 1\n" + text, "random.toml")
        except UsageError as error:
            if str(error).startswith("random.toml has too few cards"):
                cards.append(text)
    return parse_deck("format = 1\n" + "".join(cards), "random.toml")


def told(state, seat):
    return as_json([state.view(seat), state.pending().get(seat)])


def follow(dice, events):
    """Keep the dice on each card up to date from events alone."""
    for event in events:
        kind, place = event["type"], (event.get("seat"), event.get("card"))
        if kind == "set-end" and event["set"] < 2:
            dice.clear()
        elif kind == "play":
            dice[place] = []
        elif kind in ("roll", "add"):
            dice[place] += event["dice"]
        elif "dice" in event:
            for face in event["dice"]:
                dice[place].remove(face)
            dice[place] += event.get("new", [])
            if "to" in event:
                dice[event["to"]["seat"], event["to"]["card"]] += event["dice"]


def check_match(game, seed):
    rng, chance, log, dice = Random(seed), KeyedChance(str(seed)), EventLog(game.players), {}
    state, quiet = game.start(chance, log), game.start(chance, None)
    names = [f"Seat {seat}" for seat in range(game.players)]
    while pending := state.pending():
        seat = rng.choice(list(pending))
        view, (name, legal) = told(state, seat)
        assert told(game.imagine(name, view, rng), seat) == [view, [name, legal]]
        bystander = rng.randrange(game.players)
        assert told(state.scrambled(bystander, rng), bystander) == told(state, bystander)
        assert game.describe_decision(name, view) and game.describe_action(name, legal[-1], view)
        stage, hands = game.stage(view), state.view(None)["hands"]
        gains = [choice_gain(stage, choice) for choice in stage.choices]
        assert len(gains) == (len(legal) if name == "target" else 0)
        if name == "play":
            assert abs(play_gain(stage, legal[0]["card"])) < 1000

        actions = {seat: as_json(rng.choice(legal)) for seat, (_, legal) in pending.items()}
        state.apply(actions, chance, log)
        quiet = quiet.clone()
        quiet.apply(actions, chance, None)
        after, events = state.view(None), log.take(None)
        assert after == quiet.view(None)
        assert name != "target" or after["hands"] in (hands, [(), ()])  # No ability changes a hand.
        follow(dice, events)
        shown = {(s, entry["card"]): entry["dice"] for s, row in enumerate(after["table"]) for entry in row}
        assert shown == {place: tuple(sorted(faces)) for place, faces in dice.items()}
        assert all(game.describe_event(event, names) or event["type"] == "pick" for event in events)
        assert game.draw(after, events, names).rows
    assert [len(row) for row in state.view(0)["table"]] == [5] * game.players


@settings(max_examples=15)
@given(st.sampled_from(TABLES), st.integers(0, 10**6))
def test_matches_with_the_built_in_deck(table, seed):
    check_match(GAMES[table], seed)


@settings(max_examples=25)
@given(st.sampled_from(TABLES), st.integers(0, 10**6))
def test_matches_with_random_decks(table, seed):
    check_match(DiceGirls(*table, {}, {"deck": as_json(random_deck(Random(seed)))}), seed)


@settings(max_examples=30)
@given(st.sampled_from(TABLES), st.integers(0, 10**6), st.integers(0, 60))
def test_a_rollout_from_any_point_ends_the_match_and_leaves_the_original(table, seed, steps):
    rng, chance = Random(seed), KeyedChance(str(seed))
    state = GAMES[table].start(chance, None)
    while steps and (pending := state.pending()):
        state.apply({seat: rng.choice(legal) for seat, (_, legal) in pending.items()}, chance, None)
        steps -= 1
    before, twin = as_json(state.view(None)), state.clone()
    twin.play_out(rng)
    view = twin.view(0)
    assert not twin.pending()
    assert [len(row) for row in view["table"]] == [5] * table[1]
    if "teams" in view:
        assert len(view["results"]) == 3
        assert all(
            card in view["teams"][1][team]
            for team, result in zip(view["used"][1], view["results"], strict=True)
            for card in result["played"][1]
        )
    assert as_json(state.view(None)) == before
