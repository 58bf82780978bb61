import codecs
import json
import re
from collections import Counter

import pytest

from arena.core import UsageError
from arena.games.dice_girls import DiceGirls, language
from arena.games.dice_girls.cards import SCOPES, TURNS
from arena.games.dice_girls.deck_file import BUILT_IN, deck_hash, load_deck, parse_deck
from arena.games.registry import make_table, open_game
from tests.games.dice_girls.helpers import BOTS, at_random, card, deck_text, play_match

TEXT = BUILT_IN.read_text(encoding="utf-8")
DECK = load_deck("built-in")
COMMANDS = dict(DiceGirls.commands)


def wide(text):
    """As a Japanese keyboard types it."""
    return "".join("\u3000" if char == " " else chr(ord(char) + 0xFEE0) for char in text)


def only(text):
    return next(entry for entry in parse_deck(deck_text(text), "deck.toml") if entry["name"] == "X")


@pytest.mark.parametrize("target", ['"this"', '"rivals"', '{ cards = "rivals", choose = "all" }'])
def test_an_otherwise_of_zero_is_the_default_even_for_all_dice(target):
    step = f'effect = "remove", amount = "all", target = {target}'
    step += ', if = { count = "cards", cards = "own", at_least = 2 }'
    assert only(card("X", 1, f"{step}, otherwise = 0")) == only(card("X", 1, step))


def test_the_built_in_deck_has_13_of_each_attribute_and_all_icons():
    assert Counter(entry["attribute"] for entry in DECK) == {"Cute": 13, "Cool": 13, "Passion": 13}
    assert {entry["icon"] for entry in DECK} == {1, 2, 3, "?"}
    assert [entry["id"] for entry in DECK] == list(range(39))


def test_the_built_in_deck_uses_the_whole_language():
    used = set(re.findall(r'"([\w-]+)"', json.dumps([entry["ability"] for entry in DECK])))
    fields = "if otherwise to faces attribute icon min_dice max_dice per times plus max at_least at_most"
    words = {*language.EFFECTS, *language.COUNTS, *language.WHICH, *SCOPES, *TURNS, *fields.split()}
    assert words | {"play", "mix", "dice", "one", "all"} <= used


def reordered(text):
    head, *cards = text.split("[[card]]\n")
    return "[[card]]\n".join([head, *reversed(cards)])


def edit(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text).encode()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: reordered(text).encode(),
        edit(r"(?m)^#.*|^\n", ""),
        edit('"Cute"', '"Vocal"'),
        edit('"Cool"', '" DANCE "'),
        edit('"Passion"', '"visual"'),
        edit('"Cool"', '"クール"'),
        edit(r'"(MIX \d|\?)"', lambda found: f'"{wide(found[1])}"'),
        lambda text: ("# José\n" + text.encode("ascii", "ignore").decode()).encode("cp1252"),
        edit(r"icon = (\d)", r'Icon = "\1"'),
        edit("\n", "\r"),
        edit("min_dice", "Min-Dice"),
        edit('"own-other"', '"Own other"'),
        edit(r"MIX (\d)", r"mix\1"),
        edit(r"\[1, 2\]", "[2, 1, 1]"),
        edit('target = "rivals"', 'target = { choose = "one", cards = "rivals" }'),
        edit(
            r'\[\[card.ability]]\neffect = "add"\nif',
            '[[card.ability]]\ntrigger = "play"\namount = 1\neffect = "add"\nif',
        ),
    ],
)
def test_the_same_cards_saved_differently_make_the_same_table(saved, tmp_path):
    content = saved(TEXT)
    assert content != TEXT.encode()
    (tmp_path / "deck.toml").write_bytes(content)
    table = make_table("dice-girls", options={"deck": str(tmp_path / "deck.toml")})
    assert (table.options["deck"], table.setup["deck"]) == (deck_hash(DECK), DECK)


def test_a_changed_card_changes_the_hash():
    assert deck_hash(parse_deck(TEXT.replace("face = 5", "face = 4"), "deck.toml")) != deck_hash(DECK)


def test_the_built_in_deck_stands_as_its_hash_and_can_be_named_by_it():
    table = make_table("dice-girls")
    assert re.fullmatch("[0-9a-f]{8}", table.options["deck"])
    assert make_table("dice-girls", options=table.options).id == table.id


def test_a_table_plays_on_after_its_file_is_gone(tmp_path):
    (path := tmp_path / "deck.toml").write_text(deck_text(card("島村 ２号")), encoding="utf-8")
    table = make_table("dice-girls", options={"deck": str(path)})
    path.unlink()
    assert str(tmp_path) not in json.dumps([table.options, table.setup])
    assert "島村 " + wide("2") + "号" in [entry["name"] for entry in table.setup["deck"]]
    assert min(play_match(open_game(table), [at_random] * 2).outcome().scores) >= 15


