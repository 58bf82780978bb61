"""A card's text, generated from its ability so that the two cannot disagree."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from arena.core.text import counted

Data = Mapping[str, Any]

_NOUNS = {
    "cards": ("card", "cards"),
    "dice": ("die", "dice"),
    "pips": ("pip", "pips"),
    "attributes": ("attribute", "attributes"),
    "affected": ("die", "dice"),
}
_TURNS = {"opposite": "to the opposite face", "up": "up by one pip", "down": "down by one pip"}


def ability_text(steps: Sequence[Data]) -> str:
    abilities = []
    for mix, group in groupby(steps, key=lambda step: step.get("mix")):
        first, *rest = map(step_text, group)
        text = " ".join([first[0].upper() + first[1:] + ".", *(f"Then {clause}." for clause in rest)])
        abilities.append(text if mix is None else f"MIX {mix}: {text}")
    return " ".join(abilities) or "No ability."


def step_text(step: Data) -> str:
    """One step as a clause, without a capital or a full stop."""
    text = _effect(step)
    if isinstance(amount := step["amount"], Mapping):
        text += f", where X is {_formula(amount)}"
    if "if" in step:
        text = f"if {_condition(step['if'])}, {text}"
    if "otherwise" in step:
        text += f" (if not, {counted(step['otherwise'], 'die', 'dice')})"
    return text


def _effect(step: Data) -> str:
    effect, dice = step["effect"], _dice(step)
    if effect == "roll":
        return f"roll {dice}"
    target = _target(step["target"])
    if effect == "add":
        return f"add {dice} to {target}"
    if effect == "reroll":
        return f"reroll {dice} on {target}"
    if effect == "turn":
        way = _TURNS.get(step["face"]) or f"to {step['face']}"
        return f"turn {dice} on {target} {way}"
    if effect == "remove" or (effect == "steal" and step["to"] == {"cards": "this"}):
        return f"{effect} {dice} from {target}"
    return f"{effect} {dice} from {target} {'to' if effect == 'move' else 'for'} {_target(step['to'])}"


def _dice(step: Data) -> str:
    amount, which, showing = step["amount"], step.get("which"), _showing(step)
    number = "X" if isinstance(amount, Mapping) else amount
    if number == "all":
        text = f"all dice{showing}"
        return f"{text} ({which} first)" if which in ("lowest", "highest") else text
    if which in ("lowest", "highest"):
        return f"the {which} die{showing}" if number == 1 else f"the {number} {which} dice{showing}"
    return f"{number} {'chosen ' if which else ''}{'die' if number == 1 else 'dice'}{showing}"


def _showing(data: Data) -> str:
    return f" showing {_either(data['faces'])}" if "faces" in data else ""


def _either(values: Sequence[Any]) -> str:
    *others, last = map(str, values)
    return f"{', '.join(others)} or {last}" if others else last


def _target(group: Data) -> str:
    if "choose" not in group:
        return _cards(group)
    every = group["choose"] == "all"
    if group["cards"] in ("own", "own-other"):
        return f"{'each' if every else 'one'} of {_cards(group)}"
    lead = (
        ("each rival" if every else "a rival") if group["cards"] == "rivals" else "every" if every else "any"
    )
    return f"{lead} {_kind(group, 'card')}"


def _cards(group: Data) -> str:
    scope = group["cards"]
    if scope in ("this", "same"):
        card, kind = "this card" if scope == "this" else "that same card", _kind(group, "card")
        return card if kind == "card" else f"{card} (if it is a {kind})"
    owner = {"own": "your", "own-other": "your other", "rivals": "rival", "any": "everyone's"}[scope]
    return f"{owner} {_kind(group, 'cards')}"


def _kind(group: Data, noun: str) -> str:
    text = f"{_either(group['attribute'])} {noun}" if "attribute" in group else noun
    features = [f"icon {group['icon']}"] if "icon" in group else []
    if "min_dice" in group or "max_dice" in group:
        features.append(_between(group.get("min_dice", 0), group.get("max_dice"), "dice"))
    return f"{text} with {' and '.join(features)}" if features else text


def _between(low: int, high: int | None, what: str) -> str:
    if high is None:
        return f"at least {counted(low, *_NOUNS[what])}"
    if high == 0:
        return f"no {_NOUNS[what][1]}"
    lead = "exactly" if low == high else f"{low} to" if low else "at most"
    return f"{lead} {counted(high, *_NOUNS[what])}"


def _where(count: Data) -> str:
    """What follows the noun of a count."""
    if count["count"] == "affected":
        return " just affected"
    if count["count"] == "pips" and "faces" in count:
        return f" of dice{_showing(count)} on {_cards(count)}"
    return f"{_showing(count)} {'on' if count['count'] in ('dice', 'pips') else 'among'} {_cards(count)}"


def _formula(amount: Data) -> str:
    what = amount["count"]
    text = f"the number of {_cards(amount) if what == 'cards' else _NOUNS[what][1] + _where(amount)}"
    if "per" in amount:
        text += f", divided by {amount['per']} and rounded down"
    if "times" in amount:
        text += f", times {amount['times']}"
    if plus := amount.get("plus"):
        text += f", {'plus' if plus > 0 else 'minus'} {abs(plus)}"
    return f"{text} (at most {amount['max']})" if "max" in amount else text


def _condition(test: Data) -> str:
    number = _between(test.get("at_least", 0), test.get("at_most"), test["count"])
    one = test.get("at_most", test.get("at_least")) == 1
    if test["count"] == "cards" and test["cards"] in ("own", "own-other", "rivals"):
        subject = "your rivals have" if test["cards"] == "rivals" else "you have"
        quantity, noun = number.rsplit(" ", 1)
        return f"{subject} {quantity} {'other ' if test['cards'] == 'own-other' else ''}{_kind(test, noun)}"
    if test["count"] == "affected":
        return f"that affected {number}"
    return f"there {'is' if one else 'are'} {number}{_where(test)}"
