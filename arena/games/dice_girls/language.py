"""The ability language: from what a deck file says to the one spelling that `setup` carries."""

import re
from typing import Any

from arena.games.dice_girls.cards import ATTRIBUTES, FACES, ICONS, MAX_AMOUNT, SCOPES, TURNS
from arena.games.dice_girls.fields import Fields

MAX_STEPS = 6
MAX_DICE_NAMED = 30  # In MIX n and in filters on a card's dice.
MAX_THRESHOLD = 999

ATTRIBUTE_ALIASES = {
    **dict.fromkeys(("vocal", "キュート", "ボーカル", "ヴォーカル"), "Cute"),
    **dict.fromkeys(("dance", "クール", "ダンス"), "Cool"),
    **dict.fromkeys(("visual", "パッション", "ビジュアル", "ヴィジュアル"), "Passion"),
}
COUNTS = ("cards", "dice", "pips", "attributes", "affected")
WHICH = ("chosen", "lowest", "highest")
# The fields that each effect takes, beside those of every step.
EFFECTS = {
    "add": ("target",),
    "remove": ("target", "which", "faces"),
    "move": ("target", "which", "faces", "to"),
    "steal": ("target", "which", "faces", "to"),
    "reroll": ("target", "which", "faces"),
    "turn": ("target", "which", "faces", "face"),
}
_STEP_FIELDS = ("trigger", "effect", "amount", "if", "otherwise")
_GROUP_FIELDS = ("cards", "attribute", "icon", "dice", "min_dice", "max_dice")
_AMOUNT_FIELDS = {  # The lowest, the highest and the default.
    "per": (1, MAX_THRESHOLD, 1),
    "times": (1, MAX_AMOUNT, 1),
    "plus": (-MAX_AMOUNT, MAX_AMOUNT, 0),
    "max": (1, MAX_AMOUNT, MAX_AMOUNT),
}
_ONE_CARD = ("this", "same")

Data = dict[str, Any]


def read_ability(card: Fields, icon: int | str | None) -> list[Data]:
    """The steps in the order of resolution: on play, then a ? card's dice, then each MIX.

    `icon` is None if the card's own was a mistake.
    """
    tables, mistakes = card.tables("ability", "[[card.ability]]"), card.mistakes
    if len(tables) > MAX_STEPS:
        card.note("ability", f"has {len(tables)} steps; keep at most {MAX_STEPS}")
    noted, steps = len(mistakes), []
    for number, table in enumerate(tables, 1):
        with mistakes.apart():
            fields = Fields(table, f"{card.where}, ability {number}", mistakes)
            steps.append((_step(fields), fields))
    if len(mistakes) > noted:  # How the steps fit together can be judged only once each is whole.
        return []
    steps.sort(key=lambda pair: (pair[0].get("mix", -1), pair[0]["trigger"] == "dice"))
    setters = [fields for step, fields in steps if step["trigger"] == "dice"]
    if icon == "?" and len(setters) != 1:
        card.note("ability", 'of a ? card must set its dice; give it exactly one step with trigger = "dice"')
    if icon not in ("?", None) and setters:
        with mistakes.apart():
            setters[0].refuse("trigger", 'only a ? card sets its dice, so write icon = "?" or use "play"')
    before = None
    for step, fields in steps:
        _check_references(step, fields, before if before and before.get("mix") == step.get("mix") else None)
        before = step
    return [step for step, _ in steps]


def _check_references(step: Data, fields: Fields, before: Data | None) -> None:
    for key in ("amount", "if", "target", "to"):
        part = step.get(key)
        if not isinstance(part, dict):
            continue
        if before is None and (part.get("count") == "affected" or part.get("cards") == "same"):
            fields.note(key, "refers to the step before, and there is none; put one with this trigger first")
        if before and part.get("cards") == "same" and before["target"].get("choose") == "all":
            fields.note(key, 'says "same", but the step before has many targets; give it choose = "one"')


def _step(fields: Fields) -> Data:
    apart, step, otherwise = fields.mistakes.apart, dict[str, Any](), 0
    if "trigger" not in fields or "effect" not in fields:  # Perhaps it is only misspelt.
        fields.allow((*_STEP_FIELDS, *EFFECTS["move"], "face"), "an ability")
    with apart():
        step |= _trigger(fields)
    if step.get("trigger") == "dice":
        fields.allow(_STEP_FIELDS, "the step that sets a ? card's dice")
        effect = "roll"
        with apart():
            if "amount" not in fields:
                fields.refuse("amount", "write how many dice the card rolls")
        with apart():
            fields.word("effect", [effect], effect)
    elif not step and "effect" not in fields:  # It may be meant to set the dice, which takes none.
        return step
    else:
        effect = ""  # If it is a mistake, the fields that every effect has are still read.
        with apart():
            effect = fields.word("effect", EFFECTS)
            fields.allow((*_STEP_FIELDS, *EFFECTS[effect]), f'an ability with effect = "{effect}"')
    step["effect"] = effect
    with apart():
        step["amount"] = _amount(fields, effect)
    with apart():
        otherwise = fields.number("otherwise", 0, MAX_AMOUNT) if "otherwise" in fields else 0
    with apart():
        if effect != "roll":
            step["target"] = _target(fields, "target", "rivals" if effect == "steal" else "this")
    with apart():
        if effect not in ("roll", "add", ""):
            step |= _dice_meant(fields, step, otherwise)
    with apart():
        if effect in ("move", "steal") and "target" in step:
            step["to"] = _destination(fields, step)
    with apart():
        if effect == "turn":
            step["face"] = fields.word("face", (*FACES, *TURNS))
    with apart():
        if "if" in fields:
            step["if"] = _condition(fields)
        elif "otherwise" in fields:
            fields.fail("otherwise", "needs a condition; add `if`, or remove it")
    if otherwise:
        step["otherwise"] = otherwise
    return step