@pytest.mark.parametrize(
    ("icon", "steps", "text"),
    [
        (2, [], "No ability."),
        (
            2,
            ['trigger = "MIX 4", effect = "add", amount = 2', 'effect = "reroll"'],
            "Reroll 1 chosen die on this card. MIX 4: Add 2 dice to this card.",
        ),
        (
            1,
            [
                'effect = "steal", which = "highest", amount = 2, '
                'target = { cards = "rivals", attribute = "Dance", choose = "all" }'
            ],
            "Steal the 2 highest dice from each rival Cool card.",
        ),
        (
            1,
            [
                'effect = "move", amount = "all", faces = [6, 5], '
                'target = "own", to = { cards = "any", max_dice = 0 }'
            ],
            "Move all dice showing 5 or 6 from one of your cards to any card with no dice.",
        ),
        (
            "?",
            ['trigger = "dice", amount = { count = "dice", cards = "own", faces = 6, plus = 1, max = 5 }'],
            "Roll X dice, where X is the number of dice showing 6 on your cards, plus 1 (at most 5).",
        ),
        (
            "?",
            [
                'trigger = "dice", amount = 4, otherwise = 1, '
                'if = { count = "cards", cards = "own-other", icon = 3, at_least = 1 }'
            ],
            "If you have at least 1 other card with icon 3, roll 4 dice (if not, 1 die).",
        ),
        (
            3,
            ['effect = "remove", target = "rivals"', 'effect = "turn", face = 1, target = "same"'],
            "Remove 1 chosen die from a rival card. Then turn 1 chosen die on that same card to 1.",
        ),
    ],
)
def test_the_text_comes_from_the_ability(icon, steps, text):
    assert only(card("X", icon, *steps))["text"] == text


@pytest.mark.parametrize(
    ("text", "field", "remedy"),
    [
        (card("X", 4), "icon", "choose from 1, 2, 3, ?"),
        (card("X", attribute="Pasion"), "attribute", "did you mean Passion?"),
        (card("X") + "colour = 1\n", "colour", "remove or rename it"),
        (card("X") + "Icon = 1\n" + "ICON = 2\n", "icon", "keep one"),
        (card("X", "?"), "ability", 'trigger = "dice"'),
        (card("X", 1, 'trigger = "dice", amount = 1'), "trigger", 'icon = "?"'),
        (card("X", 1, *['effect = "add"'] * 7), "ability", "at most 6"),
        (
            '[[card]]\nname = "X"\nattribute = "Cute"\nicon = 1\nability = "Roll again"\n',
            "ability",
            "[[card.ability]]",
        ),
        *[
            (card("X", 1, step), field, remedy)
            for step, field, remedy in [
                ('efect = "add"', "efect", "did you mean effect?"),
                ('effect = "steel"', "effect", "did you mean steal?"),
                ('effect = "add", trigger = "MIX 31"', "trigger", "from 0 to 30"),
                ('effect = "add", amount = 13', "amount", "from 1 to 12"),
                ('effect = "add", amount = true', "amount", "from 1 to 12"),
                ('effect = "add", amount = "all"', "amount", "from 1 to 12"),
                (f'effect = "add", amount = {"9" * 500}', "amount", "from 1 to 12"),
                ('effect = "add", amount = { count = "cards" }', "amount.cards", "choose from this, own"),
                ('effect = "add", face = 6', "face", "remove or rename it"),
                ('effect = "add", target = "same"', "target", "put one with this trigger first"),
                (
                    'effect = "add", target = { cards = "own", min_dice = 3, max_dice = 2 }',
                    "target.max_dice",
                    "from 3 to 30",
                ),
                ('effect = "add", otherwise = 1', "otherwise", "add `if`"),
                ('effect = "add", if = "1 == 1"', "if", "write a table such as"),
                (
                    'effect = "add", if = { count = "cards", cards = "own" }',
                    "if.at_least",
                    "`at_most` or both",
                ),
                ('effect = "turn"', "face", "choose from 1, 2"),
                ('effect = "reroll", faces = [7]', "faces", "choose from 1, 2"),
                (
                    'effect = "remove", target = { cards = "any", choose = "all" }',
                    "which",
                    '"lowest" or "highest"',
                ),
                ('effect = "move"', "to", "say where the dice go"),
                ('effect = "move", to = { cards = "own", choose = "all" }', "to", "remove choose"),
                ('effect = "steal", target = "own"', "target", 'effect = "move"'),
            ]
        ],
    ],
)
def test_a_mistake_names_the_card_the_field_and_the_remedy(text, field, remedy):
    with pytest.raises(UsageError) as caught:
        only(text)
    message = str(caught.value)
    assert message.startswith("deck.toml: card 1 (X)" if remedy != "keep one" else "deck.toml: card 1")
    assert f"`{field}`" in message
    assert remedy in message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "start the file with the line format = 1"),
        ("format = 2", "upgrade the arena"),
        ("format = 1\n[[cards]]", "did you mean card"),
        ("format = 1\n" + card("X"), "at least 12"),
        (deck_text(card("cute 1A")), "also the name of card 1"),
        (deck_text(card("X" * 41)), "1 to 40 characters"),
        (deck_text(card("\\u001b[2J")), r'"\\x1b\[2J"; remove the control'),
        (
            deck_text(card("X").replace('"1"', "?")),
            r'card 1 \(X\), line 5, "icon = \?".*words in straight quotes',
        ),
        (deck_text(card("X").replace('"X"', "\u201cX\u201d")), "card 1, line 3, .*straight quotes"),
        (deck_text(card("X").replace(' = "1"', wide(" = 1"))), r"card 1 \(X\), line 5, .*full-width"),
        (deck_text(*(card(f"X{number}") for number in range(183))), "201 cards; keep at most 200"),
        ("#\n" * 131_073, "over the limit of 256 KiB"),
        ("a." * 600 + "a = 1", "line 1 is over the limit"),
        ("a = " + "[\n" * 5000, "too deeply"),
        ('name = "島村\u3000卯月"'.encode("shift-jis"), "save it again as UTF-8"),
    ],
    ids=range(15),
)
def test_a_bad_file_is_refused(content, message, tmp_path):
    (path := tmp_path / "deck.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(UsageError, match=message):
        COMMANDS["check-deck"](str(path))


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("nowhere.toml", "check the path"),
        (".", "cannot read"),
        ("", "deck=FILE"),
        ("0123abcd", "path of its file"),
    ],
)
def test_a_bad_path_is_refused(option, message):
    with pytest.raises(UsageError, match=message):
        make_table("dice-girls", options={"deck": option})


