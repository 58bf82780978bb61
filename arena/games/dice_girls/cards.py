"""Cards in the form that play needs, compiled from the deck in `setup`."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from arena.games.dice_girls.shapes import CardData

ATTRIBUTES = ("Cute", "Cool", "Passion")
ICONS: tuple[int | str, ...] = (1, 2, 3, "?")
FACES = (1, 2, 3, 4, 5, 6)
SCOPES = ("this", "own", "own-other", "rivals", "any", "same")
SAME = SCOPES.index("same")
TURNS = {"opposite": (6, 5, 4, 3, 2, 1), "up": (2, 3, 4, 5, 6, 6), "down": (1, 1, 2, 3, 4, 5)}

HAND_SIZE = 6
CARDS_PLAYED = 5
TEAMS = 3
FACE_UP = 3
CHAIN_CAP = 20  # MIX firings that one played card can set off.
MAX_AMOUNT = 12  # Dice that one step can put on a card, so that no deck makes them double without end.
ALL = sys.maxsize

Dice = tuple[int, ...]  # Faces, lowest first.


def _kind(attribute: str, icon: int | str) -> int:
    """One bit for each pair, so that a filter on both is one test."""
    return 1 << (ATTRIBUTES.index(attribute) * len(ICONS) + ICONS.index(icon))


class Group:
    """Which cards on the table are meant."""

    __slots__ = ("filtered", "kinds", "max_dice", "min_dice", "scope")

    def __init__(self, data: Mapping[str, Any], min_dice: int = 0) -> None:
        self.scope = SCOPES.index(data.get("cards", "this"))
        icons = [data["icon"]] if "icon" in data else ICONS
        self.kinds = sum(_kind(name, icon) for name in data.get("attribute", ATTRIBUTES) for icon in icons)
        self.min_dice: int = max(data.get("min_dice", 0), min_dice)
        self.max_dice: int = data.get("max_dice", ALL)
        self.filtered = bool(self.min_dice or data.keys() & {"attribute", "icon", "max_dice"})


class Count:
    """A number read off the table: an amount, or the subject of a condition."""

    __slots__ = ("at_least", "at_most", "faces", "group", "max", "per", "plus", "times", "what")

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.what: str = data["count"]
        self.group = Group(data)
        self.faces = frozenset(data.get("faces", ()))
        self.per: int = data.get("per", 1)
        self.times: int = data.get("times", 1)
        self.plus: int = data.get("plus", 0)
        self.max: int = data.get("max", MAX_AMOUNT)
        self.at_least: int = data.get("at_least", 0)
        self.at_most: int = data.get("at_most", ALL)


class Step:
    """One effect of an ability. `next` is the step that follows it under the same trigger."""

    __slots__ = (
        "amount",
        "change",
        "condition",
        "count",
        "destination",
        "effect",
        "every",
        "faces",
        "fixed",
        "highest",
        "next",
        "number",
        "otherwise",
        "picks_dice",
        "target",
        "turned",
    )

    def __init__(self, number: int, data: Mapping[str, Any]) -> None:
        self.number = number
        self.next: Step | None = None
        self.effect: str = sys.intern(data["effect"])

        amount = data["amount"]
        self.count = Count(amount) if isinstance(amount, Mapping) else None
        self.amount: int = 0 if self.count else ALL if amount == "all" else amount
        self.condition = Count(data["if"]) if "if" in data else None
        self.otherwise: int = data.get("otherwise", 0)
        self.fixed = not (self.count or self.condition)

        target = data.get("target", {})
        self.target = Group(target, min_dice=0 if self.effect in ("add", "roll") else 1)
        self.every = target.get("choose") == "all"
        self.destination = Group(data["to"]) if "to" in data else None

        self.faces = frozenset(data.get("faces", ()))
        self.picks_dice = data.get("which") == "chosen"
        self.highest = data.get("which") == "highest"
        face = data.get("face", 0)
        self.turned: Dice = (0, *TURNS.get(face, (face,) * 6))  # The new face, by old face.
        self.change = tuple([new - old for old, new in enumerate(self.turned)])

    def eligible(self, held: Dice) -> Dice:
        faces = self.faces
        return tuple([face for face in held if face in faces]) if faces else held

    def split(self, held: Dice, amount: int) -> tuple[Dice, Dice]:
        """The dice that this step takes when nobody chooses them, and the rest."""
        if self.faces:
            eligible = self.eligible(held)
            taken = eligible[-amount:] if self.highest else eligible[:amount]
            return taken, without(held, taken)
        if self.highest:
            return held[-amount:], held[:-amount]
        return held[:amount], held[amount:]


class Card:
    __slots__ = ("attribute", "icon", "id", "kind", "on_mix", "on_play", "steps")

    def __init__(self, data: CardData) -> None:
        self.id = data["id"]
        self.attribute = data["attribute"]
        self.icon: int = 0 if data["icon"] == "?" else data["icon"]
        self.kind = _kind(self.attribute, data["icon"])
        self.steps = tuple(Step(number, step) for number, step in enumerate(data["ability"]))
        # The step that sets a ? card's dice has no `mix`, and stands after the card's on-play steps.
        first_steps: dict[int | None, Step] = {}
        for step in reversed(self.steps):
            mix = data["ability"][step.number].get("mix")
            step.next = first_steps.get(mix)
            first_steps[mix] = step
        self.on_play = first_steps.get(None)
        self.on_mix = {mix: step for mix, step in first_steps.items() if mix is not None}


def without(held: Dice, taken: Sequence[int]) -> Dice:
    for face in taken:
        index = held.index(face)
        held = held[:index] + held[index + 1 :]
    return held
