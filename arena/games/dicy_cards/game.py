"""Dicy Cards behind the game interface."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from arena.core import Action, Chance, Encoding, Event, EventLog, Game, GameInfo, Piece, Scene, Variant, View
from arena.games.dicy_cards import presentation
from arena.games.dicy_cards.cards import CARDS, HAND_SIZE, ROUND_LIMIT, TARGET_SCORE, VARIANT_CARDS
from arena.games.dicy_cards.choices import mask_of, names_in
from arena.games.dicy_cards.state import DicyState

_PLAYERS = (2, 3, 4)
# Lines over steps in sample rollouts, by variant and seats.
_STEP_COSTS = {
    "A": {2: 11, 3: 6, 4: 6},
    "B": {2: 9, 3: 7, 4: 9},
    "C": {2: 11, 3: 9, 4: 9},
    "D": {2: 9, 3: 9, 4: 10},
    "random": {2: 12, 3: 8, 4: 8},
}


class DicyCards(Game):
    info = GameInfo(
        name="dicy-cards",
        title="Dicy Cards",
        rules_version=1,
        variants={
            "A": Variant("the glacier set of cards", _PLAYERS),
            "B": Variant("the beginner's set", _PLAYERS),
            "C": Variant("the intermediate set", _PLAYERS),
            "D": Variant("the set with more interaction", _PLAYERS),
            "random": Variant("five of the twelve cards, drawn for each match", _PLAYERS),
        },
        credit="Designed by Eric B. Vogel. This implementation is unofficial.",
    )

    @classmethod
    def prepare(
        cls, variant: str, players: int, options: Mapping[str, str]
    ) -> tuple[Mapping[str, str], Mapping[str, Any]]:
        cards = {
            card.name: {
                "text": card.text,
                "effect": card.effect,
                "affects": card.reach if card.effect else None,
            }
            for card in map(CARDS.__getitem__, VARIANT_CARDS.get(variant, CARDS))
        }
        return options, {"target": TARGET_SCORE, "round_limit": ROUND_LIMIT, "cards": cards}

    @classmethod
    def encoding_class(cls) -> type[Encoding]:
        from arena.games.dicy_cards.encoding import DicyEncoding  # Most bots never need it.

        return DicyEncoding

    def start(self, chance: Chance, log: EventLog | None) -> DicyState:
        names = VARIANT_CARDS.get(self.variant) or chance.shuffled(CARDS, "cards")[:HAND_SIZE]
        state = DicyState(mask_of(names), self.players)
        if log:
            log.public({"type": "cards", "cards": names_in(state.cards)})
        state.begin_turn(chance, log)
        return state

    def imagine(self, decision: str, view: View, rng: Random) -> DicyState:
        state = DicyState(mask_of(view["cards"]), self.players)
        state.active = [mask_of(names) for names in view["active"]]
        state.scores = list(view["scores"])
        state.round, state.turn, state.phase = view["round"], view["turn"], view["phase"]
        state.dice, state.rerolls = tuple(view["dice"]), view["rerolls"]
        state.affected = tuple(view["affected"])
        return state

    def step_cost(self) -> float:
        return _STEP_COSTS.get(self.variant, {}).get(self.players) or super().step_cost()

    def describe_setup(self) -> str:
        cards = "\n".join(f"- `{name}`: {card['text']}" for name, card in self.setup["cards"].items())
        which = "these" if self.variant in VARIANT_CARDS else "the same five of these"
        return f"Everyone holds {which}:\n\n{cards}"

    def describe_event(self, event: Event, names: Sequence[str]) -> str:
        return presentation.describe_event(event, names)

    def describe_decision(self, decision: str, view: View) -> str:
        return presentation.describe_decision(decision, view)

    def kind_of_action(self, decision: str, action: Action, view: View) -> str:
        if decision == "reroll":
            return f"throwing {len(action['dice'])} of the dice"
        if decision != "turn":
            return str(action["card"])
        # The card that pays for a reroll would split one habit, such as scoring too soon, into many.
        return f"a score with {action['card']}" if action["do"] == "score" else f"a {action['do']}"

    def describe_action(self, decision: str, action: Action, view: View) -> str:
        return presentation.describe_action(decision, action, view)

    def keys(self, decision: str, action: Action, view: View) -> Sequence[str | Piece]:
        return presentation.keys(decision, action, view)

    def view_after(self, view: View, event: Event) -> View | None:
        return presentation.view_after(view, event)

    def draw(self, view: View, events: Sequence[Event], names: Sequence[str]) -> Scene:
        return presentation.draw(view, events, names)

    def guide(self) -> dict[str, str]:
        return presentation.GUIDE