def test_a_small_deck_serves_fewer_players(tmp_path):
    (path := tmp_path / "deck.toml").write_text(deck_text())
    assert make_table("dice-girls", "basic", 3, {"deck": str(path)}).players == 3
    with pytest.raises(UsageError, match="has 18 cards, and basic for 4 players needs 24"):
        make_table("dice-girls", "basic", 4, {"deck": str(path)})


def test_the_printed_deck_checks_and_lists_its_cards(tmp_path):
    (path := tmp_path / "deck.toml").write_text(COMMANDS["deck"](), encoding="utf-8")
    listing = " ".join(COMMANDS["check-deck"](str(path)).split())
    assert all(entry["name"] in listing and entry["text"] in listing for entry in DECK)
    assert "39 cards: 13 Cute, 13 Cool, 13 Passion" in listing
    assert deck_hash(DECK) in listing


def test_the_example_in_the_manual_reads_as_the_manual_says():
    page = (BOTS.parent / "docs" / "games" / "dice-girls-decks.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\nformat = 1\n(.*?)```", page, re.DOTALL)[1]
    texts = [entry["text"] for entry in parse_deck(deck_text(example), "page") if entry["ability"]]
    assert texts == re.findall(r"(?m)^> (.+)", page)


def test_all_mistakes_are_reported_at_once_and_each_once():
    steps = 'efect = "add"', 'effect = "turn", amount = 99, face = 7, target = { cards = "mine", icon = 5 }'
    text = deck_text(
        card("A", 4, attribute="Pasion"),
        card("B").replace('"1"', "?"),
        card("C", 1, *steps),
        card("D").replace('"Cute"', "Cute"),
        card("a"),
    )
    with pytest.raises(UsageError) as caught:
        parse_deck(text, "deck.toml")
    head, *lines = str(caught.value).splitlines()
    assert head == "deck.toml has 10 mistakes:"
    assert [re.match(r"- card \d \((\w)\).*?(line \d+|`.*?`)", line).groups() for line in lines] == [
        *(("B", "line 10"), ("D", "line 19"), ("A", "`attribute`"), ("A", "`icon`"), ("C", "`efect`")),
        *(
            ("C", "`amount`"),
            ("C", "`target.cards`"),
            ("C", "`target.icon`"),
            ("C", "`face`"),
            ("a", "`name`"),
        ),
    ]


def test_a_misspelt_effect_hides_no_other_mistake_in_its_step():
    with pytest.raises(UsageError, match=r"(?s)3 mistakes.*`effect`.*`amount`.*`target.cards`"):
        parse_deck(deck_text(card("A", 1, 'effect = "ad", amount = 99, target = "mine"')), "deck.toml")


def test_a_mistake_in_the_step_that_sets_the_dice_hides_no_other():
    with pytest.raises(UsageError, match=r"(?s)3 mistakes.*`amount`.*`effect`.*`otherwise`"):
        parse_deck(deck_text(card("A", "?", 'trigger = "dice", effect = "add", otherwise = 2')), "deck.toml")


def test_a_slip_in_one_card_hides_no_stray_section_in_another():
    text = deck_text("[[card]]\nname = Momo\n", card("Stray") + '[[ability]]\neffect = "add"\n')
    with pytest.raises(
        UsageError, match=r"(?s)2 mistakes.*not valid TOML.*`ability` is not a field of a deck"
    ):
        parse_deck(text, "deck.toml")