def _trigger(fields: Fields) -> Data:
    spelling = fields.spelling("trigger") if "trigger" in fields else "play"
    if spelling in ("play", "on-play", "dice"):
        return {"trigger": spelling.removeprefix("on-")}
    mix = re.fullmatch(r"mix-?([0-9]{1,2})", spelling)
    if not mix or int(mix[1]) > MAX_DICE_NAMED:
        fields.refuse("trigger", f'write "play", "dice", or "MIX n" with n from 0 to {MAX_DICE_NAMED}')
    return {"trigger": "mix", "mix": int(mix[1])}


def _amount(fields: Fields, effect: str) -> int | str | Data:
    if "amount" not in fields:
        return 1
    new_dice = effect in ("add", "roll")
    if fields.spelling("amount") == "all" and not new_dice:
        return "all"
    example = '{ count = "cards", cards = "own" }'
    if not isinstance(fields["amount"], dict):
        others = ("," if new_dice else ', "all",') + f" or a count such as {example}"
        return fields.number("amount", 0 if effect == "roll" else 1, MAX_AMOUNT, others)
    table = fields.table("amount", example)
    amount = _count(table, tuple(_AMOUNT_FIELDS))
    for key, (low, high, default) in _AMOUNT_FIELDS.items():
        if key in table and (number := table.number(key, low, high)) != default:
            amount[key] = number
    return amount


def _condition(fields: Fields) -> Data:
    table = fields.table("if", '{ count = "cards", cards = "own", at_least = 3 }')
    condition = _count(table, ("at_least", "at_most"))
    if "at_least" not in table and "at_most" not in table:
        table.refuse("at_least", "a condition needs `at_least`, `at_most` or both")
    low = table.number("at_least", 0, MAX_THRESHOLD) if "at_least" in table else 0
    if "at_most" not in table and not low:
        table.refuse("at_least", "that is always true, so write 1 or more, or use `at_most`")
    if low:
        condition["at_least"] = low
    if "at_most" in table:
        condition["at_most"] = table.number("at_most", low, MAX_THRESHOLD)
    return condition


def _count(table: Fields, extra_fields: tuple[str, ...]) -> Data:
    what = table.word("count", COUNTS)
    fields = () if what == "affected" else _GROUP_FIELDS + (("faces",) if what in ("dice", "pips") else ())
    table.allow(("count", *fields, *extra_fields), f'a count of "{what}" here')
    if what == "affected":
        return {"count": what}
    return {"count": what, **_group(table), **_faces(table)}


def _group(table: Fields) -> Data:
    group: Data = {"cards": None}
    with table.mistakes.apart():
        group["cards"] = table.word("cards", SCOPES)
    with table.mistakes.apart():
        if "attribute" in table:
            attributes = table.words("attribute", ATTRIBUTES, ATTRIBUTE_ALIASES)
            if len(attributes) < len(ATTRIBUTES):
                group["attribute"] = attributes
    with table.mistakes.apart():
        if "icon" in table:
            group["icon"] = table.word("icon", ICONS)
    if "dice" in table and ("min_dice" in table or "max_dice" in table):
        table.fail("dice", "is an exact number; remove it, or remove `min_dice` and `max_dice`")
    low_key, high_key = ("dice", "dice") if "dice" in table else ("min_dice", "max_dice")
    if low_key in table and (low := table.number(low_key, 0, MAX_DICE_NAMED)):
        group["min_dice"] = low
    if high_key in table:
        group["max_dice"] = table.number(high_key, group.get("min_dice", 0), MAX_DICE_NAMED)
    return group


def _faces(table: Fields) -> Data:
    faces = table.words("faces", FACES) if "faces" in table else FACES
    return {"faces": faces} if len(faces) < len(FACES) else {}


def _target(fields: Fields, key: str, default: str) -> Data:
    table = Fields({"cards": default}, fields.where, fields.mistakes)
    if key in fields:
        table = fields.table(key, '{ cards = "own", choose = "all" }', short_for="cards")
    table.allow((*_GROUP_FIELDS, "choose"), "a target")
    target = _group(table)
    choose = table.word("choose", ("one", "all"), "one")
    return target if target["cards"] in _ONE_CARD else {**target, "choose": choose}


def _dice_meant(fields: Fields, step: Data, otherwise: int) -> Data:
    many = step.get("target", {}).get("choose") == "all"
    if step.get("amount", "all") == "all" and not otherwise:
        fields.word("which", WHICH, "chosen")  # It makes no difference, but a typo is still a mistake.
        return _faces(fields)
    if many and fields.spelling("which") not in ("lowest", "highest"):
        fields.refuse("which", 'with choose = "all", write "lowest" or "highest"')
    return {"which": fields.word("which", WHICH, "chosen"), **_faces(fields)}


def _destination(fields: Fields, step: Data) -> Data:
    source = step["target"]["cards"]
    if step["effect"] == "steal" and source not in ("rivals", "same", None):
        fields.fail("target", 'of a steal must be "rivals"; for other cards write effect = "move"')
    if "to" not in fields and source == "this":
        fields.refuse("to", 'say where the dice go, such as to = "own-other"')
    destination = _target(fields, "to", "this")
    if destination.get("choose") == "all":
        fields.fail("to", 'is always one card; remove choose = "all"')
    if source in _ONE_CARD and destination["cards"] == source:
        fields.fail("to", "is the card that the dice come from; name another")
    return destination
